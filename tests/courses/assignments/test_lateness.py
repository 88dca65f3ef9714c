from datetime import UTC, datetime

import pytest

from tests.cast import grant_extension
from tests.courses.example import FILES, GINI, SOLUTION

FUNCTION = "trees/gini-function"


@pytest.fixture(autouse=True)
def lenient(course, publish):
    steps = "    late: [{days: 2, penalty: 0.25}]\n"
    text = (
        FILES["course.yaml"]
        .replace("    attempts: 3\n", steps)
        .replace("due: 2099-03-01\n", "due: 2099-02-01\n" + steps)
    )
    publish({"course.yaml": text + "late_days: 2\n"})


def test_late_days_are_spent_once_for_an_assignment_and_then_penalties_apply(student, graded, at):
    at("2099-02-03 10:00")
    graded(student, FUNCTION, GINI)
    student.press(f"/work/{student.work('trees/gini-by-hand').pk}/answer/", answer="4/9")
    assert "9 / 19" in student.page("trees")
    work = student.work("later/node-gini")
    card = student.press(f"/work/{work.pk}/answer/", answer=str(work.variant.question.answer))
    assert b"Your best: 1.5 of 2, as late work that keeps 75%" in card.content


def test_the_page_says_what_sending_now_costs_and_then_what_it_cost(student, graded, at):
    at("2099-02-05 10:00")
    assert "Work sent now spends 2 late days and keeps 75% of its marks." in student.page(FUNCTION)
    graded(student, FUNCTION, GINI)
    assert "it keeps 75% of these points: 6." in student.page(FUNCTION)
    at("2099-02-09 10:00")
    assert "Late work was taken until" in student.page(FUNCTION)


def test_an_unreadable_late_file_spends_no_late_day(student, graded, at):
    at("2099-02-03 10:00")
    graded(student, FUNCTION, "oops")
    assert "up to 2 here" in student.page("later")


def test_an_extension_gives_back_the_penalty(student, graded, at):
    at("2099-02-05 10:00")
    graded(student, FUNCTION, GINI)
    assert "6 / 8" in student.page("trees")
    trees = student.course.assignments.get(slug="trees")
    grant_extension(student.member, trees, datetime(2099, 2, 6, tzinfo=UTC), None)
    assert "8 / 8" in student.page("trees")


def test_the_holdout_waits_for_the_last_late_day_and_penalty(student, graded, at):
    number = graded(student, "trees/tumours", SOLUTION)["id"]
    at("2099-02-05 23:59")
    assert student.result(number)["score"] is None
    at("2099-02-06 00:00")
    assert student.result(number)["score"] > 9
    assert student.send(FUNCTION, GINI).status_code == 403

import re
import time
from datetime import UTC, datetime

import pytest

from courses.assignments.variant_pool import fill_pool
from courses.models import Sitting
from exercises.models import Variant
from tests.cast import Person, grant_extension, sweep
from tests.courses.example import edited

EXAM = "/courses/example/assignments/midterm/"


def start(person, code="oak"):
    return person.client.post(f"{EXAM}start/", {"access_code": code}, follow=True).content.decode()


def work(person, slug="exam-count"):
    return person.member.works.get(exercise__slug=slug)


def save(person, value, revision="", on=None):
    number = str((on or work(person)).pk)
    changes = {number: {"answer": [value, time.time(), revision]}}
    return person.client.post("/drafts/", changes, "application/json").json()["works"].get(number)


def right_count(person):
    return str(sum(map(int, re.search(r"has (\d+) ill and (\d+) healthy", person.page(EXAM)).groups())))


@pytest.fixture
def sitter(student, at):
    at("2099-03-01 10:00")
    start(student)
    return student


def test_the_paper_needs_the_access_code_and_guessing_is_slowed(student):
    assert "not the access code" in start(student, "elm")
    assert "Oak" not in student.page(EXAM)
    for _ in range(10):
        page = start(student, "elm")
    assert "Too many wrong codes" in page
    assert not Sitting.objects.exists()


def test_starting_twice_gives_one_paper_drawn_from_the_pools(sitter):
    paper = list(sitter.member.works.values_list("pk", "variant", "exercise__slug"))
    start(sitter)
    assert list(sitter.member.works.values_list("pk", "variant", "exercise__slug")) == paper
    assert len(paper) == 3
    assert len({slug for *_, slug in paper} & {"exam-gini", "exam-entropy"}) == 1


@pytest.mark.thorough
def test_students_get_their_own_draw_and_order(course, drain):
    people = [Person(f"sitter-{number}", course) for number in range(20)]

    fill_pool(course)
    drain()
    papers = set()
    for person in people:
        start(person)
        papers.add(tuple(person.member.works.order_by("pk").values_list("exercise__slug", flat=True)))
    assert Sitting.objects.count() == 20
    assert len(papers) > 3
    assert {slug for paper in papers for slug in paper} >= {"exam-gini", "exam-entropy"}


def test_the_clock_does_not_start_before_the_questions_are_ready(student, drain):
    Variant.objects.all().delete()
    assert "clock has not started" in start(student)
    drain()
    assert "Question 3" in start(student)


def test_a_saved_answer_shows_on_a_second_device_and_a_stale_one_cannot_undo_it(sitter):
    save(sitter, "newer", "phone:1")
    stale = save(sitter, "older", "laptop:1")
    assert (stale["fields"], stale["conflicts"]) == ({"answer": "newer"}, ["answer"])
    del sitter.client
    assert 'value="newer"' in sitter.page(EXAM)


def test_saving_tells_of_an_unreadable_answer_but_not_of_a_wrong_one(sitter):
    assert "zero" in save(sitter, "1/0", "page:0")["unreadable"]
    right, wrong = save(sitter, right_count(sitter), "page:1"), save(sitter, "3", "page:2")
    assert right | {"fields": None, "revisions": None} == wrong | {"fields": None, "revisions": None}


def test_a_classmate_cannot_read_or_write_a_draft(sitter, classmate):
    assert save(classmate, "7", on=work(sitter)) is None
    assert work(sitter).draft == {}


def test_what_is_saved_is_handed_in_at_expiry_with_no_browser(sitter, at):
    answer = right_count(sitter)
    at("2099-03-01 10:30:02")
    save(sitter, answer)
    sweep()
    assert Sitting.objects.get().handed_in_at is None
    at("2099-03-01 10:30:10")
    assert save(sitter, "1")["late"]
    sweep()
    assert Sitting.objects.get().handed_in_at == Sitting.objects.get().ends_at
    at("2099-04-01 12:01")
    assert "1 / 3" in sitter.page(EXAM)


def test_the_due_time_cuts_a_late_start_short_unless_it_is_extended(student, at):
    at("2099-04-01 11:50")
    start(student)
    clock = lambda: student.client.get(f"{EXAM}clock/").json()  # noqa: E731
    assert clock()["ends"] - clock()["now"] == pytest.approx(11 * 60, abs=5)
    grant_extension(student.member, Sitting.objects.get().assignment, datetime(2099, 5, 1, tzinfo=UTC), None)
    assert clock()["ends"] - clock()["now"] == pytest.approx(30 * 60, abs=5)


def test_a_closed_exam_cannot_be_started(student, at):
    at("2099-04-01 12:01")
    assert "has closed" in start(student)
    assert not Sitting.objects.exists()


def test_no_key_or_mark_shows_before_its_time(sitter, at):
    save(sitter, right_count(sitter))
    assert "Add the two groups" not in sitter.page(EXAM)
    for _ in range(2):
        sitter.client.post(f"{EXAM}hand-in/")
    [attempt] = work(sitter).attempts.all()
    early = sitter.page(EXAM) + sitter.page("/courses/example/")
    assert "Add the two groups" not in early
    assert "1 / 3" not in early
    assert (sitter.result(attempt.pk)["score"], sitter.result(attempt.pk)["marks"]) == (None, [])
    at("2099-04-01 12:01")
    assert "Add the two groups" in sitter.page(EXAM)
    assert sitter.result(attempt.pk)["score"] == 1


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("setting", "moment", "keys", "mark"),
    [
        ("when_done", "2099-03-01 10:05", True, True),
        ("never", "2099-03-01 10:05", False, False),
        ("never", "2099-04-02 10:05", False, True),
        ("2099-04-05", "2099-04-04 23:59", False, True),
        ("2099-04-05", "2099-04-05 00:00", True, True),
    ],
)
def test_the_author_chooses_when_answers_show(student, publish, at, setting, moment, keys, mark):
    publish(edited("course.yaml", "    minutes: 30", f"    minutes: 30\n    show_answers: {setting}"))
    at("2099-03-01 10:00")
    start(student)
    student.client.post(f"{EXAM}hand-in/")
    at(moment)
    page = student.page(EXAM)
    assert ("Add the two groups" in page, "0 / 3" in page) == (keys, mark)


def test_an_exam_question_has_no_other_way_in(sitter):
    number = work(sitter).pk
    assert sitter.client.get(f"{EXAM}exercises/exam-count/").status_code == 404
    assert sitter.send("midterm/exam-count", "1").status_code == 404
    for action in ("answer", "reveal", "again", "send"):
        assert sitter.press(f"/work/{number}/{action}/", answer="1").status_code == 404
    for url in (f"/work/{number}/", f"/work/{number}/card/"):
        assert sitter.client.get(url).status_code == 404

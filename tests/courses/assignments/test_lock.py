"""Nothing about the holdout but its size shows before it is opened, and then only for one submission."""

import re
from datetime import UTC, datetime

import pytest

from courses.models import Attempt, Work
from exercises.models import Submission
from tests.cast import grant_extension
from tests.courses.example import FILES, SOLUTION, TREE, edited

TUMOURS, IRISES = "trees/tumours", "own-pace/irises"
CONSTANT = "from sklearn.dummy import DummyClassifier\ndef train(X, y): return DummyClassifier().fit(X, y)"


def is_open(person, result):
    shown = person.result(result["id"])
    assert (shown["score"] is not None) == ("holdout" in shown["metrics"])
    return shown["score"] is not None


def open_holdout(person, exercise):
    return person.press(f"/work/{person.work(exercise).pk}/open/")


def test_changing_every_holdout_figure_changes_no_byte_that_anyone_sees(student, instructor, graded):
    number = graded(student, TUMOURS, SOLUTION)["id"]
    graded(student, TUMOURS, TREE.format(depth=1))

    def seen():
        pages = [
            student.page(url) for url in ("/courses/example/", "trees", TUMOURS, f"/submissions/{number}/")
        ]
        text = "".join(pages) + instructor.page(f"/submissions/{number}/")
        volatile = r'(nonce=|name="_nonce" value=|csrfmiddlewaretoken" value=|server-time" content=)"[^"]*"'
        return re.sub(volatile, "", text), student.result(number), instructor.result(number)

    before = seen()
    for submission in Submission.objects.filter(attempt__isnull=False):
        result = submission.result
        assert "holdout" in result.metrics
        for name in ("metrics", "intervals", "matrices", "criteria"):
            getattr(result, name)["holdout"] = getattr(result, name)["train"]
        submission.outcome = result.model_copy(update={"score": 0.123}).model_dump_json()
        submission.save()
    Attempt.objects.update(share=0.0123)
    Work.objects.update(share=0.0123)
    assert seen() == before


def test_at_the_deadline_only_the_best_provisional_opens_and_the_latest_wins_a_tie(student, graded, at):
    results = [graded(student, TUMOURS, source) for source in (SOLUTION, SOLUTION, CONSTANT)]
    at("2099-02-01 23:59:59")
    assert not any(is_open(student, result) for result in results)
    at("2099-02-02 00:00")
    assert [is_open(student, result) for result in results] == [False, True, False]
    assert "Holdout rows" in student.page(TUMOURS)


def test_a_pick_overrides_the_best_and_is_frozen_by_the_deadline(student, graded, at):
    good, poor = (graded(student, TUMOURS, source) for source in (SOLUTION, CONSTANT))
    picks = f"/work/{student.work(TUMOURS).pk}/pick"
    assert "Final: your pick" in student.press(f"{picks}/{poor['id']}/").content.decode()
    at("2099-02-02 00:00")
    assert student.press(f"{picks}/{good['id']}/").status_code == 403
    assert (is_open(student, good), student.result(poor["id"])["score"]) == (False, 0)


def test_a_submission_that_still_waits_keeps_the_holdout_shut(student, graded, drain, at):
    first = graded(student, TUMOURS, CONSTANT)
    second = student.send(TUMOURS, SOLUTION).json()
    at("2099-02-02 00:00")
    assert not is_open(student, first)
    drain()
    assert (is_open(student, first), is_open(student, second)) == (False, True)


def test_with_no_due_date_the_student_opens_it_once_and_later_work_is_practice(student, classmate, graded):
    assert open_holdout(student, IRISES).status_code == 403
    final, theirs = graded(student, IRISES, CONSTANT), graded(classmate, IRISES, SOLUTION)
    assert open_holdout(student, IRISES).status_code == 302
    later = graded(student, IRISES, SOLUTION)
    assert (is_open(student, final), is_open(student, later), later["counts"]) == (True, False, False)
    assert "0 / 5" in student.page("own-pace")
    assert not is_open(classmate, theirs)


def test_a_due_date_stops_the_student_opening_it_until_no_attempt_is_left(student, graded):
    graded(student, TUMOURS, SOLUTION)
    assert "Trees" in open_holdout(student, TUMOURS).json()["message"]
    *_, last = (graded(student, TUMOURS, SOLUTION) for _ in range(2))
    open_holdout(student, TUMOURS)
    assert is_open(student, last)


def test_another_exercise_on_the_same_rows_keeps_it_locked(student, publish, graded, at):
    twin = {"exercises/again/exercise.yaml": FILES["exercises/tumours/exercise.yaml"]}
    publish(twin | edited("course.yaml", "exercises: [node-gini]", "exercises: [again]"))
    result = graded(student, TUMOURS, SOLUTION)
    at("2099-03-01 23:59")
    assert not is_open(student, result)
    at("2099-03-02 00:00")
    assert is_open(student, result)


@pytest.mark.parametrize(
    ("granted", "after_opening"), [("2099-02-01 12:00", False), ("2099-02-03 12:00", True)]
)
def test_an_extension_locks_new_work_until_the_new_deadline(
    student, instructor, graded, at, granted, after_opening
):
    old = graded(student, TUMOURS, CONSTANT)
    at(granted)
    trees = student.course.assignments.get(slug="trees")
    extension = grant_extension(student.member, trees, datetime(2099, 2, 10, tzinfo=UTC), instructor.user)
    assert extension.after_opening == after_opening
    at("2099-02-05 12:00")
    new = graded(student, TUMOURS, SOLUTION)
    assert (new["counts"], is_open(student, new), is_open(student, old)) == (True, False, after_opening)
    at("2099-02-11 12:00")
    assert is_open(student, new)


def test_practice_after_the_deadline_changes_no_mark(student, graded, at):
    graded(student, TUMOURS, CONSTANT)
    at("2099-02-02 09:00")
    practice = graded(student, TUMOURS, SOLUTION, practice="true")
    assert (practice["counts"], is_open(student, practice)) == (False, False)
    assert "0 / 10" in student.page("trees")

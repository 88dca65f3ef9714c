import io
import re
import zipfile

import pytest

from courses.models import Attempt
from courses.models.insight import Comparison
from courses.people.personal_data import export_person
from exercises.faults import InvalidCourse
from exercises.models import Job
from tests.cast import Person, sweep
from tests.courses.example import FILES, GINI
from tests.courses.exams.example_exam import (
    FUNCTION,
    MODEL,
    STARTER,
    TWO_CLASSES,
    type_code,
    with_code,
    work_of,
)
from tests.courses.gradebook.pages import BOOK, EXAM, MARKS, mark_page, post, row_of, said, sit, text
from tests.courses.notebooks import example_notebook

LATE = f"{EXAM}late-answers/"
CLOSED = "2099-04-02 10:00"
HIDDEN = ("7013", "three classes", "Hidden case", "3 of 4", "6 / 8")
thorough = pytest.mark.thorough


@pytest.fixture
def exam(publish, at):
    publish(with_code())
    at("2099-03-01 10:00")


def hand_in(person, source):
    sit(person, hand_in=False)
    type_code(person, source)
    post(person, f"{EXAM}hand-in/")


def mark(person, staff):
    return row_of(person, staff)["Midterm"]


def paper(person, staff):
    return said(staff, f"/courses/example/insight/students/{person.member.pk}/exams/midterm/")


def run(person, drain, source, slug="exam-function"):
    waiting = person.press(f"/work/{work_of(person, slug).pk}/run/", source=source)
    drain()
    return said(person, re.search(r"/runs/\d+/", waiting.text)[0])


def fail_waiting_jobs(drain):
    Job.objects.update(tries=5)
    drain()


def button(staff, name, url=LATE):
    return re.findall(rf'name="{name}" value="([\d ]+)"', staff.page(url))[-1]


def test_code_is_run_saved_and_graded_at_the_end_and_nothing_hidden_shows_before_the_marks(
    exam, student, instructor, drain, at
):
    sit(student, hand_in=False)
    assert STARTER in student.page(EXAM)
    assert "1 of 1 visible case passed" in run(student, drain, TWO_CLASSES)
    assert "no function named `gini`" in type_code(student, "def ginni(counts): ...")["unreadable"]
    assert not type_code(student, TWO_CLASSES)["unreadable"]
    assert "2 * share" in student.page(EXAM) and "2 * share" in paper(student, instructor)
    at("2099-03-01 10:31")
    sweep()
    work = work_of(student)
    attempt = work.attempts.get().pk
    for _ in ("while it is graded", "once it is graded"):
        assert "not released yet" in said(student, EXAM)
        for url in (f"/submissions/{attempt}/", f"/work/{work.pk}/history/", f"/runs/{attempt}/"):
            assert student.client.get(url).status_code == 404
        assert student.api.get(f"/api/submissions/{attempt}").status_code == 404
        assert student.api.post(f"/api/submissions/{attempt}/cancel").status_code == 404
        assert student.press(f"/work/{work.pk}/send/", source=GINI, _action="practice").status_code == 404
        assert student.press(f"/work/{work.pk}/run/", source=GINI).status_code == 409
        archive = zipfile.ZipFile(io.BytesIO(export_person(student.user).read()))
        shown = "".join(archive.read(name).decode() for name in archive.namelist())
        shown += "".join(said(student, url) for url in (EXAM, MARKS, f"{MARKS}midterm/"))
        assert "Handed in." in shown and not any(secret in shown for secret in HIDDEN)
        drain()
    assert "three classes" in paper(student, instructor)
    at(CLOSED)
    assert mark(student, instructor) == "6.0"
    assert all(words in said(student, EXAM) for words in ("6 / 9", *HIDDEN[1:]))
    assert student.result(attempt)["score"] == 6


@thorough
@pytest.mark.parametrize(
    "source", [None, STARTER, "", "def gini(:", "import os\nos._exit(1)\ngini = 1", "x = 1"]
)
def test_code_that_is_missing_or_cannot_run_counts_as_zero_at_once(publish, student, drain, source):
    # With no due time, nothing else would make the question count. The starter would pass one case.
    publish(with_code("    due: 2099-04-01 12:00\n", "", "    access_code: Oak\n", ""))
    sit(student, hand_in=False)
    if source is not None:
        type_code(student, source)
    post(student, f"{EXAM}hand-in/")
    drain()
    assert "0 / 9" in (page := said(student, EXAM)) and "0 / 8" in page
    assert "count so far" not in said(student, MARKS)


def test_a_mark_waits_for_its_code_and_for_a_fault_of_ours_to_be_mended(exam, student, instructor, drain, at):
    hand_in(student, GINI)
    at(CLOSED)
    for step in (lambda: fail_waiting_jobs(drain), lambda: None):
        assert mark(student, instructor) == ""
        assert "being graded" in (page := said(student, EXAM)) and "/ 9" not in page
        assert "1 paper, whose mark is held" in said(instructor, EXAM)
        step()
    assert "A fault of ours stopped 1 answer" in said(instructor, EXAM)
    post(instructor, re.search(r'action="([^"]*rerun[^"]*)"', instructor.page(f"{BOOK}regrades/"))[1])
    drain()
    assert mark(student, instructor) == "8.0" and "8 / 9" in said(student, EXAM)


@thorough
def test_a_mark_that_staff_set_does_not_wait_for_the_code(exam, student, instructor, drain, at):
    hand_in(student, GINI)
    fail_waiting_jobs(drain)
    at(CLOSED)
    post(instructor, mark_page(student, "midterm"), points="7", reason="Read by hand")
    assert mark(student, instructor) == "7.0" and "7 / 9" in said(student, EXAM)


@thorough
def test_a_model_in_a_pool_is_marked_on_its_holdout(publish, student, instructor, drain, at):
    publish(with_code(paper="{pool: [exam-model]}"))
    at("2099-03-01 10:00")
    sit(student, hand_in=False)
    data = re.search(r'href="([^"]*train.csv)"', student.page(EXAM))[1]
    assert "proline" in student.page(data)
    tried = run(student, drain, MODEL, "exam-model")
    assert "Accuracy" in tried and "Holdout" not in tried
    type_code(student, MODEL, "exam-model")
    post(student, f"{EXAM}hand-in/")
    drain()
    assert "Holdout" not in said(student, EXAM)
    assert student.press(f"/work/{work_of(student, 'exam-model').pk}/open/").status_code == 404
    at(CLOSED)
    assert "Holdout" in (page := said(student, EXAM)) and "5 / 5" in page
    assert mark(student, instructor) == "5.0" and "rovisional" not in said(student, MARKS)
    assert "Holdout" in said(student, f"/submissions/{Attempt.objects.get().pk}/")
    said(instructor, "/courses/example/insight/assignments/midterm/exercises/exam-model/")


@thorough
@pytest.mark.parametrize("resit", ["same", "new"])
def test_an_earlier_mark_stands_until_the_second_sitting_is_graded(
    exam, student, instructor, drain, at, resit
):
    hand_in(student, TWO_CLASSES)
    drain()
    at(CLOSED)
    post(instructor, f"{BOOK}time/midterm/", students="student", resit=resit, day="2099-04-03")
    sit(student, hand_in=False)
    assert ("2 * share" in student.page(EXAM)) == (resit == "same")
    type_code(student, GINI)
    post(student, f"{EXAM}hand-in/")
    assert mark(student, instructor) == "6.0"
    drain()
    assert mark(student, instructor) == "8.0"
    assert student.member.changes.filter(before=6, after=8, what="Handed in the exam again").count() == 1
    assert "2 * share" in paper(student, instructor)


def regrade(publish, instructor, drain, **fields):
    """Make the hidden case of three classes count twice."""
    again = FILES[FUNCTION.replace("exam-", "gini-")].replace("[[0, 9]]", "[[1, 1, 2]]")
    publish(with_code() | {FUNCTION: again})
    item = instructor.course.assignments.get(slug="midterm").items.get(exercise__slug="exam-function")
    url = instructor.client.post(f"{BOOK}regrades/preview/", {"item": item.pk})["Location"]
    drain()
    assert "no longer takes" not in said(instructor, url)
    post(instructor, url, reason="A case was wrong", **fields)
    drain()


@thorough
def test_a_regrade_runs_the_code_again(exam, publish, student, classmate, course, instructor, drain, at):
    hand_in(student, TWO_CLASSES), hand_in(classmate, "def gini(:"), sit(absent := Person("blank", course))
    drain()
    regrade(publish, instructor, drain)
    at(CLOSED)
    assert [mark(each, instructor) for each in (student, classmate, absent)] == ["4.0", "0.0", "0.0"]


@thorough
def test_unchanged_code_on_the_same_paper_keeps_the_mark_that_a_regrade_spared(
    exam, publish, student, instructor, drain, at
):
    hand_in(student, TWO_CLASSES)
    drain()
    regrade(publish, instructor, drain, never_lower="on")
    post(instructor, f"{BOOK}time/midterm/", students="student", resit="same")
    sit(student)
    drain()
    at(CLOSED)
    assert mark(student, instructor) == "6.0"


def test_late_code_is_graded_first_and_then_accepted_as_shown(exam, student, instructor, drain, at):
    hand_in(student, TWO_CLASSES)
    drain()
    at(CLOSED)
    assert type_code(student, GINI)["late"]
    assert "Being graded" in said(instructor, LATE)
    assert "yet to be graded" in post(instructor, LATE, accept=button(instructor, "decline"))
    fail_waiting_jobs(drain)
    post(instructor, LATE, grade=button(instructor, "grade"))
    drain()
    assert "+2 points" in said(instructor, LATE) and mark(student, instructor) == "6.0"
    post(instructor, LATE, accept=button(instructor, "accept"))
    assert mark(student, instructor) == "8.0"
    assert [(each.before, each.after) for each in student.member.changes.all()] == [(6, 8)]


@thorough
def test_similar_code_is_found_among_papers(exam, student, classmate, instructor, drain):
    hand_in(student, GINI), hand_in(classmate, TWO_CLASSES)
    drain()
    url = "/courses/example/insight/assignments/midterm/exercises/exam-function/"
    assert "three classes" in said(instructor, url)
    post(instructor, f"{url}similarity/compare/")
    drain()
    assert Comparison.objects.get().programs == 2


@thorough
def test_code_that_becomes_a_question_during_a_sitting_costs_nothing(exam, publish, student, instructor, at):
    sit(student, hand_in=False)
    question = "kind: number\ntitle: Now a question\nprompt: How many?\nanswer: 1\npoints: 8"
    publish(with_code() | {FUNCTION: question})
    assert "Question 2" not in student.page(EXAM)
    post(student, f"{EXAM}hand-in/")
    assert "scaled to 9" in text(instructor.page(mark_page(student, "midterm")))


@thorough
def test_what_an_exam_cannot_hold_is_refused_with_its_cause(publish):
    model, path = with_code(paper="exam-model"), "exercises/exam-model/exercise.yaml"
    causes = {
        "handed in as a file": with_code(paper="bikes") | example_notebook.files(),
        "must accept `code`": model | {path: model[path] + "accepts: [predictions]"},
        "An exam's data cannot": model | {path: model[path].replace("wine", "iris")},
        "such as 192.0.2.0/24, got '10.0.0'": with_code(more="    networks: [10.0.0]"),
    }
    for cause, files in causes.items():
        with pytest.raises(InvalidCourse, match=re.escape(cause)):
            publish(files)

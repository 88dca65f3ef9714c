"""Uploads, an exam's essays and a group's work go through the same queue."""

import pytest

from tests.courses.answers.uploads import BLUE, RED, REPORT, course_files, pdf
from tests.courses.example import FILES
from tests.courses.gradebook.pages import (
    EXAM,
    MARKS,
    answer,
    course_with,
    mark_page,
    post,
    row_of,
    said,
    sit,
)
from tests.courses.groups import project
from tests.courses.marking.pages import MARKING, next_answer, opened, release

pytestmark = pytest.mark.thorough


def test_an_upload_is_marked_from_zero_and_keeps_its_mark_when_sent_again_late(
    publish, graded, student, classmate, assistant, instructor, at
):
    rubric = "rubric: [{text: Has a baseline, points: 4}, {text: Has error bars, points: 3}]"
    publish(dict.fromkeys(FILES) | course_files(settings=rubric))
    at("2099-02-01 11:00")
    graded(student, REPORT, pdf(RED, BLUE), "report.pdf")
    graded(classmate, REPORT, pdf(BLUE), "report.pdf")
    page = next_answer(assistant, REPORT)
    assert len(page.soup.select(".answer img")) == 2 and "for-markers" in page
    page.send(ticks=["Has a baseline", "Has error bars"]).send(ticks=["Has a baseline"])
    release(instructor, "hw")
    assert [row_of(each, instructor)["Homework"] for each in (student, classmate)] == ["7.0", "4.0"]
    assert "Has error bars (+3)" in (shown := said(student, REPORT)) and "for-markers" not in shown

    at("2099-02-01 13:00")
    graded(student, REPORT, pdf(RED, BLUE), "renamed.pdf")
    graded(classmate, REPORT, pdf(BLUE, RED), "report.pdf")
    page = next_answer(assistant, REPORT)
    assert "2 of 3 marked" in page
    page.send(points="10")
    assert [row_of(each, instructor)["Homework"] for each in (student, classmate)] == ["7.0", "5.0"]
    opened(student, f"{MARKS}{REPORT}/").send(text="See page 2.")
    opened(assistant, f"{MARKING}requests/").follow("Reply").send(points="8", reply="Found it.")
    assert row_of(student, instructor)["Homework"] == "8.0"


def test_an_exams_essay_waits_for_both_its_release_and_the_exams(
    publish, student, classmate, assistant, instructor, at
):
    essay = "kind: essay\ntitle: Why?\nprompt: Say why.\npoints: 4\nrubric: [{text: Vague, points: -1.5}]"
    exam = course_with("- exam-first", "- exam-why\n      - exam-first")
    publish({"exercises/exam-why/exercise.yaml": essay, **exam})
    at("2099-04-01 10:00")
    sit(student, why="To test."), sit(classmate)
    page = next_answer(assistant, "midterm/exam-why")
    assert "0 of 1 marked" in page
    page.send(ticks=["Vague"], comment="Test what?")
    release(instructor, "midterm")
    assert row_of(student, instructor)["Midterm"] == ""
    shown = "".join(said(student, url) for url in (EXAM, MARKS, f"{MARKS}midterm/"))
    assert not [secret for secret in ("2.5", "Vague", "Test what?") if secret in shown]
    at("2099-04-02 10:00")
    assert [row_of(each, instructor)["Midterm"] for each in (student, classmate)] == ["2.5", "0.0"]
    assert "Vague (−1.5) Test what?" in said(student, EXAM)
    assert "No reply yet" in opened(student, f"{MARKS}midterm/exam-why/").send(text="Unseen rows.")


def test_two_requests_about_one_essay_keep_their_words_when_their_students_form_a_group(
    sandbox, student, classmate, instructor, at
):
    why = "project/why"
    project.publish_project(sandbox)
    at("2099-01-10 10:00")
    for person in student, classmate:
        answer(person, why, answer="To test.")
    release(instructor, "project")
    next_answer(instructor, why).send(points="2", unmarked_too="on")
    for person in student, classmate:
        opened(person, f"{MARKS}{why}/").send(text=f"Asked by {person.user.username}.")
    next_answer(instructor, why).send(reply="It stands.")
    project.join(classmate, student)
    page = next_answer(instructor, why)
    assert all(words in page for words in ("Asked by student.", "Asked by classmate.", "It stands."))

    # An override moves one member, and the marking goes on serving the other.
    post(instructor, mark_page(classmate, "project"), points="1", reason="Did less")
    page.send(points="5", reply="On reflection, yes.")
    assert project.marks(instructor, student, classmate) == [5, 1]
    assert "It stands. On reflection, yes." in said(classmate, f"{MARKS}{why}/")

from zipfile import ZipFile

import pytest

from courses.people.personal_data import export_person
from tests.cast import Person
from tests.courses.example import edited
from tests.courses.gradebook.pages import (
    BOOK,
    EXAM,
    MARKS,
    course_with,
    mark_page,
    option,
    post,
    row_of,
    said,
    sit,
)
from tests.courses.marking.pages import next_answer, release

KEY = "Add the two groups"
TIME = f"{BOOK}time/midterm/"
RIGHT = option("Splitting the rows")


@pytest.fixture
def sat(student, classmate, at):
    """The student has handed in, for 1 of 3. Their classmate has not begun."""
    at("2099-04-01 10:00")
    sit(student, first=RIGHT)


def showing(when, *swaps):
    return course_with("    minutes: 30", f"    minutes: 30\n    show_answers: {when}", *swaps)


def test_staff_see_who_is_awaited_and_when_marks_and_keys_go_out(sat, student, assistant, instructor, at):
    page = said(assistant, EXAM)
    assert "Handed in 1 of 2 Yet to hand in Test classmate" in page
    assert page.count("when nobody can sit the exam: Wed 1 Apr 2099, 12:01 EDT.") == 2
    assert "Release marks now" not in page
    assert "classmate" not in said(student, EXAM)
    post(instructor, TIME, students="classmate", day="2099-04-03")
    at("2099-04-02 10:00")
    page = said(assistant, EXAM)
    assert "Open only to those with more time" in page
    assert "Sat 4 Apr 2099, 00:00 EDT, or sooner" in page
    at("2099-04-04 00:00")
    assert said(assistant, EXAM).count("They are out.") == 2


def test_releasing_gives_totals_and_no_key_to_those_who_have_handed_in(sat, student, classmate, instructor):
    sit(classmate, hand_in=False)
    assert "Release marks now" in said(instructor, EXAM)
    assert "Released early to 1 student." in post(instructor, f"{EXAM}release/")
    assert "Released 0 marks" in post(instructor, f"{EXAM}release/")
    page = said(student, EXAM)
    assert "1 / 3 The answers will be here when the exam has closed for everyone." in page
    assert KEY not in page
    assert "The first step" not in said(student, f"{MARKS}midterm/")
    assert student.result(student.member.works.get(exercise__slug="exam-first").final_id)["score"] is None
    post(classmate, f"{EXAM}hand-in/")
    assert "not released yet" in said(classmate, EXAM)
    assert [row_of(each, instructor)["Midterm"] for each in (student, classmate)] == ["1.0", ""]
    assert said(instructor, f"{BOOK}record/").count("Mark released") == 1


@pytest.mark.thorough
def test_a_release_keeps_a_regrades_reason_back_while_anyone_can_sit(
    sat, course, student, instructor, publish, drain, at
):
    def told():
        with ZipFile(export_person(student.user)) as archive:
            exported = archive.read("courses/example/course.json").decode()
        return {
            reason in each for each in (said(student, MARKS), said(student, f"{MARKS}midterm/"), exported)
        }

    reason = "The count was one too low."
    publish(edited("exercises/exam-count/generator.py", "ill + well,", "ill + well + 1,"))
    item = course.exercises.get(slug="exam-count").items.get()
    url = instructor.client.post(f"{BOOK}regrades/preview/", {"item": item.pk})["Location"]
    drain()
    post(instructor, url, reason=reason)
    drain()
    post(instructor, f"{EXAM}release/")
    assert "Mark released" in said(student, MARKS)
    assert told() == {False}
    at("2099-04-02 10:00")
    assert told() == {True}


def test_extra_time_given_just_after_the_close_takes_no_mark_back(sat, student, instructor, at):
    at("2099-04-01 12:10")
    post(instructor, TIME, students="classmate", day="2099-04-09")
    post(instructor, f"{BOOK}time/", students="classmate", percent=50)
    page = said(student, EXAM)
    assert ("1 / 3" in page, KEY in page) == (True, False)
    assert row_of(student, instructor)["Midterm"] == "1.0"


@pytest.mark.thorough
def test_a_time_shows_no_key_while_anyone_can_sit(publish, student, classmate, instructor, at):
    publish(showing("2099-04-01 09:00"))
    at("2099-04-01 10:00")
    sit(student)
    assert KEY not in said(student, EXAM)
    post(instructor, TIME, students="classmate", day="2099-04-03")
    at("2099-04-02 10:00")
    sit(classmate, hand_in=False)
    assert KEY not in said(student, EXAM)
    post(classmate, f"{EXAM}hand-in/")
    assert KEY in said(student, EXAM)


def test_with_no_due_time_a_time_gives_out_the_marks_alone(publish, student, instructor, at):
    publish(showing("2099-04-02", "    due: 2099-04-01 12:00\n", ""))
    at("2099-04-01 10:00")
    sit(student)
    assert "0 / 3" not in said(student, EXAM)
    at("2099-04-02 10:00")
    assert ("0 / 3" in said(student, EXAM), KEY in said(student, EXAM)) == (True, False)
    assert "give it a due time" in said(instructor, EXAM)


@pytest.mark.thorough
@pytest.mark.parametrize("more_time", ["extension", "extra time"])
def test_handing_in_frees_the_keys_and_a_second_sitting_hides_only_them(
    sat, student, classmate, instructor, at, more_time
):
    def seen():
        page = said(student, EXAM)
        return "1 / 3" in page, KEY in page

    if more_time == "extension":
        post(instructor, TIME, students="classmate", day="2099-04-03")
    else:
        classmate.member.extra_time = 100
        classmate.member.save()
    at("2099-04-01 12:05")
    sit(classmate, hand_in=False)
    assert seen() == (False, False)
    post(classmate, f"{EXAM}hand-in/")
    assert seen() == (True, True)
    at("2099-04-01 12:10")
    post(instructor, TIME, students="classmate", day="2099-04-09", resit="same")
    assert seen() == (True, False)
    page = said(classmate, EXAM)
    assert "with the same paper and your answers" in page
    assert "sit it once" not in page
    sit(classmate, hand_in=False)
    assert seen() == (True, False)
    post(classmate, f"{EXAM}hand-in/")
    assert seen() == (True, True)


def test_someone_who_joins_late_finds_no_keys_out_before_the_due_time(sat, course, student, classmate):
    sit(classmate)
    assert KEY not in said(student, EXAM)
    assert "Start the exam" in said(Person("latecomer", course), EXAM)


def test_the_paper_sums_up_its_questions_and_explains_an_override(sat, student, instructor, at):
    at("2099-04-02 10:00")
    page = student.page(EXAM)
    assert all(f'href="#question-{n}"' in page and f'id="question-{n}"' in page for n in (1, 2, 3))
    assert page.count('<a class="badge bad"') == 2
    post(instructor, mark_page(student, "midterm"), points="2.5", reason="Fire alarm")
    assert "2.5 / 3 Staff set this in place of what your answers earned: Fire alarm" in said(student, EXAM)


def test_an_unmarked_essay_is_no_zero_and_its_comment_is_labelled(publish, student, instructor, at):
    essay = {"exercises/exam-why/exercise.yaml": "kind: essay\ntitle: Why?\nprompt: Say why.\npoints: 4"}
    publish(essay | course_with("      - exam-first", "      - exam-first\n      - exam-why"))
    at("2099-04-01 10:00")
    sit(student, first=RIGHT, why="To test.")
    at("2099-04-02 10:00")
    page = said(student, EXAM)
    assert "1 / 3 so far" in page
    assert "Waiting to be marked" in page
    assert "1 essay to mark" in said(instructor, EXAM)
    next_answer(instructor, "midterm/exam-why").send(points="3", comment="Say *why*.")
    assert "1 / 3 so far" in said(student, EXAM)
    release(instructor, "midterm")
    page = said(student, EXAM)
    assert "4 / 7" in page
    assert "The marker’s comment Say why." in page
    assert "Staff read and mark" not in page
    assert "<em>why</em>" in student.page(f"{MARKS}midterm/exam-why/")


@pytest.mark.parametrize(
    ("rule", "is_shown"),
    [
        ("opens: 2099-04-01 09:00", False),
        ("access_code: Oak", False),
        ("networks: [127.0.0.1]", False),
        ("shuffle: true", True),
    ],
)
def test_with_no_due_time_only_a_self_paced_exam_gives_out_its_keys(publish, student, at, rule, is_shown):
    publish(course_with("    due: 2099-04-01 12:00\n", "", "access_code: Oak", rule))
    at("2099-04-01 10:00")
    sit(student)
    page = said(student, EXAM)
    assert ("0 / 3" in page, KEY in page) == (True, is_shown)

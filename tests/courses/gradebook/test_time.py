import re

import pytest

from courses.models import Attempt, Member, User
from tests.cast import Person
from tests.courses.example import GINI, SOLUTION, TREE
from tests.courses.gradebook.pages import (
    BOOK,
    EXAM,
    MARKS,
    answer,
    course_with,
    mark_page,
    option,
    post,
    right,
    row_of,
    said,
    sit,
)

TREES, MIDTERM = f"{BOOK}time/trees/", f"{BOOK}time/midterm/"
LATE = ("    attempts: 3\n", "    late: [{days: 1, penalty: 0.25}, {days: 3, penalty: 0.5}]\n")


def minutes_of(person):
    sitting = person.member.sittings.get()
    return round((sitting.ends_at - sitting.started_at).total_seconds() / 60)


def test_extensions_go_to_people_as_they_are_typed_and_to_sections(course, student, classmate, assistant):
    third = Person("third", course)
    Member.objects.filter(user__username__in=["student", "third"]).update(section="ML 01, Lab A")
    assert "called “nobody”" in post(assistant, TREES, students="student, nobody", day="2099-02-09")
    assert "Give a later time" in post(assistant, TREES, students="student", day="2099-01-09")
    assert "Check the year" in post(assistant, TREES, students="student", day="0099-02-09")
    assert "to 2 students" in post(
        assistant, TREES, students=" STUDENT,\r\ntest  classmate;", day="2099-02-09"
    )
    page = post(assistant, TREES, sections="Lab A", day="2099-02-03", hour="09:00", reason="Lab was shut")
    assert "A later extension stands for 1 student" in page
    assert "Due Mon 9 Feb 2099, 23:59 EST (extended)" in said(student, MARKS)
    assert "Extended to Tue 3 Feb 2099, 09:00 EST Lab was shut" in said(third, MARKS)
    post(assistant, f"{TREES}withdraw/{student.member.pk}/")
    assert "Due Sun 1 Feb 2099, 23:59 EST" in said(student, "trees")


def test_a_name_needs_no_accents_and_a_slip_gets_a_suggestion(student, assistant):
    User.objects.filter(pk=student.user.pk).update(name="Chloé Dubois")
    assert "Did you mean Chloé Dubois?" in post(assistant, TREES, students="Cloe Dubios", day="2099-02-09")
    assert "to 1 student" in post(assistant, TREES, students="chloe dubois", day="2099-02-09")


def test_lateness_shows_wherever_the_mark_does(student, assistant, publish, graded, at):
    publish(course_with(*LATE, more="late_days: 1"))
    at("2099-02-03 10:00")
    graded(student, "trees/gini-function", GINI)
    why = "2 lost to a late penalty, 1 late day spent"
    assert f"{why} 6 / 19" in said(student, MARKS)
    assert "2 lost to a late penalty 6 / 8" in said(student, "trees")
    assert f'{why}">6…<sup>L</sup>' in assistant.page(BOOK)
    row = row_of(student, assistant)
    assert (row["Trees"], row["Late days spent"], why in row["Notes"]) == ("6.0", "1", True)


@pytest.mark.thorough
@pytest.mark.parametrize("first", ["", "2099-02-02"])
def test_an_extension_to_a_past_time_forgives_lateness_and_reopens_nothing(
    student, assistant, publish, graded, at, first
):
    publish(course_with(*LATE))
    at("2099-02-01 10:00")
    number = graded(student, "trees/tumours", SOLUTION)["id"]
    if first:
        post(assistant, TREES, students="student", day=first)
    at("2099-02-04 10:00")
    graded(student, "trees/gini-function", GINI)
    at("2099-02-06 10:00")
    holdout = student.result(number)["score"]
    assert float(row_of(student, assistant)["Trees"]) == pytest.approx(holdout + 4, abs=0.006)
    assert "already seen" not in post(assistant, TREES, students="student", day="2099-02-04")
    assert float(row_of(student, assistant)["Trees"]) == pytest.approx(holdout + 8, abs=0.006)
    assert "provisional" not in said(student, MARKS)
    refusal = student.send("trees/tumours", SOLUTION).content.decode()
    assert f"The deadline passed on {'Thu 5' if first else 'Wed 4'} Feb" in refusal
    assert "Show solution" in said(student, "trees/gini-by-hand")


@pytest.mark.thorough
def test_withdrawing_says_what_it_will_do_and_what_it_did(student, assistant, publish, graded, at):
    publish(course_with(*LATE))
    at("2099-02-02 10:00")
    post(assistant, TREES, students="student", day="2099-02-09")
    graded(student, "trees/gini-function", GINI)
    url = f"{TREES}withdraw/{student.member.pk}/"
    assistant.client.confirms = False
    assert "Test student Trees 8 → 6 100% → 75%" in post(assistant, url)
    assert row_of(student, assistant)["Trees"] == "8.0"
    assistant.client.confirms = True
    post(assistant, url)
    assert re.search("Extension withdrawn .* Total 100% → 75% .* Test assistant 8 → 6", said(student, MARKS))


def test_the_record_names_an_opened_holdout_and_lists_no_staff(student, instructor, publish, graded, at):
    at("2099-01-22 10:00")
    graded(student, "trees/tumours", TREE.format(depth=2))
    publish(course_with("2099-02-01", "2099-01-21"))
    assert "That opened the holdout" in said(student, MARKS)
    assert re.findall(r"Test (\w+) · Trees", said(instructor, f"{BOOK}record/")) == ["student"]


@pytest.mark.thorough
def test_an_overridden_mark_stands_during_a_second_sitting_and_is_then_replaced(student, instructor, at):
    at("2099-03-01 10:00")
    sit(student)
    at("2099-04-02 10:00")
    post(instructor, mark_page(student, "midterm"), points="1.5", reason="Why")
    post(instructor, MIDTERM, students="student", day="2099-04-09", resit="new")
    sit(student, hand_in=False, count=right, first=option("Splitting the rows"))
    # Of 19 + 2 + 3 points that have closed.
    assert [row_of(student, instructor)[name] for name in ("Midterm", "Total")] == ["1.5", "6.25"]
    post(student, f"{EXAM}hand-in/")
    assert [row_of(student, instructor)[name] for name in ("Midterm", "Total")] == ["2.0", "8.33"]
    assert re.search("Handed in the exam again.*1.5 → 2 .*lapses with it", said(student, MARKS))


def test_an_excuse_is_undone_by_its_own_name(student, instructor):
    url = mark_page(student, "trees")
    assert "Stop excusing" in post(instructor, url, action="excuse", reason="Ill")
    assert "No longer excused" in post(instructor, url, action="lift", reason="Well")


def test_deadlines_are_days_on_the_courses_clock(student, instructor, publish, at):
    publish(course_with("2099-02-01 23:59", "2026-10-31 20:00", more="late_days: 3"))
    at("2026-10-31 20:00:40")
    answer(student, "trees/gini-by-hand", answer="0.1")
    assert "Late days left 3 of 3" in said(student, MARKS)
    at("2026-11-01 19:30")
    answer(student, "trees/gini-by-hand", answer="4/9")
    assert "Late days left 2 of 3" in said(student, MARKS)
    assert row_of(student, instructor)["Trees"] == "1.0"


def test_prices_follow_a_publication_that_moves_the_due_date(student, instructor, publish, at):
    publish(course_with(*LATE))
    at("2099-02-03 10:00")
    answer(student, "trees/gini-by-hand", answer="4/9")
    for due, mark in (("02-01", "0.5"), ("02-02", "0.75"), ("02-03", "1.0"), ("01-01", "0.5")):
        publish(course_with(*LATE, "2099-02-01", f"2099-{due}"))
        assert row_of(student, instructor)["Trees"] == mark
    assert "0.5 → 0.75" in said(student, MARKS)


def test_late_days_cannot_be_spent_twice_while_the_first_file_waits(student, publish, at):
    publish(course_with("due: 2099-03-01", "due: 2099-02-01", more="late_days: 1"))
    at("2099-02-02 10:00")
    assert student.send("trees/gini-function", GINI).status_code == 202
    assert student.send("trees/tumours", SOLUTION).status_code == 202
    assert student.press(f"/work/{student.work('later/node-gini').pk}/answer/", answer="0").status_code == 409


@pytest.mark.thorough
def test_late_days_that_come_back_do_not_reopen_a_holdout_that_was_seen(
    student, assistant, publish, graded, at
):
    publish(course_with("due: 2099-03-01", "due: 2099-01-20", more="late_days: 2"))
    at("2099-01-22 10:00")
    answer(student, "later/node-gini", answer="0")
    number = graded(student, "trees/tumours", SOLUTION)["id"]
    at("2099-02-02 10:00")
    assert student.result(number)["score"]
    post(assistant, f"{BOOK}time/later/", students="student", day="2099-01-25")
    assert "Late days left 2 of 2" in said(student, MARKS)
    assert "provisional" not in said(student, MARKS)
    assert not Attempt.objects.get(pk=graded(student, "trees/tumours", SOLUTION)["id"]).counts


def test_a_later_due_date_keeps_a_seen_holdout_open_and_locks_new_work(student, publish, graded, at):
    at("2099-01-22 10:00")
    first = graded(student, "trees/tumours", SOLUTION)["id"]
    at("2099-02-02 10:00")
    publish(course_with("2099-02-01", "2099-02-09"))
    assert graded(student, "trees/tumours", SOLUTION)["score"] is None
    assert student.result(first)["score"]


def test_a_running_exam_follows_extra_time_minutes_and_an_extension(student, assistant, publish, at):
    at("2099-03-01 10:00")
    sit(student, hand_in=False)
    post(assistant, f"{BOOK}time/", students="student", percent=50)
    assert minutes_of(student) == 45
    publish(course_with("minutes: 30", "minutes: 40"))
    assert minutes_of(student) == 60
    post(assistant, MIDTERM, students="student", minutes=50)
    assert minutes_of(student) == 75
    assert "Extra time in exams set to 50%" in said(student, MARKS)


@pytest.mark.thorough
def test_a_missed_exam_can_be_sat_later_without_hiding_the_others_marks(student, classmate, assistant, at):
    at("2099-03-01 10:00")
    sit(classmate, count=right)
    at("2099-04-02 10:00")
    assert float(row_of(student, assistant)["Midterm"]) == 0
    assert "still to come" in post(assistant, MIDTERM, students="student", minutes=30)
    post(assistant, MIDTERM, students="student", day="2099-04-09")
    assert (row_of(student, assistant)["Midterm"], row_of(classmate, assistant)["Midterm"]) == ("", "1.0")
    assert "Add the two groups" not in said(classmate, EXAM)
    sit(student, count=right, first=option("Splitting the rows"))
    assert row_of(student, assistant)["Midterm"] == "2.0"
    post(assistant, f"{MIDTERM}withdraw/{student.member.pk}/")
    assert "Add the two groups" in said(classmate, EXAM)


@pytest.mark.thorough
@pytest.mark.parametrize(("paper", "mark"), [("new", "1.0"), ("same", "2.0")])
def test_an_instructor_lets_a_student_sit_again_once(student, instructor, assistant, at, paper, mark):
    at("2099-03-01 10:00")
    sit(student, count=right)
    first_count = student.member.works.get(exercise__slug="exam-count")
    at("2099-04-02 10:00")
    post(assistant, MIDTERM, students="student", day="2099-04-09", resit=paper)
    assert "sit this exam again" not in said(student, EXAM)
    post(instructor, MIDTERM, students="student", day="2099-04-09", minutes=10, resit=paper)
    assert "sit this exam again" in said(student, EXAM)
    assert row_of(student, instructor)["Midterm"] == "1.0"
    sit(student, first=option("Splitting the rows"))
    assert (row_of(student, instructor)["Midterm"], minutes_of(student)) == (mark, 10)
    assert "Handed in" in post(student, f"{EXAM}start/", access_code="oak")
    assert Attempt.objects.filter(work__member=student.member).count() == 6
    assert "in place of the earlier sitting" in said(student, MARKS)

    theirs = f"/courses/example/insight/students/{student.member.pk}/"
    assert "No practice question has been opened" in said(assistant, theirs)
    paper = assistant.page(f"{theirs}exams/midterm/").partition("An earlier sitting")[2]
    assert paper.count("Sent Sun 1 Mar 2099") == paper.count("Sent Thu 2 Apr 2099") == 3
    assert f'value="{right(first_count.variant.question)}"' in paper.partition("Sent Thu")[0]


def test_an_extension_that_changes_the_final_opens_no_second_holdout(student, assistant, publish, graded, at):
    publish(course_with(*LATE))
    at("2099-02-01 10:00")
    on_time = graded(student, "trees/tumours", SOLUTION)["id"]
    at("2099-02-03 10:00")
    late = graded(student, "trees/tumours", SOLUTION)["id"]
    at("2099-02-06 10:00")
    post(assistant, TREES, students="student", day="2099-02-09")
    assert student.work("trees/tumours").final_id == late
    assert student.result(on_time)["score"]
    assert student.result(late)["score"] is None

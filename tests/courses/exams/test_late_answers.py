import re
import time

import pytest

from courses.models.exams import LateAnswer
from tests.cast import Person, sweep
from tests.courses.gradebook.pages import BOOK, EXAM, post, right, row_of, said, sit

LATE = f"{EXAM}late-answers/"


def count_work(person):
    return person.member.works.get(exercise__slug="exam-count", item__isnull=False)


def send(person, value=right, *, typed_ago=120, revision="laptop:1", after=()):
    work = count_work(person)
    typed = value(work.variant.question) if callable(value) else value
    change = {"answer": [typed, time.time() - typed_ago, revision, after]}
    return person.client.post("/drafts/", {work.pk: change}, "application/json").json()["works"][str(work.pk)]


def buttons(staff):
    """Return the value of each button that accepts: those for several students, and then for each student."""
    return re.findall(r'name="accept" value="([\d ]+)"', staff.page(LATE))


@pytest.fixture
def ended(student, classmate, at):
    """Both have saved nothing in time, and their sittings ended a minute ago."""
    at("2099-03-01 10:00")
    for person in (student, classmate):
        sit(person, hand_in=False)
    at("2099-03-01 10:31")
    sweep()


def test_a_late_answer_is_kept_and_named_and_counts_for_nothing(ended, student, instructor, at):
    assert send(student)["late"]
    assert not send(student)["late"]
    number = list(student.member.works.order_by("pk")).index(count_work(student)) + 1
    page = said(student, EXAM)
    assert re.search(
        rf"Question {number} Typed 1 Mar, 10:29:\S+ EST by your device, received 1 Mar, 10:31", page
    )
    assert (count_work(student).draft, LateAnswer.objects.count()) == ({}, 1)
    at("2099-04-02 10:00")
    assert row_of(student, instructor)["Midterm"] == "0.0"


def test_accepting_for_one_student_moves_that_mark_as_shown_and_is_on_record(
    ended, student, classmate, assistant, at
):
    send(student), send(classmate)
    assert "+1 point " in said(assistant, LATE)
    assert "of 1 student." in post(assistant, LATE, accept=buttons(assistant)[2])
    at("2099-04-02 10:00")
    assert [row_of(each, assistant)["Midterm"] for each in (student, classmate)] == ["1.0", "0.0"]
    [change] = student.member.changes.all()
    assert (change.before, change.after, change.made_by) == (0, 1, assistant.user)
    page = said(student, EXAM)
    assert "Accepted" in page and "Q3" in page and "Q4" not in page
    # The answer that was handed in is still there.
    assert [each.counts for each in count_work(student).attempts.order_by("pk")] == [False, True]


@pytest.mark.thorough
def test_staff_accept_for_those_with_no_warning_or_for_all(student, classmate, course, instructor, at):
    people = student, classmate, Person("afterwards", course), Person("two-devices", course)
    at("2099-03-01 10:00")
    for person in people:
        sit(person, hand_in=False)
    send(people[3], "1", revision="phone:1")
    at("2099-03-01 10:31")
    sweep()
    send(student), send(classmate), send(people[2], typed_ago=0), send(people[3])
    page = said(instructor, LATE)
    assert "typed after the end" in page and "Another tab or device" in page and "2 have a warning" in page
    post(instructor, LATE, accept=buttons(instructor)[0])
    assert [count_work(person).share for person in people] == [1, 1, 0, 0]
    post(instructor, LATE, accept=buttons(instructor)[0])
    assert [count_work(person).share for person in people] == [1, 1, 1, 1]


def test_an_answer_that_arrives_once_the_keys_are_out_has_a_warning(ended, student, instructor, at):
    at("2099-04-02 10:00")
    send(student, typed_ago=1e9)
    assert "the answers to the exam could be seen" in said(instructor, LATE)


def test_only_the_answers_that_staff_saw_are_accepted(ended, student, instructor):
    send(student, "1")
    [seen] = buttons(instructor)
    send(student, revision="laptop:2")
    for stale in (seen, "", "9" * 30):
        assert "none was accepted" in post(instructor, LATE, accept=stale)
    assert count_work(student).attempts.count() == 1


def test_going_on_with_the_same_paper_starts_from_the_late_answers(ended, student, instructor):
    send(student, "4321")
    post(instructor, f"{BOOK}time/midterm/", students="student", resit="same")
    sit(student, hand_in=False)
    assert 'value="4321"' in student.page(EXAM)


def test_late_answers_to_one_question_are_limited(ended, student):
    replies = [send(student, str(number), revision=f"laptop:{number}") for number in range(1, 22)]
    assert [each.get("late") for each in replies] == [True] * 20 + [None]


def test_declined_answers_leave_the_list_and_can_still_be_accepted(ended, student, classmate, assistant):
    send(student), send(classmate)
    [_, _, theirs] = buttons(assistant)
    assert "Declined the late answers of 1 student." in post(assistant, LATE, decline=theirs)
    assert len(buttons(assistant)) == 1 and "Declined" in said(student, EXAM)
    assert count_work(student).share == 0 and student.member.changes.get().made_by == assistant.user
    assert not send(student)["late"]
    assert theirs in assistant.page(f"{LATE}?declined")
    post(assistant, LATE, accept=theirs)
    assert count_work(student).share == 1 and "Accepted" in said(student, EXAM)

"""Disputing a mark, and adjusting one that the grader gave."""

import pytest

from tests.courses.example import GINI, TREE
from tests.courses.gradebook.pages import BOOK, EXAM, MARKS, answer, option, post, row_of, said, sit
from tests.courses.marking.pages import MARKING, next_answer, opened, question_url, release

WHY, FEEDBACK = "later/why", f"{MARKS}later/why/"


def adjust(staff, student, exercise):
    return opened(staff, f"{MARKING}students/{student.member.pk}/{exercise}/").send()


def test_a_request_reaches_the_queue_and_its_student_sees_the_reply(
    set_essay, student, classmate, assistant, instructor, at
):
    set_essay("regrade_days: 3")
    answer(student, WHY, answer="To test."), answer(classmate, WHY, answer="No idea.")
    next_answer(assistant, WHY).send(ticks=["Vague"]).send(points="0")
    assert "Ask for a regrade" not in said(student, FEEDBACK)
    assert "no mark that can be disputed" in post(student, FEEDBACK, text="Too soon")
    at("2099-03-10 10:00")
    release(instructor, "later")
    at("2099-03-13 09:59")
    late, twice = opened(classmate, FEEDBACK), opened(student, FEEDBACK)
    assert "until Fri 13 Mar 2099, 10:00" in twice
    assert "No reply yet" in twice.send(text="It says <b>test</b>.")
    assert "asked for already. This was not sent: Again" in twice.send(text="Again")
    at("2099-03-13 10:01")
    assert "closed on Fri 13 Mar 2099, 10:00 EDT. This was not sent: Too late" in late.send(text="Too late")

    assert "1 regrade request waits" in said(assistant, BOOK)
    page, other = next_answer(assistant, WHY), opened(instructor, f"{MARKING}requests/").follow("Reply")
    assert page.url == other.url and "It says <b>test</b>." in page
    assert "Tell the student what you decided." in page.send(ticks=["No leak named"])
    assert row_of(student, assistant)["Later work"] == "2.0"
    assert "Your reply is sent." in page.send(ticks=["No leak named"], reply="Fair enough.")
    assert "Someone has just replied" in other.send(reply="No.").send()
    assert row_of(student, assistant)["Later work"] == "3.0"
    shown = said(student, FEEDBACK)
    assert "Reply from Test assistant" in shown and "Fair enough." in shown and "Ask for a" not in shown
    assert "The answer that was marked To test." in shown
    assert "2 → 3" in said(student, MARKS)
    assert "regrade request waits" not in said(assistant, BOOK)


@pytest.mark.thorough
def test_an_assignment_can_take_no_requests(set_essay, student, instructor):
    set_essay("regrade_days: 0")
    answer(student, WHY, answer="To test.")
    release(instructor, "later")
    next_answer(instructor, WHY).send(points="1")
    assert "Ask for a regrade" not in said(student, FEEDBACK)
    assert "no mark that can be disputed" in post(student, FEEDBACK, text="Please")


def test_an_exams_question_is_adjusted_unseen_and_disputed_only_once_its_key_is_out(
    student, assistant, instructor, at
):
    feedback = f"{MARKS}midterm/exam-first/"
    at("2099-04-01 10:00")
    sit(student, first=option("Training"))
    adjust(assistant, student, "midterm/exam-first").send(points="0.5", comment="The question was unclear.")
    assert student.client.get(feedback).status_code == 404
    assert student.client.post(feedback, {"text": "Early"}).status_code == 404
    assert "unclear" not in said(student, MARKS) + said(student, EXAM)
    at("2099-04-02 10:00")
    assert row_of(student, instructor)["Midterm"] == "0.5"
    assert "Staff gave this 0.5 of 1" in said(student, EXAM)
    assert "The automatic mark was 0. The question was unclear." in said(student, feedback)

    opened(student, f"{MARKS}midterm/exam-count/").send(text="I ran out of time.")
    opened(assistant, f"{MARKING}requests/").follow("Reply").send(reply="The mark stands.")
    assert "Staff set this" not in (shown := said(student, f"{MARKS}midterm/exam-count/"))
    assert "The mark stands." in shown

    post(instructor, f"{BOOK}time/midterm/", students="student", day="2099-04-09", resit="same")
    sit(student)
    assert row_of(student, instructor)["Midterm"] == "0.5"
    page = opened(assistant, f"{MARKING}students/{student.member.pk}/midterm/exam-first/")
    page.follow("Change the mark").send(remove="yes")
    assert row_of(student, instructor)["Midterm"] == "0.0"


@pytest.mark.thorough
def test_code_that_fails_alike_is_adjusted_together_until_better_code_comes(
    course, student, classmate, instructor, graded
):
    code = "trees/gini-function"

    def share(person):
        return person.work(code).share

    for person in (student, classmate):
        graded(person, code, f"def gini(counts):\n    return 0.123  # {person.user.username}")
    assert share(student) == share(classmate) == 0
    instructor.client.post(question_url(course, code, "gather"))
    page = opened(instructor, question_url(course, code)).follow("Adjust these together")
    assert "0.123" in page
    page.send(points="50%")
    assert share(student) == share(classmate) == 0.5
    graded(student, code, "def gini(counts):\n    return 7")
    graded(classmate, code, GINI)
    assert (share(student), share(classmate)) == (0.5, 1)


@pytest.mark.thorough
def test_a_locked_holdout_can_be_neither_seen_nor_adjusted(course, student, instructor, graded):
    [item] = (
        each for each in course.exercises.get(slug="irises").items.all() if each.assignment.kind == "homework"
    )
    model = f"{item.assignment.slug}/irises"
    graded(student, model, TREE.format(depth=3))
    for person, url in (
        (student, f"{MARKS}{model}/"),
        (instructor, f"{MARKING}students/{student.member.pk}/{model}/"),
    ):
        assert "The mark Not shown yet" in said(person, url)
    assert instructor.client.post(url).status_code == 409
    assert "Nobody has a mark for this yet" in post(instructor, question_url(course, model, "gather"))

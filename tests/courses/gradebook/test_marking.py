import re

import pytest

from tests.courses.gradebook.pages import BOOK, MARKS, answer, course_with, post, row_of, said, text

ESSAY = {
    "exercises/why/exercise.yaml": "kind: essay\ntitle: Why split?\nprompt: Say why.\npoints: 4",
    **course_with("due: 2099-03-01\n    exercises: [node-gini]", "due: 2099-03-01\n    exercises: [why]"),
}


@pytest.fixture
def queue(course, publish, student, classmate, at):
    publish(ESSAY)
    at("2099-02-20 10:00")
    answer(student, "later/why", answer="To <b>test</b> on unseen rows.")
    answer(classmate, "later/why", answer="An early draft.")
    answer(classmate, "later/why", answer="No idea.")
    return f"{BOOK}marking/items/{student.work('later/why').item_id}/"


def opened(marker, url):
    response = marker.client.get(url, follow=True)
    page = response.content.decode()
    return response.request["PATH_INFO"], re.search(r'name="seen" value="([^"]+)"', page)[1], text(page)


def test_an_essay_is_not_a_zero_while_it_waits_and_its_student_sees_the_comment(
    queue, student, assistant, at
):
    at("2099-03-05 10:00")
    assert row_of(student, assistant)["Later work"] == ""
    assert "Waiting to be marked" in said(student, MARKS)
    assert "2 written answers are waiting" in said(assistant, BOOK)
    url, seen, page = opened(assistant, queue)
    assert "To <b>test</b> on unseen rows." in page
    assert "Give from 0 to 4" in post(assistant, url, points="5", seen=seen)
    page = post(assistant, url, points="3/4", comment="Name the leak.", seen=seen)
    assert "No idea." in page
    assert "1 of 2 marked" in page
    assert row_of(student, assistant)["Later work"] == "3.0"
    assert "Name the leak." in said(student, "later/why")
    assert "marked by hand: 3 of 4 Name the leak." in said(student, MARKS)
    url, seen, _ = opened(assistant, queue)
    assert "Every answer to “Why split?” is marked" in post(assistant, url, points="0", seen=seen)


def test_two_markers_get_different_essays_and_neither_overwrites_unseen(
    queue, student, assistant, instructor
):
    url, seen, _ = opened(assistant, queue)
    assert opened(instructor, queue)[0] != url
    post(assistant, url, points="3", seen=seen)
    page = post(instructor, url, points="1", comment="Kept as typed", seen=seen)
    assert "Someone has just given this 3" in page
    assert "Kept as typed" in page
    assert row_of(student, assistant)["Later work"] == "3.0"
    post(instructor, url, points="1", seen=opened(instructor, url)[1])
    assert "3 → 1" in said(student, f"{MARKS}later/")


@pytest.mark.thorough
@pytest.mark.parametrize(("on_time", "late", "mark"), [("4", "4", "4.0"), ("1", "4", "2.0")])
def test_of_an_essay_sent_in_time_and_mended_late_the_better_outcome_counts(
    course, publish, student, assistant, at, on_time, late, mark
):
    rules = "late: [{days: 1, penalty: 0.5}]\n    exercises: [why]"
    publish(ESSAY | course_with("exercises: [node-gini]", rules))
    at("2099-03-01 23:00")
    answer(student, "later/why", answer="A first draft.")
    answer(student, "later/why", answer="To tset on unseen rows.")
    at("2099-03-02 00:01")
    answer(student, "later/why", answer="To test on unseen rows.")
    queue = f"{BOOK}marking/items/{student.work('later/why').item_id}/"
    for words, points in ("To tset", on_time), ("To test", late):
        assert "being marked" in said(student, MARKS) or "Waiting to be marked" in said(student, MARKS)
        url, seen, page = opened(assistant, queue)
        assert words in page and "The better outcome counts" in page
        page = post(assistant, url, points=points, seen=seen)
    assert "Every answer to “Why split?” is marked" in page
    assert row_of(student, assistant)["Later work"] == mark


def test_an_essay_that_staff_wrote_as_a_trial_is_not_queued(queue, instructor):
    answer(instructor, "later/why", answer="Just trying.")
    assert "0 of 2 marked" in said(instructor, f"{BOOK}marking/")
    assert "2 written answers are waiting" in said(instructor, BOOK)

"""A notebook's tested and written questions, for one student and for a group."""

import pytest

from tests.cast import Person
from tests.courses.example import FILES
from tests.courses.gradebook.pages import BOOK, MARKS, post, said
from tests.courses.marking.pages import MARKING, next_answer, opened, question_url, release
from tests.courses.notebooks import example_notebook
from tests.courses.notebooks.test_homework import (
    BIKES,
    COURSE,
    WRONG_WHEN_HIDDEN,
    mark_of,
)

pytestmark = pytest.mark.thorough
RUBRIC = "rubric: [{text: No day named, points: -2}, {question: spread, text: Nearly, points: 1.5}]"


def test_blank_answers_and_failed_tests_are_each_marked_by_one_decision(
    set_homework,
    hand_in,
    course,
    student,
    classmate,
    instructor,
):
    set_homework(RUBRIC)
    third = Person("third", course)
    for person in (student, classmate):
        hand_in(person, spread=WRONG_WHEN_HIDDEN, why=None)
    hand_in(third)
    release(instructor, "hw")
    page = opened(instructor, question_url(course, BIKES, question="why"))
    assert "2 of 3 marked" in page.send("form[action*=blanks]")
    page = next_answer(instructor, BIKES, "why")
    assert list(page.items) == ["No day named"]
    page.send(ticks=["No day named"])
    assert [mark_of(each) for each in (student, third)] == [(2, 10, False), (8, 10, False)]

    instructor.client.post(question_url(course, BIKES, "gather", "spread"))
    page = opened(instructor, question_url(course, BIKES, question="spread")).follow("Adjust these together")
    assert "did not pass" in page
    page.send(ticks=["Nearly"])
    assert [mark_of(each)[0] for each in (student, classmate, third)] == [3.5, 3.5, 8]
    assert "The automatic mark was 0. Nearly (+1.5)" in said(student, BIKES)
    # The adjustment outlives a resubmission that fails the same tests, and gives way to one that passes.
    hand_in(student, spread=WRONG_WHEN_HIDDEN, why="Wednesday.")
    hand_in(classmate, why=None)
    assert [mark_of(each)[0] for each in (student, classmate)] == [3.5, 5]

    url = f"{MARKING}students/{third.member.pk}/{BIKES}/"
    opened(instructor, url).send(question="mean").send(points="0", comment="The number is typed in.")
    hand_in(third)
    assert mark_of(third)[0] == 6


def test_a_group_is_marked_once_and_either_member_can_dispute_it(
    set_homework,
    hand_in,
    course,
    student,
    classmate,
    instructor,
):
    set_homework(RUBRIC, COURSE.replace("title: Homework,", "title: Homework, team_size: 2,"))
    hand_in(student), hand_in(classmate)
    next_answer(instructor, BIKES, "why").send(points="1").send(points="2")
    moves = f"{student.url('hw')}groups/"
    post(instructor, f"{moves}{student.member.pk}/", group="Pair")
    post(instructor, f"{moves}{classmate.member.pk}/", group="Pair")
    assert "1 of 1 marked" in said(instructor, MARKING)
    release(instructor, "hw")
    assert mark_of(student) == mark_of(classmate) == (7, 10, False)
    pages = [opened(each, f"{MARKS}{BIKES}/") for each in (student, classmate)]
    pages[1].send(question="why", text="We named it.")
    assert "asked for already" in pages[0].send(question="why", text="Me too.")
    next_answer(instructor, BIKES, "why").send(points="5", reply="So you did.")
    assert mark_of(student) == mark_of(classmate) == (10, 10, False)
    assert all("So you did." in said(each, f"{MARKS}{BIKES}/") for each in (student, classmate))
    post(instructor, f"{moves}{classmate.member.pk}/", group="")
    assert "2 of 2 marked" in said(instructor, MARKING)
    assert mark_of(classmate) == (10, 10, False) and "So you did." in said(classmate, f"{MARKS}{BIKES}/")


def test_points_that_a_regrade_spared_are_not_given_twice(
    set_homework, publish, hand_in, course, student, instructor, drain
):
    set_homework()
    hand_in(student)
    stricter = example_notebook.source().replace("mean == 30", "mean == 31").replace(".mean()", ".mean() + 1")
    files = example_notebook.files() | {"course.yaml": COURSE, "exercises/bikes/bikes.ipynb": stricter}
    publish(dict.fromkeys(FILES) | files)
    item = course.exercises.get(slug="bikes").items.get()
    preview = instructor.client.post(f"{BOOK}regrades/preview/", {"item": item.pk}).url
    drain()
    post(instructor, preview, reason="A stricter test", never_lower="on")
    assert mark_of(student)[0] == 5

    url = f"{MARKING}students/{student.member.pk}/{BIKES}/"
    opened(instructor, url).send(question="mean").send(points="2")
    assert mark_of(student)[0] == 5
    opened(instructor, url).send(question="spread").send(points="0")
    assert mark_of(student)[0] == 2

"""Whatever moves a student's mark here moves it in the LMS, and no sooner than the student sees it."""

import pytest

from courses.people.merging import merge_accounts
from tests.cast import Person
from tests.courses.example import edited
from tests.courses.gradebook.pages import BOOK, answer, course_with, post
from tests.courses.groups.project import join, publish_project
from tests.courses.lti.conftest import column_for, enrolled, launch, sent
from tests.courses.marking.pages import next_answer, opened, release

pytestmark = pytest.mark.thorough


@pytest.fixture(autouse=True)
def _before_any_deadline(at):
    at("2099-01-20 10:00")


@pytest.fixture
def pair(lms, course):
    return enrolled(lms, course, "a"), enrolled(lms, course, "b")


def test_a_regrade_goes_once_it_is_applied(lms, pair, course, instructor, publish, later):
    column_for(lms, course, "trees")
    for person, typed in zip(pair, ("4/9", "0.5"), strict=True):
        answer(person, "trees/gini-by-hand", answer=typed)
    publish(edited("exercises/gini-by-hand/exercise.yaml", "0.444444", "0.5"))
    item = course.exercises.get(slug="gini-by-hand").items.get()
    preview = instructor.client.post(f"{BOOK}regrades/preview/", {"item": item.pk}).url
    later(), later()
    assert lms.gradebook() == {"a": 1, "b": 0}
    post(instructor, preview, reason="The key was wrong.")
    later(), later()
    assert lms.gradebook() == {"a": 0, "b": 1}


def test_a_group_s_mark_goes_for_each_member_and_one_member_s_override_for_them_alone(
    lms, pair, course, instructor, sandbox, later
):
    course = publish_project(sandbox)
    column_for(lms, course, "project")
    first, second = pair
    enrolled(lms, course, "alone")
    join(second, first)
    answer(first, "project/sum", answer="2")
    later()
    assert lms.gradebook() == {"a": 4, "b": 4}
    post(instructor, f"{BOOK}students/{second.member.pk}/project/", points=1.5, reason="Did less")
    later()
    assert lms.gradebook() == {"a": 4, "b": 1.5}


def test_a_mark_from_elsewhere_goes_and_is_cleared(lms, pair, course, instructor, publish, later):
    publish(course_with(more="  - {slug: viva, kind: external, title: Viva, points: 40, due: 2099-01-01}\n"))
    column = lms.add_column("assignment:viva", 100)
    for typed, expected in [(("30", ""), {"a": 75}), (("", "4,5"), {"b": 11.25})]:
        page = opened(instructor, "/courses/example/assignments/viva/marks/")
        marks = {f"mark-{person.member.pk}": mark for person, mark in zip(pair, typed, strict=True)}
        page.send("#outside-marks", **marks)
        later()
        assert lms.gradebook(column) == expected


def test_a_hand_mark_goes_only_once_it_is_released_and_follows_a_correction(
    lms, pair, course, instructor, publish, later, at
):
    essay = "kind: essay\ntitle: Why split?\nprompt: Say why.\npoints: 4"
    publish(
        {"exercises/why/exercise.yaml": essay, **course_with("exercises: [node-gini]", "exercises: [why]")}
    )
    column_for(lms, course, "later")
    at("2099-02-28 10:00")
    answer(pair[0], "later/why", answer="To test on unseen rows.")
    at("2099-03-02 10:00")
    page = next_answer(instructor, "later/why")
    page.send(points="3.25", comment="Name the leak.")
    later()
    # The other student handed in nothing.
    assert [(each["userId"], each["scoreGiven"]) for each in sent(lms)] == [("b", 0)]
    release(instructor, "later")
    later()
    assert lms.gradebook() == {"a": 3.25, "b": 0}
    opened(instructor, page.url).send(points="2")
    later()
    assert lms.gradebook() == {"a": 2, "b": 0} and "leak" not in str(sent(lms))


def test_work_in_a_second_account_goes_once_the_two_are_merged(lms, pair, course, student, later):
    column_for(lms, course, "trees")
    answer(student, "trees/gini-by-hand", answer="4/9")
    later()
    assert not sent(lms)
    merge_accounts(student.user, pair[0].user, Person("administrator").user)
    later()
    assert lms.gradebook() == {"a": 1}
    assert launch(lms, "a").wsgi_request.user == student.user

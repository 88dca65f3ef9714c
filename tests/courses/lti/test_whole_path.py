"""One group's notebook, from its upload to the LMS's gradebook, through all that can befall it meanwhile."""

from datetime import timedelta

import pytest

from courses.people.erasure import erase_person
from exercises import storage
from tests.courses.answers.test_uploads import colours
from tests.courses.answers.uploads import RED, code, picture, shown, with_answer
from tests.courses.gradebook.pages import BOOK, MARKS, post
from tests.courses.lti.conftest import column_for, enrolled
from tests.courses.marking.pages import next_answer, opened, release
from tests.courses.notebooks.test_homework import BIKES, COURSE, set_homework  # noqa: F401
from tests.courses.people.test_personal_data import own_data

pytestmark = pytest.mark.thorough


def test_the_marks_outlive_the_sender_and_a_split(lms, course, set_homework, instructor, graded, later, at):  # noqa: F811
    at("2099-01-20 10:00")
    set_homework(course_file=COURSE.replace("title: Homework,", "title: Homework, team_size: 3,"))
    column_for(lms, course, "hw")
    sender, stays, leaves = people = [enrolled(lms, course, name) for name in "abc"]
    for person in people:
        post(instructor, f"{person.url('hw')}groups/{person.member.pk}/", group="Owls")
    post(instructor, f"{BOOK}time/hw/", students=sender.user.username, day="2099-02-10")

    at("2099-02-05 10:00")
    handout = sender.client.get(f"{sender.url(BIKES)}starter.ipynb").content
    notebook = with_answer(handout, "One busy day.", code("plot()", shown(image_png=picture(RED))))
    graded(sender, BIKES, notebook, "bikes.ipynb")
    next_answer(instructor, BIKES, "why").send(points="3", comment="Name the day.")
    later()
    assert lms.gradebook() == {"a": 5, "b": 5, "c": 5}
    assert "Name the day" not in str(own_data(stays))

    erase_person(sender.user)
    del lms.people["a"]
    post(instructor, f"{leaves.url('hw')}groups/{leaves.member.pk}/", group="")
    for _ in range(2):
        storage.free_unused(timedelta(0))
    release(instructor, "hw")
    later()
    assert lms.gradebook() == {"a": 5, "b": 8, "c": 8}
    assert "Name the day" in str(own_data(stays))

    opened(leaves, f"{MARKS}{BIKES}/").send(question="why", text="The plot names it.")
    page = next_answer(instructor, BIKES, "why")
    assert "One busy day." in page and colours(instructor, page.response.text) == [RED]
    page.send(points="5", reply="So it does.")
    later()
    assert lms.gradebook() == {"a": 5, "b": 8, "c": 10}

"""The course's people follow the LMS's, by the rules of a sheet."""

import re
from html import unescape

import pytest

from courses.models import Member, User
from tests.courses.lti.conftest import launch
from tests.courses.lti.platforms import LEARNER, ROLE, Answer

PAGE = "/courses/example/gradebook/lms/"
HOUR = 61


def students():
    return set(Member.objects.filter(role="student", dropped=False).values_list("user__name", flat=True))


@pytest.mark.parametrize("product", ["canvas", "moodle"])
def test_every_page_of_the_roster_is_enrolled_but_for_those_who_are_no_students(lms, later):
    for number in range(5):
        lms.add(str(number))
    lms.add("odd", "Odd Address", email="not an address", lis_person_sourcedid=None)
    lms.add("observer", roles=[f"{ROLE}#Mentor"])
    lms.add("left", status="Inactive")
    if lms.product == "canvas":
        lms.add("view", roles=[*LEARNER, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"])
    later()
    assert students() == {*(f"Person {number}" for number in range(5)), "Odd Address"}
    accounts = User.objects.count()
    assert launch(lms, "4").wsgi_request.user.name == "Person 4"
    later(HOUR)
    assert User.objects.count() == accounts


def test_the_page_that_follows_linking_waits_for_the_roster(lms, instructor, drain):
    assert "Reading now" in instructor.page(PAGE)
    drain()
    assert "Last read" in instructor.page(PAGE)


def test_someone_who_leaves_is_dropped_and_comes_back_unless_an_instructor_said_otherwise(
    lms, later, instructor
):
    for subject in "abc":
        lms.add(subject)
    later()
    people = dict(lms.people)
    del lms.people["a"], lms.people["b"]
    later(HOUR)
    assert students() == {"Person c"}
    for subject, action in (("b", "restore"), ("c", "drop")):
        member = Member.objects.get(user__name=f"Person {subject}")
        instructor.client.post(f"/courses/example/people/{member.pk}/{action}/")
    later(HOUR)
    assert students() == {"Person b"}
    lms.people = people
    assert launch(lms, "a").status_code == 403
    later(0)
    assert students() == {"Person a", "Person b"}


def test_a_roster_that_is_empty_or_cut_short_drops_nobody(lms, later, instructor):
    for number in range(7):
        lms.add(str(number))
    later()
    looping = Answer({"members": []}, headers=(("Link", f'<{lms.url}/members>; rel="next"'),))
    for answer, said in [
        (Answer("Bad gateway", 502), "answered 502"),
        (Answer({"error": "none"}), "not in the form"),
        (looping, "did not end"),
    ]:
        lms.fault = lambda asked, answer=answer: asked.query.get("from") == "4" and answer
        later(HOUR)
        assert said in instructor.page(PAGE) and len(students()) == 7
    lms.fault, lms.people = lambda asked: None, {}
    later(HOUR)
    assert "7 people need your decision" in instructor.page(PAGE) and len(students()) == 7


def test_a_doubt_waits_for_the_instructor_on_the_page_that_a_sheet_has(lms, later, instructor, student):
    lms.add("7", student.user.name)
    later()
    assert "1 person needs your decision" in instructor.page(PAGE) and len(students()) == 1
    page = unescape(instructor.client.post(f"{PAGE}roster/review/").content.decode())
    assert "Is this the same person?" in page
    sheet, choice = (
        re.search(each, page)[1] for each in ('name="sheet" value="(.*?)"', 'name="(account:.*?)"')
    )
    instructor.client.post("/courses/example/people/import/confirm/", {"sheet": sheet, choice: "student"})
    later(HOUR)
    assert "your decision" not in instructor.page(PAGE)
    assert Member.objects.get(identity__subject="7") == student.member

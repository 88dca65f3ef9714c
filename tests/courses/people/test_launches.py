"""Which account a person gets when an LMS describes them."""

import pytest
from django.utils import timezone

from courses.identity.rows import row_from
from courses.models import User
from courses.people.roster import Decisions, admit, enrol
from courses.people.sign_in import account_for, connect, separate_account
from exercises.submissions import Refused

SHEET = "name,email,student id\nTest One,one@example.edu,101\n"


def person(subject="1", **claims):
    known = {"name": "Test One", "email": "one@example.edu"}
    return row_from({"issuer": "https://lms.example.edu", "subject": subject} | known | claims)


def used(username="one@example.edu"):
    User.objects.filter(username=username).update(last_login=timezone.now())
    return User.objects.get(username=username)


def test_a_newcomer_gets_one_account_that_a_sheet_then_finds(course, import_roster):
    member = admit(course, user := account_for(person(), course), person())
    assert account_for(person(name="Mock Uno", email="uno@example.edu"), course) == user
    assert "0 added, 1 updated" in import_roster(SHEET).text
    member.refresh_from_db()
    assert (member.identity["subject"], member.identity["student_id"]) == ("1", "101")


def test_a_rostered_account_is_given_to_one_subject_only(course, import_roster):
    import_roster(SHEET)
    user = account_for(person(), course)
    assert user == User.objects.get(username="one@example.edu")
    assert account_for(person("2"), course) is None
    assert separate_account(person("2"), course) != user


def test_an_address_alone_opens_no_account_that_has_been_used(course, import_roster):
    import_roster(SHEET)
    user = used()
    assert account_for(person(), course) is None
    assert len(enrol(course, [person()], Decisions()).doubtful) == 1
    assert account_for(person(sis_user_id="101"), course) == user


def test_no_claim_opens_the_account_of_someone_who_has_signed_in_as_staff(course, import_roster):
    import_roster("username,email,role\none,one@example.edu,assistant\n")
    user, row = used("one"), person(sis_login_id="one")
    assert account_for(row, course) is None
    connect(user, row)
    assert account_for(row, course) == user


def test_an_instructors_match_opens_no_account_that_has_another_course(
    course, instructor, colleague, import_roster
):
    for by in (instructor, colleague):
        import_roster(SHEET, by=by)
    user, row = used(), person(name="Mock Two", email="two@example.edu")
    enrol(course, [row], Decisions({row.key: user.username}, by=instructor.user))
    enrol(course, [row := person(name="Mock Two", email="2@example.edu")], Decisions())
    assert account_for(row, course) is None
    assert used().email == "one@example.edu"


def test_a_registered_account_is_connected_from_inside_and_absorbs_the_unused_one(course, sign_up):
    enrol(course, [person(section="A")], Decisions())
    sign_up("mine", "Test One")
    assert account_for(person(), course) is None
    connect(user := User.objects.get(username="mine"), person())
    member = admit(course, user, person())
    assert (member, member.section, User.objects.get()) == (course.members.get(), "A", user)
    assert account_for(person(), course) == user
    with pytest.raises(Refused, match="Someone else's account"):
        connect(user, person("2"))


def test_a_list_may_give_no_names_or_one_address_twice(course, import_roster):
    import_roster(SHEET)
    rows = [person("1"), person("2"), *(person(each, name="", email="") for each in "34")]
    for outcome in ("added", "unchanged"):
        changes = enrol(course, rows, Decisions())
        assert (len(getattr(changes, outcome)), len(changes.doubtful)) == (2, 2)


def test_a_launch_restores_nobody(course):
    member = admit(course, user := account_for(person(), course), person())
    course.members.update(dropped=True)
    assert (again := admit(course, user, person(section="B"))) == member and again.dropped

import csv
import io
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from courses.models import Member
from courses.people.administration import set_may_create_courses
from tests.courses.people.sign_in import PASSWORD, PEOPLE, links_in, signed_in_as, use


def link_for(person, by):
    return by.client.post(f"{PEOPLE}{person.member.pk}/link/")


def test_handed_out_links_work_once_and_a_name_stays_text(instructor, import_roster):
    import_roster("username,name\none,=1+1\n")
    [printed] = links_in(instructor.client.post(f"{PEOPLE}links/"))
    sheet = instructor.client.post(f"{PEOPLE}links/", {"csv": ""}).content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(sheet))
    assert row["name"] == "'=1+1"
    assert Client().get(printed).status_code == 200
    assert signed_in_as(use(printed, "password")) is None
    assert signed_in_as(use(printed.upper().replace("START", "start"))) == "one"
    assert [Client().get(link).status_code for link in (printed, row["link"])] == [404, 404]
    assert links_in(instructor.client.post(f"{PEOPLE}links/")) == []


def test_a_link_for_a_forgotten_password_ends_every_other_way_in(instructor, student):
    assert (student.api.get("/api/submissions/0").status_code, signed_in_as(student.client)) == (
        404,
        "student",
    )
    [replaced], [link] = links_in(link_for(student, instructor)), links_in(link_for(student, instructor))
    assert signed_in_as(use(replaced)) is None
    use(link)
    assert (student.api.get("/api/submissions/0").status_code, signed_in_as(student.client)) == (401, None)
    (client := Client()).post("/accounts/login/", {"login": "Student", "password": PASSWORD})
    assert signed_in_as(client) == "student"


def test_a_link_lapses(instructor, student, time_machine):
    [link] = links_in(link_for(student, instructor))
    time_machine.move_to(timezone.now() + timedelta(days=21, minutes=1))
    assert signed_in_as(use(link)) is None


@pytest.mark.parametrize("gain", ["staff", "administrator", "creator", "instructor", "campus"])
def test_an_instructors_link_opens_nothing_beyond_their_course(instructor, student, colleague, gain):
    [earlier] = links_in(link_for(student, instructor))
    user = student.user
    {
        "staff": lambda: Member.objects.create(course=colleague.course, user=user, role="assistant"),
        "administrator": lambda: type(user).objects.filter(pk=user.pk).update(is_superuser=True),
        "creator": lambda: set_may_create_courses(user, True),
        "instructor": lambda: user.memberships.update(role="instructor"),
        "campus": lambda: user.socialaccount_set.create(provider="campus", uid="1"),
    }[gain]()
    assert signed_in_as(use(earlier)) is None
    assert link_for(student, instructor).status_code == 403
    user.set_unusable_password()
    user.save(update_fields=["password"])
    assert links_in(instructor.client.post(f"{PEOPLE}links/")) == []


def test_with_mail_a_password_is_reset_by_address(sign_up, settings, mailoutbox):
    sign_up("one", "Test One", "one@example.edu")
    assert "Ask your instructor" in Client().get("/accounts/password/reset/").text
    settings.SENDS_MAIL, client = True, Client()
    for address in ("nobody@example.edu", "One@example.edu"):
        assert (
            "Check your mail"
            in client.post("/accounts/password/reset/", {"email": address}, follow=True).text
        )
    [mail] = mailoutbox
    form = client.get(re.search(r"http://\S+", mail.body)[0]).url
    client.post(form, {"password1": "pear-tree-82", "password2": "pear-tree-82"})
    assert signed_in_as(client) == "one"


def test_a_new_address_takes_the_password_and_is_confirmed_by_mail(sign_up, settings, mailoutbox):
    settings.SENDS_MAIL, client = True, sign_up("one", "Test One", "one@example.edu")
    change = {"email": "new@example.edu", "action_add": ""}
    asked = client.post("/accounts/email/", change).url
    page = client.post(asked, {"password": PASSWORD}, follow=True)
    assert "new@example.edu is not confirmed" in page.text
    client.post(re.search(r"http://\S+/confirm-email/\S+", mailoutbox[-1].body)[0])
    assert "It is new@example.edu" in client.get("/accounts/email/").text

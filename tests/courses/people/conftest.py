import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from courses.models import Course, User
from tests.cast import Person
from tests.courses.people.sign_in import PASSWORD


@pytest.fixture
def preview(instructor):
    def preview(sheet, by=instructor):
        file = SimpleUploadedFile("class.csv", sheet if isinstance(sheet, bytes) else sheet.encode())
        return by.client.post(f"/courses/{by.course.slug}/people/import/", {"file": file})

    return preview


@pytest.fixture
def import_roster(preview, instructor):
    """Import a sheet by page, with these answers to its preview. Returns the page that follows."""

    def import_roster(sheet, answers=(), by=instructor):
        shown = preview(sheet, by)
        assert shown.status_code == 200, shown.context["problem"]
        form = {"sheet": re.search('name="sheet" value="(.*?)"', shown.text)[1], **dict(answers)}
        return by.client.post(f"/courses/{by.course.slug}/people/import/confirm/", form, follow=True)

    return import_roster


@pytest.fixture
def sign_up(course):
    """Register as anyone can, and join by code. Returns the signed-in client."""

    def sign_up(username, name, email="", join=True):
        client = Client()
        form = {"name": name, "username": username, "email": email, "password1": PASSWORD}
        assert client.post("/accounts/signup/", form).status_code == 302
        if join:
            client.post("/join/", {"code": course.join_code})
        return client

    return sign_up


@pytest.fixture
def colleague(db):
    """Return the instructor of another course."""
    return Person(
        "colleague", Course.objects.create(slug="other", title="Other", timezone="UTC"), "instructor"
    )


@pytest.fixture
def administrator(db):
    person = Person("administrator")
    User.objects.filter(pk=person.user.pk).update(is_superuser=True)
    return person

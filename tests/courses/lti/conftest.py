import json
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from courses.lti import calls, jobs
from courses.models.lti import CourseLink, Platform, ToolKey
from tests.cast import Person
from tests.courses.lti.platforms import INSTRUCTOR, MockLms, pem_pair


@pytest.fixture
def product():
    return "canvas"


@pytest.fixture
def unregistered(db, product):
    private, public = pem_pair("tool")
    ToolKey.objects.create(private=private, public=public)
    calls._tokens.clear()
    with MockLms(product) as lms:
        lms.tool_keys = Client().get("/lti/keys/").json()
        lms.add("teacher", "Test instructor", INSTRUCTOR)
        yield lms


@pytest.fixture
def unlinked(unregistered):
    Platform.objects.create(**unregistered.details, deployments=["deployment-1"])
    return unregistered


@pytest.fixture
def lms(unlinked, instructor):
    """Return a mock LMS whose course the instructor has linked to the example course."""
    asked = launch(unlinked, "teacher", instructor.client)
    instructor.client.post(asked.request["PATH_INFO"], {"course": instructor.course.pk})
    assert CourseLink.objects.exists()
    return unlinked


def begin(lms, client, **changes):
    """Start a launch in a window of its own, and return what the LMS is asked for."""
    fields = {"iss": lms.url, "client_id": "client-1", "login_hint": "hint", **changes}
    response = client.post("/lti/login/", fields, headers={"Sec-Fetch-Dest": "document"})
    assert response.url.startswith(f"{lms.url}/auth?")
    return dict(parse_qsl(urlsplit(response.url).query))


def launch(lms, subject, client=None, **claims):
    """Launch as someone, and return the page that they end on."""
    client = client or Client()
    asked = begin(lms, client)
    fields = {"state": asked["state"], "id_token": lms.token_for(subject, asked["nonce"], **claims)}
    return client.post("/lti/launch/", fields, follow=True)


def enrolled(lms, course, subject):
    lms.add(subject)
    person = Person.__new__(Person)
    person.user, person.course = launch(lms, subject).wsgi_request.user, course
    person.member = person.user.memberships.get()
    return person


def column_for(lms, course, slug):
    return lms.add_column(f"assignment:{slug}", course.assignments.get(slug=slug).points)


def sent(lms):
    return [json.loads(each.body) for each in lms.asked if each.path.endswith("/scores")]


@pytest.fixture
def later(time_machine, drain):
    """Let minutes pass, and do what a worker would then do."""

    def later(minutes=1.1):
        time_machine.move_to(timezone.now() + timedelta(minutes=minutes))
        jobs.queue_due_jobs()
        drain()

    return later

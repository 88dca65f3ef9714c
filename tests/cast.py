"""The example course in this process's database, and the people that every test has at hand."""

import re
from datetime import UTC, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client


class ConfirmingClient(Client):
    """A browser whose user agrees to every preview, unless `confirms` is false."""

    confirms = True

    def post(self, path, data=None, *arguments, **options):
        response = super().post(path, data, *arguments, **options)
        if self.confirms and (key := preview_key(response)):
            return super().post(path, {**(data or {}), "_confirmed": key}, *arguments, **options)
        return response


def preview_key(response):
    found = not response.streaming and re.search(rb'name="_confirmed" value="(\w+)"', response.content)
    return found and found[1].decode()


class Person:
    """A user who is signed in on `client`. Exercises are named "assignment/exercise"."""

    def __init__(self, username, course=None, role="student"):
        from courses.models import Member, User

        self.user, self.course = User.objects.create(username=username, name=f"Test {username}"), course
        self.member = course and Member.objects.create(course=course, user=self.user, role=role)

    @cached_property
    def client(self):
        client = ConfirmingClient()
        client.force_login(self.user)
        return client

    @cached_property
    def api(self):
        from courses.people.tokens import new_token

        return Client(headers={"Authorization": f"Bearer {new_token(self.user)}"})

    def url(self, exercise):
        assignment, _, slug = exercise.partition("/")
        return f"/courses/{self.course.slug}/assignments/{assignment}/" + (slug and f"exercises/{slug}/")

    def page(self, url):
        response = self.client.get(url if url.startswith("/") else self.url(url))
        assert response.status_code == 200
        return response.content.decode()

    def press(self, url, **fields):
        """Post as a page's script does."""
        return self.client.post(url, fields, headers={"HX-Request": "true"})

    def work(self, exercise):
        """Open the exercise's page, and return the work that it began, which may be a group's."""
        from courses.policy.groups import works_of

        self.page(exercise)
        assignment, slug = exercise.split("/")
        return works_of(self.member).get(item__assignment__slug=assignment, exercise__slug=slug)

    def send(self, exercise, content, name="model.py", **fields):
        upload = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
        return self.api.post(f"/api{self.url(exercise)}submissions", {"file": upload, **fields})

    def result(self, submission):
        response = self.api.get(f"/api/submissions/{submission}")
        assert response.status_code == 200
        return response.json()


@pytest.fixture
def publish(db, sandbox):
    """Publish the example course, with some files replaced or, for None, removed."""
    from courses.publishing.commit import publish
    from tests.courses.example import example

    return lambda changes=(): publish(example(changes), sandbox)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker, sandbox):
    """Publish the example course once, with its variants. Each test rolls back to that."""
    from courses.publishing.commit import publish
    from tests.courses.example import example

    with django_db_blocker.unblock():
        publish(example(), sandbox)
        run_waiting_jobs(sandbox)


def grant_extension(member, assignment, due, by, reason=""):
    from courses.gradebook.extensions import grant_extensions
    from courses.policy.cohort import only

    grant_extensions(only(member), assignment, due, by, reason)
    return member.extensions.last()


def run_waiting_jobs(sandbox):
    from courses.marks.releases import store_all_releases
    from courses.tasks import TASKS
    from exercises import queue

    while job := queue.claim():
        queue.perform(job, sandbox, TASKS)
        if not queue.claimable().exists():
            store_all_releases()


def sweep():
    """Do the periodic work that hands in exams and stores releases."""
    from courses.exams.sittings import hand_in_expired
    from courses.marks.releases import store_all_releases

    hand_in_expired()
    store_all_releases()


@pytest.fixture
def drain(db, sandbox):
    """Return a function that runs every waiting job in this process, with the real sandbox."""
    return lambda: run_waiting_jobs(sandbox)


@pytest.fixture
def graded(drain):
    """Submit as a person, and return the result that the API gives them."""

    def graded(person, exercise, content, name="model.py", **fields):
        response = person.send(exercise, content, name, **fields)
        assert response.status_code == 202, response.content
        drain()
        return person.result(response.json()["id"])

    return graded


@pytest.fixture
def course(db):
    from courses.models import Course
    from courses.policy.outline import outline_of

    # Cache it now, or a test that republishes could cache its own outline under the edition that every test
    # rolls back to.
    outline_of(course := Course.objects.get(slug="example"))
    return course


@pytest.fixture
def instructor(course):
    return Person("instructor", course, "instructor")


@pytest.fixture
def assistant(course):
    return Person("assistant", course, "assistant")


@pytest.fixture
def student(course):
    return Person("student", course)


@pytest.fixture
def classmate(course):
    return Person("classmate", course)


@pytest.fixture
def outsider(course):
    """Return a person who has an account but is not in the course."""
    person = Person("outsider")
    person.course = course
    return person


@pytest.fixture
def at(db, time_machine):
    """Set the clock to a time in the example course's zone, and store the releases that a worker would."""
    from courses.marks.releases import store_all_releases

    def at(moment):
        time_machine.move_to(
            datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo("America/New_York")).astimezone(UTC)
        )
        store_all_releases()

    return at

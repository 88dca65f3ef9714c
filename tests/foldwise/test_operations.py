"""The operator's page, `/health` and the deployment checks."""

from datetime import timedelta
from ipaddress import ip_network
from types import SimpleNamespace

import pytest
from django.core import checks
from django.db import OperationalError, connection
from django.utils import timezone

from courses.models.operations import Machine
from courses.operations import machines
from exercises import queue
from exercises.models import Job, Version
from foldwise.worker import run_worker
from grader.sandbox import SandboxError, selftest
from tests.cast import Person
from tests.courses.example import GINI

PAGE, FUNCTION = "/site/operations/", "trees/gini-function"


@pytest.fixture
def operator(db):
    person = Person("operator")
    person.user.is_superuser = True
    person.user.save()
    return person


@pytest.fixture
def lost(drain):
    """A submission that has used all its tries."""

    def lost(person):
        number = person.send(FUNCTION, GINI).json()["id"]
        Job.objects.filter(task="grade").update(tries=queue.MAX_TRIES)
        drain()
        assert person.result(number)["verdict"] == "platform_error"
        return number

    return lost


def found():
    return [each.id for each in checks.run_checks(tags=["foldwise"], include_deployment_checks=True)]


def test_only_an_administrator_finds_the_page_or_its_buttons(operator, instructor, student, lost):
    number = lost(student)
    assert PAGE in operator.page("/site/")
    assert instructor.client.get(PAGE).status_code == 404
    for action in ("rerun/", f"rerun/{number}/", "generators/1/"):
        assert instructor.client.post(PAGE + action).status_code == 404
    assert not Job.objects.exists()


def test_health_counts_the_queue_and_is_well_with_no_worker(client, student, classmate, operator):
    for person in (student, student, classmate):
        person.send(FUNCTION, GINI)
    Job.objects.update(queued_at=timezone.now() - timedelta(minutes=10))
    queue.claim()
    response = client.get("/health")
    health = response.json()
    assert (response.status_code, health["workers"], health["sandbox"]) == (200, 0, "no worker")
    assert (health["queue"]["waiting"], health["queue"]["running"]) == (2, 1)
    assert 599 < health["queue"]["oldest_seconds"] < 900
    assert "Nothing is being graded" in operator.page(PAGE)


def test_health_is_503_with_no_database_or_no_room(client, db, monkeypatch):
    def fail(*_):
        raise OperationalError("postgresql://secret")

    with connection.execute_wrapper(fail):
        response = client.get("/health")
    assert (response.status_code, response.json()) == (503, {"status": "no database"})
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    response = client.get("/health")
    assert (response.status_code, response.json()["status"]) == (503, "disk full")


def test_submissions_that_we_lost_are_listed_and_rerun(operator, student, classmate, lost, drain, client):
    first, second = lost(student), lost(classmate)
    assert client.get("/health").json()["faults"]["platform_errors"] == 2
    assert f"Submission {first} · Test student" in operator.page(PAGE)
    assert "Queued" in operator.client.post(f"{PAGE}rerun/{first}/", follow=True).text
    drain()
    assert (student.result(first)["verdict"], classmate.result(second)["verdict"]) == (
        "graded",
        "platform_error",
    )
    operator.client.post(f"{PAGE}rerun/")
    drain()
    assert classmate.result(second)["score"] == classmate.result(second)["max_score"]
    assert client.get("/health").json()["faults"]["platform_errors"] == 0


def test_a_failing_generator_is_listed_and_rerun(operator, course, drain, client):
    exercise = course.exercises.get(slug="node-gini")
    Version.objects.filter(pk=exercise.version_id).update(fault="It ran <out> of time.")
    assert client.get("/health").json()["faults"]["generators"] == 1
    assert "It ran &lt;out&gt; of time." in operator.page(PAGE)
    operator.client.post(f"{PAGE}generators/{exercise.pk}/")
    drain()
    assert "of time." not in operator.page(PAGE)


@pytest.mark.thorough
def test_a_worker_whose_wall_failed_shows_until_it_starts_properly(operator, client, monkeypatch):
    def breach(*_):
        raise SandboxError("Code in it could open a socket.")

    monkeypatch.setattr(selftest, "prove", breach)
    with pytest.raises(SandboxError):
        run_worker(1)
    assert "could open a socket" in operator.page(PAGE)
    assert client.get("/health").json()["sandbox"] == "failed"
    assert "socket" not in client.get("/health").text
    machines.report("worker")
    assert "could open a socket" not in operator.page(PAGE)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("SITE_URL", "https://learn.example.edu", []),
        ("SITE_URL", "http://localhost:8000", []),
        ("SITE_URL", "http://learn.example.edu", ["foldwise.W001"]),
        ("SITE_URL", "https://example.edu/learn", ["foldwise.W002"]),
        ("PROXIES", [ip_network("0.0.0.0/0")], ["foldwise.W003"]),
        ("DEBUG", True, ["foldwise.W004"]),
        ("BROKER_URL", "10.0.0.2:6379", ["foldwise.W005"]),
    ],
)
def test_a_mistaken_setting_is_found(db, settings, name, value, expected):
    settings.SITE_URL = "https://learn.example.edu"
    setattr(settings, name, value)
    assert found() == expected


def test_machines_that_disagree_are_found_until_one_has_gone(operator):
    machines.report("web")
    Machine.objects.update(host="elsewhere")
    assert found() == ["foldwise.W102"]
    Machine.objects.update(key="another", release="0.0.1")
    assert found() == ["foldwise.W101", "foldwise.W102", "foldwise.W103"]
    assert "same FOLDWISE_SECRET_KEY" in operator.page(PAGE)
    # A worker signs nothing.
    Machine.objects.update(role="worker")
    assert "foldwise.W101" not in found()
    Machine.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    assert found() == []

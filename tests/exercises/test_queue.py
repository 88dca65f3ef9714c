"""An acknowledged submission always ends, once, and a fault of ours costs nothing."""

from datetime import timedelta

import pytest
from django.db.models.functions import Now

from courses.tasks import TASKS
from exercises import queue, submissions
from exercises.models import Job
from grader.sandbox import SandboxError
from tests.courses.example import GINI, SOLUTION


def let_leases_run_out():
    Job.objects.exclude(lease=None).update(leased_until=Now() - timedelta(seconds=1))
    queue.release_expired()


def test_a_job_whose_worker_vanished_is_finished_once_by_another(student, sandbox):
    number = student.send("trees/gini-function", GINI).json()["id"]
    lost = queue.claim()
    assert student.result(number)["state"] == "running"
    queue.release_expired()
    assert queue.claim() is None
    let_leases_run_out()
    taken_over = queue.claim()
    queue.perform(lost, sandbox, TASKS)
    assert student.result(number)["state"] == "running"
    queue.perform(taken_over, sandbox, TASKS)
    assert student.result(number)["score"] == 8
    assert "2 attempts left" in student.page("trees/gini-function")


def test_a_job_that_always_fails_ends_as_our_fault_and_costs_no_attempt(student, sandbox, drain, monkeypatch):
    def broken(*_, **__):
        raise SandboxError("gone")

    monkeypatch.setattr(submissions, "grade", broken)
    number = student.send("trees/tumours", SOLUTION).json()["id"]
    for _ in range(queue.MAX_TRIES):
        with pytest.raises(SandboxError):
            queue.perform(queue.claim(), sandbox, TASKS)
        let_leases_run_out()
    drain()
    assert (student.result(number)["verdict"], student.result(number)["score"]) == ("platform_error", None)
    assert "3 attempts left" in student.page("trees/tumours")


def test_a_job_that_is_handed_back_has_used_no_try(student):
    student.send("trees/tumours", SOLUTION)
    queue.hand_back([queue.claim()])
    assert queue.claim().tries == 1


@pytest.fixture
def done(db, monkeypatch):
    """The subjects of the finished jobs of a task that does nothing else."""
    subjects = []
    monkeypatch.setitem(TASKS, "note", queue.Task(lambda job, _: lambda: subjects.append(job.subject), print))
    return subjects


def test_one_owner_holds_one_slot(done):
    for subject in ("a1", "a2", "b1"):
        queue.enqueue("note", subject, subject[0], Job.Priority.LIVE)
    assert [job and job.subject for job in (queue.claim() for _ in range(3))] == ["a1", "b1", None]


def test_owners_take_turns_and_live_work_goes_first(done, drain):
    queue.enqueue("note", "regrade", "staff", Job.Priority.BACKGROUND)
    for subject in ("a1", "a2", "a3", "b1", "c1"):
        queue.enqueue("note", subject, subject[0], Job.Priority.LIVE)
    Job.objects.update(queued_at=Now() - timedelta(seconds=1))
    drain()
    assert done == ["a1", "b1", "c1", "a2", "a3", "regrade"]


def test_a_job_with_an_unknown_task_ends_as_our_fault(student, drain):
    number = student.send("trees/tumours", SOLUTION).json()["id"]
    Job.objects.update(task="from-another-release")
    drain()
    assert (student.result(number)["verdict"], Job.objects.exists()) == ("platform_error", False)
    assert "3 attempts left" in student.page("trees/tumours")


def test_background_tasks_take_turns(done, monkeypatch):
    for task, subject in [("regrade", 1), ("regrade", 2), ("regrade", 3), ("stock", 4)]:
        queue.enqueue(task, subject, f"owner-{subject}", Job.Priority.BACKGROUND)
    first = queue.claim()
    second = queue.claim(last_task=first.task)
    assert [first.subject, second.subject, queue.claim(last_task=second.task).subject] == ["1", "4", "2"]

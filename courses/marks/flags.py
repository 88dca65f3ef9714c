"""Queueing the search for suspicious entries."""

from courses.models.competitions import Contest
from exercises import queue
from exercises.models import Job


def look_for_flags(contest: Contest) -> None:
    queue.enqueue("flag-alike", contest.pk, contest.owner, Job.Priority.BACKGROUND)


def is_looking(contest: Contest) -> bool:
    return Job.objects.filter(owner=contest.owner, task__startswith="flag-").exists()

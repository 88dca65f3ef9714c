"""Grading again a submission that a fault of ours ended. It keeps its time of receipt."""

from functools import partial

from django.db import transaction
from django.db.models import CharField, Exists, OuterRef, QuerySet
from django.db.models.functions import Cast

from courses.marks.record import on_record
from courses.models import Attempt, Member, User
from courses.policy.cohort import only
from courses.policy.student_state import StudentState
from exercises import queue
from exercises.models import Job, Submission
from exercises.submissions import Refused
from grader.sandbox import Sandbox


def failures() -> QuerySet[Attempt]:
    """Return the attempts for credit that a fault of ours ended, each with whether it is `queued`."""
    failed = Attempt.objects.filter(verdict="platform_error", counts=True, work__item__retired=False)
    jobs = Job.objects.filter(task="rerun", subject=Cast(OuterRef("pk"), CharField()))
    named = failed.select_related("work__member__course", "work__member__user", "work__exercise")
    return named.defer("work__draft").annotate(queued=Exists(jobs))


def rerun(attempt: Attempt, by: User) -> None:
    work = attempt.work
    state = StudentState(work.member)
    item = state.outline.items[work.item_id or 0]
    with transaction.atomic():
        owner = Submission.objects.values_list("owner", flat=True).get(pk=attempt.pk)
        queued = Job.objects.filter(task="rerun", arguments__work=work.pk).exclude(subject=str(attempt.pk))
        if (left := state.attempts_left(item, work)) is not None and left <= queued.count():
            raise Refused("They have since used all their attempts, and this would be one more.", 409)
        if state.course_state.is_revealed(item.assignment):
            raise Refused("The competition's final board is out, so it takes no more entries.", 409)
        Submission.objects.filter(pk=attempt.pk).update(version=item.exercise.version_id)
        queue.enqueue("rerun", attempt.pk, owner, Job.Priority.SUBMISSION, by=by.pk, work=work.pk)


def rerun_task(grade: queue.Task) -> queue.Task:
    """Return the task, which is `grade` on record. If it fails again, the submission stays on the list."""

    def run(job: Job, sandbox: Sandbox) -> queue.Commit:
        return partial(_store_on_record, job, grade.run(job, sandbox))

    return queue.Task(run, lock=grade.lock)


def _store_on_record(job: Job, store: queue.Commit) -> None:
    for attempt in Attempt.objects.filter(pk=int(job.subject), verdict="platform_error"):
        work, by = attempt.work, User.objects.filter(pk=job.arguments["by"]).first()
        assert work.item is not None
        teammates = Member.objects.filter(works__seat__team__entries=attempt.pk)
        members = only(work.member) | Member.objects.filter(pk__in=teammates)
        what = f"A submission to “{work.exercise.title}” was graded again after a fault of ours"
        with on_record(work.member.course, members, work.item.assignment, what, by):
            store()

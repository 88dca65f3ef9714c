"""Grading again a submission that a fault of ours ended. It keeps its time of receipt."""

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
    """Those that would count, each with whether it is `queued`. Practice is simply sent again."""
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
        if item.assignment.kind == "competition" and state.holdout_is_open(item, work):
            raise Refused("The competition's final board is out, so it takes no more entries.", 409)
        Submission.objects.filter(pk=attempt.pk).update(version=item.exercise.version_id)
        queue.enqueue("rerun", attempt.pk, owner, Job.Priority.LIVE, by=by.pk, work=work.pk)


def _grade_again(job: Job, sandbox: Sandbox) -> queue.Commit:
    store = queue.TASKS["grade"].run(job, sandbox)

    def commit() -> None:
        for attempt in Attempt.objects.filter(pk=int(job.subject), verdict="platform_error"):
            work, by = attempt.work, User.objects.filter(pk=job.arguments["by"]).first()
            assert work.item is not None
            members = only(work.member) | Member.objects.filter(
                pk__in=Member.objects.filter(works__seat__team__entries=attempt.pk)
            )
            what = f"A submission to “{work.exercise.title}” was graded again after a fault of ours"
            with on_record(work.member.course, members, work.item.assignment, what, by):
                store()

    return commit


# If it fails again, it is as it was, and stays on the list.
queue.TASKS["rerun"] = queue.Task(_grade_again, lambda job: None)

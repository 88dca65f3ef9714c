"""The task that grades a submission, and what follows from its result."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from django.db import transaction
from django.db.models import F, Q

from courses.marks.answers import SentAnswer, answers_in, note_answers
from courses.marks.attempt_fields import attempt_fields
from courses.marks.late_penalties import apply_penalty_if_late
from courses.marks.locks import lock_contests, lock_course_for_groups, lock_members
from courses.marks.record import on_record
from courses.marks.releases import store_releases
from courses.marks.summary import update_summary
from courses.models import Attempt, Work
from courses.models.competitions import Contest
from courses.policy.cohort import only
from courses.policy.course_state import CourseState
from courses.policy.groups import members_sharing
from courses.policy.outline import outline_of
from exercises import queue, renditions
from exercises.context import GradingContext
from exercises.models import Job, Submission, definition_of
from exercises.submissions import cancelled, grade_submission, our_fault, replace_result
from grader.results import Result
from grader.sandbox import Sandbox

# It does any slow work that a result calls for, and returns what to do once the result is stored.
# There is no context if the submission could not be graded.
ResultHandler = Callable[[Submission, Result, GradingContext | None], queue.Commit]


def grading_task(handlers: Mapping[str, ResultHandler]) -> queue.Task:
    """Return the task. `handlers` maps relations of a submission to handlers; the first that it has wins."""

    def find(job: Job) -> Submission | None:
        related = {f"has_{name}": F(name) for name in handlers}
        return Submission.objects.filter(pk=job.subject).annotate(**related).first()

    def finish(submission: Submission, result: Result, context: GradingContext | None) -> queue.Commit:
        if not result.spends_attempt and _is_exam_answer(submission):
            # It cannot be sent again, so code that fails early earns zero and a fault of ours stays pending.
            result = result.model_copy(update={"spends_attempt": True})
        handler = next((each for name, each in handlers.items() if getattr(submission, f"has_{name}")), None)
        follow_up = handler and handler(submission, result, context)
        is_graded = result.verdict == "graded"
        show = renditions.prepare(submission, context.sandbox) if context and is_graded else queue.nothing

        def commit() -> None:
            replace_result(submission, result, **(context.provenance if context else {}))
            show()
            if follow_up:
                follow_up()

        return commit

    def run(job: Job, sandbox: Sandbox) -> queue.Commit:
        if not (submission := find(job)):
            return queue.nothing
        result, context = grade_submission(submission, sandbox)
        if job.has_met_hidden_data and submission.mode == Submission.Mode.SUBMIT:
            # An earlier slice saw hidden data, whatever the code did this time.
            result = result.model_copy(update={"spends_attempt": True})
        return finish(submission, result, context)

    def give_up(job: Job) -> None:
        if submission := find(job):
            finish(submission, our_fault(submission), None)()

    def cancel(job: Job) -> None:
        if submission := find(job):
            finish(submission, cancelled(submission, job), None)()

    return queue.Task(run, give_up, lock=lock_what_is_shared, cancel=cancel)


def _is_exam_answer(submission: Submission) -> bool:
    if submission.mode != Submission.Mode.SUBMIT:
        return False
    in_exam = Q(attempt__work__item__assignment__kind="exam") | Q(late_answers__isnull=False)
    return Submission.objects.filter(in_exam, pk=submission.pk).exists()


def lock_what_is_shared(job: Job) -> None:
    """Lock the course if the job's submission can move a group's marks, or its contest if it is an entry."""
    works = Work.objects.filter(attempts=int(job.subject))
    for work in works.select_related("member__course").defer("draft"):
        lock_course_for_groups(work.member.course, work.item_id)
    lock_contests(Contest.objects.filter(teams__entries=int(job.subject)))


def handle_result(submission: Submission, result: Result, _: GradingContext | None) -> queue.Commit:
    """Return what updates the work of the student or group that sent the submission."""
    return partial(_store, submission, result, answers_in(submission, result))


def _store(submission: Submission, result: Result, answers: list[SentAnswer]) -> None:
    works = Work.objects.filter(attempts=submission.pk)
    lock_members(members_sharing(works))
    for work in works.select_related("member__course").defer("draft"):
        Attempt.objects.filter(pk=submission.pk).update(**attempt_fields(result))
        if answers:
            note_answers(work, submission.pk, definition_of(submission.version_id), answers)
        with _on_record_if_resat(work):
            update_summary(work)
        apply_penalty_if_late(work, submission.received_at)
        if _may_have_waited_to_open(work):
            transaction.on_commit(partial(store_releases, work.member.course, work.member))


def _on_record_if_resat(work: Work) -> AbstractContextManager[object]:
    """Return what records a result that replaces the mark of an exam's earlier sitting."""
    member, outline = work.member, outline_of(work.member.course)
    item = outline.items.get(work.item_id or 0)
    exam = item.assignment if item and item.assignment in outline.exams else None
    if exam and member.replaced_sittings.filter(assignment=exam).exists():
        return on_record(member.course, only(member), None, "Handed in the exam again")
    return nullcontext()


def _may_have_waited_to_open(work: Work) -> bool:
    course_state = CourseState(work.member.course)
    item = course_state.outline.items.get(work.item_id or 0)
    return bool(item and item.exercise.has_locked_score and course_state.has_closed(item.assignment))

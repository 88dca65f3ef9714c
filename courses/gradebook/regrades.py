"""Marking old work by a mended exercise. New results wait beside the old until an instructor applies them."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from courses.marks.attempt_fields import attempt_fields
from courses.marks.locks import locked
from courses.marks.record import on_record
from courses.marks.summary import update_summary
from courses.marks.written_answers import answers_in, note_answers
from courses.models import Attempt, Item, User, Work
from courses.models.gradebook import OtherResult, Regrade, RegradedWork
from courses.policy.cohort import only
from courses.policy.kinds import kind_of
from courses.policy.outline import Outline, outline_of
from exercises import queue
from exercises.grading import grade
from exercises.kinds import Entry
from exercises.kinds.questions import QUESTION_KINDS
from exercises.models import Job, Submission, Variant, definition_of
from exercises.rebuilding import Changed, rebuilt
from exercises.submissions import Refused, grading_context, replace_result
from grader.results import Result, Unreadable
from grader.sandbox import Sandbox

State = RegradedWork.State


def offer_regrades(was: Outline, outline: Outline) -> None:
    """Call this in a publication's transaction."""
    for key, item in outline.items.items():
        if key in was.items and was.items[key].exercise.version_id != item.exercise.version_id:
            Regrade.objects.filter(item=item, applied_at=None).delete()
            if can_be_regraded(item) and stale_works(item).exists():
                Regrade.objects.create(item=item, version_id=item.exercise.version_id)


def can_be_regraded(item: Item) -> bool:
    """Return False for a competition, which is rescored, and an essay, which keeps its hand mark."""
    return not kind_of(item.assignment).has_teams and item.exercise.kind != "essay"


def stale_attempts(version: str) -> QuerySet[Attempt]:
    counted = Attempt.objects.filter(counts=True, spent=True).exclude(verdict="")
    return counted.exclude(submission__version=version)


def stale_works(item: Item) -> QuerySet[Work]:
    """Return the works that were marked by another version than the item's, or hold a variant of one."""
    version = item.exercise.version_id
    marked = item.works.filter(pk__in=stale_attempts(version).filter(work__item=item).values("work"))
    return marked | item.works.filter(variant__isnull=False).exclude(variant__version=version)


def preview(item: Item, *, reworded: bool = False) -> Regrade:
    """Begin to work out the new results. No mark moves."""
    if not can_be_regraded(item):
        raise Refused("A competition is rescored from its own page, and an essay is marked by hand.", 400)
    with transaction.atomic():
        Item.objects.select_for_update(no_key=True).values("pk").get(pk=item.pk)
        version = item.exercise.version_id
        if item.regrades.filter(
            version=version, applied_at__isnull=False, rows__state=State.WAITING
        ).exists():
            raise Refused("A regrade of this exercise is still being applied.", 409)
        if not (works := list(stale_works(item).values_list("pk", flat=True))):
            raise Refused(f"All the work on “{item.exercise.title}” was marked by its present version.", 409)
        item.regrades.filter(applied_at=None).delete()
        regrade = Regrade.objects.create(item=item, version_id=version, previewed=True, reworded=reworded)
        rows = RegradedWork.objects.bulk_create(RegradedWork(regrade=regrade, work_id=work) for work in works)
        _enqueue(rows)
    return regrade


def apply(regrade: Regrade, by: User, reason: str, *, never_lower: bool) -> None:
    with transaction.atomic():
        pending = Regrade.objects.select_for_update().filter(pk=regrade.pk, previewed=True, applied_at=None)
        if not pending.first():
            raise Refused("This regrade is not waiting to be applied.", 409)
        if regrade.rows.filter(state=State.WAITING).exists():
            raise Refused("Wait until the preview is complete.", 409)
        pending.update(applied_at=timezone.now(), applied_by=by, reason=reason, never_lower=never_lower)
        ready = regrade.rows.filter(state=State.READY)
        _enqueue(list(ready.only("work")))
        ready.update(state=State.WAITING)


def kept(old: float | None, new: float | None, never_lower: bool) -> float | None:
    return old if never_lower and old is not None and (new is None or new < old) else new


def _enqueue(rows: list[RegradedWork]) -> None:
    # An owner for each student's work lets every slot take part, and holds up nobody's own submissions.
    for row in rows:
        queue.enqueue("regrade", row.pk, f"regrade:{row.work_id}", Job.Priority.BACKGROUND)


def _waiting(job: Job) -> QuerySet[RegradedWork]:
    return RegradedWork.objects.filter(pk=job.subject, state=State.WAITING)


def _unscored(row: RegradedWork) -> QuerySet[Attempt]:
    stale = stale_attempts(row.regrade.version_id).filter(work=row.work_id)
    return stale.exclude(pk__in=row.results.values("attempt")).order_by("pk")


def advance(job: Job, sandbox: Sandbox) -> queue.Commit:
    """At most one run of code a job, so that a live submission never waits for more than that."""
    if not (row := _waiting(job).select_related("regrade", "work__variant").first()):
        return queue.nothing
    version, variant = row.regrade.version_id, row.work.variant
    attempts = _unscored(row).select_related("submission")
    try:
        if variant is None:
            results = {each.pk: _run_again(each.submission, version, sandbox) for each in attempts[:1]}
        else:
            if not row.question:
                question = rebuilt(variant, version, sandbox, reworded=row.regrade.reworded)
                row.question = question.model_dump_json()
            new = Variant(version_id=version, seed=variant.seed, content=row.question)
            results = {each.pk: _mark_again(each.submission, new) for each in attempts}
    except Changed as error:
        return partial(refuse, job, str(error))
    except Unreadable:
        return partial(refuse, job, "The generator fails on this student's seed.")
    return partial(_store, job, row.question, results)


def _run_again(submission: Submission, version: str, sandbox: Sandbox) -> Result:
    context = grading_context(sandbox, version)
    if definition_of(submission.version_id).kind is not context.definition.kind:
        raise Changed("It is another kind of exercise now.")
    result = grade(context.definition, context.definition.spec, submission.entry, context)
    if result.verdict == "invalid" and submission.predictions and submission.version_id:
        from courses.competitions.remap_predictions import carried_over  # It brings pandas.

        made_for = (submission.result or result).provenance.get("made_for", submission.version_id)
        result = carried_over(submission.entry, grading_context(sandbox, made_for), context) or result
    if result.verdict == "invalid":
        raise Changed(f"The exercise no longer takes what was sent. {result.message}")
    # An attempt that was spent stays spent.
    return result.model_copy(
        update={"spends_attempt": True, "provenance": context.provenance | result.provenance}
    )


def _mark_again(submission: Submission, variant: Variant) -> Result:
    result = QUESTION_KINDS[variant.question.kind].mark_leniently(variant.question, Entry(submission.fields))
    return result.model_copy(update={"provenance": {"seed": str(variant.seed)}})


def refuse(job: Job, refusal: str = "A fault on our side stopped it. Preview again to retry.") -> None:
    _waiting(job).update(state=State.REFUSED, refusal=refusal)


def _store(job: Job, question: str, results: dict[int, Result]) -> None:
    if not (row := _waiting(job).select_related("regrade", "work__member__course").first()):
        return
    outline = outline_of(row.work.member.course)
    item = outline.items.get(row.work.item_id or 0)
    if not item or item.exercise.version_id != row.regrade.version_id:
        refuse(job, "The exercise or this student's work on it changed again meanwhile.")
        return
    for attempt, result in results.items():
        marks = attempt_fields(result)
        row.results.create(
            attempt_id=attempt,
            provisional=marks["provisional"],
            share=marks["share"],
            outcome=result.model_dump_json(exclude_defaults=True),
            predictions=result.predictions,
        )
    row.question = question
    if row.regrade.applied_at:
        row.state = State.APPLIED if _take_effect(row, item) else State.WAITING
    elif not _unscored(row).exists():
        row.state = State.READY
    row.save(update_fields=["question", "state"])
    if row.state == State.WAITING:
        _enqueue([row])


def _take_effect(row: RegradedWork, item: Item) -> bool:
    """Swap all of one student's results at once, unless they have sent more since the preview."""
    regrade, member = row.regrade, row.work.member
    work = locked(row.work)
    if _unscored(row).exists():
        return False
    if work.variant and work.variant.version_id != regrade.version_id:
        work.variant = Variant.objects.create(
            version_id=regrade.version_id, seed=work.variant.seed, taken=True, content=row.question
        )
        work.save(update_fields=["variant"])
    if not (others := list(row.results.select_related("attempt__submission"))):
        return True
    what = f"“{item.exercise.title}” was regraded" + (", lowering no mark" if regrade.never_lower else "")
    by, reason = regrade.applied_by, regrade.reason
    with on_record(member.course, only(member), item.assignment, what, by, reason):
        if work.holdout_opened_at:
            work.frozen = work.final_id
            work.save(update_fields=["frozen"])
        for other in others:
            _swap(other, regrade, work.variant)
            if other.attempt.submission.verdict == "graded":
                answers = answers_in(other.attempt.submission)
                note_answers(work, other.attempt_id, item.exercise.definition, answers)
        update_summary(work)
    return True


def _swap(other: OtherResult, regrade: Regrade, variant: Variant | None) -> None:
    attempt, submission = other.attempt, other.attempt.submission
    result = Result.model_validate_json(other.outcome)
    provisional = kept(attempt.provisional, other.provisional, regrade.never_lower)
    share = kept(attempt.share, other.share, regrade.never_lower)
    update: dict[str, Any] = {"predictions": bytes(other.predictions)}
    note, provenance = f"Regraded: {regrade.reason}", result.provenance
    regraded_to = other.provisional if provisional != other.provisional else None
    if variant and regraded_to is not None:
        note += " The key has changed, and this answer keeps its earlier mark."
    elif regrade.never_lower and not variant:
        # Said of every result, as which ones it held up would tell of a locked holdout.
        note += " Where the earlier mark was higher, it stands."
    if regrade.never_lower:
        provenance = provenance | {"no_lower_than_on": submission.version_id or ""}
    if share is not None and share != other.share:
        update["score"] = share * (result.max_score + result.written_points)
    if provisional is not None and provisional != other.provisional and result.rows:
        update["provisional_score"] = provisional * result.max_score
    result = result.model_copy(update=update | {"notes": [note, *result.notes]})

    other.provisional, other.share = attempt.provisional, attempt.share
    other.outcome, other.predictions = submission.outcome, b""
    other.save()
    submission.version_id, submission.variant = regrade.version_id, variant
    replace_result(submission, result, **provenance)
    marks = attempt_fields(result) | {"provisional": provisional, "share": share, "regraded_to": regraded_to}
    Attempt.objects.filter(pk=attempt.pk).update(**marks)

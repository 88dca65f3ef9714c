"""Applying a regrade: its new results take the place of the old, for the whole class at once."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from courses.marks.answers import answers_in, note_answers
from courses.marks.attempt_fields import attempt_fields
from courses.marks.locks import lock_course
from courses.marks.record import on_record
from courses.marks.summary import freeze_open_finals, update_summary
from courses.models import Attempt, User, Work
from courses.models.gradebook import Change, OtherResult, Regrade, RegradedWork
from courses.models.rows import save_all
from courses.policy.groups import members_sharing
from courses.policy.record_visibility import REGRADED
from exercises import queue
from exercises.kinds import Entry
from exercises.kinds.questions import QUESTION_KINDS
from exercises.models import Job, Submission, Variant, definition_of
from exercises.submissions import Refused, replace_result
from grader.results import Result

State = RegradedWork.State
CHANGED_AGAIN = "The exercise or this student's work on it changed again meanwhile."
_MARKS = [*attempt_fields(Result(verdict="graded")), "regraded_to"]


def stale_attempts(version: str) -> QuerySet[Attempt]:
    """Return the spent attempts that another version marked."""
    counted = Attempt.objects.filter(counts=True, spent=True).exclude(verdict__in=("", "cancelled"))
    return counted.exclude(submission__version=version)


def unscored(regrade: Regrade, works: Collection[int]) -> QuerySet[Attempt]:
    """Return the stale attempts of these works for which the regrade has no new result yet."""
    scored = OtherResult.objects.filter(row__regrade=regrade).values("attempt")
    attempts = stale_attempts(regrade.version_id).filter(work__in=works).exclude(pk__in=scored)
    return attempts.select_related("submission").defer("submission__small_file").order_by("pk")


def queue_rows(rows: Iterable[RegradedWork]) -> None:
    # An owner for each student's work lets every slot take part, and holds up nobody's own submissions.
    for row in rows:
        queue.enqueue("regrade", row.pk, f"regrade:{row.work_id}", Job.Priority.BACKGROUND)


def mark_answer(submission: Submission, variant: Variant) -> Result:
    result = QUESTION_KINDS[variant.question.kind].mark_leniently(variant.question, Entry(submission.fields))
    return result.model_copy(update={"provenance": {"seed": str(variant.seed)}})


def other_result(row: RegradedWork, attempt: Attempt, result: Result) -> OtherResult:
    marks, is_new = attempt_fields(result), result.predictions != bytes(attempt.submission.predictions)
    return OtherResult(
        row=row,
        attempt=attempt,
        provisional=marks["provisional"],
        share=marks["share"],
        outcome=result.model_dump_json(exclude_defaults=True),
        predictions=result.predictions if is_new else b"",
    )


def can_keep_every_mark(regrade: Regrade) -> bool:
    """Return False if a notebook now divides its points differently, so that some marks have to fall."""

    def written_shares(version: str) -> dict[str, float]:
        definition = definition_of(version)
        questions = definition.notebook.written if definition.notebook and definition.points else ()
        return {each.name: round(each.points / definition.points, 9) for each in questions}

    stale = stale_attempts(regrade.version_id).filter(work__item=regrade.item_id)
    versions = stale.values_list("submission__version", flat=True).distinct()
    return all(written_shares(version) == written_shares(regrade.version_id) for version in versions)


def apply(regrade: Regrade, by: User, reason: str, *, never_lower: bool) -> list[Change]:
    """Apply a previewed regrade, and return the entries that this wrote in the record."""
    if never_lower and not can_keep_every_mark(regrade):
        raise Refused(
            "The notebook's points are divided differently now, so not every mark can be kept.", 409
        )
    with transaction.atomic():
        lock_course(regrade.item.assignment.course_id)
        pending = Regrade.objects.filter(pk=regrade.pk, previewed=True, applied_at=None)
        if not pending.update(
            applied_at=timezone.now(), applied_by=by, reason=reason, never_lower=never_lower
        ):
            raise Refused("This regrade is not waiting to be applied.", 409)
        if regrade.rows.filter(state=State.WAITING).exists():
            raise Refused("Wait until the preview is complete.", 409)
        return take_effect(Regrade.objects.get(pk=regrade.pk), list(regrade.rows.filter(state=State.READY)))


def take_effect(regrade: Regrade, rows: list[RegradedWork]) -> list[Change]:
    """Swap these students' results. For several, the course must be locked."""
    item, keys = regrade.item, [row.work_id for row in rows]
    members = members_sharing(Work.objects.filter(pk__in=keys))
    what = f"“{item.exercise.title}” was regraded" + (", lowering no mark" if regrade.never_lower else "")
    with on_record(item.assignment.course, members, None, what, regrade.applied_by, regrade.reason) as record:
        works = item.works.select_related("variant").defer("draft", "variant__content").in_bulk(keys)
        regrade.rows.filter(work__in=set(keys) - set(works)).update(
            state=State.REFUSED, refusal=CHANGED_AGAIN
        )
        by_work = {row.work_id: row for row in rows if row.work_id in works}
        since = _graded_since_the_preview(regrade, by_work, works)
        for key, row in by_work.items():
            row.work = works[key]
        _replace_variants(regrade, by_work.values())
        OtherResult.objects.bulk_create(
            other_result(row, attempt, mark_answer(attempt.submission, row.work.variant))
            for row, attempt in since
            if row.work.variant
        )
        applied = regrade.rows.filter(work__in=list(by_work))
        marked = {row.pk: row.work for row in by_work.values()}
        others = OtherResult.objects.filter(row__in=applied).select_related("attempt__submission")
        swaps = list(others.defer("attempt__submission__small_file", "attempt__submission__predictions"))
        changed = list({other.row_id: marked[other.row_id] for other in swaps}.values())
        freeze_open_finals(changed)
        for other in swaps:
            work, earlier = marked[other.row_id], other.attempt.submission.version_id
            _swap(other, regrade, work.variant)
            _update_written_answers(work, other.attempt.submission, earlier)
        save_all(swaps, ["provisional", "share", "outcome", "predictions"])
        save_all([other.attempt for other in swaps], _MARKS)
        update_summary(*changed)
        applied.update(state=State.APPLIED)
        regraded = members_sharing(Work.objects.filter(pk__in=[work.pk for work in changed]))
        record.mention(list(regraded.values_list("pk", flat=True)), item.assignment)
    return record.changes


def _graded_since_the_preview(
    regrade: Regrade, rows: dict[int, RegradedWork], works: dict[int, Work]
) -> list[tuple[RegradedWork, Attempt]]:
    """Return the answers that have no new result yet. A row whose code has none leaves `rows`, for a job."""
    attempts = list(unscored(regrade, list(rows)))
    waiting = [rows.pop(key) for key in {each.work_id for each in attempts} if not rows[key].question]
    regrade.rows.filter(pk__in=[row.pk for row in waiting]).update(state=State.WAITING)
    queue_rows(waiting)
    found = [(rows[each.work_id], each) for each in attempts if each.work_id in rows]
    if regrade.never_lower:
        # An answer that is handed in again unchanged takes its mark from the sitting that was replaced.
        resitting = {
            works[key].variant_id: row for key, row in rows.items() if row.question and not works[key].used
        }
        earlier = Attempt.objects.filter(
            work__replaced_sittings__assignment=regrade.item.assignment_id,
            submission__variant__in=list(resitting),
        )
        found += [
            (resitting[each.submission.variant_id], each) for each in earlier.select_related("submission")
        ]
    return found


def _replace_variants(regrade: Regrade, rows: Iterable[RegradedWork]) -> None:
    works, variants = [], []
    for row in rows:
        if (old := row.work.variant) and old.version_id != regrade.version_id:
            works.append(row.work)
            variants.append(
                Variant(version_id=regrade.version_id, seed=old.seed, taken=True, content=row.question)
            )
    for work, variant in zip(works, Variant.objects.bulk_create(variants, 100), strict=True):
        work.variant = variant
    Work.objects.bulk_update(works, ["variant"], 100)


def _tested_part(version: str | None) -> float:
    definition = definition_of(version)
    return definition.tested_points / definition.points if definition.points else 1


def _kept(old: float | None, new: float | None, never_lower: bool) -> float | None:
    return old if never_lower and old is not None and (new is None or new < old) else new


def _swap(other: OtherResult, regrade: Regrade, variant: Variant | None) -> None:
    """Store the submission's new result. Its attempt and `other`, now the old result, are left to save."""
    attempt, submission = other.attempt, other.attempt.submission
    result = Result.model_validate_json(other.outcome)
    # A notebook's tests may now carry another part of its points, and can keep no more than that part.
    was, now = _tested_part(submission.version_id), _tested_part(regrade.version_id)
    scale = now / was if was else 1
    provisional = _kept(
        attempt.provisional and attempt.provisional * scale, other.provisional, regrade.never_lower
    )
    share = _kept(attempt.share and attempt.share * scale, other.share, regrade.never_lower)
    update: dict[str, Any] = {"predictions": bytes(other.predictions)}
    notes, provenance = [f"{REGRADED}: {regrade.reason}"], result.provenance
    regraded_to = other.provisional if provisional != other.provisional else None
    if variant and regraded_to is not None:
        notes.append("The key has changed, and this answer keeps its earlier mark.")
    elif regrade.never_lower and not variant:
        # Said of every result, as which ones it held up would tell of a locked holdout.
        notes.append(f"{REGRADED} with no mark lowered: where the earlier one was higher, it stands.")
    provenance = {
        name: value for name, value in provenance.items() if name not in ("version", "no_lower_than_on")
    }
    if regrade.never_lower:
        provenance["no_lower_than_on"] = submission.version_id or ""
    if share is not None and share != other.share:
        update["score"] = share * (result.max_score + result.written_points)
    if provisional is not None and provisional != other.provisional and result.rows:
        update["provisional_score"] = provisional * result.max_score
    result = result.model_copy(update=update | {"notes": [*notes, *result.notes]})

    other.provisional, other.share = attempt.provisional, attempt.share
    other.outcome, other.predictions = submission.outcome, b""
    submission.version_id, submission.variant = regrade.version_id, variant
    replace_result(submission, result, **provenance)
    marks = attempt_fields(result) | {"provisional": provisional, "share": share, "regraded_to": regraded_to}
    for name, value in marks.items():
        setattr(attempt, name, value)


def _update_written_answers(work: Work, submission: Submission, earlier: str | None) -> None:
    was, now = definition_of(earlier), definition_of(submission.version_id)
    if was.notebook and now.notebook and submission.verdict == "graded" and submission.result:
        # Reading a class's notebooks is slow, and only a question that is new needs it.
        is_new = {each.name for each in now.notebook.written} - {each.name for each in was.notebook.written}
        note_answers(work, submission.pk, now, answers_in(submission, submission.result) if is_new else [])

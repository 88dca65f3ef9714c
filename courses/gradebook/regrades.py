"""Working out old work's results on a mended exercise. They wait beside the old ones until applied."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet

from courses.gradebook.regrade_changes import (
    CHANGED_AGAIN,
    State,
    mark_answer,
    other_result,
    queue_rows,
    stale_attempts,
    take_effect,
    unscored,
)
from courses.marks.locks import lock_course_for_groups, lock_members
from courses.models import Attempt, Item, Work
from courses.models.gradebook import OtherResult, Regrade, RegradedWork
from courses.policy.groups import members_sharing
from courses.policy.kinds import kind_of
from courses.policy.outline import Outline
from courses.policy.questions import MARKED_BY_HAND
from courses.policy.record_visibility import REGRADED
from exercises import queue
from exercises.context import GradingContext
from exercises.grading import grade
from exercises.models import Job, Submission, Variant, definition_of
from exercises.rebuilding import Changed, rebuilt
from exercises.rescoring import rescored
from exercises.submissions import Refused, grading_context
from grader.results import Result, Unreadable
from grader.sandbox import Sandbox

OUR_FAULT = "A fault on our side stopped it. Preview again to retry."
# One job goes through students, so many to a query, for about so long.
ROWS_A_QUERY = 50
SECONDS_A_JOB = 3


def offer_regrades(was: Outline, outline: Outline) -> None:
    """Offer one for each exercise that has changed. Call this in a publication's transaction."""
    for key, item in outline.items.items():
        if key in was.items and was.items[key].exercise.version_id != item.exercise.version_id:
            Regrade.objects.filter(item=item, applied_at=None).delete()
            if can_be_regraded(item) and stale_works(item).exists():
                Regrade.objects.create(item=item, version_id=item.exercise.version_id)


def can_be_regraded(item: Item) -> bool:
    """Return False for a competition, which is rescored, and an exercise that is only marked by hand."""
    return not kind_of(item.assignment).has_teams and item.exercise.kind not in MARKED_BY_HAND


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
        RegradedWork.objects.bulk_create(RegradedWork(regrade=regrade, work_id=work) for work in works)
        _queue_class(regrade, after=0)
    return regrade


def _queue_class(regrade: Regrade, after: int) -> None:
    queue.enqueue("regrade-class", regrade.pk, f"regrade-class:{regrade.pk}", Job.Priority.LIVE, after=after)


@dataclass
class _Found:
    """What one job has worked out for a regrade."""

    regrade: Regrade
    sandbox: Sandbox
    rows: list[RegradedWork] = field(default_factory=list)
    results: list[OtherResult] = field(default_factory=list)
    # By row.
    refusals: dict[int, str] = field(default_factory=dict)

    def add(self, rows: list[RegradedWork], *, may_run: bool) -> None:
        """Work out all that needs no run of a student's code or a generator and, if it `may_run`, one run."""
        attempts = defaultdict(list)
        for attempt in unscored(self.regrade, [row.work_id for row in rows]):
            attempts[attempt.work_id].append(attempt)
        for row in rows:
            try:
                if row.work.variant:
                    self._add_question(row, row.work.variant, attempts[row.work_id], may_run)
                else:
                    self._add_code(row, attempts[row.work_id], may_run)
            except Changed as error:
                self.refusals[row.pk] = str(error)
            except Unreadable:
                self.refusals[row.pk] = "The generator fails on this student's seed."
        self.rows += rows

    def _add_question(self, row: RegradedWork, old: Variant, attempts: list[Attempt], may_run: bool) -> None:
        version = self.regrade.version_id
        if not row.question:
            if definition_of(version).generated and not may_run:
                return
            row.question = rebuilt(
                old, version, self.sandbox, reworded=self.regrade.reworded
            ).model_dump_json()
        new = Variant(version_id=version, seed=old.seed, content=row.question)
        self.results += [other_result(row, each, mark_answer(each.submission, new)) for each in attempts]

    def _add_code(self, row: RegradedWork, attempts: list[Attempt], may_run: bool) -> None:
        context = grading_context(self.sandbox, self.regrade.version_id)
        for attempt in attempts:
            if result := rescored(attempt.submission, context, self.regrade.version_id):
                result.notes = [note for note in result.notes if not note.startswith(REGRADED)]
            elif may_run:
                result, may_run = _run_again(attempt.submission, context), False
            else:
                continue
            self.results.append(other_result(row, attempt, result))

    def store(self) -> None:
        """Store it, and queue what is left to do for each student."""
        regrade = self.regrade
        waiting = _waiting(regrade.rows.filter(pk__in=[row.pk for row in self.rows]))
        rows = {row.pk: row for row in self.rows}
        rows = {key: rows[key] for key in waiting.values_list("pk", flat=True)}
        if not Item.objects.filter(pk=regrade.item_id, exercise__version=regrade.version_id).exists():
            self.refusals = dict.fromkeys(rows, CHANGED_AGAIN)
        for key in rows.keys() & self.refusals:
            waiting.filter(pk=rows.pop(key).pk).update(state=State.REFUSED, refusal=self.refusals[key])
        OtherResult.objects.bulk_create([each for each in self.results if each.row_id in rows], 100)
        RegradedWork.objects.bulk_update([row for row in rows.values() if row.question], ["question"], 100)
        unfinished = set(
            unscored(regrade, [row.work_id for row in rows.values()]).values_list("work", flat=True)
        )
        unfinished |= {row.work_id for row in rows.values() if row.work.variant and not row.question}
        queue_rows(row for row in rows.values() if row.work_id in unfinished)
        ready = regrade.rows.filter(
            pk__in=[key for key, row in rows.items() if row.work_id not in unfinished]
        )
        if regrade.applied_at:
            take_effect(regrade, list(ready))
        else:
            ready.update(state=State.READY)


def _waiting(rows: QuerySet[RegradedWork]) -> QuerySet[RegradedWork]:
    return rows.filter(state=State.WAITING)


def _loaded(rows: QuerySet[RegradedWork]) -> QuerySet[RegradedWork]:
    return _waiting(rows).select_related("work__variant").defer("work__draft").order_by("pk")


def advance_class(job: Job, sandbox: Sandbox) -> queue.Commit:
    """Work out what needs no run for the whole class. Each student who needs one then gets a job."""
    if not (regrade := Regrade.objects.filter(pk=job.subject).first()):
        return queue.nothing
    found, after, until = _Found(regrade, sandbox), job.arguments["after"], time.monotonic() + SECONDS_A_JOB
    while rows := list(_loaded(regrade.rows.filter(pk__gt=after))[:ROWS_A_QUERY]):
        found.add(rows, may_run=False)
        after = rows[-1].pk
        if time.monotonic() > until:
            break

    def commit() -> None:
        found.store()
        if rows:
            _queue_class(regrade, after)

    return commit


def give_up_class(job: Job) -> None:
    rows = RegradedWork.objects.filter(regrade=int(job.subject), pk__gt=job.arguments["after"])
    _waiting(rows).update(state=State.REFUSED, refusal=OUR_FAULT)


def advance(job: Job, sandbox: Sandbox) -> queue.Commit:
    """Work on one student's results, with at most one run, so that other jobs get their turns."""
    if not (rows := list(_loaded(RegradedWork.objects.filter(pk=job.subject)))):
        return queue.nothing
    (found := _Found(rows[0].regrade, sandbox)).add(rows, may_run=True)
    return found.store


def give_up(job: Job) -> None:
    _waiting(RegradedWork.objects.filter(pk=job.subject)).update(state=State.REFUSED, refusal=OUR_FAULT)


def lock_student(job: Job) -> None:
    works = Work.objects.filter(pk__in=RegradedWork.objects.filter(pk=job.subject).values("work"))
    for work in works.select_related("member__course").defer("draft"):
        lock_course_for_groups(work.member.course, work.item_id)
    lock_members(members_sharing(works))


def _run_again(submission: Submission, context: GradingContext) -> Result:
    if definition_of(submission.version_id).kind is not context.definition.kind:
        raise Changed("It is another kind of exercise now.")
    result = grade(context.definition, context.definition.spec, submission.entry, context)
    if result.verdict == "invalid" and submission.predictions and submission.version_id:
        from courses.competitions.remap_predictions import carried_over  # It brings pandas.

        made_for = (submission.result or result).provenance.get("made_for", submission.version_id)
        result = carried_over(submission.entry, grading_context(context.sandbox, made_for), context) or result
    # An exam's answer can have been unreadable from the start.
    if result.verdict == "invalid" and submission.verdict != "invalid":
        raise Changed(f"The exercise no longer takes what was sent. {result.message}")
    # An attempt that was spent stays spent.
    provenance = context.provenance | result.provenance
    return result.model_copy(update={"spends_attempt": True, "provenance": provenance})

"""Finding flags among the model submissions that count: each student's final, or each team's that rank.

Only the test rows are used, so a flag tells nothing of a locked holdout. The grader's modules are imported
late, because they bring pandas.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from django.db.models import F, Q
from django.utils import timezone

from courses.competitions.baselines import baseline_results, run_code
from courses.competitions.scoring import on_test_rows, stored_predictions
from courses.insight.classroom import attempts_on
from courses.insight.similar_code import source_of
from courses.marks.flags import RETRAIN, owner_of
from courses.models import Attempt, Item
from courses.models.competitions import Contest, TeamEntry
from courses.models.flags import Flag
from courses.policy.boards import ranked
from courses.policy.groups import authors_on
from exercises import queue
from exercises.context import GradingContext
from exercises.kinds.code import CODE_SUFFIXES, program_with
from exercises.models import Job, Submission, definition_of
from exercises.submissions import grading_context
from grader.marking.intervals import Estimate
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.data.problems import Problem
    from grader.marking.outcomes import Outcomes

# In homework, more students than this whose code predicts alike have just chosen the same plain model.
MOST_WHO_COPY_CODE = 4


class Examined(NamedTuple):
    pk: int
    # A team, or a student's work.
    author: Hashable
    filename: str
    version: str

    @property
    def is_code(self) -> bool:
        return self.filename.lower().endswith(CODE_SUFFIXES)


class Finding(NamedTuple):
    kind: str
    evidence: str
    attempts: list[int]


def compare(job: Job, sandbox: Sandbox) -> queue.Commit:
    """Compare an item's submissions with each other and its solution, and queue the new ones' retraining."""
    item = Item.objects.select_related("exercise", "assignment").filter(pk=job.subject).first()
    if not (item and item.exercise.kind == "model"):
        return queue.nothing
    contest = Contest.objects.filter(pk=item.pk).first()
    version = contest.version_id if contest else item.exercise.version_id
    context, counted = grading_context(sandbox, version), _counted(item, contest)
    same_rows = cache(lambda other: _have_same_rows(other, version))
    of_students = set(attempts_on([item]).values_list("pk", flat=True))
    entries = [each for each in counted if same_rows(each.version) and (contest or each.pk in of_students)]
    found = list(_findings(entries, context, contest)) if entries else []

    def commit() -> None:
        Contest.objects.filter(pk=item.pk).update(flagged_at=timezone.now())
        _store(item, found, [each.pk for each in entries])
        unchecked = Attempt.objects.filter(work__item=item, checked=False)
        new = set(unchecked.values_list("pk", flat=True))
        for each in entries:
            if each.is_code and each.pk in new:
                queue.enqueue(RETRAIN, each.pk, owner_of(item.pk), Job.Priority.IDLE)
        unchecked.filter(pk__in=[each.pk for each in counted]).update(checked=True)

    return commit


def give_up(job: Job) -> None:
    """Leave the item alone until it has a new submission."""
    Attempt.objects.filter(work__item=int(job.subject), pk=F("work__final")).update(checked=True)


def _counted(item: Item, contest: Contest | None) -> list[Examined]:
    if contest:
        ranking = TeamEntry.objects.filter(Q(final=True) | Q(pk=F("team__public_entry")), round=contest.round)
        ranking = ranking.filter(team__contest=contest, team__of_staff=False, public__isnull=False)
        attempts, author = Attempt.objects.filter(team_entry__in=ranking), "team_entry__team"
    else:
        attempts, author = Attempt.objects.filter(work__item=item, pk=F("work__final")), "work"
    fields = ("pk", author, "submission__filename", "submission__version")
    rows, same = attempts.order_by("pk").values_list(*fields), {} if contest else authors_on(item.pk)
    return [Examined(pk, same.get(key, key), *rest) for pk, key, *rest in rows]


def _have_same_rows(version: str, other: str) -> bool:
    ours, theirs = (
        (each.dataset, each.spec.data.model_dump(exclude={"credit"})) if each.dataset else None
        for each in map(definition_of, (version, other))
    )
    return ours == theirs


def _findings(entries: list[Examined], context: GradingContext, contest: Contest | None) -> Iterator[Finding]:
    from grader.boards.suspicions import too_good

    solution = _predictions_of(context, "solution.py")
    if contest:
        board: list[Any] = list(ranked(contest, "public").values_list("public_entry", "public"))
        reasons = too_good(contest.metric, [Estimate(*score) for _, score in board])
        yield from (Finding(Flag.Kind.AHEAD, why, [pk]) for why, (pk, _) in zip(reasons, board, strict=False))
        given = [result.predictions for _, result in baseline_results(contest, context)]
    else:
        given = [_predictions_of(context, "starter.py"), solution]
    submissions = Submission.objects.filter(pk__in=[each.pk for each in entries])
    with_predictions = set(submissions.exclude(predictions=b"").values_list("pk", flat=True))
    entries = [each for each in entries if each.pk in with_predictions]
    yield from _against_the_solution(entries, context, solution, has_board=bool(contest))
    yield from _alike(entries, context, [each for each in given if each], has_board=bool(contest))


def _predictions_of(context: GradingContext, name: str) -> bytes:
    """Return the packed predictions of one of the author's files."""
    source = context.definition.files.get(name)
    return run_code(context, source).predictions if source else b""


def _against_the_solution(
    entries: list[Examined], context: GradingContext, packed: bytes, *, has_board: bool
) -> Iterator[Finding]:
    from grader.boards.suspicions import VERBATIM, copy_of_solution, far_beyond

    files = context.definition.files
    solution = on_test_rows(context, packed) if packed else None
    given = [files.get("starter.py", ""), context.definition.spec.prompt]
    resembling = []
    for each in entries:
        outcomes = on_test_rows(context, stored_predictions(each.pk))
        if not has_board and (why := far_beyond(context.problem, outcomes, solution, is_code=each.is_code)):
            yield Finding(Flag.Kind.AHEAD, why, [each.pk])
        source = source_of(each.pk) if each.is_code else None
        if solution and (why := copy_of_solution(outcomes, solution, source, files["solution.py"], given)):
            if why == VERBATIM:
                yield Finding(Flag.Kind.SOLUTION, why, [each.pk])
            else:
                resembling.append(Finding(Flag.Kind.SOLUTION, why, [each.pk]))
    # Where much of a class arrives at the solution, it is the obvious answer.
    if len(resembling) <= max(MOST_WHO_COPY_CODE, len(entries) // 5):
        yield from resembling


def _alike(
    entries: list[Examined], context: GradingContext, given: Sequence[bytes], *, has_board: bool
) -> Iterator[Finding]:
    from grader.boards.suspicions import alike, likeness

    if not (count := len(entries)):
        return
    packed = chain((stored_predictions(each.pk) for each in entries), given)
    pairs = alike(on_test_rows(context, each) for each in packed)[:count]
    # Agreeing with one of the author's own models is no sign of copying each other.
    left = pairs[:, count:].sum(axis=1) == 0
    for first, entry in enumerate(entries):
        rows = np.flatnonzero(pairs[first, :count] & left)
        group = [entries[index] for index in rows]
        if not (
            left[first] and (other := next((each for each in group if each.author != entry.author), None))
        ):
            continue
        left[rows] = False
        if has_board or len(group) <= MOST_WHO_COPY_CODE or not all(each.is_code for each in group):
            # Read again, as a whole class's predictions need not fit in memory.
            shared = likeness(
                *(on_test_rows(context, stored_predictions(each.pk)) for each in (entry, other))
            )
            which = "They" if len(group) == 2 else "The first two"
            yield Finding(Flag.Kind.ALIKE, f"{which} have {shared}.", [each.pk for each in group])


def _store(item: Item, found: list[Finding], examined: list[int]) -> None:
    """Replace the item's flags. One that is found again keeps its dismissal, unless someone has joined it."""
    old = {
        flag: {each.pk for each in flag.attempts.all()} for flag in item.flags.prefetch_related("attempts")
    }
    kept = [flag.pk for flag in old if flag.kind == Flag.Kind.LOOKUP and old[flag] <= set(examined)]
    existing = set(Attempt.objects.filter(work__item=item).values_list("pk", flat=True))
    for kind, evidence, attempts in (each for each in found if set(each.attempts) <= existing):
        flag = next((each for each in old if each.kind == kind and old[each] >= set(attempts)), None)
        flag = flag or Flag(item=item, kind=kind)
        flag.evidence = evidence
        flag.save(update_fields=["evidence"] if flag.pk else None)
        flag.attempts.set(attempts)
        kept.append(flag.pk)
    item.flags.exclude(pk__in=kept).delete()


def retrain(job: Job, sandbox: Sandbox) -> queue.Commit:
    """Flag code that scores well even when its training labels are shuffled."""
    from grader.boards.suspicions import SHUFFLES, ignores_labels
    from grader.marking.scoring import outcomes_of, scores_needed
    from grader.runs.training import Wanted, run_model

    # Work that earns nothing needs no explaining.
    attempts = Attempt.objects.filter(pk=int(job.subject), work__item__isnull=False).exclude(provisional=0)
    submission = Submission.objects.filter(attempt__in=attempts, verdict="graded").first()
    if not (submission and submission.version_id and (packed := stored_predictions(submission.pk))):
        return queue.nothing
    context = grading_context(sandbox, submission.version_id)
    task, program = context.definition.spec, program_with("train", submission.entry)

    def train(problem: "Problem") -> "Outcomes | None":
        scores, wanted = scores_needed(task.criteria), Wanted(look_ahead_check=False)
        _, predictions = run_model(
            context.sandbox, program, problem, task.limits, scores=scores, hidden=True, wanted=wanted
        )
        return outcomes_of(problem, "test", predictions["test"]) if predictions else None

    if not ignores_labels(context.problem, on_test_rows(context, packed), train):
        return queue.nothing
    evidence = f"Trained on shuffled labels {SHUFFLES} times, it always kept half its lead over chance."

    def commit() -> None:
        for item in attempts.exclude(flags__kind=Flag.Kind.LOOKUP).values_list("work__item", flat=True):
            Flag.objects.create(item_id=item, kind=Flag.Kind.LOOKUP, evidence=evidence).attempts.set(
                [submission.pk]
            )

    return commit

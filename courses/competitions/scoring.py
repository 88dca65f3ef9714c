"""Placing a graded entry on the Ladder, and rescoring a team's entries on mended data."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial, reduce
from operator import and_
from typing import TYPE_CHECKING, Any

from django.db import transaction

from courses.marks.attempt_fields import attempt_fields
from courses.marks.locks import lock_contest, lock_contests
from courses.marks.record import team_on_record
from courses.marks.releases import store_releases
from courses.marks.teams import update_team
from courses.models import Assignment, Attempt
from courses.models.competitions import Contest, Team, TeamEntry
from courses.policy.boards import Ranked, best_first
from courses.policy.course_state import CourseState
from exercises import queue
from exercises.context import GradingContext
from exercises.grading import grade
from exercises.models import Job, Submission, definition_of
from exercises.submissions import grading_context, our_fault, replace_result
from grader.boards.ladder import climbs
from grader.marking.metrics import AUTHORED
from grader.results import Part, Result
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.marking.outcomes import Outcomes

# A round that is always out of date.
WAITING = 0


def score_alike(version: str | None, other: str | None) -> bool:
    """Return whether two versions of an exercise give an entry the same scores."""

    def marking(key: str | None) -> tuple[Any, ...]:
        definition = definition_of(key)
        return (
            definition.dataset,
            definition.spec.data.model_dump(exclude={"credit"}),
            definition.spec.criteria,
            definition.files.get(AUTHORED),
        )

    return version == other or marking(version) == marking(other)


def score_on(part: Part, result: Result, metric: str) -> list[float] | None:
    value = result.metrics.get(part, {}).get(metric)
    return None if value is None else [value, *result.intervals[part][metric]]


def on_test_rows(context: GradingContext, packed: bytes) -> "Outcomes":
    from grader.marking.scoring import outcomes_of, unpack_predictions  # They bring pandas.

    return outcomes_of(
        context.problem, "test", unpack_predictions(packed)["test"], context.definition.spec.criteria
    )


def stored_predictions(entry: int) -> bytes:
    return bytes(Submission.objects.values_list("predictions", flat=True).get(pk=entry))


def handle_result(submission: Submission, result: Result, context: GradingContext | None) -> queue.Commit:
    """Place an entry on the Ladder, and return what stores that."""
    entry = TeamEntry.objects.select_related("team__contest", "attempt").get(pk=submission.pk)
    _score_entry(
        entry, result, context, submission.version_id if context else entry.team.competition.version_id
    )
    return partial(_store, entry, result)


def _score_entry(
    entry: TeamEntry, result: Result, context: GradingContext | None, version: str | None
) -> None:
    """Fill in the entry's scores and its place on the Ladder. It can be slow, and writes nothing."""
    contest = entry.team.competition
    entry.public = score_on("test", result, contest.metric_name)
    entry.private = score_on("holdout", result, contest.metric_name)
    entry.step, entry.released = None, False
    if entry.round is None and not result.spends_attempt:
        return
    if not entry.attempt.counts:
        # Practice is on no Ladder, but is rescored with the rest.
        entry.round = contest.round
        return
    others = list(entry.team.entries.exclude(pk=entry.pk).filter(round__isnull=False))
    behind = any(other.round != contest.round and other.pk < entry.pk for other in others)
    entry.round = contest.round if score_alike(version, contest.version_id) and not behind else WAITING
    if entry.round == WAITING or not (context and entry.public):
        return
    rivals = [
        other
        for other in others
        if other.round == contest.round and other.step and other.lineage[0] in entry.lineage
    ]
    entry.step, entry.released = place_on_ladder(
        contest, context, result, rivals, lambda best: stored_predictions(best.pk)
    )


def place_on_ladder(
    contest: Contest,
    context: GradingContext,
    result: Result,
    rivals: Sequence[Ranked],
    predictions_of: Callable[[Ranked], bytes],
) -> tuple[int, bool]:
    """Return an entry's number on the Ladder after its `rivals`, and whether it moves the board."""
    step = len(rivals) + 1
    best = best_first(contest, [rival for rival in rivals if rival.released], "public")
    if contest.exact or not best:
        return step, True
    entry, rival = _on_shared_rows(context, result.predictions, predictions_of(best[0]))
    return step, climbs(contest.metric, entry, rival, step)


def _on_shared_rows(context: GradingContext, *packed: bytes) -> list["Outcomes"]:
    """Return each entry's outcomes on the test rows that all of them could predict."""
    from grader.marking.scoring import unpack_predictions  # It brings pandas.

    outcomes = [on_test_rows(context, each) for each in packed]
    masks = [mask for each in packed if (mask := unpack_predictions(each)["test"].covered) is not None]
    if not masks or not (shared := reduce(and_, masks)).any():
        return outcomes
    return [replace(each.take(shared), measured=each.measured) for each in outcomes]


def entry_marks(result: Result, *, released: bool) -> dict[str, Any]:
    """Return an entry's attempt's fields. Any page may read those, so a withheld score is kept out."""
    return attempt_fields(result) | ({} if released else {"provisional": None})


def _store(entry: TeamEntry, result: Result) -> None:
    contest = lock_contest(entry.team.contest_id or 0)
    entry.save(update_fields=["round", "step", "released", "public", "private"])
    Attempt.objects.filter(pk=entry.pk).update(**entry_marks(result, released=entry.released))
    team = Team.objects.get(entries=entry.pk)
    with team_on_record(team, "The competition was rescored") if team.rescoring else nullcontext():
        update_team(contest, team)
    if team.rescoring:
        _queue_replay(team)
    elif not contest.revealed_at:
        transaction.on_commit(partial(_reveal_if_last, contest))


def _reveal_if_last(contest: Contest) -> None:
    assignment = Assignment.objects.select_related("course").get(items=contest.pk)
    if CourseState(assignment.course).has_closed(assignment):
        store_releases(assignment.course)


def rescore(contest: Contest, version: str) -> None:
    """Score every entry by this version, each team's in the order in which they came."""
    with transaction.atomic():
        contest = lock_contest(contest.pk)
        contest.version_id, contest.round = version, contest.round + 1
        contest.save(update_fields=["version", "round"])
        contest.teams.filter(entries__round__isnull=False).update(rescoring=True)
        for team in contest.teams.filter(rescoring=True):
            _queue_replay(team)


def _queue_replay(team: Team) -> None:
    queue.enqueue("rescore", team.pk, team.owner, Job.Priority.BACKGROUND)


def _next_to_replay(job: Job) -> TeamEntry | None:
    for team in Team.objects.select_related("contest").filter(pk=job.subject):
        waiting = team.entries.filter(round__lt=team.competition.round)
        return waiting.select_related("attempt__submission").order_by("pk").first()
    return None


def result_on(entry: TeamEntry, version: str, sandbox: Sandbox) -> Result:
    """Return the entry's result on a version of the exercise, with its predictions and provenance."""
    submission, context = entry.attempt.submission, grading_context(sandbox, version)
    if submission.result and submission.verdict == "cancelled":
        return submission.result
    if submission.result and submission.verdict == "graded" and score_alike(submission.version_id, version):
        provenance = submission.result.provenance | {"version": version}
        kept = {"predictions": bytes(submission.predictions), "provenance": provenance}
        return submission.result.model_copy(update=kept)
    result = grade(context.definition, context.definition.spec, submission.entry, context)
    if result.verdict == "invalid":
        from courses.competitions.remap_predictions import carried_over  # It brings pandas.

        made_for = grading_context(sandbox, entry.sent_for_id)
        result = carried_over(submission.entry, made_for, context) or result
    return result.model_copy(update={"provenance": {"version": version, **context.provenance}})


def replay(job: Job, sandbox: Sandbox) -> queue.Commit:
    """Rescore one entry, so that live work gets its turn and memory does not grow with a team's entries."""
    if not (entry := _next_to_replay(job)):
        return queue.nothing
    submission, version = entry.attempt.submission, entry.team.competition.version_id
    result = result_on(entry, version, sandbox)
    _score_entry(entry, result, grading_context(sandbox, version), version)

    def commit() -> None:
        submission.version_id = version
        replace_result(submission, result, **result.provenance)
        _store(entry, result)

    return commit


def give_up_replay(job: Job) -> None:
    """End the entry as our fault. Its file is kept, and the next rescoring tries it again."""
    if entry := _next_to_replay(job):
        submission = entry.attempt.submission
        replace_result(submission, result := our_fault(submission))
        handle_result(submission, result, None)()


def lock_team(job: Job) -> None:
    """Lock the contest of the team that is the job's subject."""
    lock_contests(Contest.objects.filter(teams=int(job.subject)))

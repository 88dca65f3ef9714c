"""Finding flags among the entries that rank: each team's finals and its entry on the board."""

from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db.models import F, Q
from django.utils import timezone

from courses.competitions.baselines import baseline_results
from courses.competitions.scoring import on_test_rows, score_alike, stored_predictions
from courses.models.competitions import Contest, Flag, TeamEntry
from courses.policy.boards import ranked
from exercises import queue
from exercises.kinds.code import CODE_SUFFIXES, program_with
from exercises.models import Job, Submission
from exercises.submissions import grading_context
from grader.marking.intervals import Estimate
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.data.problems import Problem
    from grader.marking.outcomes import Outcomes


def flag_alike(job: Job, sandbox: Sandbox) -> queue.Commit:
    from grader.boards.suspicions import alike, likeness, too_good  # It brings pandas.

    if not (contest := Contest.objects.filter(pk=int(job.subject)).first()):
        return queue.nothing
    context = grading_context(sandbox, contest.version_id)
    ranking = TeamEntry.objects.filter(Q(final=True) | Q(pk=F("team__public_entry")), round=contest.round)
    entries = list(
        ranking.filter(team__contest=contest, team__of_staff=False, public__isnull=False)
        .order_by("pk")
        .values_list("pk", "team", "attempt__submission__filename")
    )
    given = [result.predictions for _, result in baseline_results(contest, context) if result.predictions]
    board: list[Any] = list(ranked(contest, "public").values_list("public_entry", "public"))
    reasons = too_good(contest.metric, [Estimate(*score) for _, score in board])
    found = [(Flag.Kind.AHEAD, reason, [pk]) for reason, (pk, _) in zip(reasons, board, strict=False)]
    if entries:
        packed = chain((stored_predictions(pk) for pk, *_ in entries), given)
        pairs = alike(on_test_rows(context, each) for each in packed)[: len(entries)]
        # Everyone was handed the baselines, so agreeing with one of them is no sign of copying.
        left = pairs[:, len(entries) :].sum(axis=1) == 0
        for first in range(len(entries)):
            group = np.flatnonzero(pairs[first, : len(entries)] & left)
            if left[first] and len({entries[index][1] for index in group}) > 1:
                members = [entries[index][0] for index in group]
                copy = next(entries[index][0] for index in group if entries[index][1] != entries[first][1])
                shared = likeness(
                    *(on_test_rows(context, stored_predictions(pk)) for pk in (entries[first][0], copy))
                )
                which = "They" if len(members) == 2 else "The first two teams"
                found.append((Flag.Kind.ALIKE, f"{which} have {shared}.", members))
                left[group] = False

    def commit() -> None:
        Contest.objects.filter(pk=contest.pk).update(flagged_at=timezone.now())
        contest.flags.all().delete()
        for kind, evidence, members in found:
            contest.flags.create(kind=kind, evidence=evidence).entries.set(members)
        for pk, _, filename in entries:
            if filename.lower().endswith(CODE_SUFFIXES):
                queue.enqueue("flag-lookup", pk, contest.owner, Job.Priority.BACKGROUND)

    return commit


def flag_lookup(job: Job, sandbox: Sandbox) -> queue.Commit:
    # They bring pandas.
    from grader.boards.suspicions import SHUFFLES, ignores_labels
    from grader.marking.scoring import outcomes_of, scores_needed
    from grader.runs.training import run_model

    submission = Submission.objects.filter(pk=job.subject, verdict="graded").first()
    contest = Contest.objects.filter(teams__entries=int(job.subject)).first()
    if not (submission and contest and score_alike(submission.version_id, contest.version_id)):
        return queue.nothing
    context = grading_context(sandbox, contest.version_id)
    task, program = context.definition.spec, program_with("train", submission.entry)

    def train(problem: "Problem") -> "Outcomes | None":
        scores = scores_needed(task.criteria)
        _, predictions = run_model(sandbox, program, problem, task.limits, scores=scores, hidden=True)
        return outcomes_of(problem, "test", predictions["test"]) if predictions else None

    if not ignores_labels(context.problem, on_test_rows(context, bytes(submission.predictions)), train):
        return queue.nothing
    evidence = f"It kept at least half its lead over chance in each of {SHUFFLES} runs."
    return lambda: contest.flags.create(kind=Flag.Kind.LOOKUP, evidence=evidence).entries.set([submission.pk])

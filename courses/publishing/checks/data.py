"""Checks for data that would make marks mean little: too few rows, too easy, or already handed out."""

from collections.abc import Iterator

from courses.publishing.checks.cautions import caution
from exercises.context import GradingContext
from exercises.faults import Fault
from exercises.reading import Source
from grader.data.datasets import DataSet
from grader.data.giveaways import giveaways
from grader.data.overlaps import Fingerprints
from grader.marking.metrics import AUTHORED
from grader.marking.resolution import resolution
from grader.tables.columns import Roles
from grader.trials.doubts import FEWEST_OF_A_CLASS, doubt_about


def leaks(source: Source, context: GradingContext) -> Iterator[Fault]:
    for column in giveaways(context.problem):
        message = (
            f"The column `{column}` gives the target away: on its own it predicts the hidden rows almost "
            "without error. If it is not known when the prediction is made, add it to `data.drop`."
        )
        yield caution(source.fault(["data"], message))


def holdout(source: Source, context: GradingContext) -> Iterator[Fault]:
    rows = len(context.problem.targets["holdout"])
    for index, criterion in enumerate(source.definition.spec.criteria):
        if criterion.is_about_another or criterion.metric == AUTHORED:
            continue
        doubt = doubt_about(criterion, *resolution(context.problem, criterion), rows)
        if not doubt and criterion.metric == "sensitivity" and _positives(context) < FEWEST_OF_A_CLASS:
            doubt = (
                f"The holdout is too small for sensitivity: its positive rows number {_positives(context)}."
            )
        if doubt:
            yield caution(source.fault(["criteria", index], doubt))


def _positives(context: GradingContext) -> int:
    """Count the holdout's positive rows. With many classes, each is positive in turn."""
    problem = context.problem
    return int(
        problem.targets["holdout"].isin(problem.labels[: 1 if problem.task == "binary" else None]).sum()
    )


def notes(source: Source, dataset: DataSet, rows: Fingerprints) -> Iterator[Fault]:
    features = Roles.of(dataset.table, source.definition.spec.data, dataset.split).features
    twins, by_chance = rows.matches(rows.cells, rows.is_train, features)
    for note in dataset.notes:
        # Where the author fixed the parts, a few rows with coarse features are bound to agree across them.
        if not (twins <= by_chance and note.endswith(f"of a training row: {twins:,}.")):
            yield caution(source.fault(["data"], note))


def handed_out(
    source: Source, ours: Fingerprints, others: list[tuple[Source, Fingerprints]]
) -> Iterator[Fault]:
    for other, theirs in others:
        is_simulated = source.definition.spec.data.generator or other.definition.spec.data.generator
        # A generator that repeats another's rows repeats many, so allow a few that match by chance.
        allowed = int((~ours.is_train).sum()) // 20 if is_simulated else 0
        if (count := ours.given_away_by(theirs)) > allowed:
            message = (
                f"Hidden rows that are training rows in `{other.definition.slug}`: {count:,}. Students "
                "can read their labels there. Exercises with the same `data` share one split."
            )
            yield source.fault(["data"], message)

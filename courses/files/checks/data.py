"""Rows that would make a model's marks mean little: too few, too easy, or already handed out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from courses.files.checks.cautions import caution
from exercises.bench import Bench
from exercises.faults import Fault
from exercises.reading import Source
from grader.columns import Roles
from grader.datasets import DataSet
from grader.giveaways import giveaways
from grader.metrics import GAP
from grader.resolution import resolution
from grader.row_matching import hash_cells, hash_rows
from grader.splits import TRAIN, straddling, units_of

FEWEST_OF_A_CLASS = 5
# Real columns go together, so real rows coincide more often than shuffled ones.
CHANCE_FACTOR = 3


def leaks(source: Source, bench: Bench) -> Iterator[Fault]:
    for column in giveaways(bench.problem):
        message = (
            f"The column `{column}` gives the target away: on its own it predicts the hidden rows almost "
            "without error. If it is not known when the prediction is made, add it to `data.drop`."
        )
        yield caution(source.fault(["data"], message))


def holdout(source: Source, bench: Bench) -> Iterator[Fault]:
    targets = bench.problem.targets["holdout"]
    small = f"The holdout of {len(targets):,} rows is too small"
    for index, criterion in enumerate(source.definition.spec.criteria):
        if criterion.metric == GAP:
            continue
        baseline, margin = resolution(bench.problem, criterion)
        bar = f"{criterion.metric} {criterion.threshold:g}"
        if criterion.is_met(baseline):
            message = f"The baseline, a constant prediction, gets {baseline:.3g} and so already meets {bar}."
        elif margin > abs(criterion.threshold - baseline):
            message = (
                f"{small} to tell {bar} from the baseline of {baseline:.3g}: luck alone moves it by about "
                f"{margin:.2g}. Add rows, enlarge the holdout or ask for more."
            )
        elif criterion.metric == "sensitivity" and _positives(bench) < FEWEST_OF_A_CLASS:
            message = f"{small} to tell {bar} from a guess: its positive rows number {_positives(bench)}."
        else:
            continue
        yield caution(source.fault(["criteria", index], message))


def _positives(bench: Bench) -> int:
    """Of many classes, each is positive in its turn."""
    problem = bench.problem
    return int(
        problem.targets["holdout"].isin(problem.labels[: 1 if problem.task == "binary" else None]).sum()
    )


def notes(source: Source, dataset: DataSet) -> Iterator[Fault]:
    if not dataset.notes:
        return
    features = Roles.of(dataset.table, source.definition.spec.data, dataset.split).features
    twins = _twins(dataset, features)
    # Where the author fixed the parts, a few rows with coarse features are bound to agree across them.
    is_chance = twins <= CHANCE_FACTOR * _twins(_strangers(dataset), features)
    for note in dataset.notes:
        if not (is_chance and note.endswith(f"of a training row: {twins:,}.")):
            yield caution(source.fault(["data"], note))


def _twins(dataset: DataSet, features: Sequence[str]) -> int:
    rows = hash_rows({name: hash_cells(dataset.table[name]) for name in features}, features)
    return straddling(dataset.parts, units_of([rows]))


def handed_out(source: Source, ours: DataSet, others: list[tuple[Source, DataSet]]) -> Iterator[Fault]:
    for other, theirs in others:
        if not (count := ours.given_away_by(theirs)):
            continue
        by_chance = CHANCE_FACTOR * ours.given_away_by(_strangers(theirs))
        if source.definition.spec.data.generator or other.definition.spec.data.generator:
            # A generator that repeats another's rows repeats many, and no site may be refused for a fluke.
            by_chance += int((ours.parts != TRAIN).sum()) // 20
        if count > by_chance:
            message = (
                f"Hidden rows that are training rows in `{other.definition.slug}`: {count:,}. Students "
                "can read their labels there. Exercises with the same `data` share one split."
            )
            yield source.fault(["data"], message)


def _strangers(dataset: DataSet) -> DataSet:
    """Each column shuffled on its own, which shows how often unrelated rows agree in coarse columns."""
    rng, table = np.random.default_rng(0), dataset.table
    columns = {name: table[name].sample(frac=1, random_state=rng, ignore_index=True) for name in table}
    return replace(dataset, table=pd.DataFrame(columns))

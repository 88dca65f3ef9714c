"""The groups of rows that a criterion's `worst` and `unseen` ask about."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from grader.data.problems import Problem
from grader.marking.criteria import Criterion
from grader.marking.outcomes import Grouping
from grader.results import PARTS, Part, Unreadable

# A smaller group's score would be mostly luck, and would tell too much of single rows.
FEWEST_ROWS = 20
MOST_GROUPS = 30
POOLED = "Smaller groups, together"

_groupings: WeakKeyDictionary[Problem, dict[tuple[object, ...], Grouping]] = WeakKeyDictionary()


def grouping(problem: Problem, part: Part, criterion: Criterion) -> Grouping:
    known, key = _groupings.setdefault(problem, {}), (part, criterion.worst, criterion.unseen)
    if key not in known:
        known[key] = _grouping(problem, part, criterion)
    return known[key]


def _grouping(problem: Problem, part: Part, criterion: Criterion) -> Grouping:
    counted = np.ones(len(problem.targets[part]), bool)
    if criterion.unseen:
        column = problem.column(criterion.unseen, "unseen")
        counted = ~column[part].isin(column["train"]).to_numpy()
    if criterion.worst:
        column = problem.column(criterion.worst, "worst")
    codes, values = pd.factorize(column[part], sort=True, use_na_sentinel=False)
    sizes = np.bincount(codes[counted], minlength=len(values))
    shown = sorted(
        code for code in np.argsort(-sizes, kind="stable")[:MOST_GROUPS] if sizes[code] >= FEWEST_ROWS
    )
    names = ["(missing)" if pd.isna(values[code]) else str(values[code]).removesuffix(".0") for code in shown]
    renumbered = np.full(len(values), len(shown))
    renumbered[shown] = np.arange(len(shown))
    if sizes.sum() - sizes[shown].sum() >= FEWEST_ROWS:
        names.append(POOLED)
    return Grouping(np.where(counted, renumbered[codes], -1), tuple(name[:60] for name in names))


def check_groups(problem: Problem, criterion: Criterion) -> None:
    for part in PARTS[1:]:
        codes, names = grouping(problem, part, criterion)
        if criterion.unseen and (rows := int((codes >= 0).sum())) < FEWEST_ROWS:
            raise Unreadable(
                f"`unseen` needs {FEWEST_ROWS} {part} rows whose `{criterion.unseen}` no training row has, "
                f"but there are {rows}. Split with `split.group: {criterion.unseen}`, or by a column."
            )
        if criterion.worst and not set(names) - {POOLED}:
            raise Unreadable(
                f"`worst` needs groups of {FEWEST_ROWS} rows or more, but no value of `{criterion.worst}` "
                f"has that many {part} rows. Name a column with a few common values."
            )

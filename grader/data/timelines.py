"""Rows in time order: the forecasts that need no learning, and columns that hold an earlier row's target."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from grader.data.problems import Problem
from grader.results import PARTS, Part
from grader.tables.cells import label_key

# The usual periods, in steps: of quarters, working days, days, months, hours and weeks.
SEASONS = (1, 4, 5, 7, 12, 24, 28, 48, 52, 168, 364, 365)
NAIVE_FORECASTS_KEPT, MOST_SHIFTED = 5, 8
NEAR_STEPS, ROWS_PER_COEFFICIENT, MOST_ROWS = 31, 10, 4000
# A column gives the target away if its later values leave less than this share of the error that its
# earlier ones leave.
LATER_VALUES_LEAVE = 1 / 3

_forecasts: WeakKeyDictionary[Problem, dict[Part, list[np.ndarray]]] = WeakKeyDictionary()


class _Timeline:
    """The rows of all three parts, each with its step and its series, such as one shop's."""

    def __init__(self, problem: Problem) -> None:
        self.features = pd.concat([problem.features[part] for part in PARTS], ignore_index=True)
        self.steps = np.concatenate([problem.steps[part] for part in PARTS])
        self.truth = np.concatenate([problem.truths[part] for part in PARTS]).astype(float)
        self.parts = np.repeat(PARTS, [len(problem.steps[part]) for part in PARTS])
        self.is_train = self.parts == "train"
        self._span = int(self.steps.max()) + 1

    @cached_property
    def _series(self) -> np.ndarray:
        """Number the series, by the columns that best tell one step's rows apart."""
        series = np.zeros(len(self.steps), np.int64)
        most = 2 * np.bincount(self.steps).max()
        columns = [
            pd.factorize(cells)[0] + 1 for _, cells in self.features.items() if cells.nunique() <= most
        ]

        def told_apart(codes: np.ndarray) -> tuple[int, int]:
            return len(pd.unique(codes * self._span + self.steps)), -codes.max()

        while True:
            finer = (pd.factorize(series * (most + 1) + codes)[0] for codes in columns)
            best = max((codes for codes in finer if codes.max() < most), key=told_apart, default=series)
            if told_apart(best)[0] <= told_apart(series)[0]:
                return series
            series = best

    @cached_property
    def _rows(self) -> pd.Series:
        rows = pd.Series(np.arange(len(self.steps)), self._series * self._span + self.steps)
        return rows[~rows.index.duplicated()]

    def rows_at(self, steps: np.ndarray) -> np.ndarray:
        """Return for each row the row of its series at the given step, or -1."""
        keys = np.where((steps >= 0) & (steps < self._span), self._series * self._span + steps, -1)
        return np.append(self._rows.to_numpy(), -1)[self._rows.index.get_indexer(pd.Index(keys))]


def _at(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.append(values, np.nan)[rows]


def _as_target(cells: pd.Series, problem: Problem) -> np.ndarray:
    """Return a column read as predictions, with NaN for a cell that could not be one."""
    if not problem.labels:
        return cells.to_numpy(float) if cells.dtype.kind in "if" else np.full(len(cells), np.nan)
    codes, distinct = pd.factorize(cells)
    if len(distinct) > 2 * len(problem.labels):
        return np.full(len(cells), np.nan)
    known = {label_key(label): index for index, label in enumerate(problem.labels)}
    return _at(np.array([known.get(label_key(each), np.nan) for each in distinct], float), codes)


def naive_forecasts(problem: Problem, part: Part) -> list[np.ndarray]:
    """Return the best predictions that copy a value: none, unless the split is by time.

    They copy a column such as last week's sales, or repeat the last season of the training targets.
    """
    if not (problem.steps and problem.supervised) or part == "train":
        return []
    if problem not in _forecasts:
        _forecasts[problem] = _naive_forecasts(problem)
    return _forecasts[problem][part]


def _naive_forecasts(problem: Problem) -> dict[Part, list[np.ndarray]]:
    line = _Timeline(problem)
    known = line.truth[line.is_train]
    constant = np.bincount(known.astype(int)).argmax() if problem.labels else known.mean()

    def filled(values: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(values), constant, values)

    def loss(values: np.ndarray, rows: np.ndarray) -> float:
        errors = values[rows] - line.truth[rows]
        return float(np.mean(errors != 0 if problem.labels else errors**2))

    last = line.steps[line.is_train].max()
    history = np.where(line.is_train, line.truth, np.nan)
    found = [_at(history, line.rows_at(last - (last - line.steps) % season)) for season in SEASONS]
    # Yesterday's value may do worse than a constant, and yet give last week's when it is shifted.
    limit = (1.5 if problem.labels else 3) * loss(np.full(len(history), constant), line.is_train)
    columns = (_as_target(cells, problem) for _, cells in line.features.items())
    alike = [
        each for each in columns if np.isnan(each).mean() < 0.5 and loss(filled(each), line.is_train) < limit
    ]
    earlier = [line.rows_at(line.steps - season + 1) for season in SEASONS[1:]] if alike else []
    found += [*alike, *(_at(values, rows) for values in alike[:MOST_SHIFTED] for rows in earlier)]
    found = [filled(values) for values in found]
    forecasts = {}
    for part in PARTS[1:]:
        rows = line.parts == part
        best = sorted(found, key=lambda values: loss(values, rows))[:NAIVE_FORECASTS_KEPT]
        forecasts[part] = [values[rows].astype(problem.truths[part].dtype) for values in best]
    return forecasts


def columns_with_earlier_targets(problem: Problem) -> list[str]:
    """Return the columns from which a hidden row's target can be read in later rows, as from a lag."""
    if not (problem.steps and problem.supervised):
        return []
    line = _Timeline(problem)
    span = np.ptp(line.steps[~line.is_train])
    near = range(1, min(NEAR_STEPS, span, len(line.steps) // (3 * ROWS_PER_COEFFICIENT)) + 1)
    # Far steps are tried one at a time, since each leaves fewer rows to judge by.
    trials = [list(near), *([far] for far in SEASONS if len(near) < far < span)]
    ways = {way * steps for trial in trials for steps in (0, *trial) for way in (1, -1)}
    sample = np.random.default_rng(0).permutation(len(line.steps))[:MOST_ROWS]
    rows = {way: line.rows_at(line.steps + way)[sample] for way in ways}
    truth, found = line.truth[sample], []
    for name, cells in line.features.items():
        values = _as_target(cells, problem)
        for trial in trials if np.isnan(values).mean() < 0.5 else ():
            earlier = [_at(values, rows[-steps]) for steps in (0, *trial)]
            if _later_values_tell(truth, earlier, [_at(values, rows[steps]) for steps in trial]):
                found.append(str(name))
                break
    return found


def _later_values_tell(truth: np.ndarray, earlier: list[np.ndarray], later: list[np.ndarray]) -> bool:
    """Compare two linear fits of the target, with and without the later values."""
    design = np.column_stack([np.ones(len(truth)), *earlier, *later])
    usable = ~np.isnan(design).any(axis=1)
    design, truth = design[usable], truth[usable]
    if not later or len(truth) < max(30, 3 * design.shape[1]):
        return False

    def error_left(width: int) -> float:
        fitted = design[:, :width] @ np.linalg.lstsq(design[:, :width], truth)[0]
        return float(((truth - fitted) ** 2).sum()) / (len(truth) - width)

    return error_left(design.shape[1]) + 1e-9 * truth.var() < LATER_VALUES_LEAVE * error_left(
        1 + len(earlier)
    )

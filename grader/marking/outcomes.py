"""Predictions beside the truth, with every missing or senseless one made wrong."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

# Errors are cut off here, so that their fourth powers are still finite.
LARGEST_ERROR = 1e60


class Counts(NamedTuple):
    """One class against the rest."""

    tp: int
    fn: int
    fp: int
    tn: int


class Grouping(NamedTuple):
    # Each row's position in `names`. That of a small group is past their end, and -1 is left out.
    codes: np.ndarray
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The sorted scores that one class was given in its own rows and in the others."""

    positives: np.ndarray
    negatives: np.ndarray

    @cached_property
    def beaten(self) -> np.ndarray:
        """For each positive, how many negatives score lower."""
        return self.negatives.searchsorted(self.positives)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`actual` and `predicted` are positions among the classes, or quantities when there are none."""

    actual: np.ndarray
    predicted: np.ndarray
    classes: int = 0
    scores: np.ndarray | None = None
    # Finds a class's position from its name.
    position: Callable[[str], int] = int
    # By the key of the criterion that asks for them.
    groupings: Mapping[str, Grouping] = field(default_factory=dict)
    # What an author's metric gave: a row for all the rows counted, and then one for each named group.
    measured: Mapping[str, np.ndarray] = field(default_factory=dict)

    def take(self, rows: np.ndarray) -> Self:
        """Return some rows, or a resample. Taking the same rows of two entries pairs them."""
        return replace(
            self,
            actual=self.actual[rows],
            predicted=self.predicted[rows],
            scores=None if self.scores is None else self.scores[rows],
            groupings={key: Grouping(codes[rows], names) for key, (codes, names) in self.groupings.items()},
            measured={},
        )

    def by_group(self, key: str) -> dict[str, Self]:
        codes, names = self.groupings[key]
        return {
            name: self._subset(codes == code, key, 1 + code)
            for code, name in enumerate(names)
            if code in codes
        }

    def in_any_group(self, key: str) -> list[Self]:
        """Return a list of the rows that a grouping counts, which is empty if there are none."""
        counted = self.groupings[key].codes >= 0
        return [self._subset(counted, key, 0)] if counted.any() else []

    def _subset(self, rows: np.ndarray, key: str, measured_row: int) -> Self:
        measured = {key: self.measured[key][measured_row:]} if key in self.measured else {}
        return replace(self.take(rows), measured=measured)

    @cached_property
    def answered(self) -> np.ndarray:
        if self.classes:
            return (self.predicted >= 0) & (self.predicted < self.classes)
        return np.isfinite(self.predicted)

    @cached_property
    def matrix(self) -> np.ndarray:
        """Rows are actual classes. A row with no prediction counts as the class after its own."""
        predicted = self.predicted
        if not self.answered.all():
            predicted = np.where(self.answered, predicted, (self.actual + 1) % self.classes)
        cells = self.actual * self.classes + predicted.astype(np.int64, copy=False)
        return np.bincount(cells, minlength=self.classes**2).reshape(self.classes, self.classes)

    @cached_property
    def counts(self) -> dict[int, Counts]:
        """For each class that these rows have."""
        cells, rows = self.matrix.tolist(), len(self.actual)
        counts = {}
        for index, (row, column) in enumerate(zip(cells, zip(*cells, strict=True), strict=True)):
            if actual := sum(row):
                tp, called = row[index], sum(column)
                counts[index] = Counts(tp, actual - tp, called - tp, rows - actual - called + tp)
        return counts

    @cached_property
    def focus(self) -> list[int]:
        """The classes that a metric averages over: of two, the positive one alone."""
        return [index for index in self.counts if index == 0 or self.classes > 2]

    @cached_property
    def errors(self) -> np.ndarray:
        """Absolute errors. A row with no prediction gets the target's range, or the worst error if larger."""
        predicted = np.clip(self.predicted.astype(float, copy=False), -LARGEST_ERROR, LARGEST_ERROR)
        errors = np.minimum(np.abs(predicted - self.actual), LARGEST_ERROR)
        if not self.answered.all():
            errors[~self.answered] = errors[self.answered].max(initial=np.ptp(self.actual))
        return errors

    @cached_property
    def _columns(self) -> np.ndarray:
        """The scores with one contiguous row for each class, which is far quicker to reduce over."""
        assert self.scores is not None
        return np.ascontiguousarray(self.scores.T, float)

    @cached_property
    def rankings(self) -> list[Ranking]:
        """For each class in focus that can be ranked. A row with no score lands at the wrong end."""
        rankings = []
        for index in self.focus:
            own, largest = self.actual == index, np.finfo(float).max
            scores = np.clip(self._columns[index], -largest, largest)
            if (missing := np.isnan(scores)).any():
                scores[missing] = np.where(own[missing], -np.inf, np.inf)
            if not own.all():
                rankings.append(Ranking(np.sort(scores.compress(own)), np.sort(scores.compress(~own))))
        return rankings

    @cached_property
    def has_probabilities(self) -> bool:
        """Whether the scores, where there are any, are probabilities as they stand."""
        with np.errstate(all="ignore"):
            return not ((self._columns < 0).any() or (np.abs(self._columns.sum(axis=0) - 1) > 0.02).any())

    @cached_property
    def probabilities(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's probability of its own class, and its sum of squared probabilities.

        Rows are scaled to add up to 1. One that cannot be is taken as certain of a wrong class.
        """
        rows = len(self.actual)
        with np.errstate(all="ignore"):
            totals = self._columns.sum(axis=0)
            shares = self._columns / totals
            usable = (self._columns.min(axis=0) >= 0) & (totals > 0) & (totals < np.inf)
            own = shares.ravel()[self.actual * rows + np.arange(rows)]
            return np.where(usable, own, 0.0), np.where(usable, (shares * shares).sum(axis=0), 1.0)

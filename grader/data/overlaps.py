"""Rows that two data sets share, told apart from strangers who happen to agree in a few coarse columns."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from grader.data.datasets import DataSet
from grader.data.row_matching import Hashes, hash_cells, hash_rows, pair_columns
from grader.data.splits import TRAIN

# Real columns go together, so rows agree more often than independent columns would have them.
CORRELATION_ALLOWANCE = 3


class Fingerprints:
    """A data set's cells as hashes, made once for all its comparisons."""

    def __init__(self, dataset: DataSet) -> None:
        table = dataset.table
        self.cells = {str(name): hash_cells(table[name]) for name in table if name != dataset.split.column}
        self.is_train = dataset.parts == TRAIN
        # Columns that could be ids, which another table may have given afresh.
        self.counters = {name for name in table if table[name].dtype.kind != "f" and table[name].is_unique}

    def given_away_by(self, other: "Fingerprints") -> int:
        """Return how many of our hidden rows the other trains on, or 0 if chance explains them."""
        # Names find even one shared row, and values find a copy whose columns were renamed.
        namesakes = {name: name for name in self.cells if name in other.cells}
        counts = [0]
        for pairs in (namesakes, pair_columns(self.cells, other.cells)):
            if len(pairs) * 2 > min(len(self.cells), len(other.cells)):
                theirs = {name: other.cells[former] for name, former in pairs.items()}
                for names in (list(pairs), [name for name in pairs if name not in self.counters]):
                    count, by_chance = self.matches(theirs, other.is_train, names)
                    counts.append(count * (count > by_chance))
        return max(counts)

    def matches(self, theirs: Hashes, is_train: np.ndarray, names: Sequence[str]) -> tuple[int, float]:
        """Return how many hidden rows equal one of their training rows, and the most that chance gives."""
        hidden = hash_rows(self.cells, names)[~self.is_train]
        if not (count := int(np.isin(hidden, hash_rows(theirs, names)[is_train]).sum())):
            return 0, 0.0
        expected = float(CORRELATION_ALLOWANCE * len(hidden) * is_train.sum())
        for name in names:
            shares = [pd.Series(table[name]).value_counts(normalize=True) for table in (self.cells, theirs)]
            expected *= shares[0].mul(shares[1]).sum()
        return count, expected + 5 * math.sqrt(expected)

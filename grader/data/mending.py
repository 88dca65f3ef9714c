"""What a data set's rows inherit from its previous version."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.data.row_matching import Hashes, hash_rows, keyed, match_rows, numbered, pair_columns
from grader.data.splits import UNPLACED

# Ten digits: the most that a spreadsheet is sure to save as it found them.
LOWEST_TOKEN, TOKENS = 10**9, 9 * 10**9


@dataclass(frozen=True, eq=False)
class Ledger:
    """Rows, known by their cells' hashes, with the part and token that each was given."""

    cells: Hashes
    parts: np.ndarray
    tokens: np.ndarray

    @classmethod
    def empty(cls) -> "Ledger":
        return cls({}, np.zeros(0, np.int64), np.zeros(0, np.int64))

    def then(self, other: "Ledger") -> "Ledger":
        """Return these rows and then the other's, which have gaps in any column that they lack."""
        gaps = np.zeros(len(other.parts), np.uint64)
        return Ledger(
            {name: np.append(cells, other.cells.get(name, gaps)) for name, cells in self.cells.items()},
            np.append(self.parts, other.parts),
            np.append(self.tokens, other.tokens),
        )


@dataclass(frozen=True, eq=False)
class Inheritance:
    # UNPLACED, and a token of 0, for a row that is new.
    parts: np.ndarray
    tokens: np.ndarray
    # False where a row only resembles an old one.
    sure: np.ndarray
    # Rows that are gone or changed. Should one come back, it comes back to its part.
    retired: Ledger


def inherit(cells: Hashes, features: Sequence[str], identifier: str | None, past: Ledger) -> Inheritance:
    pairs = pair_columns(cells, past.cells)
    if not pairs:
        nothing = np.zeros(len(cells[features[0]]), np.int64)
        return Inheritance(nothing + UNPLACED, nothing, nothing > 0, past)
    new = {name: cells[name] for name in pairs}
    old = {name: past.cells[former] for name, former in pairs.items()}
    shared = [name for name in features if name in pairs]
    found, sure = match_rows(new, old, shared, identifier if identifier in pairs else None, past.parts)
    sure &= len(shared) * 2 > len(features)
    unchanged = (found >= 0) & (hash_rows(new, shared) == hash_rows(old, shared)[found])
    gone = np.setdiff1d(np.arange(len(past.parts)), found[unchanged])
    retired = Ledger({name: old[name][gone] for name in old}, past.parts[gone], past.tokens[gone])
    return Inheritance(
        np.append(past.parts, UNPLACED)[found], np.append(past.tokens, 0)[found], sure, retired
    )


def give_tokens(inherited: np.ndarray, rows: np.ndarray, seed: int) -> np.ndarray:
    """Return a different random number for each row: its place in every shuffle, and its opaque id."""
    tokens, draws = inherited.copy(), numbered(rows)
    while True:
        first = np.unique(tokens, return_index=True)[1]
        lacking = np.ones(len(tokens), bool)
        lacking[first] = False
        # An old row keeps its token against a new one that happens to draw the same.
        lacking |= (tokens == 0) | ((inherited == 0) & np.isin(tokens, inherited))
        if not lacking.any():
            return tokens
        draws[lacking] = keyed(draws[lacking], seed, "token")
        tokens[lacking] = draws[lacking] % TOKENS + LOWEST_TOKEN

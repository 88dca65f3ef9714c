"""Recognising the same rows in two tables, though cells, names and order have changed.

A table is seen as a mapping from each column's name to its cells' hashes. These hashes are stored with a
data set, so their definition must not change.
"""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

import numpy as np
import pandas as pd

from grader.tables.cells import name_key

Hashes = Mapping[str, np.ndarray]
# The columns are cut into at most this many bands when looking for rows that are nearly the same.
BANDS = 16


def _scramble(values: np.ndarray) -> np.ndarray:
    """Mix the bits of each value, by SplitMix64."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> 31)


def _digests(items: Iterable[bytes], key: bytes = b"") -> np.ndarray:
    return np.frombuffer(b"".join([blake2b(item, digest_size=8, key=key).digest() for item in items]), "<u8")


def hash_cells(column: pd.Series) -> np.ndarray:
    """Return a hash of each cell, with 0 for a gap."""
    if column.dtype.kind not in "if":
        codes, texts = pd.factorize(column)
        return np.append(_digests(text.encode() for text in texts.tolist()), np.uint64(0))[codes]
    numbers = column.to_numpy(float) + 0.0  # Turns -0.0 into 0.0.
    bits = numbers.view(np.uint64)
    # A spreadsheet drops a fraction's last digits when it saves.
    bits = np.where(numbers == np.rint(numbers), bits, (bits + np.uint64(1 << 19)) >> 20)
    if column.dtype.kind == "i":
        bits = np.where(np.abs(numbers) < 2**53, bits, column.to_numpy().view(np.uint64))
    return np.where(np.isnan(numbers), np.uint64(0), _scramble(bits))


def hash_rows(table: Hashes, columns: Sequence[str]) -> np.ndarray:
    """Return a hash of each row's cells in these columns, whatever the columns' order."""
    total = np.zeros(len(next(iter(table.values()))), np.uint64)
    for name, salt in zip(columns, _digests(name_key(name).encode() for name in columns), strict=True):
        total += _scramble(table[name] ^ salt)
    return total


def keyed(hashes: np.ndarray, seed: int, purpose: str) -> np.ndarray:
    """Return numbers that look random without the seed, and tell nothing about those for another purpose."""
    key = blake2b(f"{purpose} {seed}".encode(), digest_size=32).digest()
    return _digests(hashes.astype("<u8").view("V8").tolist(), key)


def numbered(hashes: np.ndarray) -> np.ndarray:
    """Tell equal hashes apart by their order."""
    return _scramble(hashes) + pd.Series(hashes).groupby(hashes, sort=False).cumcount().to_numpy(np.uint64)


def pair_columns(new: Hashes, old: Hashes) -> dict[str, str]:
    """Return, for each new column with much the same values as an old one, that column's name."""

    def tally(cells: np.ndarray) -> pd.Series:
        return pd.Series(cells[cells != 0]).value_counts(sort=False)

    def overlap(ours: pd.Series, theirs: pd.Series) -> float:
        found = theirs.index.get_indexer(ours.index)
        shared = np.minimum(ours.to_numpy()[found >= 0], theirs.to_numpy()[found[found >= 0]]).sum()
        return shared / max(min(ours.sum(), theirs.sum()), 1)

    pairs = {name: name for name in new if name in old and overlap(tally(new[name]), tally(old[name])) > 0.1}
    ours = {name: tally(cells) for name, cells in new.items() if name not in pairs}
    theirs = {name: tally(cells) for name, cells in old.items() if name not in pairs}
    likeness = [
        (-overlap(ours[name], theirs[former]), abs(i - j), name, former)
        for i, name in enumerate(ours)
        for j, former in enumerate(theirs)
        # With very many renamed columns, only those near the same place are tried.
        if abs(i - j) <= 40
    ]
    for negated, _, name, former in sorted(likeness):
        if -negated >= 0.5 and name not in pairs and former not in pairs.values():
            pairs[name] = former
    return pairs


def match_rows(
    new: Hashes, old: Hashes, features: Sequence[str], identifier: str | None, exposure: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each new row's position among the old (-1 for none), and whether the match is sure.

    Both tables have the same columns. Of equally likely old rows, the one of lowest `exposure` is taken.
    """
    found = np.full(len(next(iter(new.values()))), -1)

    def unmatched() -> tuple[np.ndarray, np.ndarray]:
        return np.flatnonzero(found < 0), np.setdiff1d(np.arange(len(exposure)), found)

    def join(columns: Sequence[str]) -> None:
        rows, free = unmatched()
        ours, theirs = numbered(hash_rows(new, columns)[rows]), numbered(hash_rows(old, columns)[free])
        found[rows] = np.append(free, -1)[_look_up(ours, theirs)]

    join(list(new))
    if features:
        join(features)
    sure = found >= 0
    if identifier and (new[identifier] != old[identifier][found])[sure].sum() * 2 > sure.sum():
        # The rows were numbered afresh, so an equal id would mislead.
        new, identifier = {name: cells for name, cells in new.items() if name != identifier}, None

    rows, free = unmatched()
    if len(rows) and len(free):
        free = free[np.argsort(exposure[free], kind="stable")]
        ours, theirs = {name: new[name][rows] for name in new}, {name: old[name][free] for name in new}
        found[rows] = np.append(free, -1)[_nearest(ours, theirs, identifier)]
    if identifier:
        sure |= (found >= 0) & (new[identifier] == old[identifier][found])
        # Last, because ids that are row numbers pass to other rows when one is removed.
        join([identifier])
    return found, sure


def _look_up(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Return where each of our hashes first stands among theirs, or -1."""
    distinct, first = np.unique(theirs, return_index=True)
    return np.append(first, -1)[pd.Index(distinct).get_indexer(pd.Index(ours))]


def _nearest(new: Hashes, old: Hashes, identifier: str | None) -> np.ndarray:
    """Return the old row that agrees in most cells, if in half or more, without trying every pair."""
    names = list(new)
    bands = [names[start::BANDS] for start in range(min(BANDS, len(names)))]
    ours, theirs = [hash_rows(new, band) for band in bands], [hash_rows(old, band) for band in bands]
    all_ours, all_theirs = np.sum(ours, axis=0), np.sum(theirs, axis=0)
    best = np.full(len(all_ours), -1)
    most = np.zeros(len(all_ours))
    for our_band, their_band in zip(ours, theirs, strict=True):
        # Candidates agree in this band, or in everything but this band.
        for candidate in (
            _look_up(our_band, their_band),
            _look_up(all_ours - our_band, all_theirs - their_band),
        ):
            rows = np.flatnonzero(candidate >= 0)
            other = candidate[rows]
            agreed = np.sum(
                [
                    (new[name][rows] == old[name][other]) * (1.5 if name == identifier else 1)
                    for name in names
                ],
                axis=0,
            )
            better = (agreed > most[rows]) | ((agreed == most[rows]) & (other < best[rows]))
            best[rows[better]], most[rows[better]] = other[better], agreed[better]
    return np.where(most * 2 >= len(names), best, -1)

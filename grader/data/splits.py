"""Which part each row belongs to. Parts are positions in `PARTS`, so a lower one is more exposed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grader.results import PARTS, Unreadable
from grader.tables.cells import label_key
from grader.tables.columns import is_categories, is_dates

TRAIN, TEST, HOLDOUT = range(3)
UNPLACED = 3
PART_NAMES = {name: index for index, name in enumerate(PARTS)} | {
    "training": TRAIN,
    "testing": TEST,
    "hold-out": HOLDOUT,
    "hold out": HOLDOUT,
}


def units_of(links: Sequence[np.ndarray]) -> np.ndarray:
    """Number the sets of rows that must stay together: those that share a hash other than 0 in any link."""
    units = np.arange(len(links[0]))
    sets = [np.where(link == 0, units, np.unique(link, return_index=True)[1][_codes(link)]) for link in links]
    while True:
        before = units
        for members in sets:
            units = _lowest(units, members)
        units = units[units]
        if np.array_equal(units, before):
            return units


def _codes(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _lowest(values: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Return, for each row, the lowest value in its unit."""
    lowest = np.full(len(values), values.max())
    np.minimum.at(lowest, units, values)
    return lowest[units]


def strata_of(target: pd.Series, *, regression: bool) -> np.ndarray:
    """Return each row's class, or band of a quantity, numbered from the rarest."""
    if regression:
        target = np.ceil(target.rank(pct=True) * np.clip(len(target) // 50, 1, 10))
    codes = pd.factorize(target, sort=True, use_na_sentinel=False)[0]
    return np.argsort(np.argsort(np.bincount(codes), kind="stable"))[codes]


def by_shares(
    kept: np.ndarray, units: np.ndarray, strata: np.ndarray, lots: np.ndarray, shares: Sequence[float]
) -> np.ndarray:
    """Place new rows so that each stratum comes near the shares. `lots` gives their random order."""
    parts = _with_their_unit(kept, units)
    strata, lots = _lowest(strata, units), _lowest(lots, units)
    for stratum in np.unique(strata[parts == UNPLACED]):
        members = strata == stratum
        rows = np.flatnonzero(members & (parts == UNPLACED))
        due = np.maximum(np.multiply(shares, members.sum()), 1)
        lacking = np.maximum(due - np.bincount(parts[members], minlength=4)[:3], 1e-9)
        parts[rows] = _cut(lots[rows], lacking)
    return parts


def by_time(kept: np.ndarray, units: np.ndarray, column: pd.Series, shares: Sequence[float]) -> np.ndarray:
    """Return parts in which the earliest rows train. New rows fall on either side of the same dates."""
    if column.hasnans or not (column.dtype.kind in "if" or is_dates(column)):
        raise Unreadable(f"`split.time` needs a date or a number in every row, which `{column.name}` lacks.")
    times = _lowest(pd.factorize(column, sort=True)[0], units)
    if (kept == UNPLACED).all():
        return _cut(times, np.array(shares))
    ends = [_boundary(times, kept, part) for part in (TRAIN, TEST)]
    parts = _with_their_unit(kept, units)
    return np.where(parts == UNPLACED, np.searchsorted(ends, times), parts)


def _boundary(times: np.ndarray, kept: np.ndarray, part: int) -> int:
    """Return the time at which a part ends, by count, so that one corrected date cannot drag it far."""
    return int(np.append(-1, np.sort(times[kept != UNPLACED]))[(kept <= part).sum()])


def by_column(column: pd.Series) -> np.ndarray:
    parts = column.map({value: PART_NAMES.get(label_key(value)) for value in column.dropna().unique()})
    if parts.hasnans:
        odd = column[parts.isna()].fillna("").tolist()[0]
        raise Unreadable(
            f"`split.column` must say train, test or holdout, but `{column.name}` holds {odd!r}."
        )
    return parts.to_numpy(np.int64)


def _with_their_unit(kept: np.ndarray, units: np.ndarray) -> np.ndarray:
    return np.where(kept == UNPLACED, _lowest(kept, units), kept)


def _cut(order: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Cut rows into three runs by `order`, never between equals."""
    _, runs, sizes = np.unique(order, return_inverse=True, return_counts=True)
    middles = np.cumsum(sizes) - sizes / 2
    return np.searchsorted(np.cumsum(weights)[:2] / weights.sum() * len(order), middles)[runs]


def straddling(parts: np.ndarray, linked: Sequence[np.ndarray]) -> int:
    """Count the hidden rows that share a unit with a training row, in any of these numberings of units."""
    return int(
        ((parts != TRAIN) & np.any([_lowest(parts, units) == TRAIN for units in linked], axis=0)).sum()
    )


def kinds_of_cell(column: pd.Series, *, coded: bool) -> np.ndarray:
    """Number each category and the gap, which a model may fail on if it never met them; -1 is neither.

    With `coded`, a few distinct numbers count as categories too.
    """
    is_coded = coded and column.dtype.kind in "if" and column.nunique() <= min(12, len(column) // 10)
    if is_coded or is_categories(column):
        return pd.factorize(column, sort=True, use_na_sentinel=False)[0]
    return column.isna().to_numpy() - 1


def in_holdout_alone(kinds: np.ndarray, parts: np.ndarray) -> np.ndarray:
    return (kinds >= 0) & ~np.isin(kinds, kinds[parts != HOLDOUT])


def expose_rare_cells(
    parts: np.ndarray, kept: np.ndarray, units: np.ndarray, lots: np.ndarray, features: pd.DataFrame
) -> np.ndarray:
    """Move a unit for each category or gap in the holdout alone: to training if new, else to test."""
    parts = parts.copy()
    is_new = _lowest(kept, units) == UNPLACED
    for name in sorted(features.columns):
        kinds = kinds_of_cell(features[name], coded=True)
        for kind in np.unique(kinds[in_holdout_alone(kinds, parts)]):
            rows = np.flatnonzero(kinds == kind)
            row = rows[np.lexsort((lots[rows], ~is_new[rows]))[0]]
            # A rare number is no reason to move a row that already has its part.
            is_number = features[name].dtype.kind in "if" and pd.notna(features[name].iloc[row])
            if (parts[rows] == HOLDOUT).all() and (is_new[row] or not is_number):
                parts[(units == units[row]) & (parts == HOLDOUT)] = TRAIN if is_new[row] else TEST
    return parts

"""From a table to a data set, for the first time or after mending."""

import numpy as np
import pandas as pd

from grader.data import splits
from grader.data.datasets import DataSet
from grader.data.mending import Inheritance, Ledger, give_tokens, inherit
from grader.data.row_matching import hash_cells, hash_rows, keyed
from grader.data.spec import DataSpec, SplitSpec
from grader.data.splits import TRAIN, UNPLACED
from grader.data.targets import target_of, task_of
from grader.results import PARTS, Unreadable
from grader.tables.columns import Roles, plain_table

# A part with less than this share of the rows that are due to it makes a split lopsided.
LOPSIDED = 0.6


def build_dataset(
    table: pd.DataFrame, data: DataSpec, split: SplitSpec, seed: int, previous: DataSet | None = None
) -> DataSet:
    """Split a table. Rows that `previous` knows keep their part, however they have been mended."""
    table = plain_table(table)
    roles, cells = Roles.of(table, data, split), _hashes(table)
    past = Ledger.empty()
    if previous:
        _check_same_split(split, previous.split)
        past = Ledger(_hashes(previous.table), previous.parts, previous.tokens).then(previous.retired)
    before = inherit(cells, roles.features, roles.id, past)

    twins = hash_rows(cells, roles.features)
    keys = [name for name in (roles.id, roles.split if split.group else None) if name]
    units = splits.units_of([twins, *(cells[name] for name in keys)])
    separate = splits.units_of([cells[name] for name in keys]) if split.group else units
    # Where a common row chains many groups together, equal rows may part so that the shares can be met.
    largest = max(np.bincount(separate).max(), (1 - LOPSIDED) * min(split.shares) * len(units))
    is_chained = np.bincount(units).max() > largest
    separate = separate if is_chained else units
    if split.column and roles.split:
        parts = splits.by_column(table[roles.split])
    elif split.time and roles.split:
        parts = splits.by_time(before.parts, splits.units_of([twins]), table[roles.split], split.shares)
    else:
        target = target_of(table[roles.target], data)
        strata = splits.strata_of(target, regression=task_of(target, data) == "regression")
        lots = keyed(twins + cells[keys[-1]] if is_chained else twins, seed, "split")
        parts = splits.by_shares(before.parts, separate, strata, lots, split.shares)
        parts = splits.expose_rare_cells(parts, before.parts, separate, lots, table[roles.features])
    _check_parts(parts, before, separate)

    straddling = splits.straddling(parts, [separate, splits.units_of([twins])] if is_chained else [units])
    notes = _notes(parts, before, straddling, is_mended=previous is not None) + _lopsided(parts, split)
    tokens = give_tokens(before.tokens, twins + cells[roles.id] if roles.id else twins, seed)
    return DataSet(table, split, parts, tokens, before.retired, tuple(notes))


def _hashes(table: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: hash_cells(table[name]) for name in table.columns}


def _check_same_split(split: SplitSpec, former: SplitSpec) -> None:
    def way(spec: SplitSpec) -> str:
        if spec.column:
            return "by a column"
        shares = " : ".join(f"{share:g}" for share in spec.shares)
        return f"{shares} by {spec.way}" if spec.way else shares

    if not split.column and way(split) != way(former):
        raise Unreadable(
            f"These rows are already split {way(former)}, and splitting them {way(split)} would move rows "
            "between training and hidden. Put `split` back, or say each row's part with `split.column`."
        )


def _check_parts(parts: np.ndarray, before: Inheritance, units: np.ndarray) -> None:
    if len(rows := np.flatnonzero(before.sure & (before.parts == TRAIN) & (parts != TRAIN)) + 1):
        raise Unreadable(
            f"Students may already have {len(rows):,} of the rows that `split.column` now hides (data row "
            f"{', '.join(map(str, rows[:5]))}). A training row must stay a training row."
        )
    for index, part in enumerate(PARTS):
        if not (parts == index).any():
            raise Unreadable(
                f"The split leaves no {part} rows. The data has {len(parts):,} rows, in "
                f"{len(np.unique(units)):,} sets once duplicates and groups are kept together."
            )


def _lopsided(parts: np.ndarray, split: SplitSpec) -> list[str]:
    sizes, due = np.bincount(parts), np.multiply(split.shares, len(parts))
    if split.column or (sizes >= LOPSIDED * due - 1).all():
        return []
    got, asked = (", ".join(f"{size:,.0f}" for size in each) for each in (sizes, due))
    return [
        f"The split is lopsided: train, test and holdout have {got} rows, where their shares give {asked}. "
        "Equal rows, and rows with the same id, group or time, stay together."
    ]


def _notes(parts: np.ndarray, before: Inheritance, straddling: int, *, is_mended: bool) -> list[str]:
    is_old = before.parts != UNPLACED
    was_hidden = is_old & (before.parts != TRAIN)
    counts = {
        "Rows that are new, or too changed to recognise": (~is_old).sum() * is_mended,
        "Changed rows that took the part of the old row most like them": (is_old & ~before.sure).sum(),
        "Hidden rows that are now training rows": (was_hidden & (parts == TRAIN)).sum(),
        "Rows that moved between test and holdout": (
            was_hidden & (parts != TRAIN) & (parts != before.parts)
        ).sum(),
        "Hidden rows with the features, id or group of a training row": straddling,
    }
    return [f"{what}: {count:,}." for what, count in counts.items() if count]

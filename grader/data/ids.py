"""Whether an author's own ids can be published with the rows to predict."""

import pandas as pd

from grader.results import Unreadable

MOST_ROWS = 20_000
REMEDY = "Move it from `data.id` to `data.drop`, and rows will get opaque ids."


def require_one_each(ids: pd.Series) -> None:
    if ids.hasnans or not ids.is_unique:
        raise Unreadable(
            f"A prediction file needs an id for each row, but `{ids.name}` has gaps or repeats. {REMEDY}"
        )


def require_target_kept(ids: pd.Series, targets: pd.Series, *, is_quantity: bool) -> None:
    if _foretells(ids, targets, is_quantity=is_quantity):
        raise Unreadable(f"`{ids.name}` gives the target away: it follows the ids' order. {REMEDY}")


def require_parts_kept(ids: pd.Series, parts: pd.Series) -> None:
    if _foretells(ids, parts, is_quantity=False):
        raise Unreadable(
            f"`{ids.name}` follows the split, and would show which rows are the holdout. {REMEDY}"
        )


def _foretells(ids: pd.Series, outcomes: pd.Series, *, is_quantity: bool) -> bool:
    """Return whether outcomes run together or alternate, well beyond chance, in ids read from either end."""
    ids, outcomes = ids.head(MOST_ROWS).reset_index(drop=True), outcomes.head(MOST_ROWS)
    values = outcomes.rank().to_numpy()[:, None] if is_quantity else pd.get_dummies(outcomes).to_numpy(float)
    values = values - values.mean(axis=0)
    for keys in (ids, ids.astype(str).str[::-1]):
        ordered = values[keys.sort_values(kind="stable").index]
        likeness = (ordered[1:] * ordered[:-1]).sum() / max((ordered**2).sum(), 1e-9)
        if abs(likeness) > max(0.1, 4 / len(ids) ** 0.5):
            return True
    return False

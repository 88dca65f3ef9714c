"""Coordinates for a leaderboard's charts, which the templates draw."""

from collections.abc import Callable, Iterable
from typing import Any

from courses.competitions.board import Row

MOVERS = 15
LINE = 20


def _scale(values: Iterable[float]) -> tuple[float, float, Callable[[float], float]]:
    """Return a range a little wider than the values, and a function that places one in it from 0 to 100."""
    known = list(values)
    room = (max(known) - min(known)) * 0.05 or abs(known[0]) * 0.01 or 1
    low, high = min(known) - room, max(known) + room
    return low, high, lambda value: round(min(100, max(0, 100 * (value - low) / (high - low))), 1)


def with_intervals(rows: list[Row]) -> list[tuple[Row, list[float]]]:
    """Return each row with the places of its value and its interval's ends."""
    if not rows:
        return []
    # A baseline far behind would squeeze the teams into a corner.
    last = max((place for place, row in enumerate(rows, 1) if row.rank), default=len(rows))
    *_, along = _scale(end for row in rows[:last] for end in row.score)
    return [(row, [along(end) for end in row.score]) for row in rows]


def movers(rows: list[Row]) -> dict[str, Any] | None:
    """Return a line from public place to private, for the first few teams and the reader's own."""
    drawn = [row for place, row in enumerate(rows) if row.public_rank and (place < MOVERS or row.mine)]
    if len(drawn) < 2:
        return None
    before = sorted(drawn, key=lambda row: row.public_rank or 0)
    lines = [
        {"row": row, "start": LINE * (before.index(row) + 2), "end": LINE * (place + 2)}
        for place, row in enumerate(drawn)
    ]
    return {"lines": lines, "height": LINE * (len(drawn) + 2)}


def scatter(rows: list[Row]) -> dict[str, Any] | None:
    """Return public scores against private ones, on one scale so that the diagonal means no change."""
    pairs = [(row, row.public_score) for row in rows if row.public_score is not None]
    if len(pairs) < 2:
        return None
    low, high, along = _scale(value for row, public in pairs for value in (public, row.score.value))
    points = [
        {"row": row, "x": along(public), "y": round(100 - along(row.score.value), 1)} for row, public in pairs
    ]
    return {"points": points, "low": low, "high": high}

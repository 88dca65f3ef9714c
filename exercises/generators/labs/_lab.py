"""What a lab stores in its lesson, for static/js/labs.js to draw."""

from collections.abc import Iterable
from typing import Any

from grader.generating import fixed
from grader.schema import Schema

# The `type` names a drawing in labs.js, and `alt` describes it. The other keys are that drawing's own.
Panel = dict[str, Any]


class Position(Schema):
    label: str
    at: float
    """Where its line stands in the panels that can be dragged."""
    readings: list[str]
    remark: int
    """A place in the lab's `remarks`."""


class Lab(Schema):
    title: str
    control: str
    """What the slider sets."""
    readings: list[str]
    remarks: list[str]
    positions: list[Position]
    start: int
    panels: list[Panel]
    credit: str


def axis(label: str, low: float, high: float, ticks: Iterable[float], form: str = "g") -> dict[str, Any]:
    return {"label": label, "low": low, "high": high, "ticks": [[at, format(at, form)] for at in ticks]}


def percent(share: float, decimals: int = 0) -> str:
    return f"{fixed(100 * share, decimals)}%"

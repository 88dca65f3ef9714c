"""Numbers in course.yaml that people type with a per cent sign."""

import re
from typing import Any

from pydantic import BeforeValidator

_PERCENT = re.compile(r"\s*(\d+(?:\.\d+)?)\s*%\s*")


def _points(value: Any) -> float | None:
    found = _PERCENT.fullmatch(value) if isinstance(value, str) else None
    return float(found[1]) if found else None


def _divided(by: int) -> BeforeValidator:
    return BeforeValidator(lambda value: value if (points := _points(value)) is None else points / by)


def _on_one_scale(grading: Any) -> Any:
    categories = grading.get("categories") if isinstance(grading, dict) else None
    entries = categories.values() if isinstance(categories, dict) else ()
    weights = [entry.get("weight") for entry in entries if isinstance(entry, dict)]
    fractions = [weight for weight in weights if isinstance(weight, float) and 0 < weight < 1]
    if fractions and any(_points(weight) for weight in weights):
        raise ValueError(f"some weights are percentages, so write {fractions[0]:g} as a percentage too")
    return grading


# `AS_PERCENT` reads `40%` as 40, and `AS_SHARE` reads it as 0.4.
AS_PERCENT, AS_SHARE = _divided(1), _divided(100)
WEIGHTS_ON_ONE_SCALE = BeforeValidator(_on_one_scale)

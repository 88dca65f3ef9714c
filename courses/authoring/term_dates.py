"""Moving a course's dates to another term."""

import math
from datetime import date, datetime, timedelta
from typing import Any

from courses.spec.course import CourseSpec, Rules


def _dates(rules: Rules, spec: CourseSpec) -> dict[str, datetime]:
    """Return an assignment's dates in the course's local time, which stays the same across summer time."""
    return {
        key: value.astimezone(spec.timezone).replace(tzinfo=None) if value.tzinfo else value
        for key, value in rules
        if isinstance(value, datetime)
    }


def earliest(spec: CourseSpec) -> date | None:
    days = (moment.date() for rules in spec.assignments for moment in _dates(rules, spec).values())
    return min(days, default=spec.grading.ends)


def shift(values: dict[str, Any], spec: CourseSpec, starts: date, started: date | None) -> None:
    """Move the dates by whole weeks, so that Fridays stay Fridays.

    With no old start, the first date falls in week one.
    """
    first = earliest(spec) or starts
    weeks = round((starts - started).days / 7) if started else math.ceil((starts - first).days / 7)
    if spec.grading.ends:
        values["grading"]["ends"] = spec.grading.ends + timedelta(weeks=weeks)
    for entry, rules in zip(values.get("assignments", []), spec.assignments, strict=True):
        for key, moment in _dates(rules, spec).items():
            entry[key] = (moment + timedelta(weeks=weeks)).isoformat(
                " ", "seconds" if moment.second else "minutes"
            )


def lay_out(values: dict[str, Any], starts: date, weeks: int) -> None:
    """Spread the assignments over the term in their order, each due on the last day of a week."""
    entries = values.get("assignments", [])
    for number, entry in enumerate(entries, 1):
        week = weeks if entry.get("kind") == "competition" else math.ceil(number * weeks / len(entries))
        if entry.get("kind") == "exam":
            entry["opens"] = f"{starts + timedelta(weeks=week - 1)} 00:00"
        entry["due"] = f"{starts + timedelta(weeks=week, days=-1)} 23:59"

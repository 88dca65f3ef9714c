"""The class's final models on the test rows against the holdout, for the holdouts that have opened."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from django.db.models import F

from courses.insight.classroom import attempts_on, class_states
from courses.models import Item, Member
from courses.policy.student_state import StudentState
from grader.marking.metrics import Metric

TICKS = 5
FALLS = 10
NAMES = 3


class Dot(NamedTuple):
    """The students with one pair of scores, and their position in a square that is 100 across."""

    members: list[Member]
    x: float
    y: float

    @property
    def names(self) -> str:
        more = f" and {len(self.members) - NAMES} more" if len(self.members) > NAMES else ""
        return ", ".join(str(member.user) for member in self.members[:NAMES]) + more

    @property
    def radius(self) -> float:
        return round(min(6, 1.2 * len(self.members) ** 0.35), 2)


@dataclass(frozen=True)
class Picture:
    name: str
    metric: Metric
    dots: list[Dot]
    # Each tick's value and position.
    ticks: list[tuple[float, float]]
    students: int
    test_mean: float
    holdout_mean: float
    worse: int
    # Those who lost most, with their two scores.
    falls: list[tuple[Member, float, float]]


@dataclass(frozen=True)
class Holdouts:
    pictures: list[Picture]
    locked: int


def holdouts_of(staff: StudentState, item: Item) -> Holdouts:
    student_states = class_states(staff, staff.outline.sharing_rows(item))
    finished = [
        (each, work) for each in student_states if (work := each.works.get(item.pk)) and work.final_id
    ]
    opened = {work.final_id: each.member for each, work in finished if each.holdout_is_open(item, work)}
    finals = attempts_on([item]).filter(pk=F("work__final")).values_list("pk", "measures")
    measured = [(opened[pk], measures) for pk, measures in finals.order_by("pk") if pk in opened]
    pictures = []
    for name, criterion in {each.key: each for each in item.exercise.definition.spec.criteria}.items():
        scores = [(member, pair[0], pair[1]) for member, measures in measured if (pair := measures.get(name))]
        if scores and not criterion.is_about_another:
            pictures.append(_picture(name, criterion.measure, scores))
    return Holdouts(pictures, len({work.final_id for _, work in finished}) - len(opened))


def _picture(name: str, metric: Metric, scores: list[tuple[Member, float, float]]) -> Picture:
    _, tests, holdouts = zip(*scores, strict=True)
    # One scale for both, so that the diagonal means no change.
    ticks = _ticks(min(tests + holdouts), max(tests + holdouts))

    def along(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    alike = defaultdict(list)
    for member, test, holdout in scores:
        alike[test, holdout].append(member)
    dots = [
        Dot(members, along(test), round(100 - along(holdout), 2))
        for (test, holdout), members in alike.items()
    ]
    better = 1 if metric.higher_is_better else -1
    worse = sorted(
        (each for each in scores if better * (each[2] - each[1]) < 0),
        key=lambda each: -abs(each[2] - each[1]),
    )
    placed = [(tick, along(tick)) for tick in ticks]
    return Picture(
        name, metric, dots, placed, len(scores), fmean(tests), fmean(holdouts), len(worse), worse[:FALLS]
    )


def _ticks(low: float, high: float) -> list[float]:
    """Return at least two round values that enclose `low` and `high`."""
    rough = max(high - low, abs(high) / 20, 1e-6) / TICKS
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    last = math.ceil(high / step)
    return [index * step for index in range(min(math.floor(low / step), last - 1), last + 1)]

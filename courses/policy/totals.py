"""From a student's marks to their total. Their page, the gradebook and every export all call `report`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from courses.models import Member
from courses.policy.student_state import Points, StudentState
from courses.spec.grading import Category
from exercises.templatetags.markup import points
from grader.results import rounded

_EVERYTHING = {"": Category(weight=1)}


@dataclass(slots=True)
class Subtotal:
    name: str
    weight: float
    drop_lowest: int
    # Its assignments' ids, and those of them that were dropped.
    assignments: list[int]
    dropped: list[int]
    earned: float
    out_of: float
    # How much of the total it decides, from 0 to 1.
    share: float = 0

    @property
    def percent(self) -> float | None:
        return rounded(100 * self.earned / self.out_of) if self.out_of else None

    @property
    def adds(self) -> float:
        """Its part of the total, in percentage points."""
        return 100 * self.share * self.earned / self.out_of if self.share else 0


@dataclass(slots=True)
class Report:
    member: Member
    # By assignment id, in the course's order.
    marks: dict[int, Points]
    subtotals: list[Subtotal]
    percent: float | None
    letter: str
    # A locked holdout can still move the total.
    provisional: bool
    # By assignment id.
    late_days: Counter[int]

    @property
    def dropped(self) -> set[int]:
        return {key for subtotal in self.subtotals for key in subtotal.dropped}

    @property
    def addends(self) -> list[tuple[Subtotal, float]]:
        """What each category adds, rounded along the running sum so that the figures make the total."""
        counting = [subtotal for subtotal in self.subtotals if subtotal.share]
        sums = map(rounded, accumulate((subtotal.adds for subtotal in counting), initial=0))
        return [(each, end - start) for each, (start, end) in zip(counting, pairwise(sums), strict=True)]


def report(state: StudentState) -> Report:
    outline = state.outline
    grading, total = outline.spec.grading, state.student_mark
    marks = {assignment.id: total(assignment) for assignment in outline.assignments.values()}
    subtotals = [
        _subtotal(name, category, outline.categories.get(name, []), marks)
        for name, category in (grading.categories or _EVERYTHING).items()
    ]
    # A category in which nothing counts yet leaves its weight to the others.
    counting = [subtotal for subtotal in subtotals if subtotal.out_of and subtotal.weight]
    if not counting:
        return Report(state.member, marks, subtotals, None, "", False, state.late_days_spent)
    weights = sum(subtotal.weight for subtotal in counting)
    for subtotal in counting:
        subtotal.share = subtotal.weight / weights
    percent = rounded(sum(subtotal.adds for subtotal in counting))
    provisional = any(marks[key].provisional for subtotal in counting for key in subtotal.assignments)
    letter = grading.letter(percent)
    return Report(state.member, marks, subtotals, percent, letter, provisional, state.late_days_spent)


def remarks(mark: Points, dropped: bool, late_days: int) -> list[str]:
    """Return the notes to show beside a mark, such as "provisional"."""
    if mark.override:
        said = ["excused" if mark.override.excused else "set by staff"]
    else:
        said = ["not released yet"] * mark.held + ["not handed in"] * mark.missing
        said += ["provisional"] * mark.provisional
        if mark.waiting:
            said.append("part is still being marked" if mark.counted else "waiting to be marked")
        if mark.is_partial:
            said.append(f"{points(mark.counted)} of its {points(mark.out_of)} points count so far")
        if mark.lost:
            said.append(f"{points(mark.lost)} lost to a late penalty")
    if late_days:
        said.append(f"{late_days} late day{'s' * (late_days > 1)} spent")
    return said + ["dropped"] * dropped


def _subtotal(name: str, category: Category, keys: list[int], marks: dict[int, Points]) -> Subtotal:
    scores = [(mark.earned or 0, mark.counted, key) for key in keys if (mark := marks[key]).counted]
    kept = best_to_keep(scores, max(1, len(scores) - category.drop_lowest))
    dropped = [key for _, _, key in set(scores).difference(kept)] if len(kept) < len(scores) else []
    return Subtotal(name, category.weight, category.drop_lowest, keys, dropped, *_sums(kept))


Score = tuple[float, float, int]


def best_to_keep(scores: Sequence[Score], count: int) -> Sequence[Score]:
    """Return the `count` scores with the best joint percentage. Each is (earned, possible, key).

    Dropping the lowest percentages is not that where assignments differ in size. Instead, keep those that
    most exceed what the present percentage would give them, and repeat until the percentage stops rising.
    """
    if count >= len(scores):
        return scores
    earned, possible = _sums(scores)
    ratio = earned / possible
    while True:
        kept = sorted(scores, key=lambda score: ratio * score[1] - score[0])[:count]
        earned, possible = _sums(kept)
        if earned / possible <= ratio + 1e-12:
            return kept
        ratio = earned / possible


def _sums(scores: Sequence[Score]) -> tuple[float, float]:
    earned, possible, _ = zip(*scores, strict=True) if scores else ((), (), ())
    return sum(earned), sum(possible)

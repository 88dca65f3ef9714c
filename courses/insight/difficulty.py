"""How hard each exercise was, and whether it tells stronger students from weaker ones.

The figures use first attempts, before late penalties, since nearly everyone succeeds with enough attempts. A
model counts by its provisional mark, so nothing here depends on a holdout.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist, correlation, fmean
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from courses.insight.classroom import attempts_on
from courses.models import Item
from courses.models.marking import Answer
from grader.results import CRASHED

FEWEST = 20
NEARLY_ALL, NEARLY_NONE = 0.95, 0.1
STRONG = 0.3
_Z = NormalDist().inv_cdf(0.975)


class Correlation(NamedTuple):
    """A correlation, with its 95% interval."""

    value: float
    low: float
    high: float


class Assessment(NamedTuple):
    # The CSS class of its badge.
    tone: str
    headline: str
    meaning: str


class Mistake(NamedTuple):
    name: str
    # How many students ever made it, and how many did in the attempt that counts.
    students: int
    lasting: int


class Try(NamedTuple):
    attempt: int
    share: float


@dataclass
class Figures:
    item: Item
    # Each of these is by member.
    first: dict[int, Try] = field(default_factory=dict)
    final: dict[int, float] = field(default_factory=dict)
    # Their share of the points of the other exercises that they answered, as pools make papers differ.
    rest: dict[int, float] = field(default_factory=dict)
    made: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    lasting: Counter[str] = field(default_factory=Counter)

    @property
    def mean(self) -> float | None:
        return fmean(each.share for each in self.first.values()) if self.first else None

    @property
    def final_mean(self) -> float | None:
        return fmean(self.final.values()) if self.final else None

    @cached_property
    def link(self) -> Correlation | None:
        """Return the corrected item-total correlation, if there are enough answers and they vary."""
        own, rest = [self.first[member].share for member in self.rest], list(self.rest.values())
        if len(rest) < FEWEST or len(set(own)) < 2 or len(set(rest)) < 2:
            return None
        value = correlation(own, rest)
        # Fisher's transformation, which is infinite at the two ends.
        centre, margin = math.atanh(max(-0.999999, min(0.999999, value))), _Z / math.sqrt(len(rest) - 3)
        return Correlation(value, math.tanh(centre - margin), math.tanh(centre + margin))

    @property
    def mistakes(self) -> list[Mistake]:
        found = (Mistake(name, len(members), self.lasting[name]) for name, members in self.made.items())
        return sorted(found, key=lambda mistake: (-mistake.students, mistake.name))

    @cached_property
    def assessment(self) -> Assessment:
        mean, link = self.mean, self.link
        check = "Check the task" if self.item.exercise.is_code else "Check the key"
        if mean is None or len(self.first) < FEWEST:
            return Assessment("", "Too few to tell", f"It takes {FEWEST} students' answers to say anything.")
        if link and link.high < 0:
            return Assessment(
                "bad", check, "Students who did well on the rest did worse on this, beyond chance."
            )
        if mean <= NEARLY_NONE:
            return Assessment("bad", check, "Almost nobody got this right at the first try.")
        if mean >= NEARLY_ALL:
            return Assessment(
                "", "Very easy", "Nearly everyone got this right, so it tells few students apart."
            )
        if not link:
            return Assessment("", "Cannot tell", "There are too few differing marks to set this against.")
        if link.value < 0:
            return Assessment(
                "warn", "Worth a look", "Stronger students did a little worse on this. It may be chance."
            )
        if link.low <= 0:
            return Assessment("", "No clear link", "Marks on this do not clearly follow marks on the rest.")
        if link.value < STRONG:
            return Assessment("good", "Separates a little", "Stronger students did somewhat better on this.")
        return Assessment("good", "Separates well", "Students who did well on the rest did well on this.")


def figures_of(items: list[Item]) -> list[Figures]:
    """Return the figures for the items of one assignment."""
    figures = {item.pk: Figures(item) for item in items}
    by_hand = Answer.objects.filter(attempt=OuterRef("pk"), question="", automatic=False).values("share")[:1]
    by_present_key = Coalesce("regraded_to", "provisional", Subquery(by_hand))
    columns = ("pk", "work__item", "work__member", "work__final", "verdict", by_present_key, "mistakes")
    for pk, item, member, final, verdict, share, mistakes in (
        attempts_on(items).order_by("pk").values_list(*columns)
    ):
        own = figures[item]
        # A crash is a failed try even where it cost no attempt. A file that could not be read is no try.
        if (share := 0 if verdict in CRASHED else share) is not None:
            own.first.setdefault(member, Try(pk, share))
            if final in (pk, None):
                own.final[member] = share
        for name in mistakes.splitlines():
            own.made[name].add(member)
            own.lasting[name] += pk == final
    _fill_in_rests(list(figures.values()))
    return list(figures.values())


def _fill_in_rests(figures: list[Figures]) -> None:
    earned: dict[int, float] = defaultdict(float)
    offered: dict[int, float] = defaultdict(float)
    for each in figures:
        points = each.item.exercise.points
        for member, first in each.first.items():
            earned[member] += first.share * points
            offered[member] += points
    for each in figures:
        points = each.item.exercise.points
        for member, first in each.first.items():
            # Rounded, or the error of a subtraction would pass for a difference between students.
            if others := round(offered[member] - points, 9):
                each.rest[member] = round((earned[member] - first.share * points) / others, 9)

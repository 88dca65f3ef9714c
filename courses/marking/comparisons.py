"""One question across the class: which answers are alike, and where markers disagree."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from courses.marking.queues import answers_to
from courses.models import Member, User
from courses.policy.questions import Question


class Row(NamedTuple):
    pk: int
    likeness: str
    share: float | None
    automatic_share: float
    ticks: list[dict]
    marked_by: int | None
    replaced_share: float | None
    replaced_marker: int | None


class Opinion(NamedTuple):
    answer: int
    marker: str
    points: float
    answers: int = 1


class Disagreement(NamedTuple):
    # Of one answer, where the second mark replaced the first. Otherwise they are of like answers.
    is_replacement: bool
    opinions: list[Opinion]

    @property
    def gap(self) -> float:
        return max(each.points for each in self.opinions) - min(each.points for each in self.opinions)


class Habits(NamedTuple):
    marker: str
    marked: int
    mean: float
    # By an item's id, how many of their marks have it ticked.
    ticks: Counter[int]


class Pile(NamedTuple):
    """Like answers. `first` is one with no hand mark, if there is any."""

    first: Row
    size: int
    marked: int


@dataclass
class Comparison:
    staff: Member
    question: Question

    @cached_property
    def rows(self) -> list[Row]:
        return [Row(*row) for row in answers_to(self.staff, self.question).values_list(*Row._fields)]

    @cached_property
    def _alike(self) -> list[list[Row]]:
        found = defaultdict(list)
        for row in self.rows:
            found[row.likeness].append(row)
        return sorted((rows for rows in found.values() if len(rows) > 1), key=len, reverse=True)

    @cached_property
    def _names(self) -> dict[int | None, str]:
        keys = {key for row in self.rows for key in (row.marked_by, row.replaced_marker) if key}
        return {None: "Not known"} | {user.pk: str(user) for user in User.objects.filter(pk__in=keys)}

    @property
    def blanks(self) -> int:
        return sum(not row.likeness and row.share is None for row in self.rows)

    @property
    def piles(self) -> list[Pile]:
        return [
            Pile(min(rows, key=lambda row: row.share is not None), len(rows), len(_marked(rows)))
            for rows in self._alike
        ]

    @property
    def disagreements(self) -> list[Disagreement]:
        """Like answers with different marks, and marks that another marker replaced. The widest first."""
        found = [Disagreement(False, self._opinions(rows)) for rows in self._alike if _marked(rows)]
        for row in _marked(self.rows):
            if row.replaced_share is not None:
                sides = (row.replaced_marker, row.replaced_share), (row.marked_by, row.share)
                opinions = [Opinion(row.pk, self._names[by], self._points(share)) for by, share in sides]
                found.append(Disagreement(True, opinions))
        return sorted((each for each in found if each.gap), key=lambda each: -each.gap)

    def _opinions(self, rows: list[Row]) -> list[Opinion]:
        given = defaultdict(list)
        for row in _marked(rows):
            given[self._points(row.share), row.marked_by].append(row.pk)
        opinions = (Opinion(pks[0], self._names[by], points, len(pks)) for (points, by), pks in given.items())
        return sorted(opinions, key=lambda each: -each.points)

    @property
    def habits(self) -> list[Habits]:
        by_marker = defaultdict(list)
        for row in _marked(self.rows):
            by_marker[row.marked_by].append(row)
        return [
            Habits(
                self._names[marker],
                len(rows),
                fmean(self._points(row.share) for row in rows),
                Counter(tick["id"] for row in rows for tick in row.ticks),
            )
            for marker, rows in by_marker.items()
        ]

    def _points(self, share: float | None) -> float:
        return round((share or 0) * self.question.points, 6)


def _marked(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.share is not None]

"""Reading one page of a leaderboard, in the same number of queries however many teams there are."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from courses.models import Item, User
from courses.models.competitions import Contest, Seat, Team
from courses.policy.boards import Board, ranked
from exercises.submissions import Refused
from grader.boards.ranks import decimals, sort_key
from grader.marking.intervals import Estimate

PAGE = 50


@dataclass(frozen=True)
class Row:
    name: str
    score: Estimate
    # A baseline has no rank, and nothing below.
    rank: int | None = None
    group: int = 0
    entries: int = 0
    members: tuple[str, ...] = ()
    mine: bool = False
    # On the private board, where it stood on the public one.
    public_rank: int | None = None
    public_score: float | None = None

    @property
    def moved(self) -> int:
        return self.public_rank - self.rank if self.public_rank and self.rank else 0


@dataclass(frozen=True)
class Leaderboard:
    contest: Contest
    board: Board
    revealed: bool
    size: int
    page: int
    pages: int
    # With the reader's own team, wherever it stands.
    rows: list[Row]
    baselines: list[Row]

    @cached_property
    def decimals(self) -> int:
        return decimals(self.contest.metric, [row.score.value for row in self.rows or self.baselines])

    def with_baselines(self) -> list[Row]:
        """Return the teams and baselines in order. A baseline comes before the teams that tie with it."""
        metric = self.contest.metric
        rows = [*self.baselines, *self.rows]
        return sorted(rows, key=lambda row: (sort_key(metric, row.score.value), row.rank or 0))


def leaderboard(
    item: Item,
    mine: Team | None,
    board: Board | None = None,
    page: int = 1,
    length: int = PAGE,
) -> Leaderboard:
    """Return a page of a board: by default the private one if it is open, and otherwise the public one."""
    contest = Contest.objects.get(pk=item.pk)
    revealed = contest.revealed_at is not None
    if board == "private" and not revealed:
        raise Refused("The private board opens at the close, once every entry has been graded.")
    shown: Board = board or ("private" if revealed else "public")
    summary = contest.boards.get(shown, {"size": 0, "groups": []})
    size, starts = summary["size"], summary["groups"]
    start = (page - 1) * length
    teams = dict(enumerate(ranked(contest, shown)[start : start + length], start + 1)) if start < size else {}
    if mine and mine not in teams.values() and (own := ranked(contest, shown).filter(pk=mine.pk).first()):
        order, entry = f"{shown}_order", f"{shown}_entry"
        ahead = Q(**{f"{order}__lt": getattr(own, order)})
        earlier = Q(**{order: getattr(own, order), f"{entry}__lt": getattr(own, entry)})
        teams[ranked(contest, shown).filter(ahead | earlier).count() + 1] = own
    members = members_of(list(teams.values()), shows_name=True)

    def row(rank: int, team: Team) -> Row:
        return Row(
            team.name,
            Estimate(*getattr(team, shown)),
            rank,
            bisect_right(starts, rank),
            entries=team.used,
            members=tuple(map(str, members[team.pk])),
            mine=team == mine,
            public_rank=team.public_rank if shown == "private" else None,
            public_score=team.public[0] if shown == "private" and team.public else None,
        )

    baselines = [Row(each["name"], Estimate(*each[shown])) for each in contest.baselines if each[shown]]
    rows = [row(rank, teams[rank]) for rank in sorted(teams)]
    return Leaderboard(contest, shown, revealed, size, page, max(1, -(-size // length)), rows, baselines)


def members_of(teams: list[Team], **only: bool) -> dict[int, list[User]]:
    """Return each team's members. Keywords such as `shows_name=True` filter their seats."""
    members = defaultdict(list)
    seats = Seat.objects.filter(team__in=teams, **only).order_by("pk")
    person = (f"member__user__{field}" for field in ("name", "username", "email"))
    for team, name, username, email in seats.values_list("team", *person):
        members[team].append(User(name=name, username=username, email=email))
    return members

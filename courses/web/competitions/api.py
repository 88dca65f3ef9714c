"""The board, a team's entries and its finals, with a token."""

from typing import Any

from django.http import Http404
from ninja import Query, Router, Schema

from courses.competitions import entries
from courses.competitions.board import PAGE, Leaderboard, Row, leaderboard
from courses.competitions.teams import team_of
from courses.models import Item
from courses.policy.boards import Board
from courses.policy.student_state import StudentState
from courses.web.competitions.access import entrant_in, public_competition
from exercises.submissions import Refused

router = Router()
_COMPETITION = "/courses/{course}/assignments/{assignment}"


class Finals(Schema):
    entries: list[int]


@router.get(f"{_COMPETITION}/leaderboard", summary="Read a leaderboard")
def read_leaderboard(
    request: Any,
    course: str,
    assignment: str,
    board: Board | None = None,
    page: int = Query(1, ge=1),
    per_page: int = Query(PAGE, ge=1, le=1000),
) -> dict[str, Any]:
    """`entries` holds a page of teams, and always your own: `rank`, `name`, `score` (the metric itself),
    `interval`, `group`, `mine`. Teams of one `group` cannot be told apart. `baselines` stand beside them.
    `board` is `public` until the holdout opens, and then `private` unless you ask otherwise."""
    state, item = entrant_in(request.auth, course, assignment)
    return _board(leaderboard(item, team_of(state, item), board, page, per_page))


@router.get(f"{_COMPETITION}/open-leaderboard", summary="Read a public competition's leaderboard", auth=None)
def read_open_leaderboard(
    request: Any, course: str, assignment: str, board: Board | None = None, page: int = Query(1, ge=1)
) -> dict[str, Any]:
    """The same as `leaderboard`, with no token."""
    try:
        item = public_competition(course, assignment)
    except Http404:
        raise Refused("No public competition is there. A course's own needs your token.", 404) from None
    return _board(leaderboard(item, None, board, page))


def _board(found: Leaderboard) -> dict[str, Any]:
    def described(row: Row) -> dict[str, Any]:
        return {"name": row.name, "score": row.score.value, "interval": row.score[1:]}

    def ranked(row: Row) -> dict[str, Any]:
        place = {"rank": row.rank, "group": row.group, "mine": row.mine}
        before = {"public_rank": row.public_rank, "public_score": row.public_score}
        team = {"submissions": row.entries, "members": row.members}
        return described(row) | place | team | (before if found.board == "private" else {})

    return {
        "board": found.board,
        "metric": found.contest.metric_name,
        "higher_is_better": found.contest.metric.higher_is_better,
        "decimals": found.decimals,
        "teams": found.size,
        "page": found.page,
        "pages": found.pages,
        "entries": [ranked(row) for row in found.rows],
        "baselines": [described(row) for row in found.baselines],
    }


@router.get(f"{_COMPETITION}/team", summary="List your team's entries")
def read_team(request: Any, course: str, assignment: str) -> dict[str, Any]:
    """Your team's `name` and its `entries`, newest first. A score that is withheld or locked is `null`."""
    return _team(*entrant_in(request.auth, course, assignment))


@router.put(f"{_COMPETITION}/finals", summary="Pick your finals")
def pick_finals(request: Any, course: str, assignment: str, finals: Finals) -> dict[str, Any]:
    """Send JSON such as `{"entries": [12, 15]}`. Your best public scores fill empty places."""
    state, item = entrant_in(request.auth, course, assignment)
    entries.pick_finals(state, item, finals.entries, None)
    return _team(state, item)


def _team(state: StudentState, item: Item) -> dict[str, Any]:
    team = team_of(state, item)
    return {
        "name": team and team.name,
        "entries": [
            {
                "id": entry.attempt.pk,
                "number": entry.number,
                "note": entry.note,
                "received_at": entry.attempt.received_at,
                "counts": entry.attempt.counts,
                "verdict": entry.attempt.verdict or None,
                "public_score": entry.public and entry.public.value,
                "private_score": entry.private and entry.private.value,
                "picked": entry.picked,
                "final": entry.final,
            }
            for entry in entries.listed(
                entries.newest_first(team), state.course_state.is_revealed(item.assignment)
            )
        ],
    }

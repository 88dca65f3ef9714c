"""A competition as files. Staff get no score that its own team may not see."""

import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from django.db.models import QuerySet

from courses.competitions.entries import labelled, listed
from courses.competitions.hosting import entrants_of, visible_flags, visible_teams
from courses.models import Item
from courses.models.competitions import Contest, Seat, Team, TeamEntry
from courses.models.flags import Flag, FlagQuerySet
from courses.policy.boards import Board, in_rank_order, ranks_on
from courses.policy.course_state import CourseState
from courses.policy.student_state import StudentState
from courses.spreadsheets import csv_text
from exercises.models import Submission, definition_of
from exercises.submissions import stored_dataset
from grader.results import rounded

Table = Iterator[Sequence[object]]


def tables(state: StudentState, item: Item) -> dict[str, Table]:
    """Return the tables that this member of staff may have. Each is made only when it is read."""
    revealed = state.course_state.is_revealed(item.assignment)
    contest, teams = Contest.objects.get(pk=item.pk), visible_teams(state.member, item)
    found = {
        "teams.csv": _teams(state.course_state, contest, item, teams),
        "entries.csv": _entries(contest, teams, revealed),
        "flags.csv": _flags(visible_flags(state.member, item)),
    }
    if revealed and state.member.is_instructor:
        found["labels.csv"] = _labels(contest)
    return found


def archive(state: StudentState, item: Item, tables: Mapping[str, Table]) -> IO[bytes]:
    """Return a zip of the tables and every file sent. It is on disk, as it can outgrow memory."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - The response closes it.
    sent = Submission.objects.filter(
        attempt__team_entry__team__in=visible_teams(state.member, item)
    ).order_by("pk")
    suffixes = item.exercise.definition.spec.suffixes
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        for name, table in tables.items():
            bundle.writestr(name, csv_text(table))
        for entry in sent.only("filename", "small_file", "file").iterator(4):
            # An entrant's own name for a file is not trusted with a place in the archive.
            suffix = next((each for each in suffixes if entry.filename.lower().endswith(each)), "")
            bundle.writestr(f"entries/{entry.pk}{suffix}", entry.content)
    file.seek(0)
    return file


def _teams(course_state: CourseState, contest: Contest, item: Item, visible: QuerySet[Team]) -> Table:
    revealed = course_state.is_revealed(item.assignment)
    boards: list[Board] = ["private", "public"] if revealed else ["public"]
    ranks = {board: ranks_on(contest, board) for board in boards}
    teams = list(in_rank_order(contest, boards[0]).filter(pk__in=visible))
    members = entrants_of(course_state, item, teams)
    # A share is earned on the holdout.
    shares = (
        dict(Seat.objects.filter(team__contest=contest).values_list("team", "work__share"))
        if revealed
        else {}
    )
    columns = ("rank", "entry", contest.metric_name, "low", "high")
    yield [
        *("team_id", "team", "members", "emails", "entries", "disqualified", "points"),
        *(f"{board}_{name}" for board in boards for name in columns),
        "dropped",
    ]
    for team in teams:
        people, share = [each.user for each in members[team.pk]], shares.get(team.pk)
        row: list[object] = [
            *(team.pk, team.name, "; ".join(f"{each} ({each.username})" for each in people)),
            "; ".join(each.email for each in people if each.email),
            *(team.used, team.disqualified, share and rounded(share * item.exercise.points)),
        ]
        for board in boards:
            row += [
                ranks[board].get(team.pk),
                getattr(team, f"{board}_entry"),
                *(getattr(team, board) or [None] * 3),
            ]
        yield [*row, "; ".join(each.user.username for each in members[team.pk] if each.dropped)]


def _entries(contest: Contest, teams: QuerySet[Team], revealed: bool) -> Table:
    names = dict(teams.values_list("pk", "name"))
    entries = TeamEntry.objects.filter(team__in=teams).order_by("pk")
    senders = dict(entries.values_list("pk", "attempt__work__member__user__username"))
    scores = [f"{board}_{contest.metric_name}" for board in ("public", "private")]
    yield [
        "entry",
        "team_id",
        "team",
        "number",
        "username",
        "file",
        "received_at",
        "in_time",
        "verdict",
        "picked",
        "final",
        *scores,
    ]
    for entry in listed(labelled(entries.filter(pk__lte=max(senders, default=0))), revealed):
        attempt = entry.attempt
        yield [
            *(attempt.pk, entry.team, names.get(entry.team), entry.number),
            *(senders.get(attempt.pk), entry.filename),
            *(attempt.received_at.isoformat(), attempt.counts, attempt.verdict, entry.picked, entry.final),
            *(score and score.value for score in (entry.public, entry.private)),
        ]


def _flags(flags: FlagQuerySet) -> Table:
    yield ["flag", "kind", "evidence", "entry", "team_id", "team", "received_at", "dismissed"]
    entry = (
        "attempts",
        "attempts__team_entry__team",
        "attempts__team_entry__team__name",
        "attempts__received_at",
    )
    for pk, kind, *cells, received_at, dismissed in flags.order_by("pk", "attempts").values_list(
        "pk", "kind", "evidence", *entry, "dismissed_at"
    ):
        yield [pk, Flag.Kind(kind).label, *cells, received_at.isoformat(), bool(dismissed)]


def _labels(contest: Contest) -> Table:
    definition = definition_of(contest.version_id)
    dataset, data = stored_dataset(definition.dataset), definition.spec.data
    problem = dataset.problem(data)
    if "predictions" not in definition.spec.accepts:
        # No ids were published, so the features say which row is which.
        yield [*problem.features["test"], "part", problem.target]
        for part in ("test", "holdout"):
            rows = problem.features[part].astype(object).where(problem.features[part].notna(), None)
            for cells, label in zip(rows.to_numpy().tolist(), problem.targets[part].tolist(), strict=True):
                yield [*cells, part, label]
        return
    hidden = dataset.hidden_rows(data)
    yield [hidden.id_name, "part", problem.target]
    for part, positions in hidden.positions.items():
        for key, label in zip(
            hidden.ids.take(positions).tolist(), problem.targets[part].tolist(), strict=True
        ):
            yield [key, part, label]

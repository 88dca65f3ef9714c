"""A competition as files. Staff get no score that its own team may not see."""

import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from courses.assignments.standing import Standing
from courses.competitions.board import members_of
from courses.competitions.entries import listed, with_filenames
from courses.competitions.phases import is_revealed
from courses.competitions.summaries import Board, ranked
from courses.models import Item
from courses.models.competitions import Contest, TeamEntry
from courses.spreadsheets import csv_text
from exercises.models import Submission, definition_of
from exercises.submissions import stored_dataset

Table = Iterator[Sequence[object]]


def tables(standing: Standing, item: Item) -> dict[str, Table]:
    """The tables that this member of staff may have. Each is made only when it is read."""
    revealed = is_revealed(item, standing.now)
    contest = Contest.objects.get(pk=item.pk)
    found = {
        "teams.csv": _teams(contest, revealed),
        "entries.csv": _entries(contest, revealed),
        "flags.csv": _flags(contest),
    }
    if revealed and standing.member.is_instructor:
        found["labels.csv"] = _labels(contest)
    return found


def archive(item: Item, tables: Mapping[str, Table]) -> IO[bytes]:
    """The tables, and every file that was sent. On disk, as those can add up to more than memory."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - The response closes it.
    sent = Submission.objects.filter(attempt__team_entry__team__contest=item.pk).order_by("pk")
    suffixes = item.exercise.definition.spec.suffixes
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        for name, table in tables.items():
            bundle.writestr(name, csv_text(table))
        for pk, filename, content in sent.values_list("pk", "filename", "content").iterator(4):
            # An entrant's own name for a file is not trusted with a place in the archive.
            suffix = next((each for each in suffixes if filename.lower().endswith(each)), "")
            bundle.writestr(f"entries/{pk}{suffix}", bytes(content))
    file.seek(0)
    return file


def _teams(contest: Contest, revealed: bool) -> Table:
    boards: list[Board] = ["public", "private"] if revealed else ["public"]
    ranks = {
        board: {pk: rank for rank, pk in enumerate(ranked(contest, board).values_list("pk", flat=True), 1)}
        for board in boards
    }
    teams = list(contest.teams.order_by("pk"))
    members = members_of(teams, usernames=True)
    columns = ("rank", "entry", contest.metric_name, "low", "high")
    yield [
        "team",
        "members",
        "entries",
        "disqualified",
        *(f"{board}_{name}" for board in boards for name in columns),
    ]
    for team in teams:
        row: list[object] = [team.name, "; ".join(members[team.pk]), team.used, team.disqualified]
        for board in boards:
            row += [
                ranks[board].get(team.pk),
                getattr(team, f"{board}_entry"),
                *(getattr(team, board) or [None] * 3),
            ]
        yield row


def _entries(contest: Contest, revealed: bool) -> Table:
    names = dict(contest.teams.values_list("pk", "name"))
    entries = TeamEntry.objects.filter(team__contest=contest).order_by("pk")
    senders = dict(entries.values_list("pk", "attempt__work__member__user__username"))
    scores = [f"{board}_{contest.metric_name}" for board in ("public", "private")]
    yield [
        "entry",
        "team",
        "username",
        "file",
        "received_at",
        "in_time",
        "verdict",
        "picked",
        "final",
        *scores,
    ]
    for entry in listed(with_filenames(entries.filter(pk__lte=max(senders, default=0))), revealed):
        attempt = entry.attempt
        yield [
            *(attempt.pk, names.get(entry.team), senders.get(attempt.pk), entry.filename),
            *(attempt.received_at.isoformat(), attempt.counts, attempt.verdict, entry.picked, entry.final),
            *(score and score.value for score in (entry.public, entry.private)),
        ]


def _flags(contest: Contest) -> Table:
    yield ["flag", "kind", "entry", "team"]
    yield from contest.flags.order_by("pk", "entries").values_list(
        "pk", "kind", "entries", "entries__team__name"
    )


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

"""Showing what an action would do, by doing it and rolling it back."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.db import transaction

from courses.models import Assignment, User
from courses.models.gradebook import Change
from exercises.folders import digest
from exercises.templatetags.markup import points

# It makes a change, and returns the entries that it wrote in the record.
Action = Callable[[], list[Change]]


@dataclass(frozen=True)
class Preview:
    """Who an action affects, as plain data that outlives the rows of a rolled-back transaction."""

    # Names who is affected and in which direction, so that a confirmation covers nobody else.
    key: str
    # Each has a `username`, `name`, `title`, `mark`, `total` and whether it `falls`.
    marks: list[dict[str, Any]]
    # Each has a `title`, `before`, `after`, and the `people` to whom that happens as (username, name).
    access: list[dict[str, Any]]
    # How many more are affected, whom the reader may not see.
    unnamed: int = 0

    @cached_property
    def people(self) -> int:
        given = {username for group in self.access for username, _ in group["people"]}
        return len(given | {row["username"] for row in self.marks}) + self.unnamed

    @property
    def falls(self) -> int:
        return len({row["username"] for row in self.marks if row["falls"]})

    def naming_only(self, usernames: Collection[str]) -> "Preview":
        """Return the preview with everyone else counted, but not listed."""
        access = [
            group | {"people": people}
            for group in self.access
            if (people := [person for person in group["people"] if person[0] in usernames])
        ]
        named = Preview(self.key, [row for row in self.marks if row["username"] in usernames], access)
        return replace(named, unnamed=self.people - named.people)

    def lines(self) -> Iterator[str]:
        """Yield it as text for a terminal."""
        for row in self.marks:
            total = f" (total {row['total']})" if row["total"] else ""
            yield f"{row['username']}: {row['title']}: {row['mark']}{total}"
        for group in self.access:
            change = " → ".join(filter(None, [group["before"], group["after"]]))
            yield f"{group['title']}: {change}: {', '.join(username for username, _ in group['people'])}"


def run_if_confirmed(action: Action, key: str | None) -> Preview | None:
    """Run the action. Keep it if it affects nobody, or those whom the preview with this key showed.

    Otherwise roll it back and return its preview.
    """
    with transaction.atomic():
        if not (changes := action()) or _key_of(changes) == key:
            return None
        preview = _preview_of(changes)
        transaction.set_rollback(True)
    return preview


def dry_run(action: Action) -> Preview:
    with transaction.atomic():
        preview = _preview_of(action())
        transaction.set_rollback(True)
    return preview


def _key_of(changes: list[Change]) -> str:
    # Not the marks themselves, or a class that is still working would outdate every preview.
    secret = _with_opening_holdouts(changes)
    facts = [
        (each.member_id, each.assignment_id, each.access_after, each.opens_holdout)
        + (() if each.member_id in secret else (each.moves_mark, each.falls))
        for each in changes
    ]
    return digest(json.dumps(facts).encode())


def _with_opening_holdouts(changes: list[Change]) -> set[int]:
    """Return the members whose new total must not show, as it holds a holdout that is still locked."""
    return {change.member_id for change in changes if change.opens_holdout}


def _preview_of(changes: list[Change]) -> Preview:
    assignments = Assignment.objects.filter(pk__in={change.assignment_id or 0 for change in changes})
    titles: dict[int | None, str] = {None: "The course"}
    titles.update(assignments.values_list("pk", "title"))
    users = User.objects.filter(memberships__in={change.member_id for change in changes})
    people = {
        member: (username, name or username)
        for member, username, name in users.values_list("memberships", "username", "name")
    }
    secret = _with_opening_holdouts(changes)
    listed = secret | {change.member_id for change in changes if change.moves_mark}
    marks, access = [], defaultdict(list)
    for change in changes:
        member, title = change.member_id, titles[change.assignment_id]
        if change.moves_mark or change.opens_holdout or (change.total_text and member not in listed):
            listed.add(member)
            row = {"username": people[member][0], "name": people[member][1], "title": title}
            marks.append(row | _mark_cells(change, total_is_secret=member in secret))
        elif not change.access_after:
            access[title, "", change.what].append(people[member])
        if change.access_after:
            access[title, change.access_before, change.access_after].append(people[member])
    return Preview(
        _key_of(changes),
        sorted(marks, key=lambda row: (not row["falls"], row["name"].casefold(), row["username"])),
        [
            {"title": title, "before": before, "after": after, "people": sorted(group)}
            for (title, before, after), group in access.items()
        ],
    )


def _mark_cells(change: Change, *, total_is_secret: bool) -> dict[str, Any]:
    if change.opens_holdout:
        mark = f"{points(change.before)} → holdout mark"
    else:
        mark = change.mark_text if change.moves_mark else "Same"
        mark += " on this question, not released" * change.staff_only
    if total_is_secret:
        return {"mark": mark, "total": "Follows the holdout", "falls": False}
    return {"mark": mark, "total": change.total_text, "falls": change.falls}

"""A draft's history: who changed what, and undoing or restoring edits."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from courses.authoring.consequences import without_new_faults
from courses.authoring.contents import Changes, changes_between, overlaid
from courses.authoring.drafts import Conflict, Seen, change, locked_draft
from courses.authoring.paths import TEXT_SUFFIXES
from courses.authoring.permissions import Guard
from courses.models import Course, Member
from courses.models.authoring import Edit
from exercises.models import stored
from exercises.submissions import Refused

# Comparing lines takes time that grows with the square of their number.
MAX_DIFF_LINES = 3000
_LINES = {"+": "added", "-": "removed", "@": "gap", " ": "same"}


@dataclass(frozen=True)
class Diff:
    path: str
    verb: str
    # Each line's class and text.
    lines: list[tuple[str, str]]
    note: str = ""


def verb(before: str | None, after: str | None) -> str:
    return "added" if before is None else "removed" if after is None else "changed"


def text_diff(path: str, before: str, after: str, done: str = "changed") -> Diff:
    old, new = before.splitlines(), after.splitlines()
    if max(len(old), len(new)) > MAX_DIFF_LINES:
        return Diff(path, done, [], f"Files of more than {MAX_DIFF_LINES:,} lines are not compared.")
    lines = list(difflib.unified_diff(old, new, n=2, lineterm=""))[3:]
    return Diff(path, done, [(_LINES[line[0]], "⋯" if line[0] == "@" else line[:2000]) for line in lines])


def diffs(changes: Changes, guard: Guard) -> list[Diff]:
    def one(path: str, keys: list[str | None]) -> Diff:
        if not guard.may_read(path):
            return Diff(path, verb(*keys), [], "Only instructors can read this file.")
        if not path.endswith(TEXT_SUFFIXES):
            return Diff(path, verb(*keys), [], "Data and images are not compared.")
        before, after = (stored({path: key}).text(path) if key else "" for key in keys)
        return text_diff(path, before, after, verb(*keys))

    return [one(path, keys) for path, keys in changes.items()]


def edits_since(course: Course, origins: Seen) -> dict[str, list[Edit]]:
    """Return each path's edits, from the newest back to when it last had the blob in `origins`."""
    found: dict[str, list[Edit]] = {path: [] for path in origins}
    waiting = set(origins)
    for edit in course.edits.select_related("author").order_by("-pk").iterator(100):
        if not waiting:
            break
        for path in waiting & edit.changes.keys():
            found[path].append(edit)
            if edit.changes[path][0] == origins[path]:
                waiting.remove(path)
    return found


def authors(edits: Iterable[Edit]) -> str:
    return ", ".join(dict.fromkeys(edit.by for edit in edits))


def undo(member: Member, edit: Edit) -> Edit | None:
    """Take back one edit, if its files are still as it left them."""
    before, after = ({path: keys[side] for path, keys in edit.changes.items()} for side in (0, 1))
    try:
        with without_new_faults(member):
            return change(member, before, f"Undo “{edit.message}”", seen=after)
    except Conflict as conflict:
        later = f"{', '.join(conflict.paths[:5])} has changed again since. Undo the later edits first."
        raise Refused(later, 409) from None


def restore(member: Member, edit: Edit, newest_seen: int) -> Edit | None:
    """Put the whole draft back as this edit left it."""
    with transaction.atomic():
        now = then = locked_draft(member.course).manifest
        for later in member.course.edits.filter(pk__gt=edit.pk).order_by("-pk").iterator(100):
            if later.pk > newest_seen and later.changes:
                raise Conflict(list(later.changes))
            then = overlaid(then, {path: before for path, (before, _) in later.changes.items()})
        keys = {path: key for path, (_, key) in changes_between(now, then).items()}
        return change(member, keys, f"Go back to “{edit.message}”")

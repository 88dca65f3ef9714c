"""Choosing which of a draft's changes to publish or discard."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from courses.authoring import jobs
from courses.authoring.contents import Changes, applied, changes_between
from courses.authoring.drafts import change, draft_of, guard_for
from courses.authoring.history import edits_since
from courses.authoring.paths import unit_of
from courses.models import Member
from courses.models.authoring import Draft, Edit, EditorJob
from exercises.folders import digest
from exercises.submissions import Refused

# More tick boxes than this would not fit in a request.
MAX_UNITS = 500


@dataclass(frozen=True)
class Unit:
    """Unpublished changes that go together."""

    name: str
    changes: Changes
    edits: list[Edit]
    # Why this person cannot publish it.
    objection: str

    @property
    def key(self) -> str:
        """Return a digest of the changes, so that nobody publishes files that they were not shown."""
        return digest(json.dumps(self.changes).encode())


def unpublished(member: Member, draft: Draft) -> list[Unit]:
    changes = changes_between(draft.published, draft.manifest)
    edits = edits_since(member.course, {path: before for path, (before, _) in changes.items()})
    groups: dict[str, dict[str, list[str | None]]] = defaultdict(dict)
    for path, keys in changes.items():
        groups[unit_of(path)][path] = keys
    if not draft.base_id or len(groups) > MAX_UNITS:
        groups = {"The whole course": dict(changes)}
    guard, units = guard_for(member, draft), []
    for name, group in groups.items():
        behind = [edit for path in group for edit in edits[path]]
        units.append(Unit(name, group, behind, guard.objection(group, draft.manifest)))
    return units


def _chosen(member: Member, draft: Draft, keys: Collection[str]) -> Changes:
    units = [unit for unit in unpublished(member, draft) if unit.key in keys]
    if not keys:
        raise Refused("Tick at least one change.", 400)
    if len(units) != len(set(keys)):
        raise Refused("The draft has changed since you opened this page. Look through it again.", 409)
    if objection := next((unit.objection for unit in units if unit.objection), ""):
        raise Refused(objection)
    return {path: pair for unit in units for path, pair in unit.changes.items()}


def queue_publication(member: Member, keys: Collection[str]) -> EditorJob:
    """Queue a job that checks these units on top of what is published, and publishes them if they pass."""
    draft = draft_of(member.course)
    manifest = applied(draft.published, _chosen(member, draft, keys))
    return jobs.send(member, "publish", manifest, reuse=False, base=draft.base_id)


def discard(member: Member, key: str) -> None:
    changes = _chosen(member, draft_of(member.course), [key])
    published, drafted = ({path: pair[side] for path, pair in changes.items()} for side in (0, 1))
    change(member, published, f"Discard the changes to {unit_of(min(changes))}", seen=drafted)

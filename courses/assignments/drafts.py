"""What someone has typed and not yet handed in or saved.

A draft maps each field's name to its value and revision. A revision is "writer:count", where the writer is
one open page, which counts its own changes. A change names the revisions that it was typed on top of, so
no clock orders anything, and a change made without seeing another cannot replace it.
"""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from django.db import transaction
from django.http import QueryDict
from django.utils import timezone
from pydantic import Field, FiniteFloat, StringConstraints

from courses.models import User, Work
from courses.models.forms import PageDraft
from exercises.kinds import Entry
from exercises.submissions import Refused

MAX_DRAFT_FIELDS = 500
MAX_DRAFT_CHARACTERS = 500_000
MAX_PAGE_DRAFTS = 100

Draft = dict[str, list[Any]]
FieldRevision = Annotated[str, StringConstraints(pattern=r"^[\w.+-]{0,40}(:[0-9]{1,12})?$")]


class FieldChange(NamedTuple):
    """A field's new value. With no revision, it replaces whatever is there."""

    value: str
    # What the device claims, in seconds since 1970. Only staff who judge a late exam answer read it.
    typed_at: FiniteFloat = 0
    revision: FieldRevision = ""
    after: Annotated[tuple[FieldRevision, ...], Field(max_length=100)] = ()


FieldChanges = Mapping[str, FieldChange]


def values_of(draft: Draft) -> dict[str, str]:
    return {name: value for name, (value, _) in draft.items()}


def revisions_of(draft: Draft) -> dict[str, str]:
    return {name: str(revision) for name, (_, revision) in draft.items()}


def entry_of(draft: Draft) -> Entry:
    return Entry({name: value for name, value in values_of(draft).items() if value})


def draft_entry(work: Work) -> Entry:
    return entry_of(work.draft)


def form_entry(form: QueryDict) -> Entry:
    fields = form.dict().items()
    ours = ("_", "csrfmiddlewaretoken")
    return Entry({name: _storable(value) for name, value in fields if value and not name.startswith(ours)})


def merge(draft: Draft, changes: FieldChanges) -> list[str]:
    """Apply changes to a draft. Return the fields left alone because they hold a value that was not seen."""
    conflicts, values, revisions = [], values_of(draft), revisions_of(draft)
    for name, change in changes.items():
        value, stored = _storable(change.value), revisions.get(name)
        if value == values.get(name):
            continue
        if stored and change.revision:
            if _includes(stored, change.revision):
                continue
            if not any(_includes(seen, stored) for seen in (change.revision, *change.after)):
                conflicts.append(name)
                continue
        draft[name] = [value, change.revision or secrets.token_hex(8)]
    size = sum(len(name) + len(value) for name, (value, _) in draft.items())
    if len(draft) > MAX_DRAFT_FIELDS or size > MAX_DRAFT_CHARACTERS:
        raise Refused(f"A draft can hold at most {MAX_DRAFT_CHARACTERS:,} characters.", 413)
    return conflicts


def save_draft(work: Work, changes: FieldChanges) -> list[str]:
    """Merge changes into a locked work's draft, and return the fields in conflict."""
    conflicts = merge(work.draft, changes)
    work.active_at = timezone.now()
    work.save(update_fields=["draft", "active_at"])
    return conflicts


def save_entry(work: Work, entry: Entry) -> None:
    """Make a whole form a locked work's draft."""
    fields = dict.fromkeys(work.draft, "") | entry.fields
    save_draft(work, {name: FieldChange(value) for name, value in fields.items()})


def page_draft(user: User, path: str) -> Draft:
    return user.page_drafts.filter(path=path).values_list("draft", flat=True).first() or {}


def save_page_draft(user: User, path: str, changes: FieldChanges) -> tuple[Draft, list[str]]:
    """Merge changes into a person's draft of a page. Return the draft, and the fields in conflict."""
    with transaction.atomic():
        found, is_new = PageDraft.objects.select_for_update().get_or_create(user=user, path=path)
        conflicts = merge(found.draft, changes)
        if not any(values_of(found.draft).values()):
            found.delete()
            return {}, conflicts
        if is_new and user.page_drafts.count() > MAX_PAGE_DRAFTS:
            raise Refused(f"You have unsaved changes on {MAX_PAGE_DRAFTS} pages. Save or discard some.", 413)
        found.save(update_fields=["draft"])
    return found.draft, conflicts


def _includes(revision: str, other: str) -> bool:
    """Return whether `revision` is `other`, or a later one by the same writer."""
    (writer, _, count), (other_writer, _, other_count) = revision.partition(":"), other.partition(":")
    return writer == other_writer and int(count or 0) >= int(other_count or 0)


def _storable(value: object) -> str:
    # PostgreSQL stores no NUL, and a form and a script must agree on line ends.
    return str(value).replace("\0", "").replace("\r\n", "\n")

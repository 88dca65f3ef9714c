"""Starting a piece of work, and keeping its draft."""

import time
from collections.abc import Mapping

from django.db import transaction
from django.http import QueryDict
from django.utils import timezone

from courses.models import Exercise, Item, Member, Work
from exercises import variants
from exercises.kinds import Entry
from exercises.submissions import Refused

MAX_DRAFT_FIELDS = 500
MAX_DRAFT_CHARACTERS = 500_000


def locked(work: Work) -> Work:
    """The work as it stands now, with everyone else kept out until the transaction ends."""
    fresh = Work.objects.select_for_update().get(pk=work.pk)
    # Carried over so that they are not fetched again.
    for name in ("member", "exercise", "item", "variant"):
        field = Work._meta.get_field(name)
        if field.is_cached(work) and getattr(fresh, f"{name}_id") == getattr(work, f"{name}_id"):  # type: ignore[union-attr]
            setattr(fresh, name, getattr(work, name))
    return fresh


def open_work(member: Member, exercise: Exercise, item: Item | None) -> Work:
    """The student's work on an item, or their latest round of practice, begun if need be.

    A generated question has no variant yet while the worker is making one.
    """
    works = Work.objects.filter(member=member, item=item, exercise=exercise).select_related("variant")
    work = works.last()
    if work is None:
        with transaction.atomic():
            Member.objects.select_for_update().values("pk").get(pk=member.pk)
            return works.last() or begin(member, exercise, item)
    work.member, work.exercise = member, exercise
    return refreshed(work)


def begin(member: Member, exercise: Exercise, item: Item | None) -> Work:
    """Call this in a transaction."""
    variant = None if exercise.is_code else variants.take(exercise.version_id)
    return Work.objects.create(member=member, exercise=exercise, item=item, variant=variant)


def refreshed(work: Work) -> Work:
    """Work under way keeps its variant. An untouched question follows its author's changes."""

    def needs_variant(work: Work) -> bool:
        if work.variant is None:
            return not work.exercise.is_code
        untouched = not (work.draft or work.used or work.closed_at)
        return untouched and work.variant.version_id != work.exercise.version_id

    if needs_variant(work):
        with transaction.atomic():
            if needs_variant(work := locked(work)):
                work.variant = variants.take(work.exercise.version_id)
                work.save(update_fields=["variant"])
    return work


def draft_entry(work: Work) -> Entry:
    return Entry({name: value for name, (value, _) in work.draft.items() if value})


def form_entry(form: QueryDict) -> Entry:
    fields = form.dict().items()
    ours = ("_", "csrfmiddlewaretoken")
    return Entry({name: _storable(value) for name, value in fields if value and not name.startswith(ours)})


def save_entry(work: Work, entry: Entry) -> None:
    """Make a whole form a locked work's draft."""
    save_draft(work, dict.fromkeys(work.draft, "") | entry.fields)


def save_draft(work: Work, fields: Mapping[str, str], typed_at: Mapping[str, float] | None = None) -> None:
    """Merge fields into a locked work's draft.

    The value typed last wins, field by field, so that a device which was offline cannot undo newer work.
    """
    now = time.time()
    for name, value in fields.items():
        when = min(now, (typed_at or {}).get(name, now))
        if when >= work.draft.get(name, ["", 0])[1]:
            work.draft[name] = [_storable(value), when]
    size = sum(len(name) + len(value) for name, (value, _) in work.draft.items())
    if len(work.draft) > MAX_DRAFT_FIELDS or size > MAX_DRAFT_CHARACTERS:
        raise Refused(f"A draft can hold at most {MAX_DRAFT_CHARACTERS:,} characters.", 413)
    work.active_at = timezone.now()
    work.save(update_fields=["draft", "active_at"])


def _storable(value: object) -> str:
    # PostgreSQL stores no NUL, and a form and a script must agree on line ends.
    return str(value).replace("\0", "").replace("\r\n", "\n")

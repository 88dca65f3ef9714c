"""What a student has typed and not yet handed in."""

import time
from collections.abc import Mapping

from django.http import QueryDict
from django.utils import timezone

from courses.models import Work
from exercises.kinds import Entry
from exercises.submissions import Refused

MAX_DRAFT_FIELDS = 500
MAX_DRAFT_CHARACTERS = 500_000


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

"""Refusing a removal or an undo that would break something else in the draft."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from courses.authoring.contents import Manifest
from courses.authoring.drafts import draft_of, guard_for, locked_draft
from courses.models import Member
from courses.spec.reading import read_partial_course
from exercises.faults import Fault
from exercises.models import stored
from exercises.submissions import Refused

MOST_NAMED = 3


@contextmanager
def without_new_faults(member: Member) -> Iterator[None]:
    """Roll the block's edits back, and raise `Refused`, if they add a fault that stops publishing."""
    with transaction.atomic():
        before = dict(locked_draft(member.course).manifest)
        yield
        draft = draft_of(member.course)
        if not (faults := _faults(draft.manifest)):
            return
        known, guard = _faults(before), guard_for(member, draft)
        # A fault can hide others, as the checks between files wait until each file can be read.
        new = [fault for key, fault in faults.items() if key not in known]
        if new and not (known and known.keys().isdisjoint(faults)):
            named = [
                f"{each.file}: {each.message}" if guard.may_write(each.file) else each.file for each in new
            ]
            raise Refused(
                "Nothing was changed, because the draft could then not be published. "
                f"Change what depends on this first. {' '.join(named[:MOST_NAMED])}",
                409,
            )


def _faults(manifest: Manifest) -> dict[tuple[str, str], Fault]:
    """Return the faults by file and first sentence, since lines and suggested names shift with any edit."""
    faults = read_partial_course(stored(manifest)).faults
    return {(fault.file, fault.message.partition(". ")[0].rstrip(".")): fault for fault in faults}

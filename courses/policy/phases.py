"""A competition is open, then closed while the last entries are graded, then revealed for good."""

import uuid
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import OuterRef, Q, Subquery

from courses.marks.flags import look_for_flags
from courses.marks.teams import rerank
from courses.models import Assignment, Course, Item, Work
from courses.models.competitions import Contest, Seat, TeamEntry
from courses.policy.deadlines import Deadline, effective_deadline


class Phase(NamedTuple):
    closed_at: datetime | None = None
    revealed_at: datetime | None = None


def _phase(assignment: Assignment) -> Phase:
    """Held for the course's edition, so that a gradebook asks once for all its students."""
    return _stored_phase(assignment.pk, assignment.course.edition)


@lru_cache(maxsize=256)
def _stored_phase(assignment: int, _edition: uuid.UUID) -> Phase:
    contests = Contest.objects.filter(item__assignment=assignment, item__retired=False)
    return Phase(*contests.values_list("closed_at", "revealed_at").first() or ())


def _announce(contest: Contest, item: Item) -> None:
    contest.save(update_fields=["closed_at", "revealed_at"])
    Course.objects.filter(pk=item.assignment.course_id).update(edition=uuid.uuid4())


def common_deadline(assignment: Assignment) -> Deadline:
    """The same for everyone: no extension or late day applies."""
    return Deadline(assignment.course.zone, assignment.opens, _phase(assignment).closed_at or assignment.due)


def is_closed(assignment: Assignment, now: datetime) -> bool:
    return bool(_phase(assignment).closed_at) or effective_deadline(assignment).has_closed(now)


def is_revealed(item: Item, now: datetime) -> bool:
    """Whether the holdout is open. The first to ask once it may be is the one who opens it."""
    return bool(_phase(item.assignment).revealed_at) or (
        is_closed(item.assignment, now) and _reveal(item, now)
    )


def close(item: Item, now: datetime) -> None:
    if is_closed(item.assignment, now):
        return
    with transaction.atomic():
        contest = _locked_with_course(item)
        contest.closed_at = contest.closed_at or now
        _announce(contest, item)


def _locked_with_course(item: Item) -> Contest:
    # In the order in which publishing takes them.
    Course.objects.select_for_update().values("pk").get(pk=item.assignment.course_id)
    return Contest.locked(item.pk)


def _reveal(item: Item, now: datetime) -> bool:
    contest = Contest.objects.get(pk=item.pk)
    if contest.revealed_at:
        return True
    if contest.teams.filter(Q(pending__gt=0) | Q(rescoring=True)).exists():
        return False
    if not (
        contest.closed_at or TeamEntry.objects.filter(team__contest=contest, team__of_staff=False).exists()
    ):
        # With nobody to rank it stays shut, so that a mistyped due date can still be put right.
        return False
    with transaction.atomic():
        contest = _locked_with_course(item)
        if not contest.revealed_at:
            contest.closed_at, contest.revealed_at = contest.closed_at or item.assignment.due, now
            _announce(contest, item)
            rerank(contest)
            better = Seat.objects.filter(work=OuterRef("pk")).values("team__private_entry")
            Work.objects.filter(item=item, seat__isnull=False).update(final=Subquery(better))
            look_for_flags(contest)
    return True

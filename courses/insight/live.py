"""Where each student is with an assignment at this moment."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q, Sum

from courses.models import Assignment, Attempt, Sitting, Work
from courses.operations.vitals import queue_figures
from courses.policy.deadlines import Allowances, effective_deadline
from courses.policy.phases import is_closed
from courses.policy.student_state import StudentState
from exercises import queue

LATELY = timedelta(minutes=10)
SOON = timedelta(days=7)

# In the order in which they are listed: first those who may need someone.
STATES = {
    "quiet": "Quiet",
    "unstarted": "Not started",
    "active": "At work",
    "closed": "Out of time",
    "done": "Handed in",
    "excused": "Excused",
}


class Tally(NamedTuple):
    """Of one student's works in an assignment."""

    active_at: datetime | None = None
    saved: int = 0
    sent: int = 0
    waiting: int = 0


@dataclass(frozen=True)
class Place:
    state: StudentState
    status: str
    tally: Tally
    sitting: Sitting | None
    # Their own end, while they still have time.
    ends_at: datetime | None

    @property
    def label(self) -> str:
        return STATES[self.status]

    @property
    def has_begun(self) -> bool:
        return self.tally.active_at is not None


class Band(NamedTuple):
    """A state's part of a bar that is 100 wide."""

    status: str
    label: str
    students: int
    start: float
    width: float


def places(assignment: Assignment, student_states: list[StudentState]) -> list[Place]:
    if not student_states:
        return []
    members = [each.member.pk for each in student_states]
    works = Work.objects.filter(member__in=members, item__in=student_states[0].outline.items_of(assignment))
    rows = works.values_list("member").annotate(
        Max("active_at"),
        saved=Count("pk", ~Q(draft={})),
        sent=Count("pk", Q(used__gt=0)),
        waiting=Sum("pending"),
    )
    tallies = {member: Tally(*tally) for member, *tally in rows}
    return [_place(each, assignment, tallies.get(each.member.pk, Tally())) for each in student_states]


def _place(state: StudentState, assignment: Assignment, tally: Tally) -> Place:
    sitting = state.sittings.get(assignment.pk) if assignment.kind == "exam" else None
    ends_at = sitting.ends_at if sitting else state.deadline(assignment).closes
    override = state.overrides.get(assignment.pk)
    is_done = sitting.handed_in_at if sitting else tally.sent >= assignment.size
    if is_done:
        status, ends_at = "done", None
    elif override and override.excused and not sitting:
        status, ends_at = "excused", None
    elif ends_at and ends_at <= state.now:
        status, ends_at = "closed", None
    elif tally.active_at is None:
        status = "unstarted"
    else:
        status = "active" if state.now - tally.active_at < LATELY else "quiet"
    return Place(state, status, tally, sitting, ends_at)


def bands(found: list[Place]) -> list[Band]:
    counts, start, parts = Counter(place.status for place in found), 0.0, []
    for status in ("done", "active", "quiet", "unstarted", "closed", "excused"):
        if counts[status]:
            parts.append(
                Band(status, STATES[status], counts[status], start, 100 * counts[status] / len(found))
            )
            start += parts[-1].width
    return parts


def has_opened(assignment: Assignment, now: datetime) -> bool:
    return assignment.opens is None or assignment.opens <= now


def live_assignments(staff: StudentState) -> list[Assignment]:
    """Those being sat, due within the week, or past due and still taking someone's work."""
    now, assignments = staff.now, list(staff.outline.assignments.values())
    running = Sitting.objects.filter(assignment__in=assignments, handed_in_at=None, ends_at__gt=now)
    sat = set(running.filter(member__role="student").values_list("assignment", flat=True).distinct())

    def is_live(assignment: Assignment) -> bool:
        if assignment.pk in sat:
            return True
        if not (has_opened(assignment, now) and assignment.due and assignment.due < now + SOON):
            return False
        if assignment.kind == "competition":
            return not is_closed(assignment, now)
        latest = effective_deadline(assignment, Allowances(late_days=staff.outline.spec.late_days))
        return not latest.has_closed(now)

    return sorted(filter(is_live, assignments), key=lambda each: (each.pk not in sat, each.due or now))


def grading_queue(staff: StudentState, assignment: Assignment | None = None) -> dict[str, Any]:
    """The queue is the whole site's, so of other courses it gives only numbers."""
    figures, items = queue_figures(), staff.outline.items_of(assignment) if assignment else []
    ungraded = Attempt.objects.filter(
        work__item__in=[item for item in items if item.exercise.is_code], verdict=""
    )
    return {
        "waiting": figures["waiting"],
        "since": staff.now - timedelta(seconds=figures["oldest_seconds"]),
        "ours": ungraded.count(),
        **queue.live_workers().aggregate(slots=Sum("slots")),
    }

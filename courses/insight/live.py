"""Each student's current progress on an assignment."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q, Sum

from courses.models import Assignment, Attempt, Sitting, Work
from courses.operations.vitals import queue_figures
from courses.policy.deadlines import Allowances
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from exercises import queue

RECENT = timedelta(minutes=10)
SOON = timedelta(days=7)

# In the order in which they are listed, which puts first the students who may need help.
STATES = {
    "quiet": "Quiet",
    "unstarted": "Not started",
    "active": "At work",
    "closed": "Out of time",
    "done": "Handed in",
    "excused": "Excused",
}


class Tally(NamedTuple):
    """Counts over one student's works in an assignment."""

    active_at: datetime | None = None
    saved: int = 0
    sent: int = 0
    waiting: int = 0


@dataclass(frozen=True)
class StudentProgress:
    state: StudentState
    status: str
    tally: Tally
    sitting: Sitting | None
    # When their own time ends, if they still have time.
    ends_at: datetime | None

    @property
    def label(self) -> str:
        return STATES[self.status]

    @property
    def has_begun(self) -> bool:
        return self.tally.active_at is not None


class Band(NamedTuple):
    """One status's part of a bar that is 100 wide."""

    status: str
    label: str
    students: int
    start: float
    width: float


def class_progress(assignment: Assignment, student_states: list[StudentState]) -> list[StudentProgress]:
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
    return [_progress_of(each, assignment, tallies.get(each.member.pk, Tally())) for each in student_states]


def _progress_of(state: StudentState, assignment: Assignment, tally: Tally) -> StudentProgress:
    sitting = state.sittings.get(assignment.pk) if kind_of(assignment).has_sittings else None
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
        status = "active" if state.now - tally.active_at < RECENT else "quiet"
    return StudentProgress(state, status, tally, sitting, ends_at)


def bands(found: list[StudentProgress]) -> list[Band]:
    counts, start, parts = Counter(progress.status for progress in found), 0.0, []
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
    """Return the assignments being sat, due within a week, or past due and still taking someone's work."""
    now, assignments = staff.now, staff.outline.done_here
    running = Sitting.objects.filter(assignment__in=assignments, handed_in_at=None, ends_at__gt=now)
    sat = set(running.filter(member__role="student").values_list("assignment", flat=True).distinct())

    def is_live(assignment: Assignment) -> bool:
        if assignment.pk in sat:
            return True
        if not (has_opened(assignment, now) and assignment.due and assignment.due < now + SOON):
            return False
        latest = staff.course_state.deadline(assignment, Allowances(late_days=staff.outline.spec.late_days))
        return not latest.has_closed(now)

    return sorted(filter(is_live, assignments), key=lambda each: (each.pk not in sat, each.due or now))


def grading_queue(staff: StudentState, assignment: Assignment | None = None) -> dict[str, Any]:
    """Return the queue's figures. It serves the whole site, so they give only counts for other courses."""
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

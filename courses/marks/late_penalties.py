"""What lateness costs each attempt: late days first, and then a share of its marks."""

from collections import Counter, defaultdict
from datetime import datetime

from django.db.models import F, Q, QuerySet

from courses.marks.summary import show_open_finals, update_summary
from courses.models import Assignment, Attempt, Member, Work
from courses.policy.cohort import only, states_of
from courses.policy.course_state import CourseState
from courses.policy.kinds import KINDS, kind_of
from courses.policy.outline import outline_of
from courses.policy.student_state import StudentState
from exercises.submissions import Refused


def late_attempts() -> QuerySet[Attempt]:
    """Return the attempts that came after their usual due time, or are penalised as if they had."""
    late = Q(received_at__gt=F("work__item__assignment__due")) | Q(factor__lt=1) | Q(late_days__gt=0)
    kinds = [name for name, kind in KINDS.items() if kind.takes_late_work]
    return Attempt.objects.filter(late, counts=True, spent=True, work__item__assignment__kind__in=kinds)


def apply_penalty_if_late(work: Work, received_at: datetime) -> None:
    """Update the student's penalties after a result. Call this with the member locked."""
    course = work.member.course
    item = outline_of(course).items.get(work.item_id or 0)
    due = item and kind_of(item.assignment).takes_late_work and item.assignment.due
    if due and received_at > due:
        update_late_penalties(CourseState(course), only(work.member))
        show_open_finals(only(work.member))
        work.refresh_from_db(fields=["late_days", "final", "factor", "provisional", "share"])


def require_days_to_spend(state: StudentState, assignment: Assignment) -> None:
    """Refuse late work whose late days are needed by other late work that is still being graded."""
    if not (state.outline.spec.late_days and assignment.due and state.now > assignment.due):
        return
    # Read again, now that the member is locked.
    current = StudentState(state.member, course_state=state.course_state)
    spent = current.late_days_spent.copy()
    waiting = late_attempts().filter(work__member=state.member, verdict="").order_by("received_at")
    for key, received_at in waiting.values_list("work__item", "received_at"):
        if item := state.outline.items.get(key):
            days, _ = current.deadline(item.assignment, spent).late_penalty(received_at)
            spent[item.assignment_id] = max(spent[item.assignment_id], days)
    if current.deadline(assignment, spent).has_closed(state.now):
        raise Refused("Late work that is still being graded needs the late days that this would spend.", 409)


def update_late_penalties(course_state: CourseState, members: QuerySet[Member]) -> None:
    """Work out each member's late days and penalties afresh, in order of receipt. Lock them first.

    Work that was taken for credit is never worthless: if the last moment for it has since moved to before
    it, it is treated as if it had come then.
    """
    graded = late_attempts().filter(work__member__in=members).exclude(verdict="").order_by("received_at")
    by_member = defaultdict(list)
    for member, *row in graded.values_list("work__member", *_ATTEMPT):
        by_member[member].append(row)
    changed, works = defaultdict(list), set()
    for state in states_of(course_state, list(members), items=()):
        spent: Counter[int] = Counter()
        for pk, work, key, received_at, *stored in by_member[state.member.pk]:
            if not (item := course_state.outline.items.get(key)):
                continue
            deadline = state.deadline(item.assignment, spent)
            penalty = deadline.late_penalty(min(received_at, deadline.last or received_at))
            spent[item.assignment_id] = max(spent[item.assignment_id], penalty.days)
            if penalty != tuple(stored):
                changed[penalty].append(pk)
                works.add(work)
    for (days, factor), attempts in changed.items():
        Attempt.objects.filter(pk__in=attempts).update(late_days=days, factor=factor)
    update_summary(*Work.objects.filter(pk__in=works).defer("draft"), shows_finals=False)


_ATTEMPT = ("pk", "work", "work__item", "received_at", "late_days", "factor")

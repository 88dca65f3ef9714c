"""What lateness costs each attempt: late days first, and then a share of its marks."""

from collections import Counter, defaultdict
from datetime import datetime
from functools import partial

from django.db.models import F, Q, QuerySet

from courses.marks.locks import lock_members
from courses.marks.summary import show_open_finals, update_summary
from courses.models import Assignment, Attempt, Course, Member, Work
from courses.models.competitions import Seat
from courses.policy.cohort import only, states_of
from courses.policy.course_state import CourseState
from courses.policy.groups import (
    connected,
    members_by_team,
    members_in,
    spent_elsewhere,
    with_teammates,
    works_of,
)
from courses.policy.kinds import KINDS, kind_of
from courses.policy.outline import outline_of
from courses.policy.student_state import StudentState
from exercises.submissions import Refused


def late_attempts() -> QuerySet[Attempt]:
    """Return the attempts that came after their usual due time, or are penalised as if they had."""
    late = Q(received_at__gt=F("work__item__assignment__due")) | Q(factor__lt=1) | Q(late_days__gt=0)
    kinds = [name for name, kind in KINDS.items() if kind.takes_late_work]
    return Attempt.objects.filter(late, counts=True, spent=True, work__item__assignment__kind__in=kinds)


def linked_members(course: Course, members: QuerySet[Member]) -> QuerySet[Member]:
    """Return these members, and all whose deadlines or penalties can follow theirs through groups."""
    if not outline_of(course).grouped:
        return members
    near = with_teammates(list(members.values_list("pk", flat=True)))
    return Member.objects.filter(pk__in=with_teammates(_sharing_late_days(near, _late_groups(course))))


def _late_groups(course: Course) -> dict[int, list[int]]:
    """Return the members of each group that has sent late work."""
    if not (grouped := outline_of(course).grouped):
        return {}
    teams = late_attempts().filter(work__group__homework__in=grouped).values("work__group")
    return members_by_team(Seat.objects.filter(team__in=teams))


def _sharing_late_days(members: set[int], late_groups: dict[int, list[int]]) -> set[int]:
    return members.union(*(circle for circle in connected(late_groups.values()) if circle & members))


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
    group = state.rows.groups.get(assignment.pk) if assignment.pk in state.outline.grouped else None
    for member in members_in(group.team) if group else [state.member]:
        # Read again, now that the member is locked.
        _require_own_days(StudentState(member, course_state=state.course_state), assignment)


def _require_own_days(state: StudentState, assignment: Assignment) -> None:
    spent = state.late_days_spent.copy()
    waiting = late_attempts().filter(work__in=works_of(state.member), verdict="").order_by("received_at")
    for key, received_at in waiting.values_list("work__item", "received_at"):
        if item := state.outline.items.get(key):
            days, _ = state.deadline(item.assignment, spent).late_penalty(received_at)
            spent[item.assignment_id] = max(spent[item.assignment_id], days)
    if state.deadline(assignment, spent).has_closed(state.now):
        raise Refused("Late work that is still being graded needs the late days that this would spend.", 409)


def update_late_penalties(course_state: CourseState, members: QuerySet[Member]) -> None:
    """Work out each member's late days and penalties afresh, in order of receipt. Lock them first.

    Work that was taken for credit is never worthless: if the last moment for it has since moved to before
    it, it is treated as if it had come then. A group has the late days of its member with the fewest, and all
    its members spend them.
    """
    if groups := _late_groups(course_state.course):
        keys = _sharing_late_days(set(members.values_list("pk", flat=True)), groups)
        lock_members(members := Member.objects.filter(pk__in=keys))
    graded = late_attempts().filter(work__member__in=members).exclude(verdict="").order_by("received_at")
    states = {state.member.pk: state for state in states_of(course_state, list(members), items=())}
    spent: dict[int, Counter[int]] = defaultdict(Counter)
    changed, works = defaultdict(list), set()
    for member, group, pk, work, key, received_at, *stored in graded.values_list(*_ATTEMPT):
        if not (item := course_state.outline.items.get(key)):
            continue
        budgets, homework = [spent[each] for each in groups.get(group, [member])], item.assignment_id
        fewest_left = max(budgets, key=partial(spent_elsewhere, assignment=homework))
        deadline = states[member].deadline(item.assignment, fewest_left)
        penalty = deadline.late_penalty(min(received_at, deadline.last or received_at))
        for budget in budgets:
            budget[homework] = max(budget[homework], penalty.days)
        if penalty != tuple(stored):
            changed[penalty].append(pk)
            works.add(work)
    for (days, factor), attempts in changed.items():
        Attempt.objects.filter(pk__in=attempts).update(late_days=days, factor=factor)
    update_summary(*Work.objects.filter(pk__in=works).defer("draft"), shows_finals=False)


_ATTEMPT = ("work__member", "work__group", "pk", "work", "work__item", "received_at", "late_days", "factor")

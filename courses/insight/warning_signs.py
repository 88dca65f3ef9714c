"""Finding students who may need help, with the reasons.

These are for staff to follow up, and change nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, OuterRef, Q, Subquery

from courses.insight.live import StudentProgress, has_opened
from courses.models import Assignment, Work
from courses.policy.cohort import students_of
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState

SILENCE = timedelta(days=7)
IMMINENT = timedelta(hours=24)
MISSED_RUNNING = 2
STUCK_TRIES = 5
STUCK_BELOW = 0.5

# Each member's id, with a reason.
Signs = Iterator[tuple[int, str]]


def reasons(
    staff: StudentState, student_states: list[StudentState], live: dict[Assignment, list[StudentProgress]]
) -> dict[int, list[str]]:
    """Return the reasons for concern by member, for those of `student_states` who have any."""
    by_member = {state.member.pk: state for state in student_states}
    found = defaultdict(list)
    for signs in (
        _silent(staff),
        _missing(staff, by_member),
        _stuck(staff, by_member),
        _unstarted(staff, live),
    ):
        for member, reason in signs:
            if member in by_member:
                found[member].append(reason)
    return dict(found)


def _silent(staff: StudentState) -> Signs:
    latest = Work.objects.filter(member=OuterRef("pk")).order_by("-active_at").values("active_at")[:1]
    students = students_of(staff.course).annotate(last=Subquery(latest))
    is_new = Q(joined_at__gt=staff.now - SILENCE, last__isnull=True)
    seen = dict(students.exclude(is_new).values_list("pk", "last"))
    silent = {member: last for member, last in seen.items() if not last or staff.now - last >= SILENCE}
    # In a holiday nearly everyone is silent.
    if 2 * len(silent) >= len(seen):
        return
    for member, last in silent.items():
        if last:
            yield (
                member,
                f"Nothing saved or sent for {(staff.now - last).days} days, while most of the class worked.",
            )
        else:
            yield member, "Has never opened an exercise, while most of the class has."


def _missing(staff: StudentState, student_states: dict[int, StudentState]) -> Signs:
    past = [
        each
        for each in staff.outline.done_here
        if not kind_of(each).has_teams and staff.course_state.has_closed(each)
    ]
    last = sorted(past, key=lambda each: each.due or staff.now)[-MISSED_RUNNING:]
    if len(last) < MISSED_RUNNING:
        return
    items = [item for each in last for item in staff.outline.items_of(each)]
    sent = set(Work.objects.filter(item__in=items, used__gt=0).values_list("member", flat=True).distinct())
    titles = " or ".join(f"“{each.title}”" for each in last)
    for member, state in student_states.items():
        if member not in sent and not any(_is_spared(state, each) for each in last):
            yield member, f"Handed in nothing for {titles}."


def _is_spared(state: StudentState, assignment: Assignment) -> bool:
    override, deadline = state.overrides.get(assignment.pk), state.deadline(assignment)
    marked = override and (override.excused or override.points is not None)
    return bool(
        marked or (deadline.due and (state.now < deadline.due or state.member.joined_after(deadline.due)))
    )


def _stuck(staff: StudentState, student_states: dict[int, StudentState]) -> Signs:
    # By the provisional mark, which tells nothing of a holdout, and before any late penalty.
    works = Work.objects.filter(
        Q(final=None) | Q(final__provisional__lt=STUCK_BELOW),
        member__in=list(student_states),
        item__isnull=False,
        active_at__gte=staff.now - SILENCE,
        closed_at=None,
        unmarked=False,
    )
    # Crashes and unreadable files count too, though most cost no attempt.
    tried = Q(attempts__counts=True) & ~Q(attempts__verdict__in=["", "platform_error"])
    works = works.annotate(tries=Count("attempts", filter=tried)).filter(tries__gte=STUCK_TRIES)
    items = {pk: item for pk, item in staff.outline.items.items() if kind_of(item.assignment).takes_late_work}
    for member, pk, tries in works.order_by("pk").values_list("member", "item", "tries"):
        if (item := items.get(pk)) and not student_states[member].has_closed(item.assignment):
            yield member, f"Has tried “{item.exercise.title}” {tries} times, and has under half its marks."


def _unstarted(staff: StudentState, live: dict[Assignment, list[StudentProgress]]) -> Signs:
    for assignment, found in live.items():
        if not kind_of(assignment).takes_late_work or not has_opened(assignment, staff.now - IMMINENT):
            continue
        for progress in found:
            due = progress.status == "unstarted" and progress.state.deadline(assignment).due
            if (
                due
                and due < staff.now + IMMINENT
                and not progress.state.member.joined_after(staff.now - IMMINENT)
            ):
                when = "past due" if due < staff.now else "due within a day"
                yield progress.state.member.pk, f"Has not opened “{assignment.title}”, which is {when}."

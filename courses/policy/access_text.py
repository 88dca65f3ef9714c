"""A student's access to a course and to each assignment, in a few words that staff and they can compare."""

from functools import lru_cache

from courses.models import Assignment, Member
from courses.policy.deadlines import Deadline
from courses.policy.student_state import StudentState
from courses.policy.times import written

NO_ACCESS = "No access"


def course_access(member: Member) -> str:
    return "Guest" if member.guest else "Dropped" if member.dropped else member.role.capitalize()


def assignment_access(state: StudentState, assignment: Assignment) -> str:
    if not state.has_access(assignment):
        return NO_ACCESS
    deadline, zone = state.deadline(assignment), state.course.timezone
    sitting = state.sittings.get(assignment.id) if deadline.minutes else None
    if sitting and not sitting.handed_in_at:
        return f"Sitting until {written(sitting.ends_at, zone)}"
    if state.may_sit_again(assignment):
        text = f"May sit again. {_open_until(deadline, zone)}"
    elif sitting:
        text = "Handed in, mark held" if state.is_held(assignment) else "Handed in, mark out"
    elif deadline.has_closed(state.now):
        text = "Closed"
    elif deadline.opens and not state.can_see(assignment):
        text = f"Opens {written(deadline.opens, zone)}. {_open_until(deadline, zone)}"
    else:
        text = _open_until(deadline, zone)
    return f"{text}; answers shown" if assignment.due and state.keys_are_released(assignment) else text


@lru_cache(maxsize=1024)
def _open_until(deadline: Deadline, zone: str) -> str:
    parts = [f"Due {written(deadline.due, zone)}" if deadline.due else "No due date"]
    if deadline.last and deadline.last != deadline.due:
        parts.append(f"taken until {written(deadline.last, zone)}")
    if deadline.minutes:
        parts.append(f"{deadline.minutes:g} min")
    return ", ".join(parts)

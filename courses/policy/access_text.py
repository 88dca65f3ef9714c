"""A student's access to a course and to each assignment, in a few words that staff and they can compare."""

from datetime import datetime

from courses.models import Assignment, Member, Sitting
from courses.policy.course_state import CourseState
from courses.policy.student_state import StudentState
from courses.policy.times import written

NO_ACCESS = "No access"
_ANSWERS = {"after_due": "", "when_done": "; answers shown when done", "never": "; answers never shown"}


def course_access(member: Member) -> str:
    return "Guest" if member.guest else "Dropped" if member.dropped else member.role.capitalize()


class AccessWriter:
    """Words many students' access at one moment. Most share their deadlines, so each is worded once."""

    def __init__(self, course_state: CourseState) -> None:
        self._now, self._zone = course_state.now, course_state.course.timezone
        # By the identity of a deadline, which the course's state keeps, and whether staff are asking.
        self._texts: dict[tuple[int, bool], str] = {}

    def access_of(self, state: StudentState) -> dict[int, str]:
        """Return the words for each assignment, by its id."""
        access, is_staff = {}, state.member.is_staff
        for assignment in state.outline.assignments.values():
            deadline = state.deadline(assignment)
            if not state.has_access(assignment):
                text = NO_ACCESS
            elif deadline.minutes and (sitting := state.sittings.get(assignment.id)):
                text = self._of_sitting(state, assignment, sitting) + self._terms(assignment)
            elif (text := self._texts.get(key := (id(deadline), is_staff), "")) == "":
                text = self._texts[key] = self._of_deadline(state, assignment) + self._terms(assignment)
            access[assignment.id] = text
        return access

    def _of_sitting(self, state: StudentState, exam: Assignment, sitting: Sitting) -> str:
        if not sitting.handed_in_at:
            return f"Sitting until {written(sitting.ends_at, self._zone)}"
        if state.may_sit_again(exam):
            return f"May sit again. {self._of_deadline(state, exam)}"
        return "Handed in, mark held" if state.is_held(exam) else "Handed in, mark out"

    def _of_deadline(self, state: StudentState, assignment: Assignment) -> str:
        deadline, zone = state.deadline(assignment), self._zone
        if deadline.has_closed(self._now):
            return "Closed"
        parts = [f"Due {written(deadline.due, zone)}" if deadline.due else "No due date"]
        if deadline.last != deadline.due:
            parts.append(f"taken until {written(deadline.last, zone)}")
        if deadline.minutes:
            parts.append(f"{deadline.minutes:g} min")
        opens = "" if state.can_see(assignment) else f"Opens {written(deadline.opens, zone)}. "
        return opens + ", ".join(parts)

    def _terms(self, assignment: Assignment) -> str:
        is_limited = bool(getattr(assignment.rules, "networks", ()))
        return "; limited to the exam room" * is_limited + self._answers(assignment)

    def _answers(self, assignment: Assignment) -> str:
        if isinstance(shown := assignment.rules.show_answers, datetime):
            return f"; answers shown from {written(shown, self._zone)}"
        return _ANSWERS[shown]

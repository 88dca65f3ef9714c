"""The gradebook, for staff with a token."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from ninja import Router

from courses.gradebook.exports import email_of, export, student_id_of
from courses.models import Assignment
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState
from courses.policy.totals import Report
from courses.web.access import staff_in

router = Router()


@router.get("/courses/{course}/gradebook", summary="Read the gradebook")
def gradebook(request: Any, course: str, dropped: bool = False) -> HttpResponse:
    """For staff: the `assignments`, and the `students` whom you may see, with the marks that they see."""
    state = staff_in(request.auth, course)
    assignments = list(state.outline.assignments.values())
    reports = export(state.course_state, visible_students(state.member, dropped=dropped)).reports
    return JsonResponse(
        {
            "assignments": [_assignment(state, each) for each in assignments],
            "students": [_student(each, assignments) for each in reports],
        }
    )


def _assignment(state: StudentState, assignment: Assignment) -> dict[str, Any]:
    about = {name: getattr(assignment, name) for name in ("slug", "title", "kind", "points", "due")}
    return about | {"category": state.outline.spec.category_of(assignment.rules)}


def _student(found: Report, assignments: list[Assignment]) -> dict[str, Any]:
    member, dropped = found.member, found.dropped

    def mark(assignment: Assignment) -> dict[str, Any]:
        points = found.marks[assignment.id]
        excused = bool(points.override and points.override.excused)
        flags = {
            "provisional": points.provisional,
            "waiting": points.waiting,
            "held": points.held,
            "missing": points.missing,
            "late": bool(points.lost or found.late_days[assignment.id]),
            "excused": excused,
            "overridden": bool(points.override) and not excused,
            "dropped": assignment.id in dropped,
        }
        return {
            "points": points.earned,
            "counted": round(points.counted, 2),
            "flags": [name for name, is_so in flags.items() if is_so],
        }

    return {
        "username": member.user.username,
        "name": member.user.name,
        "email": email_of(member),
        "student_id": student_id_of(member),
        "section": member.section,
        "dropped": member.dropped,
        "total": found.percent,
        "letter": found.letter,
        "categories": {each.name: each.percent for each in found.subtotals if each.name},
        "late_days": found.late_days.total(),
        "marks": {assignment.slug: mark(assignment) for assignment in assignments},
    }

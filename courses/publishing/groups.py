"""Keeping a publication from breaking up groups."""

from courses.models import Course
from courses.policy.kinds import kind_of
from exercises.documents import Document
from exercises.faults import InvalidCourse


def require_groups_kept(course: Course, document: Document) -> None:
    """Refuse to turn homework that has groups into a kind that cannot have them."""
    for assignment in course.assignments.filter(retired=False, teams__isnull=False).distinct():
        if not kind_of(assignment).takes_groups:
            problem = (
                f"“{assignment.title}” has groups, so it must stay homework. "
                "Split them on its Groups page, or give the new assignment another slug."
            )
            raise InvalidCourse(document.fault(["assignments", assignment.position, "kind"], problem))

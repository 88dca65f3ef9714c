"""Marks that staff set in place of a whole assignment's."""

from courses.marks.record import on_record
from courses.models import Assignment, Member, Override, User
from courses.models.gradebook import Change
from courses.policy.cohort import only
from exercises.templatetags.markup import points as shown


def set_override(
    member: Member, assignment: Assignment, by: User, reason: str, points: float | None, excused: bool = False
) -> list[Change]:
    """Set a student's mark or excuse them. With neither, the mark that was earned counts again."""
    points = None if excused else points
    if excused or points is not None:
        what = "Excused" if excused else f"Mark set to {shown(points)}"
    else:
        last = member.overrides.filter(assignment=assignment).last()
        what = "No longer excused" if last and last.excused else "Override lifted"
    with on_record(member.course, only(member), assignment, what, by, reason) as record:
        Override.objects.create(
            member=member, assignment=assignment, points=points, excused=excused, reason=reason, set_by=by
        )
    return record.changes

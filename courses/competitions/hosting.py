"""What a host does to a whole competition."""

from courses.marks.deadline_changes import changing_course
from courses.marks.releases import close_contest
from courses.models import Item, User
from courses.models.competitions import Contest
from courses.models.gradebook import Change
from courses.policy.course_state import CourseState


def close(item: Item, by: User) -> list[Change]:
    """Take no more entries. The private board opens once the last has been graded."""
    course = item.assignment.course
    with changing_course(course, course.members.all(), None, "The competition was closed", by) as record:
        if not CourseState(record.course).has_closed(item.assignment):
            close_contest(Contest(pk=item.pk), record.now)
    return record.changes

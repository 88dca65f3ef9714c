"""Times as people read them: in the course's zone, and saying so."""

from datetime import datetime

from courses.files.schema import in_zone
from courses.models import Course


def when(moment: datetime | None, course: Course) -> str:
    if moment is None:
        return ""
    local = in_zone(moment, course.zone).astimezone(course.zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"

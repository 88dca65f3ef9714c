"""Times as people read them: in the course's zone, and saying so."""

from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from courses.models import Course
from courses.spec.course import in_zone


def when(moment: datetime | None, course: Course) -> str:
    return written(moment, course.timezone)


def to_the_second(moment: datetime, course: Course) -> str:
    local = moment.astimezone(course.zone)
    return f"{local.day} {local:%b, %H:%M:%S %Z}"


@lru_cache(maxsize=4096)
def written(moment: datetime | None, zone: str) -> str:
    if moment is None:
        return ""
    local = in_zone(moment, ZoneInfo(zone)).astimezone(ZoneInfo(zone))
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"

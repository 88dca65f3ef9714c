"""What an export may tell an LMS about a member, and about its own columns."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from courses.identity.rows import address_in
from courses.models import Course, Member
from courses.models.people import BlackboardColumn

_BLACKBOARD_HEADING = re.compile(r"(.+?)\s*(?:\[Total Pts:[^\]]*\])?\s*\|\s*\d+")


class LmsIdentity(NamedTuple):
    canvas_id: str
    sis_user_id: str
    sis_login_id: str
    username: str
    student_id: str
    email: str


def lms_identity(member: Member) -> LmsIdentity:
    """Return what a roster or the LMS called a member, with "" for what neither gave.

    Nothing comes from their account, as anyone can register a classmate's username or address.
    """
    given, address = member.identity.get, address_in(member.identity)
    return LmsIdentity(
        canvas_id=given("canvas_id", ""),
        sis_user_id=given("sis_user_id") or given("student_id", ""),
        sis_login_id=given("sis_login_id") or given("username") or address,
        username=given("username") or given("sis_login_id") or address,
        student_id=given("student_id") or given("sis_user_id", ""),
        email=address,
    )


def blackboard_columns(course: Course) -> dict[str, str]:
    """Return the whole heading, with its `|ID`, for each title in the last Blackboard roster."""
    headings = course.blackboard_columns.order_by("pk").values_list("heading", flat=True)
    return {found[1]: found[0] for found in map(_BLACKBOARD_HEADING.fullmatch, headings) if found}


def keep_blackboard_columns(course: Course, headings: Iterable[str]) -> None:
    """Store a sheet's columns of marks in place of the last one's, if it is from Blackboard."""
    if kept := [each for each in headings if len(each) < 1000 and _BLACKBOARD_HEADING.fullmatch(each)]:
        course.blackboard_columns.all().delete()
        BlackboardColumn.objects.bulk_create(BlackboardColumn(course=course, heading=each) for each in kept)

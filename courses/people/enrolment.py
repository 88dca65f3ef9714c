"""Joining a course, and changing its members' roles, sections and enrolment."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from courses.limits.guesses import JOIN_CODES
from courses.models import Course, Member, User
from courses.models.content import new_join_code
from exercises.submissions import Refused


def join(user: User, typed: str) -> Course:
    course = Course.objects.filter(join_code=re.sub(r"[^A-Z0-9]", "", typed.upper())).first()
    JOIN_CODES.admit(user.pk, is_right=course is not None)
    if not course:
        raise Refused("No course has that code. Check it with your instructor.", 404)
    member = course.members.filter(user=user).first()
    if member and not member.guest:
        if member.dropped:
            raise Refused("You were dropped from this course. Ask your instructor to add you again.")
    elif not course.published:
        raise Refused("This course has not opened yet. Try again when your instructor says that it has.")
    elif course.join_closed:
        raise Refused("This course no longer takes people by code. Ask your instructor to add you.")
    else:
        Member.objects.update_or_create(course=course, user=user, defaults={"dropped": False, "guest": False})
    return course


def renew_code(course: Course) -> None:
    course.join_code, course.join_closed = new_join_code(), False
    course.save(update_fields=["join_code", "join_closed"])


def close_code(course: Course) -> None:
    course.join_closed = True
    course.save(update_fields=["join_closed"])


@contextmanager
def changing_members(course: Course) -> Iterator[None]:
    """Lock the course's membership, and refuse a change that would leave it without an instructor."""
    instructors = course.members.filter(role=Member.Role.INSTRUCTOR, dropped=False)
    with transaction.atomic():
        Course.objects.select_for_update(no_key=True).get(pk=course.pk)
        had_one = instructors.exists()
        yield
        if had_one and not instructors.exists():
            raise Refused(f"“{course.title}” needs an instructor. Make someone else one first.")


def _change(member: Member, **values: object) -> None:
    with changing_members(member.course):
        Member.objects.filter(pk=member.pk).update(**values)
    member.refresh_from_db()


def set_role(member: Member, role: str) -> None:
    if role not in Member.Role.values:
        raise Refused(f"A role is one of {', '.join(Member.Role.values)}.", 400)
    _change(member, role=role)


def set_section(member: Member, section: str) -> None:
    section = " ".join(section.split())
    if len(section) > 200 or not section.isprintable():
        raise Refused("A section's name is plain text of at most 200 characters.", 400)
    _change(member, section=section)


def unlist(member: Member) -> None:
    """Undo a wrong match to a roster's row, so that the next import asks again who the row is."""
    _change(member, identity={})


def drop(member: Member) -> None:
    """Drop a member. They lose access, and their work is kept."""
    _change(member, dropped=True)


def restore(member: Member) -> None:
    _change(member, dropped=False)


def make_instructor(course: Course, user: User) -> None:
    place = {"role": Member.Role.INSTRUCTOR, "dropped": False, "guest": False}
    Member.objects.update_or_create(course=course, user=user, defaults=place)

"""Joining a course, and changing its members' roles, sections and enrolment."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from courses.identity.rows import subject_in
from courses.limits.guesses import JOIN_CODES
from courses.marks.deadline_changes import changing_course
from courses.marks.locks import lock_course
from courses.marks.releases import store_releases
from courses.marks.teams import follow_enrolment
from courses.models import Course, Member, User
from courses.models.content import new_join_code
from courses.models.gradebook import Change
from courses.models.people import LmsAccount
from courses.policy.cohort import only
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
        store_releases(lock_course(course.pk))
        had_one = instructors.exists()
        yield
        follow_enrolment(course)
        if had_one and not instructors.exists():
            raise Refused(f"“{course.title}” needs an instructor. Make someone else one first.")


def _change_on_record(member: Member, what: str, by: User | None, **values: object) -> list[Change]:
    with (
        changing_members(member.course),
        changing_course(member.course, only(member), None, what, by) as record,
    ):
        only(member).update(**values)
    return record.changes


def set_role(member: Member, role: str, by: User | None) -> list[Change]:
    if role not in Member.Role.values:
        raise Refused(f"A role is one of {', '.join(Member.Role.values)}.", 400)
    return _change_on_record(member, "Role changed", by, role=role)


def set_section(member: Member, section: str) -> None:
    section = " ".join(section.split())
    if len(section) > 200 or not section.isprintable():
        raise Refused("A section's name is plain text of at most 200 characters.", 400)
    member.section = section
    member.save(update_fields=["section"])


def unlist(member: Member) -> None:
    """Undo a wrong match: the next import asks again who the row is."""
    forget_lms_account(member)
    only(member).update(identity={})


def forget_lms_account(member: Member) -> None:
    """Stop the LMS account that the member was listed with from signing in as them."""
    if found := subject_in(member.identity):
        LmsAccount.objects.filter(user=member.user_id, issuer=found[0], subject=found[1]).delete()


def drop(member: Member, by: User | None) -> list[Change]:
    """Drop a member. They lose access, and their work is kept."""
    return _change_on_record(member, "Dropped from the course", by, dropped=True)


def restore(member: Member, by: User | None) -> list[Change]:
    return _change_on_record(member, "Restored to the course", by, dropped=False)


def make_instructor(course: Course, user: User) -> None:
    place = {"role": Member.Role.INSTRUCTOR, "dropped": False, "guest": False}
    Member.objects.update_or_create(course=course, user=user, defaults=place)

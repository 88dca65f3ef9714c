"""Joining a course, and who has which role in it."""

import re

from django.core.cache import cache
from django.db import transaction

from courses.models import Course, Member, User
from exercises.submissions import Refused

CODE_TRIES = 20
CODE_WINDOW_SECONDS = 600


def join(user: User, typed: str) -> Course:
    counter = f"join-code:{user.pk}"
    if (tries := cache.get(counter, 0)) >= CODE_TRIES:
        raise Refused("Too many wrong codes. Try again in ten minutes.", 429)
    if not (course := Course.objects.filter(join_code=re.sub(r"[^A-Z0-9]", "", typed.upper())).first()):
        cache.set(counter, tries + 1, CODE_WINDOW_SECONDS)
        raise Refused("No course has that code. Check it with your instructor.", 404)
    course.members.filter(user=user, guest=True).update(guest=False, dropped=False)
    if Member.objects.get_or_create(course=course, user=user)[0].dropped:
        raise Refused("You were dropped from this course. Ask your instructor to add you again.")
    return course


def set_role(member: Member, role: str) -> None:
    if role not in Member.Role.values:
        raise Refused(f"A role is one of {', '.join(Member.Role.values)}.", 400)
    with transaction.atomic():
        instructors = member.course.members.select_for_update().filter(
            role=Member.Role.INSTRUCTOR, dropped=False
        )
        if role != Member.Role.INSTRUCTOR and list(instructors) == [member]:
            raise Refused("A course needs an instructor. Make someone else one first.")
        member.role = role
        member.save(update_fields=["role"])

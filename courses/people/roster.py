"""Enrolling people from a sheet. It is safe to repeat: whoever is already there stays as they are."""

from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from courses.models import Course, Member, User
from grader.results import Unreadable
from grader.tables import read_table

COLUMNS = ("username", "email", "name", "section", "role")


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # New accounts, which have no password yet.
    created: list[User] = field(default_factory=list)


def enrol(course: Course, content: bytes, filename: str) -> Changes:
    table = read_table(content, filename, as_text=True).rename(
        columns=lambda name: str(name).lower().replace("-", "")
    )
    if not {"username", "email"} & set(table.columns):
        raise Unreadable(
            f"A roster needs a `username` or an `email` column. This one has: {', '.join(table.columns)}."
        )
    changes = Changes()
    with transaction.atomic():
        for row in table.reindex(columns=COLUMNS, fill_value="").itertuples(index=False):
            _enrol_one(course, dict(zip(COLUMNS, row, strict=True)), changes)
    return changes


def _enrol_one(course: Course, row: dict[str, str], changes: Changes) -> None:
    username, email = (row["username"] or row["email"]).lower(), row["email"].lower()
    user = User.objects.filter(username=username).first()
    try:
        if user is None:
            user = User(username=username, email=email, name=row["name"])
            user.set_unusable_password()
            user.full_clean(validate_unique=False)
            user.save()
            changes.created.append(user)
        elif email:
            validate_email(email)
        member = course.members.filter(user=user).first() or Member(course=course, user=user)
        before = (member.role, member.section, member.dropped)
        member.role, member.section = row["role"].lower() or member.role, row["section"] or member.section
        member.dropped = member.guest = False
        member.clean_fields()
    except ValidationError as error:
        raise Unreadable(f"“{username or row['name']}”: {' '.join(error.messages)}") from None
    same = before == (member.role, member.section, member.dropped)
    (changes.added if not member.pk else changes.unchanged if same else changes.updated).append(username)
    member.save()

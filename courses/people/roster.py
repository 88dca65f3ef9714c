"""Enrolling the people on a roster. It is safe to repeat, and a preview is the same import, rolled back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db import IntegrityError, transaction

from courses.marks.deadline_changes import changing_course
from courses.models import Course, Member, User
from courses.people.accounts import Newcomer, create_accounts
from courses.people.enrolment import changing_members
from courses.people.matching import Match, Matcher
from courses.people.sheets import NUMBERS, Row
from exercises.submissions import Refused

# In place of a username: none of the candidates is this person. No username holds a space.
NONE_OF_THEM = "none of them"


@dataclass(frozen=True)
class Decisions:
    # For a row's key, the username of the account that it means.
    accounts: Mapping[str, str] = field(default_factory=dict)
    accept_likely: bool = False
    # Usernames, of the unlisted and of the dropped.
    drop: Collection[str] = ()
    drop_all: bool = False
    restore: Collection[str] = ()
    restore_all: bool = False
    # Who decided, for the record. Empty for the command line.
    by: User | None = None


@dataclass
class Changes:
    added: list[Member] = field(default_factory=list)
    # The new accounts among the added.
    created: set[User] = field(default_factory=set)
    # Each with what changed, in words.
    updated: list[tuple[Member, str]] = field(default_factory=list)
    unchanged: list[Member] = field(default_factory=list)
    restored: list[Member] = field(default_factory=list)
    dropped: list[Member] = field(default_factory=list)
    # These three were left unchanged, because they need a decision.
    doubtful: list[Match] = field(default_factory=list)
    still_dropped: list[Member] = field(default_factory=list)
    unlisted: list[Member] = field(default_factory=list)

    def usernames(self) -> dict[str, list[str]]:
        groups = {
            "added": self.added,
            "updated": [member for member, _ in self.updated],
            "unchanged": self.unchanged,
            "restored": self.restored,
            "dropped": self.dropped,
            "still_dropped": self.still_dropped,
            "unlisted": self.unlisted,
        }
        return {what: [member.user.username for member in members] for what, members in groups.items()}

    def summary(self) -> str:
        counts = {what: len(names) for what, names in self.usernames().items()} | {
            "doubtful": len(self.doubtful)
        }
        said = (
            f"{count:,} {what.replace('_', ' ')}"
            for what, count in counts.items()
            if count or what == "added"
        )
        return ", ".join(said) + "."


def enrol(course: Course, rows: list[Row], decisions: Decisions, *, dry_run: bool = False) -> Changes:
    try:
        with transaction.atomic():
            with changing_members(course):
                changes = _enrol(course, Matcher(course, rows), decisions)
            transaction.set_rollback(dry_run)
    except IntegrityError as error:
        raise Refused(
            "One of these people was added just now. Nothing has changed: try again.", 409
        ) from error
    return changes


def _enrol(course: Course, matcher: Matcher, decisions: Decisions) -> Changes:
    changes = Changes()
    meant, new = _decide(matcher, decisions, changes)
    users = create_accounts([Newcomer(r.key, r.name, r.identity.get("email", ""), r.handles) for r in new])
    changes.created = set(users)
    fresh: list[Member] = []
    edited: list[Member] = []
    names, roles = {}, {member.pk: member.role for member in matcher.members.values()}
    for user, row in (meant | dict(zip(users, new, strict=True))).items():
        member = matcher.members.get(user) or Member(course=course, user=user, dropped=True, guest=True)
        if (
            not member.guest
            and member.dropped
            and not (decisions.restore_all or user.username in decisions.restore)
        ):
            changes.still_dropped.append(member)
            continue
        if row.name and user.name != row.name and user.name in ("", member.identity.get("name")):
            names[user] = row.name
        if _update_member(member, row, changes):
            (edited if member.pk else fresh).append(member)
    Member.objects.bulk_create(fresh)
    _rename(course, names)

    for member in matcher.unlisted():
        if not member.is_staff and member.user not in meant:
            is_dropped = decisions.drop_all or member.user.username in decisions.drop
            (changes.dropped if is_dropped else changes.unlisted).append(member)
    moved = [member.pk for member in (*changes.dropped, *changes.restored)]
    moved += [member.pk for member in edited if member.role != roles[member.pk]]
    with changing_course(course, course.members.filter(pk__in=moved), None, "Roster imported", decisions.by):
        for member in edited:
            # Quicker than `bulk_update`, whose CASE expressions are slow to build.
            member.save(update_fields=["role", "section", "identity", "dropped", "guest"])
        course.members.filter(pk__in=[member.pk for member in changes.dropped]).update(dropped=True)
    return changes


def _decide(matcher: Matcher, decisions: Decisions, changes: Changes) -> tuple[dict[User, Row], list[Row]]:
    """Return the rows that have an account, and those that need one."""
    if unknown := decisions.accounts.keys() - {match.row.key for match in matcher.matches}:
        raise Refused(f"Nobody on the sheet is listed as “{min(unknown)}”.", 400)
    in_course = {user.username: user for user in matcher.members if matcher.is_free(user)}
    meant: dict[User, Row] = {}
    new = []
    for match in matcher.matches:
        row, user, chosen = match.row, match.user, decisions.accounts.get(match.row.key)
        if not chosen and decisions.accept_likely and match.likely:
            chosen = match.likely.user.username
        if not chosen and match.candidates:
            changes.doubtful.append(match)
            continue
        if chosen and chosen not in (NONE_OF_THEM, user and user.username):
            candidates = {each.user.username: each.user for each in match.candidates}
            if not (user := candidates.get(chosen) or in_course.get(chosen)):
                raise Refused(f"{chosen} is someone else on the sheet, or is not in the course.", 400)
            if match.user in matcher.members:
                _replace_member(matcher.members[match.user], matcher.members.get(user))
                changes.dropped.append(matcher.members[match.user])
        if user is None:
            new.append(row)
        elif (first := meant.setdefault(user, row)) is not row:
            raise Refused(f"{user.username} cannot be both {first.key} and {row.key}.", 400)
    return meant, new


def _replace_member(old: Member, successor: Member | None) -> None:
    """Move a roster's row from one member to another.

    The old member is deleted or, if anything refers to them, dropped.
    """
    if successor:
        successor.identity = old.identity | successor.identity
        successor.extra_time = successor.extra_time or old.extra_time
        successor.save(update_fields=["identity", "extra_time"])
    relations = (
        each
        for each in Member._meta.get_fields(include_hidden=True)
        if each.auto_created and each.is_relation
    )
    if any(each.related_model._base_manager.filter(**{each.field.name: old}).exists() for each in relations):  # type: ignore[union-attr]
        Member.objects.filter(pk=old.pk).update(dropped=True, identity={})
        return
    Member.objects.filter(pk=old.pk).delete()
    unused = {
        "last_login": None,
        "password__startswith": "!",
        "is_superuser": False,
        "user_permissions": None,
    }
    User.objects.filter(pk=old.user_id, memberships=None, **unused).delete()


def _update_member(member: Member, row: Row, changes: Changes) -> bool:
    """Update a member from a row, and return whether they need saving. What the row omits is unchanged."""
    identity = member.identity | {
        name: value
        for name, value in row.identity.items()
        # A spreadsheet may have dropped the zeros that the LMS needs.
        if not (name in NUMBERS and member.identity.get(name, "").lstrip("0") == value)
    }
    role, section = row.role or member.role, row.section or member.section
    differences = {
        f"now {role}": role != member.role,
        f"now in {section}": section != member.section,
        "details from the sheet": identity != member.identity,
    }
    said = "; ".join(what for what, differs in differences.items() if differs)
    if member.dropped:
        (changes.added if member.guest else changes.restored).append(member)
    elif said:
        changes.updated.append((member, said))
    else:
        changes.unchanged.append(member)
        return False
    member.role, member.section, member.identity = role, section, identity
    member.dropped = member.guest = False
    return True


def _rename(course: Course, names: dict[User, str]) -> None:
    """Correct names that an earlier sheet gave, unless another course shows the name too."""
    shared = Member.objects.filter(user__in=list(names)).exclude(course=course).values_list("user", flat=True)
    for user in names.keys() - {User(pk=pk) for pk in shared}:
        user.name = names[user]
        user.save(update_fields=["name"])

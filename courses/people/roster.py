"""Enrolling the people on a roster. It is safe to repeat, and a preview is the same import, rolled back."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import IntegrityError, transaction

from courses.identity.exported import keep_blackboard_columns
from courses.identity.rows import Identity, Row
from courses.marks.deadline_changes import changing_course
from courses.models import Course, Member, User
from courses.people.accounts import Newcomer, create_accounts
from courses.people.corrections import correct_accounts
from courses.people.differences import Difference, differences, updated_identity
from courses.people.enrolment import changing_members, forget_lms_account
from courses.people.matching import Match, Matcher
from courses.people.references import references_to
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
    updated: list[Member] = field(default_factory=list)
    unchanged: list[Member] = field(default_factory=list)
    restored: list[Member] = field(default_factory=list)
    dropped: list[Member] = field(default_factory=list)
    # These three were left unchanged, because they need a decision.
    doubtful: list[Match] = field(default_factory=list)
    still_dropped: list[Member] = field(default_factory=list)
    unlisted: list[Member] = field(default_factory=list)
    # Old and new values, by account, for those who were in the course or had an account before.
    differences: dict[User, list[Difference]] = field(default_factory=dict)

    def usernames(self) -> dict[str, list[str]]:
        groups = {
            "added": self.added,
            "updated": self.updated,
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


def enrol(
    course: Course,
    rows: list[Row],
    decisions: Decisions,
    *,
    dry_run: bool = False,
    ignored_columns: Collection[str] = (),
) -> Changes:
    with _importing(course, dry_run=dry_run):
        changes, matcher = Changes(), Matcher(course, rows)
        meant, new = _decide(matcher, decisions, changes)
        users = create_accounts([Newcomer.of(row) for row in new])
        changes.created = set(users)
        for member in matcher.unlisted():
            if not member.is_staff and member.user not in meant:
                is_dropped = decisions.drop_all or member.user.username in decisions.drop
                (changes.dropped if is_dropped else changes.unlisted).append(member)
        _apply(course, matcher, meant | dict(zip(users, new, strict=True)), decisions, changes)
        keep_blackboard_columns(course, ignored_columns)
    return changes


def admit(course: Course, user: User, row: Row) -> Member:
    """Enrol or update one person whom an LMS has just signed in. Someone who was dropped stays so."""
    member = course.members.filter(user=user, guest=False).first()
    if member and (member.dropped or _details(member) == _details_after(member, row)):
        return member
    with _importing(course):
        changes, matcher = Changes(), Matcher(course, [row])
        for other in matcher.listed_as(row) - {user}:
            if other in matcher.unused:
                _replace_member(matcher, other, user, changes)
            else:
                # Marks for one LMS account must come from one member.
                twin = matcher.members[other]
                twin.identity = {k: v for k, v in twin.identity.items() if k not in ("issuer", "subject")}
                twin.save(update_fields=["identity"])
        _apply(course, matcher, {user: row}, Decisions(), changes)
    return course.members.get(user=user)


@contextmanager
def _importing(course: Course, *, dry_run: bool = False) -> Iterator[None]:
    try:
        with transaction.atomic():
            with changing_members(course):
                yield
            transaction.set_rollback(dry_run)
    except IntegrityError as error:
        raise Refused(
            "One of these people was added just now. Nothing has changed: try again.", 409
        ) from error


def _apply(
    course: Course, matcher: Matcher, meant: dict[User, Row], decisions: Decisions, changes: Changes
) -> None:
    """Give each account its row's place, and drop those whom `changes` lists as dropped."""
    fresh: list[Member] = []
    edited: list[Member] = []
    earlier: list[tuple[Member, Identity]] = []
    roles = {member.pk: member.role for member in matcher.members.values()}
    for user, row in meant.items():
        member, is_restored = (
            _place_of(matcher, user),
            decisions.restore_all or user.username in decisions.restore,
        )
        if member.dropped and not (member.guest or is_restored):
            changes.still_dropped.append(member)
            continue
        identity = member.identity
        if _update_member(member, row, changes):
            (edited if member.pk else fresh).append(member)
            earlier.append((member, identity))
    Member.objects.bulk_create(fresh)
    for user, made in correct_accounts(course, earlier, decisions.by).items():
        changes.differences.setdefault(user, []).extend(made)

    moved = [member.pk for member in (*changes.dropped, *changes.restored)]
    moved += [member.pk for member in edited if member.role != roles[member.pk]]
    with changing_course(course, course.members.filter(pk__in=moved), None, "Roster imported", decisions.by):
        for member in edited:
            # Quicker than `bulk_update`, whose CASE expressions are slow to build.
            member.save(update_fields=["role", "section", "identity", "extra_time", "dropped", "guest"])
        course.members.filter(pk__in=[member.pk for member in changes.dropped]).update(dropped=True)


def _place_of(matcher: Matcher, user: User) -> Member:
    """Return the account's place in the course. One who has none counts as a guest until it is saved."""
    if user not in matcher.members:
        matcher.members[user] = Member(course=matcher.course, user=user, dropped=True, guest=True)
    return matcher.members[user]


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
                _replace_member(matcher, match.user, user, changes)
        if user is None:
            new.append(row)
        elif (first := meant.setdefault(user, row)) is not row:
            raise Refused(f"{user.username} cannot be both {first.key} and {row.key}.", 400)
    return meant, new


def _replace_member(matcher: Matcher, leaver: User, user: User, changes: Changes) -> None:
    """Move a roster's row from one account to another.

    The old member is deleted or, if anything refers to them, dropped.
    """
    old, successor = matcher.members[leaver], _place_of(matcher, user)
    changes.dropped.append(old)
    successor.identity = old.identity | successor.identity
    successor.section = successor.section or old.section
    successor.extra_time = successor.extra_time or old.extra_time
    if successor.pk:
        successor.save(update_fields=["identity", "section", "extra_time"])
    forget_lms_account(old)
    if any(rows.exists() for rows, _ in references_to(old)):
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
    old, new = _details(member), _details_after(member, row)
    if member.dropped:
        (changes.added if member.guest else changes.restored).append(member)
    elif old != new:
        changes.updated.append(member)
    else:
        changes.unchanged.append(member)
        return False
    if not member.guest:
        changes.differences[member.user] = differences(old, new)
    member.role, member.section = new.pop("role"), new.pop("section")
    member.identity, member.dropped, member.guest = new, False, False
    return True


def _details(member: Member) -> dict[str, str]:
    return member.identity | {"section": member.section, "role": member.role}


def _details_after(member: Member, row: Row) -> dict[str, str]:
    place = {"section": row.section or member.section, "role": row.role or member.role}
    return updated_identity(member.identity, row) | place

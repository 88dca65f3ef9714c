"""Which account someone gets when an LMS launches them: no second one, and nobody else's."""

from django.db import IntegrityError, transaction
from django.db.models import Q

from courses.identity.rows import Row
from courses.models import Course, Member, User
from courses.models.people import AccountChange, LmsAccount
from courses.people import links
from courses.people.accounts import Newcomer, add_aliases, create_accounts
from courses.people.matching import Matcher
from courses.people.merging import merge_accounts
from exercises.submissions import Refused


def known_account(row: Row) -> User | None:
    """Return the account that the person's launches already sign in to."""
    found = LmsAccount.objects.filter(**_subject(row)).select_related("user").first()
    return found.user if found else None


def account_for(row: Row, course: Course | None) -> User | None:
    """Return the person's account, which is made if they have none.

    Return None if an account looks like theirs and nothing proves it. They then sign in to it and `connect`
    it, or take a `separate_account`.
    """
    user = known_account(row)
    if user and user.last_login:
        return user
    [match] = Matcher(course, [row]).matches
    if match.candidates:
        return None
    if user or not match.user:
        return user or _create(row)
    return _claim(match.user, row, course)


def separate_account(row: Row, course: Course | None) -> User:
    """Return an account for someone who says that none of those which look like theirs is."""
    if user := known_account(row):
        return user
    [match] = Matcher(course, [row]).matches
    return (match.user and _claim(match.user, row, course)) or _create(row)


@transaction.atomic
def connect(user: User, row: Row) -> None:
    """Let launches sign in to an account that the person has just proved to be theirs."""
    if (other := known_account(row)) == user:
        return
    if other and (other.last_login or other.has_usable_password()):
        raise Refused(
            f"Your LMS account already signs in as {other.username}. "
            "If both accounts are yours, the site's administrator can merge them.",
            409,
        )
    if _has_another_subject(user, row):
        raise Refused(f"Someone else's account in this LMS already signs in as {user.username}.", 409)
    if other:
        # The LMS's list of members made it, and nobody has used it.
        merge_accounts(user, other, user)
    _bind(user, row)
    add_aliases({user: row.handles})


def _subject(row: Row) -> dict[str, str]:
    assert row.subject is not None
    return {"issuer": row.subject[0], "subject": row.subject[1]}


def _has_another_subject(user: User, row: Row) -> bool:
    return user.lms_accounts.filter(issuer=_subject(row)["issuer"]).exists()


def _create(row: Row) -> User:
    try:
        with transaction.atomic():
            return create_accounts([Newcomer.of(row)])[0]
    except IntegrityError as error:
        # Two launches at once.
        if user := known_account(row):
            return user
        raise Refused("An account with your username was made just now. Open the link again.", 409) from error


@transaction.atomic
def _claim(user: User, row: Row, course: Course | None) -> User | None:
    """Connect the account that a roster matched with the row, unless that could give away too much."""
    if not user.is_active or _has_another_subject(user, row):
        return None
    staff_places = user.memberships.exclude(role=Member.Role.STUDENT)
    is_unused = not (user.last_login or user.has_usable_password())
    if is_unused:
        staff_places = staff_places.exclude(course=course)
    has_rights = User.objects.filter(Q(is_superuser=True) | ~Q(user_permissions=None), pk=user.pk).exists()
    if has_rights or staff_places.exists():
        return None
    # An instructor can match a row with any member, so that alone opens no more than their link would.
    is_cared_for = course and links.in_the_care_of(Course.objects.filter(pk=course.pk)).contains(user)
    if not (is_cared_for or user.aliases.filter(pk__in=row.handles if is_unused else row.logins).exists()):
        return None
    _bind(user, row)
    return user


def _bind(user: User, row: Row) -> None:
    LmsAccount.objects.get_or_create(**_subject(row), defaults={"user": user})
    AccountChange.objects.create(user=user, what=f"Connected to an account at {_subject(row)['issuer']}")

"""One-time links with which someone chooses a password, so that a site needs no mail."""

import re
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from courses.models import Course, Member, User
from courses.models.people import SignInLink
from courses.people.accounts import end_access
from exercises.folders import digest
from exercises.submissions import Refused

# Links are handed out before term starts.
LIFETIME = timedelta(days=21)
BEYOND_REACH = (
    "Only the site's administrator can make a link for an instructor, or for someone who has a place in "
    "another course, signs in through the campus or may create courses. Someone who has never signed in "
    "can also get one from the course that enrolled them first."
)


def within_reach(maker: User | None) -> QuerySet[User]:
    """Return the accounts for which `maker` may make a link.

    Whoever holds a link can take over its account, so an instructor's link must open nothing but their own
    courses, unless it is the first link for an account that one of those courses made.
    """
    if maker is None or maker.is_superuser:
        return User.objects.filter(is_active=True)
    return in_the_care_of(_taught_by(maker))


def in_the_care_of(courses: QuerySet[Course]) -> QuerySet[User]:
    """Return the accounts whose way of signing in the instructor of these courses may change."""
    places, theirs = Member.objects.filter(user=OuterRef("pk")), _places_in(courses)
    is_theirs_to_start = Q(last_login=None, password__startswith="!", first_place__in=theirs)
    return (
        _without_rights_beyond(courses)
        .alias(first_place=Subquery(places.order_by("pk").values("pk")[:1]))
        .filter(~Exists(places.exclude(pk__in=theirs)) | is_theirs_to_start)
    )


def _without_rights_beyond(courses: QuerySet[Course]) -> QuerySet[User]:
    """Return these courses' students and assistants who are no more than students anywhere else."""
    theirs = _places_in(courses)
    staff_elsewhere = Member.objects.exclude(role=Member.Role.STUDENT).exclude(pk__in=theirs)
    return (
        User.objects.filter(pk__in=theirs.values("user"), is_active=True, is_superuser=False)
        .filter(user_permissions=None, groups=None, socialaccount__isnull=True)
        .exclude(pk__in=staff_elsewhere.values("user"))
    )


def _places_in(courses: QuerySet[Course]) -> QuerySet[Member]:
    return Member.objects.filter(course__in=courses, guest=False).exclude(role=Member.Role.INSTRUCTOR)


def _taught_by(user: User) -> QuerySet[Course]:
    places = user.memberships.filter(role=Member.Role.INSTRUCTOR, dropped=False)
    return Course.objects.filter(pk__in=places.values("course"))


def waiting() -> QuerySet[Member]:
    """Return the members who have no way to sign in yet."""
    unused = Member.objects.filter(dropped=False, user__last_login=None, user__password__startswith="!")
    return unused.exclude(identity__has_key="subject")


def make_links(users: Iterable[User], maker: User | None) -> dict[User, str]:
    """Return the path of a new link for each person whom the maker may make one for.

    Earlier links still work.
    """
    users = list(users)
    allowed = set(within_reach(maker).filter(pk__in=[user.pk for user in users]).values_list("pk", flat=True))
    # It may be typed from paper: no characters that look alike.
    codes = {
        user: get_random_string(16, "abcdefghjkmnpqrstuvwxyz23456789") for user in users if user.pk in allowed
    }
    SignInLink.objects.filter(made_at__lt=timezone.now() - LIFETIME).delete()
    SignInLink.objects.bulk_create(
        SignInLink(digest=digest(code.encode()), user=user, made_by=maker) for user, code in codes.items()
    )
    stem = reverse("sign-in-link", args=["-"]).removesuffix("-/")
    return {user: f"{stem}{'-'.join(re.findall('....', code))}/" for user, code in codes.items()}


@transaction.atomic
def replace_link(user: User, maker: User | None) -> str:
    """Return the path of a new link, and end the earlier ones. The old password works until it is used."""
    user.links.all().delete()
    if not (path := make_links([user], maker).get(user)):
        raise Refused(BEYOND_REACH)
    return path


def link_with(code: str) -> SignInLink | None:
    """Return the valid link with this code, if there is one.

    It outlives a student's joining another course, but not their gaining any rights.
    """
    link = (
        SignInLink.objects.select_related("user", "made_by")
        .filter(Q(user__last_login=None) | Q(user__last_login__lt=F("made_at")))
        .filter(pk=digest(code.lower().replace("-", "").encode()), made_at__gt=timezone.now() - LIFETIME)
        .first()
    )
    if not link:
        return None
    maker = link.made_by
    allowed = (
        within_reach(None) if not maker or maker.is_superuser else _without_rights_beyond(_taught_by(maker))
    )
    return link if allowed.filter(pk=link.user_id).exists() else None


@transaction.atomic
def use_link(link: SignInLink, password: str) -> None:
    if not link.delete()[0]:
        raise Refused("This link has just been used.", 410)
    end_access(link.user, password)

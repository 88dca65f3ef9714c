"""The site's administrators: creating the first one, and the rights that only they can give."""

from datetime import timedelta

from django.contrib.auth.models import Permission
from django.core import signing
from django.db import transaction
from django.http import Http404
from django.urls import reverse

from courses.models import User
from exercises.submissions import Refused

SETUP_LIFETIME = timedelta(days=1)
_SALT = "first administrator"


def require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise Http404


def _has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def setup_path() -> str | None:
    """Return the path that creates the first administrator, or None if there is one.

    It is signed, so only someone with the site's key can have it.
    """
    return None if _has_administrator() else reverse("setup", args=[signing.dumps(1, salt=_SALT)])


def require_setup_key(key: str) -> None:
    try:
        signing.loads(key, salt=_SALT, max_age=SETUP_LIFETIME)
    except signing.BadSignature:
        raise Http404 from None
    if _has_administrator():
        raise Http404


@transaction.atomic
def set_administrator(user: User, is_one: bool) -> None:
    if not is_one and list(User.objects.select_for_update().filter(is_superuser=True)) == [user]:
        raise Refused("The site needs an administrator. Make someone else one first.")
    user.is_superuser = is_one
    user.save(update_fields=["is_superuser"])


def course_creation() -> Permission:
    return Permission.objects.get(content_type__app_label="courses", codename="add_course")


def set_may_create_courses(user: User, may: bool) -> None:
    (user.user_permissions.add if may else user.user_permissions.remove)(course_creation())

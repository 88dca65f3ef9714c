"""API tokens, and the links with which someone who has no password yet chooses one."""

import secrets

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.urls import reverse

from courses.models import Token, User
from exercises.folders import digest


def new_token(user: User) -> str:
    token = f"fw_{secrets.token_urlsafe(32)}"
    Token.objects.create(digest=digest(token.encode()), user=user)
    return token


def user_with(token: str) -> User | None:
    return User.objects.filter(tokens=digest(token.encode()), is_active=True).first()


def sign_in_path(user: User) -> str:
    """It works once: choosing a password is what ends it."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=key)

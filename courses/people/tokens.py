"""API tokens."""

import secrets

from courses.models import Token, User
from exercises.folders import digest


def new_token(user: User) -> str:
    token = f"fw_{secrets.token_urlsafe(32)}"
    Token.objects.create(digest=digest(token.encode()), user=user)
    return token


def user_with(token: str) -> User | None:
    return User.objects.filter(tokens=digest(token.encode()), is_active=True).first()

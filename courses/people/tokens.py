"""API tokens."""

import secrets

from courses.models import Token, User
from exercises.folders import digest
from exercises.submissions import Refused

MAX_TOKENS = 100
MAX_NAME = 60


def new_token(user: User, name: str = "") -> str:
    """Make a token and return it. Only its digest is stored."""
    if len(name := " ".join(name.split())) > MAX_NAME or "\0" in name:
        raise Refused(f"A token's name is plain text of at most {MAX_NAME} characters.", 400)
    if user.tokens.count() >= MAX_TOKENS:
        raise Refused(f"An account can have at most {MAX_TOKENS} tokens. Revoke one first.", 400)
    token = f"fw_{secrets.token_urlsafe(32)}"
    Token.objects.create(digest=digest(token.encode()), user=user, name=name)
    return token


def user_with(token: str) -> User | None:
    return User.objects.filter(tokens=digest(token.encode()), is_active=True).first()

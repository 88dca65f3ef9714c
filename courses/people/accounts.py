"""Creating accounts for people whom a roster, an LMS or the campus identifies, and revoking their access."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from django.contrib.auth.hashers import make_password

from courses.identity.rows import Row
from courses.models import User
from courses.models.people import Alias, LmsAccount


@dataclass(frozen=True)
class Newcomer:
    # The username that they would like.
    wanted: str
    name: str
    email: str
    handles: Collection[str]
    # The LMS that described them, with its id for them.
    subject: tuple[str, str] | None = None

    @classmethod
    def of(cls, row: Row) -> "Newcomer":
        return cls(row.username or row.key, row.name, row.address, row.handles, row.subject)


def plain_username(wanted: str) -> str:
    return re.sub(r"[^\w.@+-]", "", wanted.lower())[:140] or "person"


def free_usernames(wanted: Sequence[str]) -> list[str]:
    """Return the wanted usernames, without forbidden characters and with a number on any that is taken."""
    stems = [plain_username(each) for each in wanted]
    taken = set(User.objects.filter(username__in=stems).values_list("username", flat=True))
    asked, usernames = set(stems), []
    for stem in stems:
        if (username := stem) in taken:
            numbered = (f"{stem}-{number}" for number in count(2))
            unasked = (each for each in numbered if each not in taken and each not in asked)
            username = next(each for each in unasked if not User.objects.filter(username=each).exists())
        taken.add(username)
        usernames.append(username)
    return usernames


def create_accounts(newcomers: Sequence[Newcomer]) -> list[User]:
    """Create accounts, which have no password until they use a sign-in link."""
    usernames = free_usernames([newcomer.wanted for newcomer in newcomers])
    users = User.objects.bulk_create(
        User(username=username, name=new.name[:200], email=new.email.lower(), password=make_password(None))
        for username, new in zip(usernames, newcomers, strict=True)
    )
    add_aliases({user: newcomer.handles for user, newcomer in zip(users, newcomers, strict=True)})
    LmsAccount.objects.bulk_create(
        LmsAccount(issuer=new.subject[0], subject=new.subject[1], user=user)
        for user, new in zip(users, newcomers, strict=True)
        if new.subject
    )
    return users


def add_aliases(handles: Mapping[User, Collection[str]]) -> None:
    """Record handles as aliases of their accounts. A handle stays with the first account that got it."""
    aliases = (Alias(handle=handle, user=user) for user, given in handles.items() for handle in given)
    Alias.objects.bulk_create(aliases, ignore_conflicts=True)


def end_access(user: User, new_password: str | None = None) -> None:
    """End every session, API token and sign-in link of the account, and its old password."""
    user.set_password(new_password)
    user.save(update_fields=["password"])
    user.tokens.all().delete()
    user.links.all().delete()

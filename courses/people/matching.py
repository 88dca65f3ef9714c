"""Matching each row of a roster to an account.

A match is certain only if it rests on what a roster or the campus said before. Anyone can register any name,
username or address, so staff must confirm a match that rests on those.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import islice

from django.db.models import Exists, OuterRef, Q

from courses.models import Course, Member, User, Work
from courses.models.people import Alias
from courses.people.sheets import Row, handles_in, name_words, numbers_in
from grader.results import Unreadable

MAX_CANDIDATES = 10


@dataclass(frozen=True)
class Candidate:
    user: User
    member: Member | None
    # What agrees with the row, of "username", "address", "name", "number" and "earlier roster".
    agrees: list[str]

    @property
    def joined(self) -> bool:
        return bool(self.member and not self.member.dropped)


@dataclass
class Match:
    row: Row
    # The account that is certainly meant. With no candidates either, the person is new.
    user: User | None = None
    candidates: list[Candidate] = field(default_factory=list)

    @property
    def likely(self) -> Candidate | None:
        """Return the only candidate, if they joined by code and agree in name and in username or address."""
        if len(self.candidates) != 1 or self.row.role not in ("", Member.Role.STUDENT):
            return None
        [only] = self.candidates
        by_handle = {"username", "address"} & {*only.agrees}
        return only if only.joined and by_handle and ("name" in only.agrees or not self.row.name) else None


def _index(pairs: Iterable[tuple[Hashable, User]]) -> defaultdict[Hashable, list[User]]:
    index = defaultdict(list)
    for key, user in pairs:
        index[key].append(user)
    return index


class Matcher:
    """Matches rows to accounts, with as many queries for a thousand rows as for one."""

    def __init__(self, course: Course, rows: list[Row]) -> None:
        members = course.members.select_related("user").order_by("user__name", "user__username")
        members = members.annotate(has_work=Exists(Work.objects.filter(member=OuterRef("pk"))))
        self.members: dict[User, Member] = {member.user: member for member in members}
        self._unused = {each.user for each in members if not (each.has_work or each.user.last_login)}
        enrolled = [member for member in members if not member.guest]
        handles = {handle for row in rows for handle in row.handles}

        self._by_handle = _index((h, each.user) for each in enrolled for h in handles_in(each.identity))
        self._by_number = _index((n, each.user) for each in enrolled for n in numbers_in(each.identity))
        self._by_listed_name = _index((_listed_name(each), each.user) for each in enrolled)
        self._vouched = {
            each.pk: each.user for each in Alias.objects.filter(pk__in=handles).select_related("user")
        }

        registered = User.objects.filter(Q(username__in=handles) | Q(email__in=handles), is_active=True)
        self._by_claim = _index((h, user) for user in registered for h in (user.username, user.email.lower()))
        present = [member.user for member in enrolled if not member.dropped]
        self._by_name = _index((name_words(user.name), user) for user in present)
        self._by_stem = _index(
            (_stem(h), user) for user in present for h in (user.username, user.email.lower())
        )

        self.matches = [Match(row, self._certain(row)) for row in rows]
        self._settled: dict[User, Row] = {}
        for match in self.matches:
            if match.user and (first := self._settled.setdefault(match.user, match.row)) is not match.row:
                raise Unreadable(f"{first.key} and {match.row.key} are both {match.user}. Remove one row.")
        for match in self.matches:
            match.candidates = self._candidates(match)

    def unlisted(self) -> list[Member]:
        """Return members whom no row means or might mean."""
        meant = {*self._settled, *(each.user for match in self.matches for each in match.candidates)}
        return [member for user, member in self.members.items() if user not in meant and not member.dropped]

    def is_free(self, user: User) -> bool:
        return user not in self._settled

    def _certain(self, row: Row) -> User | None:
        namesakes = self._by_listed_name[name_words(row.name)] if row.name else []
        found = {user for handle in row.handles for user in self._by_handle[handle]}
        # A number alone may be a typing mistake.
        found |= {
            u for number in row.numbers for u in self._by_number[number] if u in namesakes or not row.name
        }
        if not (row.handles or row.numbers):
            found = set(namesakes)
        # Another course's roster can give a student's place, but no staff role.
        if not found and row.role in ("", Member.Role.STUDENT):
            found = {self._vouched[handle] for handle in row.handles if handle in self._vouched}
            # Whoever reads the account's mail can reset its password.
            if (email := row.identity.get("email")) and any(
                u.email not in ("", email.lower()) for u in found
            ):
                return None
        return found.pop() if len(found) == 1 else None

    def _candidates(self, match: Match) -> list[Candidate]:
        row = match.row
        if match.user and match.user not in self._unused:
            return []
        alike = [user for handle in row.handles for user in self._by_stem[_stem(handle)]]
        alike += self._by_name[name_words(row.name)] if row.name else []
        if match.user:
            # They may have ignored the account that a roster made, and joined by code with another.
            alike = [user for user in alike if not self.members[user].identity]
        else:
            alike += [
                user for handle in row.handles for user in self._by_claim[handle] + self._by_handle[handle]
            ]
            alike += [self._vouched[handle] for handle in row.handles if handle in self._vouched]
            alike += [user for number in row.numbers for user in self._by_number[number]]
        free = filter(self.is_free, dict.fromkeys(alike))
        return [self._candidate(row, user) for user in islice(free, MAX_CANDIDATES)]

    def _candidate(self, row: Row, user: User) -> Candidate:
        agrees = {
            "name": row.name and name_words(row.name) == name_words(user.name),
            "username": user.username in row.handles,
            "address": user.email.lower() in row.handles,
            "number": any(user in self._by_number[number] for number in row.numbers),
            "earlier roster": any(user in (self._vouched.get(h), *self._by_handle[h]) for h in row.handles),
        }
        return Candidate(user, self.members.get(user), [what for what, does in agrees.items() if does])


def _listed_name(member: Member) -> tuple[str, ...]:
    return name_words(member.identity.get("name", ""))


def _stem(handle: str) -> str:
    return handle.partition("@")[0]

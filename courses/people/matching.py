"""Matching each row of a roster to an account.

A match is certain only if it rests on what a roster, an LMS or the campus said before, and nothing that they
said contradicts it. Anyone can register any name, username or address, so staff must confirm a match that
rests on those.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Lower

from courses.identity.rows import (
    HANDLES,
    Identity,
    Row,
    conflict,
    handles_in,
    name_words,
    numbers_in,
    subject_in,
)
from courses.models import Course, Member, User, Work
from courses.models.people import Alias, LmsAccount
from courses.people.differences import Difference, differences, updated_identity
from grader.results import Unreadable

MAX_CANDIDATES = 10


@dataclass(frozen=True)
class Candidate:
    user: User
    member: Member | None
    # What agrees with the row, of "username", "address", "name", "number" and "earlier roster".
    agrees: list[str]
    # What the row would replace of that which an earlier roster said.
    replaces: list[Difference]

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
        by_handle = {"username", "address"} & {*only.agrees} and not only.replaces
        return only if only.joined and by_handle and ("name" in only.agrees or not self.row.name) else None


def _index(pairs: Iterable[tuple[Hashable, User]]) -> defaultdict[Hashable, list[User]]:
    index = defaultdict(list)
    for key, user in pairs:
        index[key].append(user)
    return index


class Matcher:
    """Matches rows to accounts, with as many queries for a thousand rows as for one."""

    def __init__(self, course: Course | None, rows: list[Row]) -> None:
        self.course = course
        members = Member.objects.filter(course=course).select_related("user")
        members = members.annotate(has_work=Exists(Work.objects.filter(member=OuterRef("pk"))))
        members = members.order_by("user__name", "user__username")
        self.members: dict[User, Member] = {member.user: member for member in members}
        self.unused = {each.user for each in members if not (each.has_work or each.user.last_login)}
        enrolled = [member for member in members if not member.guest]
        handles = {handle for row in rows for handle in row.handles}

        self._by_subject = _index((subject_in(each.identity), each.user) for each in enrolled)
        self._by_handle = _index((h, each.user) for each in enrolled for h in handles_in(each.identity))
        self._by_number = _index((n, each.user) for each in enrolled for n in numbers_in(each.identity))
        self._by_listed_name = _index((_listed_name(each), each.user) for each in enrolled)

        aliases = Alias.objects.filter(pk__in=handles).select_related("user")
        self._vouched = {each.pk: each.user for each in aliases}
        known = LmsAccount.objects.filter(subject__in=[row.subject[1] for row in rows if row.subject])
        self._launching = {(each.issuer, each.subject): each.user for each in known.select_related("user")}
        elsewhere = _listed_elsewhere(course, handles, aliases.values("user"))
        self._listed_elsewhere = _index(
            (h, each.user) for each in elsewhere for h in handles_in(each.identity)
        )
        self._described: dict[User, list[Identity]] = defaultdict(list)
        for each in elsewhere:
            self._described[each.user].append(each.identity)

        registered = User.objects.filter(Q(username__in=handles) | Q(email__in=handles), is_active=True)
        self._by_claim = _index((h, user) for user in registered for h in (user.username, user.email.lower()))
        present = [member.user for member in enrolled if not member.dropped]
        self._by_name = _index((name_words(user.name), user) for user in present)
        self._by_stem = _index(
            (_stem(h), user) for user in present for h in (user.username, user.email.lower())
        )

        self.matches = [Match(row, self._certain(row)) for row in rows]
        self._doubt_shared_accounts()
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

    def listed_as(self, row: Row) -> set[User]:
        """Return the members whom an earlier roster of this course described as this row does."""
        if row.subject and self._by_subject[row.subject]:
            return set(self._by_subject[row.subject])
        namesakes = self._by_listed_name[name_words(row.name)] if row.name else []
        found = {user for handle in row.handles for user in self._by_handle[handle]}
        # A number alone may be a typing mistake.
        found |= {
            u for number in row.numbers for u in self._by_number[number] if u in namesakes or not row.name
        }
        if not (row.handles or row.numbers or row.subject):
            found = set(namesakes)
        return {user for user in found if not conflict(row.identity, self.members[user].identity)}

    def _certain(self, row: Row) -> User | None:
        if user := self._by_own_subject(row):
            return user
        found = self.listed_as(row)
        # Another course's roster can give a student's place, but no staff role.
        if not found and row.role in ("", Member.Role.STUDENT):
            found = {self._vouched[handle] for handle in row.handles if handle in self._vouched}
            if any(self._contradicts(row, user) for user in found):
                return None
        user = found.pop() if len(found) == 1 else None
        return None if user and row.subject and self._rests_on_own_address(row, user) else user

    def _rests_on_own_address(self, row: Row, user: User) -> bool:
        """Return whether only an address, which an LMS may let people edit, leads to an account of worth."""
        member = self.members.get(user)
        if not (user.last_login or user.has_usable_password() or (member and member.is_staff)):
            return False
        return not (
            any(user in (self._vouched.get(login), *self._by_handle[login]) for login in row.logins)
            or any(user in self._by_number[number] for number in row.numbers)
        )

    def _by_own_subject(self, row: Row) -> User | None:
        return row.subject and next(iter(self._by_subject[row.subject]), self._launching.get(row.subject))

    def _contradicts(self, row: Row, user: User) -> bool:
        """Return whether the row may be someone else than the account that has one of its handles."""
        # Whoever reads the account's mail can reset its password.
        if "email" in row.identity and user.email not in ("", *row.handles):
            return True
        here = self.members.get(user)
        described = (
            [here.identity] if here and here.identity else self._described[user] or [{"name": user.name}]
        )
        return any(conflict(row.identity, identity) for identity in described)

    def _doubt_shared_accounts(self) -> None:
        """Leave in doubt an LMS's people who lead to one account. A sheet can be mended, but they cannot."""
        meant = Counter(match.user for match in self.matches)
        for match in self.matches:
            if meant[match.user] > 1 and match.row.subject and not self._by_own_subject(match.row):
                match.user = None

    def _candidates(self, match: Match) -> list[Candidate]:
        row = match.row
        if match.user and match.user not in self.unused:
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
            alike += [user for handle in row.handles for user in self._listed_elsewhere[handle]]
            alike += [user for number in row.numbers for user in self._by_number[number]]
        free = filter(self.is_free, dict.fromkeys(alike))
        return [self._candidate(row, user) for user in islice(free, MAX_CANDIDATES)]

    def _candidate(self, row: Row, user: User) -> Candidate:
        agrees = {
            "name": row.name and name_words(row.name) == name_words(user.name),
            "username": user.username in row.handles,
            "address": user.email.lower() in row.handles,
            "number": any(user in self._by_number[number] for number in row.numbers),
            "earlier roster": any(
                user in (self._vouched.get(h), *self._by_handle[h], *self._listed_elsewhere[h])
                for h in row.handles
            ),
        }
        old = member.identity if (member := self.members.get(user)) else {}
        replaces = [each for each in differences(old, updated_identity(old, row)) if each.old]
        return Candidate(user, member, [what for what, does in agrees.items() if does], replaces)


def _listed_elsewhere(course: Course | None, handles: set[str], users: QuerySet) -> list[Member]:
    """Return the places in other courses whose rosters gave any of these handles, or these users."""
    members = Member.objects.exclude(course=course).exclude(identity={})
    wanted = Q(user__in=users)
    for name in HANDLES:
        members = members.alias(**{f"listed_{name}": Lower(KT(f"identity__{name}"))})
        wanted |= Q(**{f"listed_{name}__in": handles})
    return list(members.filter(wanted).select_related("user"))


def _listed_name(member: Member) -> tuple[str, ...]:
    return name_words(member.identity.get("name", ""))


def _stem(handle: str) -> str:
    return handle.partition("@")[0]

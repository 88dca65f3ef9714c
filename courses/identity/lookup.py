"""Finding the member whom a sheet's row names, for sheets that enrol nobody."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from django.db.models import QuerySet

from courses.identity.rows import Row, conflict, handles_in, name_words, numbers_in
from courses.models import Member
from grader.results import Unreadable


class MemberFinder:
    """Finds members by what rosters said of them and, where that names nobody, by their accounts.

    So someone who registers a rostered classmate's username or name is not taken for them.
    """

    def __init__(self, members: QuerySet[Member]) -> None:
        self._listed: dict[Hashable, set[Member]] = defaultdict(set)
        self._registered: dict[Hashable, set[Member]] = defaultdict(set)
        for member in members.select_related("user"):
            identity, user = member.identity, member.user
            numbers = [("number", number) for number in numbers_in(identity)]
            for key in (*handles_in(identity), *numbers, name_words(identity.get("name", ""))):
                self._listed[key].add(member)
            for key in (user.username.lower(), user.email.lower(), name_words(user.name)):
                self._registered[key].add(member)

    def find(self, row: Row) -> Member:
        """Return the one member whom the row names. Raise `Unreadable`, with the cause, if there is none."""
        keys = [*row.handles, *(("number", number) for number in row.numbers)]
        named = self._having([name_words(row.name)] if row.name else [])
        found = self._having(keys) if keys else named
        if not found:
            alike = f" The name is that of {_usernames(named)}, but nothing else agrees." if named else ""
            given = ", ".join(row.handles + row.numbers)
            raise Unreadable(f"Nobody here is “{row.label}”{f' ({given})' * bool(row.name and keys)}.{alike}")
        if len(found) > 1:
            advice = "Mend the row" if keys else "Add a `username` column"
            raise Unreadable(f"“{row.label}” could be {_usernames(found)}. {advice}.")
        [member] = found
        if differs := _disagreement(row, member, named):
            raise Unreadable(
                f"“{row.label}” would be {member.user} ({member.user.username}), "
                f"but the {differs} disagrees. Mend the row."
            )
        return member

    def _having(self, keys: Iterable[Hashable]) -> set[Member]:
        return {each for key in keys for each in self._listed[key] or self._registered[key]}


def _disagreement(row: Row, member: Member, namesakes: set[Member]) -> str:
    """Return "ID" or "name" if the row's is not the member's, as when one column was sorted alone."""
    if conflict(row.identity, member.identity) == "ID":
        return "ID"
    words = {*name_words(row.name)}
    names = [{*name_words(name)} for name in (member.user.name, member.identity.get("name")) if name]
    is_anothers = namesakes and words not in names
    return "name" if is_anothers or (words and names and all(map(words.isdisjoint, names))) else ""


def _usernames(members: set[Member]) -> str:
    return " or ".join(sorted(member.user.username for member in members)[:5])

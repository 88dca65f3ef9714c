"""Who shares work in group homework, and the deadline that they share.

A group has one real `Work` for each item, which holds the attempts and is in the name of one enrolled member.
Each other member has a copy of its summary, so whatever reads one student's marks need not know of groups.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import IntegerField, Q, QuerySet
from django.db.models.functions import Coalesce

from courses.models import Assignment, Attempt, Extension, Member, User, Work
from courses.models.competitions import Seat, Team


class GroupTerms(NamedTuple):
    """A group has the latest extension of its members, and the fewest late days."""

    team: int
    due: datetime | None
    window_from: datetime | None
    # The most late days that a member has spent on other assignments.
    spent_elsewhere: int


def group_of(member: Member, homework: Assignment) -> Team | None:
    return Team.objects.filter(homework=homework, seats__member=member).first()


def members_in(team: Team | int) -> QuerySet[Member]:
    return Member.objects.filter(seats__team=team).order_by("pk")


def shared_work(work: Work) -> Work:
    """Return the work that holds the attempts: this one or, for a copy, the group's."""
    if not work.is_copy:
        return work
    return Work.objects.select_related("variant").get(group=work.group_id, item=work.item_id, is_copy=False)


def works_of(member: Member) -> QuerySet[Work]:
    """Return the works that hold the member's attempts: their own, and their groups'."""
    return Work.objects.filter(Q(member=member) | Q(group__in=member.seats.values("team")), is_copy=False)


def members_sharing(works: QuerySet[Work]) -> QuerySet[Member]:
    """Return everyone whose marks these works give."""
    seats = Seat.objects.filter(team__in=works.values("group"))
    return Member.objects.filter(Q(pk__in=works.values("member")) | Q(pk__in=seats.values("member")))


def sharing_member(work: str) -> Coalesce:
    """Return an expression that repeats a row for each member who shares the work at this path."""
    return Coalesce(f"{work}__group__seats__member", f"{work}__member", output_field=IntegerField())


def whole_groups(works: QuerySet[Work]) -> QuerySet[Work]:
    """Return these works, with every other member's row for each one that is a group's."""
    rows = list(works.values_list("pk", "group", "item"))
    shared = {(group, item) for _, group, item in rows if group}
    others = Work.objects.filter(group__in={group for group, _ in shared}).values_list("pk", "group", "item")
    keys = {pk for pk, _, _ in rows} | {pk for pk, group, item in others if (group, item) in shared}
    return Work.objects.filter(pk__in=keys)


def with_teammates(members: Collection[int]) -> set[int]:
    """Return these members, and everyone with whom they share any homework."""
    teams = Seat.objects.filter(member__in=members, team__homework__retired=False).values("team")
    return {*members, *Seat.objects.filter(team__in=teams).values_list("member", flat=True)}


def members_by_team(seats: QuerySet[Seat]) -> dict[int, list[int]]:
    members = defaultdict(list)
    for team, member in seats.order_by("pk").values_list("team", "member"):
        members[team].append(member)
    return dict(members)


def group_terms(members: Collection[int]) -> dict[int, dict[int, GroupTerms]]:
    """Return, for each of these members who is in a group, its terms by assignment."""
    teams = Seat.objects.filter(member__in=members, team__homework__retired=False).values("team")
    return _terms_by_member(Seat.objects.filter(team__in=teams))


def terms_of(group: Team) -> GroupTerms:
    """Return one group's terms, even if its homework has been withdrawn."""
    [terms] = {each for own in _terms_by_member(group.seats.all()).values() for each in own.values()}
    return terms


def _terms_by_member(seats: QuerySet[Seat]) -> dict[int, dict[int, GroupTerms]]:
    groups = defaultdict(list)
    for team, homework, member in seats.values_list("team", "team__homework", "member"):
        groups[team, homework].append(member)
    if not groups:
        return {}
    given = Extension.objects.filter(member__in=seats.values("member")).order_by("pk")
    extensions = {
        (member, homework): (due, start or due)
        for member, homework, due, start in given.values_list("member", "assignment", "due", "window_from")
    }
    spent: dict[int, Counter[int]] = defaultdict(Counter)
    late = Work.objects.filter(member__in=seats.values("member"), late_days__gt=0, item__retired=False)
    for member, homework, days in late.values_list("member", "item__assignment", "late_days"):
        spent[member][homework] = max(spent[member][homework], days)
    found: dict[int, dict[int, GroupTerms]] = defaultdict(dict)
    for (team, homework), people in groups.items():
        dates = [each for member in people if (each := extensions.get((member, homework))) and each[0]]
        due, start = map(max, zip(*dates, strict=True)) if dates else (None, None)
        elsewhere = max(spent_elsewhere(spent[member], homework) for member in people)
        for member in people:
            found[member][homework] = GroupTerms(team, due, start if start != due else None, elsewhere)
    return found


def spent_elsewhere(spent: Counter[int], assignment: int) -> int:
    """Return the late days spent on every assignment but this one."""
    return spent.total() - spent[assignment]


def senders_of(attempts: Collection[Attempt]) -> dict[int, User | None]:
    """Return who sent each of a group's attempts, or None if they have been erased."""
    light = Attempt.objects.filter(pk__in=[each.pk for each in attempts]).select_related("submission")
    keys = {each.pk: each.sender_id or 0 for each in light.only("submission__owner")}
    users = User.objects.in_bulk(keys.values())
    return {attempt: users.get(key) for attempt, key in keys.items()}


def authors_on(item: int) -> dict[int, int]:
    """Return, for each work that began as a copy of a group's, one id for all that come from that group."""
    copies = Attempt.objects.filter(work__item=item, copy_of__isnull=False)
    sharing = defaultdict(set)
    for original, work in copies.values_list("copy_of", "work"):
        sharing[original].add(work)
    for original, work in Attempt.objects.filter(pk__in=list(sharing)).values_list("pk", "work"):
        sharing[original].add(work)
    return {work: min(circle) for circle in connected(list(sharing.values())) for work in circle}


def connected(sets: Collection[Collection[int]]) -> list[set[int]]:
    """Return the sets, with any that overlap made into one."""
    whole: dict[int, set[int]] = {}
    for each in sets:
        joined = set(each).union(*(whole.get(key, ()) for key in each))
        whole |= dict.fromkeys(joined, joined)
    return list({id(each): each for each in whole.values()}.values())

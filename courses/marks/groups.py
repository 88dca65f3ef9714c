"""Keeping a group's work in the name of an enrolled member. Call these with the course locked."""

from django.db.models import F, OuterRef, Subquery

from courses.models import Course, Member, Work
from courses.models.competitions import Seat
from courses.models.people import enrolled
from courses.policy.groups import members_in


def holder_among(team: int, without: int | None = None) -> Member:
    """Return the member in whose name the group's work is to be: an enrolled one, if there is any."""
    members = members_in(team).exclude(pk=without or 0)
    return members.filter(enrolled()).first() or members[0]


def hand_over(work: Work, to: Member) -> None:
    """Put a group's work in another member's name. Whoever had it gets that member's copy."""
    copy, former = Work.objects.get(member=to, item=work.item_id), work.member_id
    # By way of no item, since a member has only one work for each.
    Work.objects.filter(pk=copy.pk).update(item=None, member=former)
    Work.objects.filter(pk=work.pk).update(member=to)
    Work.objects.filter(pk=copy.pk).update(item=work.item_id)
    work.member = to


def keep_with_the_enrolled(course: Course) -> None:
    """Put all of each group's work in the name of its first enrolled member, so that it is marked."""
    seats = Seat.objects.filter(enrolled("member__"), team=OuterRef("group")).order_by("member")
    works = Work.objects.filter(group__homework__course=course, is_copy=False).defer("draft")
    works = works.alias(holder=Subquery(seats.values("member")[:1])).filter(holder__isnull=False)
    for work in works.exclude(member=F("holder")):
        hand_over(work, holder_among(work.group_id or 0))

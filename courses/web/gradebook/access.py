"""Looking up, for a member of staff, their own course's items and regrades."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from courses.gradebook.reruns import failures
from courses.models import Attempt, Item
from courses.models.gradebook import Regrade
from courses.policy.sections import visible_members
from courses.policy.student_state import StudentState


def item_numbered(staff: StudentState, pk: int | None) -> Item:
    if not (item := staff.outline.items.get(pk or 0)):
        raise Http404
    return item


def regrade_for(staff: StudentState, pk: int) -> tuple[Item, Regrade]:
    regrade = get_object_or_404(Regrade, pk=pk)
    return item_numbered(staff, regrade.item_id), regrade


def failure_for(staff: StudentState, pk: int) -> Attempt:
    return get_object_or_404(failures(), work__member__in=visible_members(staff.member), pk=pk)

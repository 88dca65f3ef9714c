"""Looking up, for a member of staff, their own course's essays and regrades."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from courses.gradebook.reruns import failures
from courses.models import Attempt, Item, WrittenAnswer
from courses.models.gradebook import Regrade
from courses.policy.sections import visible_members
from courses.policy.student_state import StudentState
from courses.web.access import require_visible


def item_numbered(staff: StudentState, pk: int | None) -> Item:
    if not (item := staff.outline.items.get(pk or 0)):
        raise Http404
    return item


def essay_for(staff: StudentState, pk: int) -> tuple[Item, Attempt]:
    essays = Attempt.objects.filter(counts=True, work__exercise__kind="essay")
    attempt = get_object_or_404(essays.select_related("submission__variant", "work__member__user"), pk=pk)
    require_visible(staff, attempt.work.member_id)
    return item_numbered(staff, attempt.work.item_id), attempt


def written_answer_for(staff: StudentState, pk: int) -> tuple[Item, WrittenAnswer]:
    answer = get_object_or_404(WrittenAnswer.objects.select_related("work__member__user", "attempt"), pk=pk)
    require_visible(staff, answer.work.member_id)
    return item_numbered(staff, answer.work.item_id), answer


def regrade_for(staff: StudentState, pk: int) -> tuple[Item, Regrade]:
    regrade = get_object_or_404(Regrade, pk=pk)
    return item_numbered(staff, regrade.item_id), regrade


def failure_for(staff: StudentState, pk: int) -> Attempt:
    return get_object_or_404(failures(), work__member__in=visible_members(staff.member), pk=pk)

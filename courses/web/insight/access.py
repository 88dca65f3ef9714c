"""Looking up what staff may see in the insight pages. Anything else is not found."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from courses.models import Item, Work
from courses.policy.groups import shared_work
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for


def any_item_for(staff: StudentState, assignment: str, exercise: str) -> Item:
    """Return an assignment's item, even an exam's, which a student reaches only through a sitting."""
    for item in staff.outline.items_of(assignment_for(staff, assignment)):
        if item.exercise.slug == exercise:
            return item
    raise Http404


def code_item_for(staff: StudentState, assignment: str, exercise: str) -> Item:
    if not (item := any_item_for(staff, assignment, exercise)).exercise.definition.kind.runs_code:
        raise Http404
    return item


def student_work_for(student: StudentState, pk: int) -> Work:
    work = shared_work(get_object_or_404(student.member.works.select_related("exercise", "variant"), pk=pk))
    if work.item_id:
        if not (item := student.outline.items.get(work.item_id)):
            raise Http404
        work.item = item
    return work

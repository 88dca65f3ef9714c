"""An assignment's page, and each of its exercises'."""

from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from courses.marks.work import open_work
from courses.models import Item
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.web import downloads
from courses.web.access import assignment_for, item_for, member_in, work_for
from courses.web.assignments.cards import question_card
from courses.web.assignments.code_context import work_context
from courses.web.competitions.views import board_page
from courses.web.exams import exam_page, require_room_while_running
from courses.web.home import summarise
from courses.web.http import Request
from exercises.models import definition_of


def assignment(request: Request, course: str, assignment: str) -> HttpResponse:
    state = member_in(request.user, course, assignment)
    found = assignment_for(state, assignment)
    if kind_of(found).has_sittings:
        return exam_page(request, state, found)
    if kind_of(found).has_teams:
        return board_page(request, state, found)
    if kind_of(found).is_external:
        return render(
            request, "assignments/external.html", {"state": state, "summary": summarise(state, found)}
        )
    rows = [(item, state.works.get(item.pk), state.points(item)) for item in state.outline.items_of(found)]
    context = {"state": state, "summary": summarise(state, found), "rows": rows}
    context["has_single_tries"] = any(item.exercise.may_have_options for item, _, _ in rows)
    return render(request, "assignments/assignment.html", context)


def item(request: Request, course: str, assignment: str, exercise: str) -> HttpResponse:
    state = member_in(request.user, course, assignment)
    found = item_for(state, assignment, exercise)
    work = open_work(state.member, found.exercise, found)
    context = _surroundings(state, found)
    if found.exercise.is_code:
        page = found.exercise.kind if found.exercise.kind in ("notebook", "file") else "code"
        return render(request, f"assignments/{page}.html", context | work_context(state, found, work))
    return render(request, "assignments/item.html", context | {"card": question_card(request, state, work)})


def download(request: Request, course: str, assignment: str, exercise: str, name: str) -> HttpResponseBase:
    found = item_for(member_in(request.user, course, assignment), assignment, exercise)
    return downloads.exercise_file(found.exercise.definition, name)


def starter(request: Request, course: str, assignment: str, exercise: str, suffix: str) -> HttpResponseBase:
    found = item_for(member_in(request.user, course, assignment), assignment, exercise)
    return downloads.starter(request, found.exercise.definition, found.url, suffix)


def question_file(request: Request, work: int, name: str | None = None) -> HttpResponseBase:
    """Send one of a question's files or, with no name, a zip of them all."""
    state, found = work_for(request.user, work)
    if found.item and kind_of(exam := found.item.assignment).has_sittings:
        require_room_while_running(request, state, exam)
    elif not found.variant:
        raise Http404
    definition = definition_of(found.variant.version_id) if found.variant else found.exercise.definition
    return downloads.exercise_file(definition, name) if name else downloads.exercise_files(definition)


def _surroundings(state: StudentState, item: Item) -> dict[str, Any]:
    items = state.outline.items_of(item.assignment)
    index = items.index(item)
    return {
        "state": state,
        "item": item,
        "deadline": state.deadline(item.assignment),
        "number": index + 1,
        "count": len(items),
        "previous": items[index - 1] if index else None,
        "next": next(iter(items[index + 1 :]), None),
    }

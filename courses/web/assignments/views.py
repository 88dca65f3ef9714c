"""An assignment's page, and each of its exercises'."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from courses.marks.work import open_work
from courses.models import Exercise, Item
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, item_for, member_in
from courses.web.assignments.cards import question_card
from courses.web.assignments.code import workbench
from courses.web.competitions.views import board_page
from courses.web.exams import exam_page
from courses.web.home import summarise
from courses.web.http import CSV, Request, attachment
from exercises.models import Blob


def assignment(request: Request, course: str, assignment: str) -> HttpResponse:
    state = member_in(request.user, course, assignment)
    found = assignment_for(state, assignment)
    if kind_of(found).has_sittings:
        return exam_page(request, state, found)
    if kind_of(found).has_teams:
        return board_page(request, state, found)
    rows = [(item, state.works.get(item.pk), state.points(item)) for item in state.outline.items_of(found)]
    context = {"state": state, "summary": summarise(state, found), "rows": rows}
    context["has_single_tries"] = any(_may_have_options(item.exercise) for item, _, _ in rows)
    return render(request, "assignments/assignment.html", context)


def _may_have_options(exercise: Exercise) -> bool:
    if exercise.generated:
        return exercise.kind not in ("number", "text", "grid", "essay")
    return not exercise.is_code and exercise.definition.spec.has_options


def item(request: Request, course: str, assignment: str, exercise: str) -> HttpResponse:
    state = member_in(request.user, course, assignment)
    found = item_for(state, assignment, exercise)
    work = open_work(state.member, found.exercise, found)
    context = _surroundings(state, found)
    if found.exercise.is_code:
        return render(request, "assignments/code.html", context | workbench(state, found, work))
    return render(request, "assignments/item.html", context | {"card": question_card(request, state, work)})


def download(request: Request, course: str, assignment: str, exercise: str, name: str) -> HttpResponse:
    return data_file(item_for(member_in(request.user, course, assignment), assignment, exercise), name)


def data_file(item: Item, name: str) -> HttpResponse:
    return handout(item.exercise.definition.downloads, name)


def handout(downloads: dict[str, str], name: str) -> HttpResponse:
    if not (blob := downloads.get(name)):
        raise Http404
    return attachment(name, Blob.read(blob), CSV if name.endswith(".csv") else "application/octet-stream")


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

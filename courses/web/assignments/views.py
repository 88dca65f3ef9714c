"""An assignment's page, and each of its exercises'."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from courses.marks.work import open_work
from courses.models import Item
from courses.policy.student_state import Standing
from courses.web.access import assignment_for, item_for, standing_in
from courses.web.assignments.cards import question_card
from courses.web.assignments.code import workbench
from courses.web.competitions.views import board_page
from courses.web.exams import exam_page
from courses.web.home import summarise
from courses.web.http import CSV, Request, attachment
from exercises.models import Blob


def assignment(request: Request, course: str, assignment: str) -> HttpResponse:
    standing = standing_in(request.user, course, assignment)
    found = assignment_for(standing, assignment)
    if found.kind == "exam":
        return exam_page(request, standing, found)
    if found.kind == "competition":
        return board_page(request, standing, found)
    rows = [
        (item, standing.works.get(item.pk), standing.points(item))
        for item in standing.outline.items_of(found)
    ]
    context = {"standing": standing, "summary": summarise(standing, found), "rows": rows}
    return render(request, "assignments/assignment.html", context)


def item(request: Request, course: str, assignment: str, exercise: str) -> HttpResponse:
    standing = standing_in(request.user, course, assignment)
    found = item_for(standing, assignment, exercise)
    work = open_work(standing.member, found.exercise, found)
    context = _surroundings(standing, found)
    if found.exercise.is_code:
        return render(request, "assignments/code.html", context | workbench(standing, found, work))
    return render(
        request, "assignments/item.html", context | {"card": question_card(request, standing, work)}
    )


def download(request: Request, course: str, assignment: str, exercise: str, name: str) -> HttpResponse:
    return data_file(item_for(standing_in(request.user, course, assignment), assignment, exercise), name)


def data_file(item: Item, name: str) -> HttpResponse:
    return handout(item.exercise.definition.downloads, name)


def handout(downloads: dict[str, str], name: str) -> HttpResponse:
    if not (blob := downloads.get(name)):
        raise Http404
    return attachment(name, Blob.read(blob), CSV)


def _surroundings(standing: Standing, item: Item) -> dict[str, Any]:
    items = standing.outline.items_of(item.assignment)
    index = items.index(item)
    return {
        "standing": standing,
        "item": item,
        "deadline": standing.deadline(item.assignment),
        "number": index + 1,
        "count": len(items),
        "previous": items[index - 1] if index else None,
        "next": next(iter(items[index + 1 :]), None),
    }

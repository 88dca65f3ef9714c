import mimetypes
from collections import ChainMap
from typing import Any

from csp.decorators import csp_replace
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from courses.assignments import attempts
from courses.lessons.search import find
from courses.marks.work import open_work
from courses.models import FinishedLesson, Lesson
from courses.policy.student_state import StudentState
from courses.spec.lessons import IMAGE_SUFFIXES
from courses.web import downloads
from courses.web.access import lesson_for, member_in
from courses.web.assignments.cards import question_card
from courses.web.assignments.code import posted_entry, run_response
from courses.web.http import Request
from courses.web.once import repeatable
from exercises.kinds.questions.sheet import figures
from exercises.models import Blob
from grader.questions import Figure


def lesson(request: Request, course: str, lesson: str) -> HttpResponse:
    state = member_in(request.user, course)
    found = lesson_for(state, lesson)
    previous, following = _neighbours(state, found)
    context = {
        "state": state,
        "lesson": found,
        "blocks": [block | _filled(request, state, block) for block in found.blocks],
        "number": found.position + 1,
        "is_finished": state.member.finished_lessons.filter(lesson=found).exists(),
        "previous": previous,
        "next": following,
    }
    return render(request, "lessons/lesson.html", context)


@require_POST
def finish(request: Request, course: str, lesson: str) -> HttpResponse:
    state = member_in(request.user, course)
    found = lesson_for(state, lesson)
    FinishedLesson.objects.get_or_create(member=state.member, lesson=found)
    following = _neighbours(state, found)[1]
    return redirect(following.url if following else state.course)


@repeatable
@require_POST
def run_snippet(request: Request, course: str) -> HttpResponse:
    return run_response(request, attempts.run(member_in(request.user, course), None, posted_entry(request)))


def search(request: Request, course: str) -> HttpResponse:
    state = member_in(request.user, course)
    query = request.GET.get("q", "")[:200]
    matches, mended = find(state, query)
    context = {"state": state, "query": query, "matches": matches, "mended": mended}
    return render(request, "lessons/search.html", context)


# An SVG that is opened on its own must not run scripts as the site.
IMAGE_POLICY = {"default-src": ["'none'"], "style-src": ["'unsafe-inline'"], "sandbox": True}


@csp_replace(IMAGE_POLICY)  # type: ignore[arg-type]
@cache_control(private=True, max_age=600)
def image(request: Request, course: str, path: str) -> HttpResponse:
    for lesson in member_in(request.user, course).outline.lessons.values():
        if path.lower().endswith(IMAGE_SUFFIXES) and (blob := lesson.files.get(path)):
            return HttpResponse(Blob.read(blob), content_type=mimetypes.guess_type(path)[0])
    raise Http404


def linked_file(request: Request, course: str, path: str) -> HttpResponseBase:
    lessons = member_in(request.user, course).outline.lessons.values()
    return downloads.stored_file(ChainMap(*(each.files for each in lessons)), path)


def _neighbours(state: StudentState, lesson: Lesson) -> tuple[Lesson | None, Lesson | None]:
    padded = [None, *state.outline.lessons.values(), None]
    return padded[lesson.position], padded[lesson.position + 2]


def _filled(request: Request, state: StudentState, block: dict[str, Any]) -> dict[str, Any]:
    if block["type"] == "figure":
        figure = Figure.model_validate(block["figure"])
        return {"picture": figures([figure])}
    if block["type"] != "exercise":
        return {}
    exercise = state.outline.exercises[block["name"]]
    if exercise.practice_topic:
        return {"card": question_card(request, state, open_work(state.member, exercise, None))}
    # Its key could earn marks, so here it is the assignment's own item and not a free copy.
    item = next(item for item in state.outline.items.values() if item.exercise == exercise)
    if exercise.is_code or not state.can_see(item.assignment):
        return {"item": item, "visible": state.can_see(item.assignment)}
    return {
        "item": item,
        "card": question_card(request, state, open_work(state.member, exercise, item)),
    }

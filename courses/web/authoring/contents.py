"""The draft's overview page, and its buttons for adding and arranging content."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from courses.authoring import scaffolds, structure
from courses.authoring.contents import heading
from courses.authoring.drafts import add_to_assignment
from courses.authoring.paths import COURSE, EXERCISE, LESSON, exercise_path, lesson_path, slugs
from courses.models import Course
from courses.spec.lessons import title_of
from courses.web.authoring.editor import Editor
from courses.web.authoring.labels import KIND_NAMES, kind_name
from courses.web.http import Request
from exercises.kinds import KINDS
from exercises.models import stored
from exercises.submissions import Refused


def overview(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    spec, manifest = editor.spec, editor.folder.manifest
    places = defaultdict(list)
    for rules in spec.assignments:
        for slug in rules.slugs:
            places[slug].append(rules.title)
    for slug in spec.practice:
        places[slug].append("Practice")
    lessons, written = [], slugs(LESSON, manifest)
    for slug in dict.fromkeys([*spec.lessons, *written]):
        path = lesson_path(slug)
        title, exercises = _title_and_exercises(path, manifest[path]) if path in manifest else ("", [])
        for name in exercises:
            places[name].append(title)
        changed = bool({path, f"lessons/{slug}.py"} & editor.changed)
        lessons.append(
            {"slug": slug, "title": title or slug, "listed": slug in spec.lessons, "changed": changed}
        )
    published = editor.state.outline.assignments
    context = {
        "lessons": lessons,
        # The draft's zone may not be the published one.
        "clock": Course(timezone=spec.timezone.key),
        "assignments": [
            (
                rules,
                COURSE in editor.changed
                and (rules.slug not in published or published[rules.slug].rules != rules),
            )
            for rules in spec.assignments
        ],
        "exercises": [
            row | {"places": places[row["slug"]], "kind": kind_name(row["kind"])}
            for row in exercise_rows(editor)
        ],
        "kinds": {
            kind: kind_name(kind)
            for kind in dict.fromkeys([*KIND_NAMES, *KINDS])
            if kind != "model" or editor.member.is_instructor
        },
    }
    return editor.page("overview", context)


def exercise_rows(editor: Editor) -> list[dict[str, Any]]:
    rows = []
    for slug in slugs(EXERCISE, editor.folder.manifest):
        changed, path = f"exercises/{slug}/" in editor.changed, exercise_path(slug)
        if not changed and (live := editor.state.outline.exercises.get(slug)):
            title, kind = live.title, live.kind
        else:
            title, kind = (
                heading(path, editor.folder.manifest[path]).get(key, "") for key in ("title", "kind")
            )
        rows.append({"slug": slug, "title": str(title or slug), "kind": kind, "changed": changed})
    return rows


def exercise_titles(editor: Editor) -> dict[str, str]:
    return {row["slug"]: row["title"] for row in exercise_rows(editor)}


@lru_cache(maxsize=1024)
def _title_and_exercises(path: str, key: str) -> tuple[str, list[str]]:
    """Return a lesson's title and exercises without parsing it: much quicker, and good enough for a list."""
    text = stored({path: key}).text(path)
    return title_of(text), re.findall(r"(?m)^::: *exercise +(\S+)", text)


def title_in(request: Request) -> str:
    title = " ".join(request.POST.get("title", "").replace("\0", "").split())
    if not 0 < len(title) <= 200:
        raise Refused("Give it a title of up to 200 characters.", 400)
    return title


@require_POST
def add(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    title, kind = title_in(request), request.POST.get("kind", "")
    if kind == "lesson":
        return redirect("edit-lesson", course, structure.add_lesson(editor.member, title))
    if kind not in scaffolds.STARTS:
        raise Refused(f"A kind is one of {', '.join(scaffolds.STARTS)}.", 400)
    files = scaffolds.new_exercise(kind, title)
    return redirect("edit-exercise", course, structure.add_exercise(editor.member, title, files))


@require_POST
def add_ticked(request: Request, course: str) -> HttpResponse:
    """Put the ticked exercises in an assignment or, if none is named, in new homework."""
    editor = Editor(request, course)
    if not (ticked := request.POST.getlist("exercise")):
        messages.error(request, "Tick at least one exercise.")
        return redirect("edit", course)
    for slug in ticked:
        editor.require(exercise_path(slug))
    if assignment := request.POST.get("assignment"):
        add_to_assignment(editor.member, ticked, assignment)
    else:
        assignment = structure.add_homework(editor.member, ticked)
    return redirect("edit-assignment", course, assignment)


@require_POST
def arrange(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    match request.POST.get("action", "").split():
        case ["up" | "down" as way, "lessons" | "assignments" as key, slug]:
            structure.move(editor.member, key, slug, 1 if way == "down" else -1)
        case ["show" | "hide" as verb, "lessons", slug]:
            structure.list_lesson(editor.member, slug, verb == "show")
        case ["remove", "lessons" | "assignments" | "exercises" as key, slug]:
            structure.remove(editor.member, key, slug)
            messages.success(request, f"Removed {slug} from the draft. The history can bring it back.")
        case _:
            raise Http404
    return redirect("edit", course)

"""A coding exercise in the draft as a student would meet it, with its downloads and trial submissions."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from courses.authoring import jobs
from courses.authoring.contents import Manifest
from courses.authoring.paths import UPLOAD, exercise_path, unit_of
from courses.models.authoring import EditorJob
from courses.web import downloads
from courses.web.assignments.code_context import task_context
from courses.web.authoring.editor import Editor
from courses.web.authoring.previews import pending_page
from courses.web.http import Request
from exercises.definitions import Definition
from exercises.faults import InvalidCourse
from exercises.kinds import Entry
from exercises.models import Blob, stored
from exercises.notebook_display import shown_handout
from exercises.reading import read_exercise
from grader.results import Result

View = Callable[..., HttpResponseBase]


def _prepared(*, whole_page: bool, on_post: View | None = None) -> Callable[[View], View]:
    """Give a view the editor and the exercise's definition, once a worker has prepared it."""

    def decorate(view: View) -> View:
        @wraps(view)
        def prepare(request: Request, course: str, slug: str, **parts: str) -> HttpResponseBase:
            editor = Editor(request, course)
            context: dict[str, Any] = {"back": reverse("edit-exercise", args=[course, slug])}
            editor.require(path := exercise_path(slug))
            try:
                definition = read_exercise(editor.folder_for(slug), f"exercises/{slug}").definition
            except InvalidCourse as error:
                template = "unready_page" if whole_page else "unready"
                return editor.page(template, context | {"errors": editor.findings(error.faults)})
            # Its split may not be the one that is published, so its training rows may be hidden ones.
            if not (definition.kind.runs_code and editor.guard.may_write(path)):
                raise Http404
            if request.method == "POST":
                return on_post(editor, definition) if on_post else HttpResponseNotAllowed(["GET"])
            job = jobs.send(editor.member, "code", _files_of(editor, definition), slug=slug)
            waiting = pending_page(editor, job, context, whole_page)
            ready: dict[str, Any] = {
                name: job.outcome[name] for name in ("facts", "downloads", "expected") if name in job.outcome
            }
            return waiting or view(editor, definition.model_copy(update=ready), **parts)

        return prepare

    return decorate


def _try(editor: Editor, definition: Definition) -> HttpResponse:
    request, files = editor.request, dict(_files_of(editor, definition))
    attempt = {"source": request.POST.get("source", ""), "hidden": request.POST.get("_action") == "submit"}
    if upload := request.FILES.get("file"):
        files[UPLOAD], attempt["upload"] = Blob.keep(upload.read()), upload.name or ""
    job = jobs.send(editor.member, "code", files, reuse=False, slug=definition.slug, **attempt)
    return _tried(editor, job)


@_prepared(whole_page=True, on_post=_try)
def page(editor: Editor, definition: Definition) -> HttpResponse:
    context: dict[str, Any] = task_context(definition, editor.request.path) | {
        "back": reverse("edit-exercise", args=[editor.state.course.slug, definition.slug]),
        "takes_code": True,
    }
    if definition.notebook:
        return editor.page("notebook_preview", context | {"cells": shown_handout(definition)})
    context["box"] = definition.kind.form(definition.spec, Entry({"source": context["starter"]}), "code")
    return editor.page("code_preview", context)


@_prepared(whole_page=False)
def cases(editor: Editor, definition: Definition) -> HttpResponse:
    """List each case's call beside what the solution gives for it."""
    task = definition.spec
    pairs = zip(getattr(task, "cases", []), definition.expected, strict=False)
    rows = [(case, case.call(task.function), case.expectation(value)) for case, value in pairs]
    return editor.page("cases", {"cases": rows})


@_prepared(whole_page=True)
def download(editor: Editor, definition: Definition, name: str) -> HttpResponseBase:
    return downloads.exercise_file(definition, name)


@_prepared(whole_page=True)
def starter(editor: Editor, definition: Definition, suffix: str) -> HttpResponseBase:
    """Send the starter notebook, addressed to the first assignment that holds the exercise."""
    slug = definition.slug
    holding = (rules.slug for rules in editor.spec.assignments if slug in rules.slugs)
    address = reverse("item", args=[editor.state.course.slug, next(holding, "not-yet-assigned"), slug])
    return downloads.starter(editor.request, definition, address, suffix)


def tried(request: Request, course: str, number: int) -> HttpResponse:
    editor = Editor(request, course)
    job = get_object_or_404(editor.member.editor_jobs, pk=number)
    if "source" not in job.arguments or not editor.guard.may_write(exercise_path(job.arguments["slug"])):
        raise Http404
    return _tried(editor, job)


def _tried(editor: Editor, job: EditorJob) -> HttpResponse:
    poll = reverse("edit-tried", args=[editor.state.course.slug, job.pk])
    if waiting := pending_page(editor, job, {"poll": poll}):
        return waiting
    folder = stored(job.arguments["manifest"])
    definition = read_exercise(folder, f"exercises/{job.arguments['slug']}").definition
    result = Result.model_validate_json(job.outcome["result"])
    context = {"result": result, "report": definition.kind.explain(definition.spec, result)}
    return editor.page("tried", context | {"hidden": job.arguments["hidden"]})


def _files_of(editor: Editor, definition: Definition) -> Manifest:
    """Return the files that the exercise is made from, so that no other change prepares it again."""
    home = f"exercises/{definition.slug}/"
    named = {*definition.kind.hidden_files(definition.spec), *definition.given, *definition.test_files}
    manifest = editor.folder_for(definition.slug).manifest
    return {path: key for path, key in manifest.items() if unit_of(path) == home or path in named}

"""Previews of the draft as a student would see it. Nothing tried here is stored as anyone's work."""

import mimetypes
from typing import Any

from csp.decorators import csp_replace
from django.http import Http404, HttpResponse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from courses.assignments.drafts import form_entry
from courses.authoring import jobs
from courses.authoring.paths import exercise_path, lesson_path
from courses.models.authoring import EditorJob
from courses.spec.lessons import IMAGE_SUFFIXES, Block, read_lesson
from courses.web import lessons
from courses.web.access import staff_in
from courses.web.authoring.editor import Editor
from courses.web.http import Request, is_htmx
from courses.web.once import repeatable
from exercises import queue
from exercises.definitions import Definition
from exercises.faults import Fault, InvalidCourse
from exercises.folders import Folder
from exercises.grading import grade, make_variants
from exercises.kinds.questions.sheet import figures
from exercises.reading import read_exercise
from exercises.submissions import Refused
from grader.questions import Figure
from grader.results import Unreadable

# Variants are made a few at a time, so that flipping to the next seldom waits.
BATCH = 5


@repeatable
@require_POST
def as_typed(request: Request, course: str, slug: str) -> HttpResponse:
    """Preview a lesson that is still being typed, leaving out whatever needs its code to run."""
    editor, path = Editor(request, course), lesson_path(slug)
    content = request.POST.get(f"text:{path}", "").encode()
    folder = Folder({**editor.folder.manifest, path: ""}, lambda _: content)
    try:
        source, faults = read_lesson(folder, slug)
    except InvalidCourse as error:
        raise Refused(str(error), 413) from None
    faults += [
        source.fault(block["line"], f"There is no exercise `{block['name']}`.")
        for block in source.of_type("exercise")
        if exercise_path(block["name"]) not in folder
    ]
    return editor.page("as_typed", {"lesson": source, "faults": faults})


def lesson(request: Request, course: str, slug: str) -> HttpResponse:
    editor = Editor(request, course)
    editor.require(lesson_path(slug))
    linked = read_lesson(editor.folder, slug)[0].files
    wanted = {
        path: key
        for path, key in editor.folder.manifest.items()
        if path.startswith("lessons/") or path in linked
    }
    editor_job = jobs.send(editor.member, "lesson", wanted, slug=slug)
    context: dict[str, Any] = {"back": f"{editor.home}lessons/{slug}/"}
    if unready := pending_page(editor, editor_job, context, whole_page=True):
        return unready
    source, order = editor_job.outcome["lesson"], editor.spec.lessons
    context |= {
        "lesson": source,
        "blocks": [block | _filled(editor, block) for block in source["blocks"]],
        "number": order.index(slug) + 1 if slug in order else None,
    }
    return editor.page("lesson_preview", context)


def _filled(editor: Editor, block: Block) -> dict[str, Any]:
    if block["type"] == "figure":
        return {"picture": figures([Figure.model_validate(block["figure"])])}
    if block["type"] != "exercise":
        return {}
    loader = '<div class="card" hx-get="{}exercises/{}/card/" hx-trigger="load" hx-swap="outerHTML">{}</div>'
    return {"card": format_html(loader, editor.home, block["name"], block["name"])}


@csp_replace(lessons.IMAGE_POLICY)  # type: ignore[arg-type]
def image(request: Request, course: str, path: str) -> HttpResponse:
    (editor := Editor(request, course)).require(path)
    if not _is_image(path):
        raise Http404
    return HttpResponse(editor.folder.read(path), content_type=mimetypes.guess_type(path)[0])


def _is_image(path: str) -> bool:
    return path.lower().endswith(IMAGE_SUFFIXES)


@repeatable
def snippet(request: Request, course: str) -> HttpResponse:
    staff_in(request.user, course)
    return lessons.run_snippet(request, course)


@repeatable
def card(request: Request, course: str, slug: str) -> HttpResponse:
    editor = Editor(request, course)
    editor.require(exercise_path(slug))
    try:
        definition = read_exercise(editor.folder_for(slug), f"exercises/{slug}").definition
    except InvalidCourse as error:
        return editor.page("unready", {"errors": editor.findings(error.faults)})
    if definition.kind.queued:
        return editor.page(
            "code_card", {"definition": definition, "may_try": editor.guard.may_write(exercise_path(slug))}
        )
    return question_card(editor, definition, request.path)


def question_card(editor: Editor, definition: Definition, url: str) -> HttpResponse:
    """Render one variant, with any posted answer marked."""
    request, kind = editor.request, definition.kind
    asked = request.GET.get("variant", "")
    number = int(asked) if asked.isdecimal() and len(asked) < 7 and int(asked) else 1
    if definition.has_generator:
        first = number - (number - 1) % BATCH
        seeds = list(range(first, first + BATCH))
        editor_job = jobs.send(
            editor.member, "variants", {}, definition=definition.model_dump(mode="json"), seeds=seeds
        )
        if unready := pending_page(editor, editor_job, {}):
            return unready
        question = kind.schema.model_validate_json(editor_job.outcome["questions"][number - first])
    else:
        try:
            [question] = make_variants(definition, [number])
        except Unreadable as error:
            return editor.page("unready", {"errors": editor.findings([Fault("", 0, str(error))])})
    entry = form_entry(request.POST)
    revealed = "_reveal" in request.POST
    result = grade(definition, question, entry) if request.method == "POST" and not revealed else None
    marked = result if result and result.verdict == "graded" else None
    query = request.GET.copy()
    query.pop("variant", None)
    context = {
        "definition": definition,
        "url": f"{url}?{query.urlencode()}&variant=",
        "number": number,
        "form": kind.form(question, entry, f"try-{definition.slug}", marked),
        "result": result,
        "explanation": kind.explain(question, marked) if revealed else "",
    }
    return editor.page("card", context)


def pending_page(
    editor: Editor, editor_job: EditorJob, context: dict[str, Any], whole_page: bool = False
) -> HttpResponse | None:
    """Return what to show while the job runs or once it has failed, or None if its outcome is ready."""
    if editor_job.outcome_json and whole_page and is_htmx(editor.request):
        return HttpResponse(headers={"HX-Refresh": "true"})
    if editor_job.outcome_json and "errors" not in editor_job.outcome:
        return None
    shown = {
        "poll": editor.request.get_full_path(),
        "attended": queue.live_workers().exists(),
        "errors": editor.findings(Fault(**fault) for fault in editor_job.outcome.get("errors", [])),
    }
    return editor.page(
        "unready_page" if whole_page and not is_htmx(editor.request) else "unready", shown | context
    )

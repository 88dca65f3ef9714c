"""The forms that edit course.yaml: its settings, and each assignment."""

import re
from zoneinfo import available_timezones

from django.http import Http404, HttpResponse

from courses.authoring.contents import document
from courses.authoring.desks import Desk
from courses.authoring.drafts import new_assignment_slug
from courses.authoring.outlining import slug_in
from courses.authoring.paths import COURSE
from courses.authoring.rewriting import rewrite, written
from courses.authoring.schemas import JsonSchema
from courses.authoring.views.contents import exercise_titles
from courses.authoring.views.frame import Editor
from courses.authoring.views.saving import Values, form_page, save_files, values_in
from courses.files.schema import Competition, CourseSpec, Exam, Homework, Rules
from courses.web import Request
from exercises.documents import Document
from exercises.faults import Faulty
from exercises.submissions import Refused

ASSIGNMENTS: dict[str, type[Rules]] = {"homework": Homework, "exam": Exam, "competition": Competition}
_OUTLINE = ("slug", "lessons", "assignments")


def settings(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    whole = document(editor.folder.manifest, COURSE).values
    schema = CourseSpec.model_json_schema()
    schema["properties"] = {key: each for key, each in schema["properties"].items() if key not in _OUTLINE}
    desk = Desk({COURSE: written({key: whole[key] for key in whole if key not in _OUTLINE})}, request.POST)

    def write(edited: dict[str, str]) -> None:
        if COURSE in edited:
            kept = {key: whole[key] for key in _OUTLINE if key in whole}
            _write_course(editor, kept | values_in(edited[COURSE]), "Change the settings")

    lists = {"timezone": dict.fromkeys(sorted(available_timezones())), "exercises": exercise_titles(editor)}
    context = {"title": "Settings", "lists": lists, "locked": not editor.member.is_instructor}
    return form_page(editor, desk, COURSE, lambda _: schema, write, "form", context)


def assignment(request: Request, course: str, slug: str = "", kind: str = "homework") -> HttpResponse:
    """With no slug, a new one."""
    editor = Editor(request, course)
    whole = document(editor.folder.manifest, COURSE).values
    entries = list(whole.get("assignments", []))
    place = next((place for place, entry in enumerate(entries) if slug_in(entry) == slug), None)
    if kind not in ASSIGNMENTS or (slug and place is None and request.method != "POST"):
        raise Http404
    blank = {"exercises": [""]} | ({} if kind == "homework" else {"kind": kind})
    current = blank if place is None else entries[place]
    desk = Desk({COURSE: written(current)}, request.POST)

    def schema(values: Values) -> JsonSchema:
        found = ASSIGNMENTS.get(str(values.get("kind")), Homework).model_json_schema()
        if values.get("kind") != "exam":
            found["properties"]["exercises"]["items"] = {"type": "string"}
        return found

    def write(edited: dict[str, str]) -> str:
        entry = values_in(desk.texts[COURSE])
        entry = {"slug": slug or new_assignment_slug(editor.member.course, str(entry.get("title")))} | entry
        if place is None:
            entries.append(entry)
        elif edited:
            entries[place] = entry
        verb = "Add" if place is None else "Edit"
        _write_course(editor, whole | {"assignments": entries}, f"{verb} “{entry.get('title')}”")
        return f"{editor.home}assignments/{entry['slug']}/"

    context = {
        "title": current.get("title") or f"New {kind}",
        "lists": {
            "exercises": exercise_titles(editor),
            "category": dict.fromkeys(editor.spec.grading.categories),
        },
        "removal": slug and f"remove assignments {slug}",
        "live": editor.standing.outline.assignments.get(slug),
        "note": f"Times are in {editor.spec.timezone.key}.",
    }
    return form_page(editor, desk, COURSE, schema, write, "form", context)


def _write_course(editor: Editor, values: Values, message: str) -> None:
    text = rewrite(editor.folder.text(COURSE), values)
    try:
        Document(COURSE, text.decode()).validate(CourseSpec)
    except Faulty as error:
        # A form has neither lines nor a list of assignments.
        said = (re.sub(r"assignments\.\d+\.", "", fault.message) for fault in error.faults)
        raise Refused("\n".join(said), 400) from None
    save_files(editor, {COURSE: text}, message)

"""The forms that edit course.yaml: its settings, and each assignment."""

from functools import partial
from zoneinfo import available_timezones

from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from courses.authoring.contents import document
from courses.authoring.drafts import new_assignment_slug
from courses.authoring.paths import COURSE
from courses.authoring.schemas import JsonSchema
from courses.authoring.structure import slug_in
from courses.authoring.validation import assignment_faults, settings_faults
from courses.authoring.yaml_edits import rewrite, written
from courses.spec.course import Competition, CourseSpec, Exam, External, Homework, Rules
from courses.web.authoring.contents import exercise_rows, exercise_titles
from courses.web.authoring.edit_session import EditSession
from courses.web.authoring.editor import Editor, worded
from courses.web.authoring.saving import Values, form_page, save_files, values_in
from courses.web.http import Request
from exercises.documents import Document
from exercises.faults import InvalidCourse
from exercises.submissions import Refused

ASSIGNMENTS: dict[str, type[Rules]] = {
    "homework": Homework,
    "exam": Exam,
    "competition": Competition,
    "external": External,
}
_OUTLINE = ("slug", "lessons", "assignments")


def settings(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    whole = document(editor.folder.manifest, COURSE).values
    schema = CourseSpec.model_json_schema()
    schema["properties"] = {key: each for key, each in schema["properties"].items() if key not in _OUTLINE}
    session = EditSession(
        {COURSE: written({key: whole[key] for key in whole if key not in _OUTLINE})}, request.POST
    )

    def write(edited: dict[str, str]) -> None:
        if COURSE in edited:
            kept = {key: whole[key] for key in _OUTLINE if key in whole}
            _write_course(editor, kept | values_in(edited[COURSE]), "Change the settings")

    lists = {"timezone": dict.fromkeys(sorted(available_timezones())), "exercises": exercise_titles(editor)}
    context = {"title": "Settings", "lists": lists, "locked": not editor.member.is_instructor}
    faults = partial(settings_faults, editor.folder)
    return form_page(editor, session, COURSE, lambda _: schema, write, faults, "form", context)


def assignment(request: Request, course: str, slug: str = "", kind: str = "homework") -> HttpResponse:
    """Edit an assignment or, with no slug, add one."""
    editor = Editor(request, course)
    whole = document(editor.folder.manifest, COURSE).values
    entries = list(whole.get("assignments", []))
    place = next((place for place, entry in enumerate(entries) if slug_in(entry) == slug), None)
    if kind not in ASSIGNMENTS or (slug and place is None and request.method != "POST"):
        raise Http404
    from_table = kind == "competition" and editor.member.is_instructor and f"{editor.home}wizard/?competition"
    if from_table and request.method != "POST" and not _free_models(editor, slug):
        return redirect(from_table)
    blank: Values = ({} if kind == "external" else {"exercises": [""]}) | (
        {} if kind == "homework" else {"kind": kind}
    )
    current = blank if place is None else entries[place]
    session = EditSession({COURSE: written(current)}, request.POST)

    def schema(values: Values) -> JsonSchema:
        found = ASSIGNMENTS.get(str(values.get("kind")), Homework).model_json_schema()
        if values.get("kind") not in ("exam", "external"):
            found["properties"]["exercises"]["items"] = {"type": "string"}
        if values.get("kind") == "competition":
            _fit_to_competition(found["properties"], editor, slug, values)
        return found

    def write(edited: dict[str, str]) -> str:
        entry = values_in(session.texts[COURSE])
        entry = {"slug": slug or new_assignment_slug(editor.member.course, str(entry.get("title")))} | entry
        if place is None:
            entries.append(entry)
        elif edited:
            entries[place] = entry
        verb = "Add" if place is None else "Edit"
        _write_course(editor, whole | {"assignments": entries}, f"{verb} “{entry.get('title')}”")
        return f"{editor.home}assignments/{entry['slug']}/"

    context = {
        "title": current.get("title") or f"New {kind}" + " assignment" * (kind == "external"),
        "lists": {
            "exercises": exercise_titles(editor),
            "category": dict.fromkeys(editor.spec.grading.categories),
        },
        "removal": slug and f"remove assignments {slug}",
        "live": editor.state.outline.assignments.get(slug),
        "note": f"Times are in {editor.spec.timezone.key}.",
        "from_table": from_table,
    }
    faults = partial(assignment_faults, editor.folder, slug) if slug else list
    return form_page(editor, session, COURSE, schema, write, faults, "form", context)


def _free_models(editor: Editor, competition: str) -> list[str]:
    """Return the model exercises that no other assignment holds."""
    others = (rules for rules in editor.spec.assignments if rules.slug != competition)
    held = {slug for rules in others for slug in rules.slugs}
    return [
        row["slug"] for row in exercise_rows(editor) if row["kind"] == "model" and row["slug"] not in held
    ]


def _fit_to_competition(properties: JsonSchema, editor: Editor, slug: str, values: Values) -> None:
    """Adapt the schema to a competition: one exercise, its files as baselines, and no `show_answers`."""
    if models := _free_models(editor, slug):
        properties["exercises"]["items"]["enum"] = models
    properties["exercises"] |= {
        "maxItems": 1,
        "default": [""],
        "description": "Its first criterion ranks the board.",
    }
    chosen = [name for name in models if values.get("exercises") == [name]]
    files = [file for name in chosen for file in editor.folder.under(f"exercises/{name}/")]
    if programs := [file for file in files if file.endswith(".py")]:
        properties["baselines"]["additionalProperties"]["enum"] = programs
    for unused in {"show_answers", "regrade_days"} - values.keys():
        del properties[unused]


def _write_course(editor: Editor, values: Values, message: str) -> None:
    text = rewrite(editor.folder.text(COURSE), values)
    try:
        Document(COURSE, text.decode()).validate(CourseSpec)
    except InvalidCourse as error:
        raise Refused("\n".join(map(worded, error.faults)), 400) from None
    save_files(editor, {COURSE: text}, message)

"""The forms for settings, assignments and exercises, and the lesson editor."""

import re
from collections.abc import Callable
from typing import Any
from zoneinfo import available_timezones

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from courses.authoring.contents import document
from courses.authoring.desks import Desk
from courses.authoring.drafts import add_to_assignment, free_slug, save
from courses.authoring.forms import Form
from courses.authoring.library import kind_of, parameters_schema
from courses.authoring.outlining import slug_in
from courses.authoring.paths import COURSE, exercise_path, lesson_path
from courses.authoring.rewriting import rewrite, written
from courses.authoring.schemas import JsonSchema
from courses.authoring.views.contents import exercise_rows
from courses.authoring.views.frame import Editor
from courses.files.lessons import IMAGE_SUFFIXES
from courses.files.schema import Competition, CourseSpec, Exam, Homework, Rules
from courses.web import Request
from exercises.catalogue import catalogue
from exercises.definitions import Generated, Header
from exercises.documents import Document
from exercises.faults import Faulty
from exercises.kinds import KINDS
from exercises.labs import LABS
from exercises.submissions import Refused

# Django takes 1,000 fields and 2.5 MB of them in a request. What is larger opens as a file.
MAX_FIELDS = 900
MAX_FORM_CHARACTERS = 400_000
ASSIGNMENTS: dict[str, type[Rules]] = {"homework": Homework, "exam": Exam, "competition": Competition}
_OUTLINE = ("slug", "lessons", "assignments")
_SUGGESTIONS = {"exercises": "exercises", "pool": "exercises", "practice": "exercises"} | {
    key: key for key in ("timezone", "category", "generator", "file")
}

Values = dict[str, Any]


def settings(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    whole = document(editor.folder.manifest, COURSE).values
    schema = CourseSpec.model_json_schema()
    schema["properties"] = {key: each for key, each in schema["properties"].items() if key not in _OUTLINE}
    desk = Desk({COURSE: written({key: whole[key] for key in whole if key not in _OUTLINE})}, request.POST)

    def write(edited: dict[str, str]) -> None:
        if COURSE in edited:
            kept = {key: whole[key] for key in _OUTLINE if key in whole}
            _write_course(editor, kept | _values(edited[COURSE]), "Change the settings")

    lists = {"timezone": dict.fromkeys(sorted(available_timezones())), "exercises": _titles(editor)}
    context = {"title": "Settings", "lists": lists, "locked": not editor.member.is_instructor}
    return _form_page(editor, desk, COURSE, lambda _: schema, write, "form", context)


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
        entry = _values(desk.texts[COURSE])
        taken = [*map(slug_in, entries), *editor.member.course.assignments.values_list("slug", flat=True)]
        entry = {"slug": slug or free_slug(str(entry.get("title")), taken)} | entry
        if place is None:
            entries.append(entry)
        elif edited:
            entries[place] = entry
        verb = "Add" if place is None else "Edit"
        _write_course(editor, whole | {"assignments": entries}, f"{verb} “{entry.get('title')}”")
        return f"{editor.home}assignments/{entry['slug']}/"

    context = {
        "title": current.get("title") or f"New {kind}",
        "lists": {"exercises": _titles(editor), "category": dict.fromkeys(editor.spec.grading.categories)},
        "removal": slug and f"remove assignments {slug}",
        "live": editor.standing.outline.assignments.get(slug),
        "note": f"Times are in {editor.spec.timezone.key}.",
    }
    return _form_page(editor, desk, COURSE, schema, write, "form", context)


def exercise(request: Request, course: str, slug: str) -> HttpResponse:
    editor, path, home = Editor(request, course), exercise_path(slug), f"exercises/{slug}/"
    if request.method != "POST":
        editor.require(path)
    if "assignment" in request.POST:
        editor.require(path)
        add_to_assignment(editor.member, [slug], request.POST["assignment"])
        return redirect(request.path)
    values = document(editor.folder.manifest, path).values if path in editor.folder else {}
    kind = KINDS.get(str(values.get("kind")))
    names = ["solution.py", "starter.py"] * bool(kind and kind.queued) + editor.folder.under(home)
    own = str(values.get("generator"))
    names += [own] * bool(re.fullmatch(r"\w+\.py", own))
    code = {home + name: _text(editor, home + name) for name in names if name.endswith(".py")}
    desk = Desk(
        {path: written(values)} | code, request.POST, re.compile(rf"{home}(wrong/)?\w+\.py").fullmatch
    )
    if request.POST.get("action") == "wrong":
        free = free_slug("mistake", (name.rpartition("/")[2][:-3].replace("_", "-") for name in desk.texts))
        desk.texts[f"{home}wrong/{free.replace('-', '_')}.py"] = desk.texts.get(f"{home}solution.py", "")

    def write(edited: dict[str, str]) -> None:
        files = _files(edited)
        if path in edited:
            files[path] = rewrite(_text(editor, path), _values(edited[path]))
        _write(editor, files, f"Edit the exercise {slug}")

    is_model = bool(kind and kind.name == "model")
    makes = "" if is_model else values.get("kind")
    tables = (name for name in editor.folder.manifest if name.startswith("datasets/"))
    holding = [rules for rules in editor.spec.assignments if any(slug in pool.pool for pool in rules.pools)]
    context = {
        "title": values.get("title") or slug,
        "slug": slug,
        "kind": kind,
        "code": {name: text for name, text in desk.texts.items() if name != path},
        "lists": {
            "generator": {name: each.summary for name, each in catalogue().items() if kind_of(each) == makes},
            "file": dict.fromkeys(tables),
        },
        "holding": holding,
        "others": [rules for rules in editor.spec.assignments if rules not in holding],
        "removal": f"remove exercises {slug}",
        "locked": not editor.guard.may_write(path),
    }
    return _form_page(editor, desk, path, _exercise_schema, write, "exercise", context)


def lesson(request: Request, course: str, slug: str) -> HttpResponse:
    editor, path, code = Editor(request, course), lesson_path(slug), f"lessons/{slug}.py"
    if slug not in editor.spec.lessons and request.method != "POST":
        editor.require(path)
    desk = Desk({name: _text(editor, name) for name in (path, code)}, request.POST)

    def write(edited: dict[str, str]) -> None:
        if not desk.texts[path].strip():
            raise Refused("A lesson needs at least its title, such as `# Decision trees`.", 400)
        _write(editor, _files(edited), f"Edit the lesson {slug}")

    if request.method == "POST" and desk.hand_in(write):
        return saved(request, request.path)
    context = {
        "title": "".join(re.findall(r"(?m)^# +(.+)", desk.texts[path])[:1]) or slug,
        "slug": slug,
        "desk": desk,
        "path": path,
        "source": desk.texts[path],
        "code_path": code,
        "code": desk.texts[code],
        "exercises": _titles(editor),
        "labs": LABS,
        "images": ",".join(IMAGE_SUFFIXES),
        "removal": f"remove lessons {slug}",
    }
    return editor.page("lesson", context, desk.status)


def saved(request: Request, url: str) -> HttpResponse:
    messages.success(request, "Saved in the draft. Students will see it once it is published.")
    return redirect(url)


def _form_page(
    editor: Editor,
    desk: Desk,
    path: str,
    schema: Callable[[Values], JsonSchema],
    write: Callable[[dict[str, str]], str | None],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """Draw the form for the desk's text at `path`, or read it and save. `write` may name the next page."""
    request, values = editor.request, _values(desk.texts[path])
    if request.method == "POST":
        values = Form(schema(values)).read(values, request.POST)
        desk.texts[path] = written(values)
        following: list[str | None] = []
        if not request.POST.get("action") and desk.hand_in(lambda edited: following.append(write(edited))):
            return saved(request, following[0] or request.path)
    form = Form(schema(values), _SUGGESTIONS).draw(values)
    if request.method != "POST" and (form.size > MAX_FIELDS or len(desk.texts[path]) > MAX_FORM_CHARACTERS):
        messages.info(request, "This is too large for a form, so here is its file.")
        return redirect(editor.file_url(path))
    context |= {"desk": desk, "form": form, "path": path, "state": desk.texts[path]}
    return editor.page(template, context, desk.status)


def _exercise_schema(values: Values) -> JsonSchema:
    header, kind = Header.model_json_schema(), KINDS.get(str(values.get("kind")))
    if kind is None:
        return header
    schema = (Generated if "generator" in values and not kind.queued else kind.schema).model_json_schema()
    schema["properties"] |= header["properties"]
    if parameters := parameters_schema(values.get("generator")):
        schema["properties"]["parameters"] = parameters
        schema["required"] += ["parameters"] * bool(parameters["properties"])
    return schema


def _values(text: str) -> Values:
    try:
        return Document("The form", text).values
    except Faulty as error:
        raise Refused(str(error), 400) from None


def _text(editor: Editor, path: str) -> str:
    return editor.folder.text(path) if path in editor.folder else ""


def _titles(editor: Editor) -> dict[str, str]:
    return {row["slug"]: row["title"] for row in exercise_rows(editor)}


def _files(edited: dict[str, str]) -> dict[str, bytes | None]:
    """Emptying a box removes its file."""
    return {path: text.encode() if text.strip() else None for path, text in edited.items()}


def _write(editor: Editor, files: dict[str, bytes | None], message: str) -> None:
    seen = {path: editor.draft.manifest.get(path) for path in files}
    save(editor.member, files, editor.request.POST.get("message", "").strip() or message, seen)


def _write_course(editor: Editor, values: Values, message: str) -> None:
    text = rewrite(editor.folder.text(COURSE), values)
    try:
        Document(COURSE, text.decode()).validate(CourseSpec)
    except Faulty as error:
        # A form has neither lines nor a list of assignments.
        said = (re.sub(r"assignments\.\d+\.", "", fault.message) for fault in error.faults)
        raise Refused("\n".join(said), 400) from None
    _write(editor, {COURSE: text}, message)

"""The editors of exercises and lessons."""

import re
from functools import partial

from django.http import HttpResponse
from django.shortcuts import redirect

from courses.authoring.contents import document
from courses.authoring.drafts import add_to_assignment, free_slug
from courses.authoring.library import kind_of, parameters_schema
from courses.authoring.paths import exercise_path, lesson_path
from courses.authoring.schemas import JsonSchema
from courses.authoring.validation import exercise_faults
from courses.authoring.yaml_edits import rewrite, written
from courses.policy.questions import MARKED_BY_HAND
from courses.spec.lessons import IMAGE_SUFFIXES, title_of
from courses.web.authoring.contents import exercise_titles
from courses.web.authoring.edit_session import EditSession
from courses.web.authoring.editor import Editor
from courses.web.authoring.saving import Values, form_page, save_files, saved, values_in
from courses.web.http import Request
from exercises import images
from exercises.catalogue import catalogue
from exercises.definitions import Header, schema_of
from exercises.kinds import KINDS
from exercises.labs import LABS
from exercises.submissions import Refused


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
    names = ["solution.py", "starter.py"] * bool(kind and kind.runs_code and kind.name != "notebook")
    names += editor.folder.under(home)
    own = str(values.get("generator"))
    names += [own] * bool(re.fullmatch(r"\w+\.py", own))
    code = {home + name: _text(editor, home + name) for name in names if name.endswith(".py")}
    session = EditSession(
        {path: written(values)} | code, request.POST, re.compile(rf"{home}(wrong/)?\w+\.py").fullmatch
    )
    if request.POST.get("action") == "wrong":
        free = free_slug(
            "mistake", (name.rpartition("/")[2][:-3].replace("_", "-") for name in session.texts)
        )
        session.texts[f"{home}wrong/{free.replace('-', '_')}.py"] = session.texts.get(
            f"{home}solution.py", ""
        )

    def write(edited: dict[str, str]) -> None:
        files = _files(edited)
        if path in edited:
            files[path] = rewrite(_text(editor, path), values_in(edited[path]))
        save_files(editor, files, f"Edit the exercise {slug}")

    is_model = bool(kind and kind.name == "model")
    makes = "" if is_model else values.get("kind")
    tables = (name for name in editor.folder.manifest if name.startswith("datasets/"))
    holding = [rules for rules in editor.spec.assignments if slug in rules.slugs]
    context = {
        "title": values.get("title") or slug,
        "slug": slug,
        "kind": kind,
        "images": ",".join(images.SUFFIXES),
        "code": {name: text for name, text in session.texts.items() if name != path},
        "lists": {
            "generator": {name: each.summary for name, each in catalogue().items() if kind_of(each) == makes},
            "file": dict.fromkeys(tables),
        },
        "holding": holding,
        "others": [rules for rules in editor.spec.assignments if rules.exercises and rules not in holding],
        "removal": f"remove exercises {slug}",
        "locked": not editor.guard.may_write(path),
    }
    faults = partial(exercise_faults, editor.folder_for(slug), slug)
    return form_page(editor, session, path, _exercise_schema, write, faults, "exercise", context)


def lesson(request: Request, course: str, slug: str) -> HttpResponse:
    editor, path, code = Editor(request, course), lesson_path(slug), f"lessons/{slug}.py"
    if slug not in editor.spec.lessons and request.method != "POST":
        editor.require(path)
    session = EditSession({name: _text(editor, name) for name in (path, code)}, request.POST)

    def write(edited: dict[str, str]) -> None:
        if not session.texts[path].strip():
            raise Refused("A lesson needs at least its title, such as `# Decision trees`.", 400)
        save_files(editor, _files(edited), f"Edit the lesson {slug}")

    if request.method == "POST" and session.save_edits(write):
        return saved(request, request.path)
    context = {
        "title": title_of(session.texts[path]) or slug,
        "slug": slug,
        "session": session,
        "path": path,
        "source": session.texts[path],
        "code_path": code,
        "code": session.texts[code],
        "exercises": exercise_titles(editor),
        "labs": LABS,
        "images": ",".join(IMAGE_SUFFIXES),
        "removal": f"remove lessons {slug}",
    }
    return editor.page("lesson", context, session.status)


def _exercise_schema(values: Values) -> JsonSchema:
    header, kind = Header.model_json_schema(), KINDS.get(str(values.get("kind")))
    if kind is None:
        return header
    schema = schema_of(kind, values).model_json_schema()
    schema["properties"] |= header["properties"]
    schema["$defs"] = schema.get("$defs", {}) | header["$defs"]
    if kind.name not in (*MARKED_BY_HAND, "notebook") and "rubric" not in values:
        del schema["properties"]["rubric"]
    if parameters := parameters_schema(values.get("generator")):
        schema["properties"]["parameters"] = parameters
        schema["required"] += ["parameters"] * bool(parameters["properties"])
    return schema


def _text(editor: Editor, path: str) -> str:
    return editor.folder.text(path) if path in editor.folder else ""


def _files(edited: dict[str, str]) -> dict[str, bytes | None]:
    """Return the edited texts as files. An empty text removes its file."""
    return {path: text.encode() if text.strip() else None for path, text in edited.items()}

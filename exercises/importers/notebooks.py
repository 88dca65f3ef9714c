"""Turns an instructor's notebook, and the files beside it that it uses, into an exercise's files."""

import posixpath
import re
from collections.abc import Callable, Collection
from itertools import chain, count
from pathlib import PurePosixPath

from django.utils.text import slugify

from exercises.folders import Folder, digest
from exercises.importers.writing import Import, Imported, Skipped, yaml_text
from exercises.notebook_sources import blaming_notebook
from exercises.preparing import Preparer
from exercises.reading import read_exercise
from grader.decoding import decode
from grader.notebooks.homework import Homework
from grader.notebooks.markup import read_homework
from grader.sandbox import Sandbox
from grader.sandbox.libraries import imports_in

_WRITES = re.compile(r"""\.to_\w+\(|\bsave\w*\(|\bdump\(|open\(.*["'][wx]b?["']""")
_FOLDER = re.compile(r"""["'](?:\./)?([^"'/\n]+)(?:/?["']|/[^"'\n]*[{*%])""")
_ABOUT_PATHS = re.compile(r"path|dir|folder|root|glob|walk|file", re.I)
# A folder's name within a path, or in quotes of its own.
_STEP = re.compile(r"""["'/\\]([^"'/\\\n]+)(?=["'/\\])""")
# The most of an exercise's `files` that are listed one by one. Past it, their folders are listed.
_MOST_LISTED = 40


def import_notebook(
    name: str,
    paths: Collection[str],
    read: Callable[[str], bytes | None],
    course: Folder,
    sandbox: Sandbox,
    spent_slugs: Collection[str] = (),
) -> Import:
    """Return the new exercise's files, once its solution has run. Raise `InvalidCourse` if it cannot.

    `name` and `paths` are the notebook and the other files in and below its folder, relative to that folder.
    `read` gives their content, or None for a path that is not there.
    """
    files = {name: (content := read(name) or b"")}
    for path, key in course.manifest.items():
        if key == digest(content) and path.startswith("exercises/"):
            slug = path.split("/")[1]
            return Import(skipped=[Skipped(name, name, f"It is already in the course, as `{slug}`.", slug)])

    def read_configuration(path: str) -> str | None:
        if not path.endswith((".yml", ".yaml")) or (found := read(path)) is None:
            return None
        files[posixpath.basename(path)] = found
        return decode(found)

    with blaming_notebook(name):
        homework = read_homework(content, read_configuration)
    others = [path for path in paths if not path.endswith(".ipynb") and path != "exercise.yaml"]
    configured = [path for path in others if _is_under(path, [*homework.files, *homework.test_files])]
    given, hidden = _used_files(homework, [path for path in others if path not in configured], read)
    files |= {path: read(path) or b"" for path in (*configured, *given, *hidden)}
    title = _title(homework) or PurePosixPath(name).stem
    lists = {"files": _listed(given, [*files]), "test_files": _listed(hidden, [*files])}
    settings = {"kind": "notebook", "title": title, "source": name} | {
        key: each for key, each in lists.items() if each
    }
    files["exercise.yaml"] = yaml_text(settings).encode()
    slug = _free_slug(name, course, spent_slugs)
    files = {f"exercises/{slug}/{path}": content for path, content in files.items()}
    folder = Folder({path: digest(content) for path, content in files.items()}, files.__getitem__)
    definition = Preparer(folder, sandbox).prepare(read_exercise(folder, f"exercises/{slug}")).definition
    notes = [_summary(homework)]
    for heading, listed in (
        ("Students get", definition.given),
        ("Only the tests get", definition.test_files),
    ):
        notes += [f"{heading}: {', '.join(_listed([*listed], []))}."] * bool(listed)
    return Import([Imported(slug, title, "notebook", "", notes)], files=files)


def _is_under(path: str, names: list[str]) -> bool:
    return any(f"{path}/".startswith(f"{posixpath.normpath(name)}/") for name in names)


def _used_files(
    homework: Homework, paths: list[str], read: Callable[[str], bytes | None]
) -> tuple[list[str], list[str]]:
    """Return the files that students need, and those that only hidden tests use."""
    code = "\n".join(part.solution or "" for part in homework.parts if part.type == "code")
    code += "".join(f"\n{test.visible_code}" for test in homework.tests)
    prose = "\n".join(part.handout or "" for part in homework.parts if part.type != "code")
    given = _mentioned(paths, code, read)
    # What the solution only writes is an answer that an earlier run left behind.
    given = [path for path in given if not _is_written_first(path, code)]
    given += [path for path in paths if path not in given and _mentions(prose, path)]
    tested = _mentioned(paths, "\n".join(test.code for test in homework.tests), read)
    return given, [path for path in tested if path not in given and not _is_written_first(path, code)]


def _mentioned(paths: list[str], code: str, read: Callable[[str], bytes | None]) -> list[str]:
    """Return the paths that the code names or imports, itself or through the modules that it imports."""
    found: list[str] = []
    text = ""
    waiting = [code]
    while waiting:
        text, waiting = "\n".join([text, *waiting]), []
        modules, folders = imports_in(text), _folders_in(text)
        steps = modules.union(_STEP.findall(text))
        for path in (path for path in paths if path not in found):
            *parents, name = path.split("/")
            is_imported = path.endswith(".py") and path.partition("/")[0].removesuffix(".py") in modules
            # Another folder may hold a file of the same name with the labels or the answers in it.
            is_named = _mentions(text, name) and steps.issuperset(parents)
            if is_imported or is_named or (parents and parents[0] in folders):
                found.append(path)
                waiting += [decode(read(path) or b"")] if is_imported else []
    return found


def _folders_in(code: str) -> set[str]:
    """Return the folders that the code may read any file of, as in `f"data/{name}"` or `Path("data")`."""
    # A word alone is more often a column, and may be the name of a folder that students must not get.
    return {
        found[1]
        for line in code.split("\n")
        for found in _FOLDER.finditer(line)
        if "/" in found[0] or (_ABOUT_PATHS.search(line) and line[found.start() - 1 : found.start()] != "[")
    }


def _mentions(text: str, name: str) -> bool:
    return "." in name and name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", text))


def _is_written_first(path: str, code: str) -> bool:
    lines = (line for line in code.split("\n") if _mentions(line, posixpath.basename(path)))
    return bool(_WRITES.search(next(lines, "")))


def _listed(chosen: list[str], every: list[str]) -> list[str]:
    """Return the paths or, where there are many, the folders that hold nothing else."""
    if len(chosen) <= _MOST_LISTED:
        return sorted(chosen)
    mixed = {path.partition("/")[0] for path in set(every) - set(chosen)}
    return sorted({path if (top := path.partition("/")[0]) in mixed else top for path in chosen})


def _title(homework: Homework) -> str:
    prose = "\n".join(part.handout or "" for part in homework.parts[:6] if part.type == "markdown")
    heading = re.search(r"(?m)^#{1,2} +(.{1,300})", prose)
    return re.sub(r"<[^<>]*>|[*`]", "", heading[1]).strip(" #")[:200] if heading else ""


def _free_slug(name: str, course: Folder, spent: Collection[str]) -> str:
    stem = slugify(PurePosixPath(name).stem.replace("_", "-"))[:70].strip("-_") or "notebook"
    taken = {
        slug.lower() for slug in (*spent, *(path.partition("/")[0] for path in course.under("exercises/")))
    }
    return next(
        slug for slug in chain([stem], (f"{stem}-{number}" for number in count(2))) if slug not in taken
    )


def _summary(homework: Homework) -> str:
    hidden = sum(bool(test.hidden_lines) for test in homework.tests)
    return (
        f"Questions: {len(homework.questions)}, of which written: {len(homework.written)}. "
        f"Tests: {len(homework.tests)}, of which hidden: {hidden}. Points: {homework.points:g}."
    )

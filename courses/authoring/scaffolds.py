"""The files that a new course, lesson or exercise starts with."""

from functools import cache
from pathlib import Path

from courses.authoring.yaml_edits import written
from exercises.documents import Document
from exercises.kinds import KINDS

# What a new exercise can start from, each with the kind that it makes.
STARTS = {kind: kind for kind in KINDS} | {"formula": "number", "generator": "number"}


@cache
def _examples() -> dict[str, dict[str, str]]:
    file = Path(__file__).with_name("examples.yaml")
    return Document(file.name, file.read_text(encoding="utf-8")).values


def new_exercise(start: str, title: str) -> dict[str, str]:
    """Return a new exercise's files, by their names in its folder."""
    files = _examples().get(start, {})
    return files | {
        "exercise.yaml": written({"kind": STARTS[start], "title": title}) + files.get("exercise.yaml", "")
    }


def new_lesson(title: str) -> str:
    return f"# {' '.join(title.split())}\n\n"


def new_course(slug: str, title: str) -> dict[str, str]:
    """Return a new course's files: a lesson with a question in it, and homework with a function."""
    homework = {"slug": "week-1", "title": "Week 1", "exercises": ["write-accuracy"]}
    course = {
        "slug": slug,
        "title": title,
        "timezone": "UTC",
        "lessons": ["welcome"],
        "assignments": [homework],
    }
    lesson = "A lesson is Markdown, with maths such as $p(1 - p)$.\n\n::: exercise honest-rows\n:::\n"
    files = {"course.yaml": written(course), "lessons/welcome.md": new_lesson("Welcome") + lesson}
    for name, kind, heading in (
        ("honest-rows", "choice", "Honest rows"),
        ("write-accuracy", "function", "Write accuracy"),
    ):
        files |= {f"exercises/{name}/{file}": text for file, text in new_exercise(kind, heading).items()}
    return files

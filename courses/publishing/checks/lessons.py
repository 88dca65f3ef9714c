"""Checks for snippets that fail, and for files that no student would ever see."""

from collections.abc import Iterator

from courses.publishing.checks.cautions import Caution, caution
from courses.spec.lessons import Block, LessonSource
from courses.spec.reading import CourseSource
from exercises.faults import Fault
from grader.runs.programs import script
from grader.runs.snippets import run_snippet
from grader.sandbox import Sandbox

MOST_NAMED = 30


def snippet(lesson: LessonSource, block: Block, sandbox: Sandbox) -> Iterator[Fault]:
    result = run_snippet(sandbox, script("snippet.py", block["code"]))
    if result.verdict != "graded":
        within = min(Fault.traced("", result.message).line, block["code"].count("\n"))
        yield lesson.fault(block["line"] + within, f"This snippet fails. {result.message}")


def unused(course: CourseSource) -> Iterator[Fault]:
    for name in course.folder.under("lessons/"):
        slug, _, suffix = name.rpartition(".")
        is_paired = suffix == "py" and f"lessons/{slug}.md" in course.folder
        if suffix in ("md", "py") and slug not in course.spec.lessons and not is_paired:
            yield Caution(f"lessons/{name}", 1, f"`lessons` in course.yaml does not list `{slug}`.")
    used = {slug for _, slug, _ in course.uses()} | set(course.spec.practice)
    used |= {block["name"] for lesson in course.lessons for block in lesson.of_type("exercise")}
    if spare := [f"`{slug}`" for slug in course.exercises if slug not in used]:
        names = ", ".join(spare[:MOST_NAMED])
        if len(spare) > MOST_NAMED:
            names += f" and {len(spare) - MOST_NAMED:,} more"
        message = f"No assignment, lesson or `practice` list uses {names}."
        yield caution(course.document.fault(["assignments"], message))

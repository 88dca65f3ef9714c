"""Where things are in a course's folder, and what a file there may be called."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from exercises.folders import is_tooling
from exercises.submissions import Refused

COURSE = "course.yaml"
# Where a file that an author tries lies among a preview's files. No course can hold this path.
UPLOAD = ".upload"
SLUG = "[A-Za-z0-9][A-Za-z0-9_-]*"
EXERCISE = re.compile(rf"exercises/({SLUG})/exercise\.yaml")
LESSON = re.compile(rf"lessons/({SLUG})\.md")
TEXT_SUFFIXES = (".yaml", ".md", ".py")
MAX_LENGTH = 200


def exercise_path(slug: str) -> str:
    return f"exercises/{slug}/exercise.yaml"


def lesson_path(slug: str) -> str:
    return f"lessons/{slug}.md"


def slugs(pattern: re.Pattern[str], paths: Iterable[str]) -> list[str]:
    """Return the matching slugs in natural order, so that question-2 comes before question-10."""
    names = (found[1] for path in paths if (found := pattern.fullmatch(path)))
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))


def unit_of(path: str) -> str:
    """Return the unit that a path is published with: its exercise's folder, with the slash, or itself."""
    return found[0] if (found := re.match(r"exercises/[^/]+/", path)) else path


def require_portable(added: Iterable[str], paths: Collection[str]) -> None:
    """Refuse a name that would not survive being exported to a folder. `paths` includes `added`."""
    spellings: dict[str, set[str]] = {}
    for path in paths:
        for name in (path, *_folders(path)):
            spellings.setdefault(name.rstrip("/").casefold(), set()).add(name)
    for path in added:
        parts = path.split("/")
        if any(not part or is_tooling(part) or part != part.strip() for part in parts):
            raise Refused(f"“{path}” is not a path inside the course, such as datasets/wine.csv.", 400)
        if len(path.encode()) > MAX_LENGTH or not path.isprintable() or re.search(r'[\\:*?"<>|]', path):
            raise Refused(f'A path has at most {MAX_LENGTH} characters, and none of \\ : * ? " < > |.', 400)
        for name in (path, *_folders(path)):
            if others := spellings[name.rstrip("/").casefold()] - {name}:
                raise Refused(f"“{name}” is too like “{min(others)}” for one folder to hold both.", 400)


def _folders(path: str) -> list[str]:
    return [f"{parent}/" for parent in PurePosixPath(path).parents[:-1]]

"""What an assistant may read and change. Hidden labels are for instructors alone.

A file is closed to assistants unless its place shows it to be a lesson, an image or part of an exercise. One
that an exercise has ever named as its data is closed wherever it lies, and stays so, history included. A
model exercise decides which rows are handed out, and its code runs on hidden ones, so they cannot change it.
"""

import posixpath
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from courses.authoring.contents import Changes, Manifest, heading, spec_of
from courses.authoring.paths import COURSE, EXERCISE, LESSON, unit_of
from courses.spec.lessons import IMAGE_SUFFIXES, read_lesson
from exercises.faults import InvalidCourse
from exercises.models import stored

_WRITING = re.compile(r"course\.yaml|lessons/[^/]+\.(md|py)|exercises/[^/]+/(exercise\.yaml|.+\.py)")
_BESIDE_DATA = re.compile(r"exercises/[^/]+/(exercise\.yaml|solution\.py|starter\.py|wrong/[^/]+\.py)")
INSTRUCTORS_ONLY = "Only an instructor can change data, a model exercise, or what leads to either."


def guarded_by(paths: Iterable[str], manifest: Manifest) -> set[str]:
    """Return the files and exercise folders that these files of the manifest tie to hidden labels."""
    guarded = set()
    for path in paths:
        if path not in manifest or (unit := unit_of(path)) == path:
            continue
        if f"{unit}exercise.yaml" not in manifest:
            # With no exercise.yaml yet, these files may turn out to be data.
            guarded.add(unit)
        elif path == f"{unit}exercise.yaml":
            values = heading(path, manifest[path])
            if values.get("kind") == "model" or "data" in values:
                guarded.add(unit)
            data = values["data"] if isinstance(values.get("data"), dict) else {}
            for origin in filter(None, (data.get("file"), data.get("generator"))):
                named = posixpath.normpath(str(origin).replace("\\", "/").replace("\0", ""))
                guarded |= {named, unit_of(named)}
    return guarded


def _listed_files(path: str, key: str | None) -> str:
    """Return, as text to compare, what an exercise.yaml hands to students or to their tests."""
    values = heading(path, key) if key else {}
    return repr([values.get(name) or None for name in ("files", "test_files", "source")])


@dataclass(frozen=True)
class Guard:
    is_instructor: bool
    guarded: Collection[str]

    def may_read(self, path: str) -> bool:
        if self.is_instructor:
            return True
        if path in self.guarded or path.lower().startswith("datasets/"):
            return False
        written = _BESIDE_DATA if unit_of(path) in self.guarded else _WRITING
        return bool(written.fullmatch(path)) or path.lower().endswith(IMAGE_SUFFIXES)

    def may_write(self, path: str) -> bool:
        return self.is_instructor or (self.may_read(path) and unit_of(path) not in self.guarded)

    def readable(self, manifest: Manifest) -> dict[str, str]:
        return {path: key for path, key in manifest.items() if self.may_read(path)}

    def objection(self, changes: Changes, after: Manifest) -> str:
        """Return why this person may not make or publish these changes, or "" if they may."""
        if self.is_instructor:
            return ""
        if not all(map(self.may_write, changes)) or guarded_by(changes, after):
            return INSTRUCTORS_ONLY
        if COURSE in changes and len({self._instructor_only_settings(key) for key in changes[COURSE]}) > 1:
            return "Only an instructor can change the course's settings, or an assignment with a model in it."
        for path in changes.keys() & after.keys():
            with suppress(InvalidCourse):
                if EXERCISE.fullmatch(path) and len({_listed_files(path, key) for key in changes[path]}) > 1:
                    return "Only an instructor can choose an exercise's files."
                if found := LESSON.fullmatch(path):
                    lesson, _ = read_lesson(stored(after), found[1])
                    if not all(map(self.may_read, lesson.files)):
                        return INSTRUCTORS_ONLY
        return ""

    def _instructor_only_settings(self, key: str | None) -> str:
        """Return the parts of course.yaml that lock a holdout, limit tries at hidden rows or weigh marks."""
        if key is None:
            return ""
        spec = spec_of({COURSE: key})
        with_data = sorted(
            rules.model_dump_json()
            for rules in spec.assignments
            if any(f"exercises/{slug}/" in self.guarded for slug in rules.slugs)
        )
        return spec.model_dump_json(exclude={"lessons", "practice", "assignments"}) + "".join(with_data)

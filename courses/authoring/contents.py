"""Reading a draft's files, with each blob parsed once."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from courses.authoring.paths import COURSE
from courses.spec.course import CourseSpec
from exercises.documents import Document
from exercises.models import stored

# Each path and its blob.
Manifest = Mapping[str, str]
# Each path that differs, with its blob before and after. None stands for no file.
Changes = Mapping[str, list[str | None]]


def changes_between(before: Manifest, after: Manifest) -> Changes:
    paths = sorted(path for path in {*before, *after} if before.get(path) != after.get(path))
    return {path: [before.get(path), after.get(path)] for path in paths}


def overlaid(manifest: Manifest, keys: Mapping[str, str | None]) -> dict[str, str]:
    return {path: key for path, key in {**manifest, **keys}.items() if key}


def applied(manifest: Manifest, changes: Changes) -> dict[str, str]:
    return overlaid(manifest, {path: after for path, (_, after) in changes.items()})


def document(manifest: Manifest, path: str) -> Document:
    return Document(path, stored(manifest).text(path))


def spec_of(manifest: Manifest) -> CourseSpec:
    return _spec(manifest[COURSE])


@lru_cache(maxsize=64)
def _spec(key: str) -> CourseSpec:
    return document({COURSE: key}, COURSE).validate(CourseSpec)


@lru_cache(maxsize=4096)
def heading(path: str, key: str) -> dict[str, Any]:
    """Return the keys of an exercise.yaml that say what it is, unchecked."""
    values = document({path: key}, path).values
    return {
        name: values[name]
        for name in ("kind", "title", "topic", "data", "files", "test_files", "source")
        if name in values
    }

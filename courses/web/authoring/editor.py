"""The state and helpers that every page of the editor shares."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote

from django.http import Http404, HttpResponse
from django.shortcuts import render

from courses.authoring.contents import changes_between, document, heading, spec_of
from courses.authoring.drafts import draft_of, guard_for
from courses.authoring.paths import COURSE, EXERCISE, LESSON, TEXT_SUFFIXES, exercise_path, unit_of
from courses.models import Member
from courses.policy.student_state import StudentState
from courses.spec.course import Competition, CourseSpec, Exam, Homework
from courses.web.access import staff_in
from courses.web.authoring.labels import in_labels
from courses.web.http import Request
from exercises.faults import Fault
from exercises.folders import Folder
from exercises.models import stored

_TABS = {
    "": "Contents",
    "settings/": "Settings",
    "generators/": "Generators",
    "files/": "Files",
    "history/": "History",
}
_COURSE_KEYS = {key for schema in (CourseSpec, Homework, Exam, Competition) for key in schema.model_fields}


@dataclass(frozen=True)
class Finding:
    """A fault, with links to where it can be fixed."""

    fault: Fault
    url: str = ""
    line_url: str = ""


def worded(fault: Fault) -> str:
    """Return a YAML file's fault in the words of its form."""
    return in_labels(fault.message, _COURSE_KEYS if fault.file == COURSE else ())


class Editor:
    """One member of staff's access to the draft. `folder` holds only what they may read."""

    def __init__(self, request: Request, course: str) -> None:
        self.request = request
        self.state: StudentState = staff_in(request.user, course)
        self.member: Member = self.state.member
        self.draft = draft_of(self.member.course)
        self.guard = guard_for(self.member, self.draft)
        self.folder: Folder = stored(self.guard.readable(self.draft.manifest))
        self.home = f"/courses/{course}/edit/"

    @cached_property
    def spec(self) -> CourseSpec:
        return spec_of(self.draft.manifest)

    @cached_property
    def changed(self) -> set[str]:
        """Return the units that differ from what is published."""
        return set(map(unit_of, changes_between(self.draft.published, self.draft.manifest)))

    def folder_for(self, slug: str) -> Folder:
        """Return `folder` with the closed files that this exercise reads, if they may work on it.

        Only an instructor can choose those files, and none is ever shown but those that students get.
        """
        path, manifest = exercise_path(slug), self.draft.manifest
        if self.member.is_instructor or path not in manifest or not self.guard.may_write(path):
            return self.folder
        listed = heading(path, manifest[path]).get("files")
        names = tuple(f"{name}".rstrip("/") + "/" for name in listed) if isinstance(listed, list) else ()
        used = {
            other: key
            for other, key in manifest.items()
            if f"{other}/".startswith((unit_of(path), *names)) and other not in self.guard.guarded
        }
        return stored({**self.folder.manifest, **used})

    def require(self, path: str) -> None:
        if path not in self.folder:
            raise Http404

    def require_instructor(self) -> None:
        if not self.member.is_instructor:
            raise Http404

    def page(self, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
        here = "".join(self.request.path.removeprefix(self.home).partition("/")[:2])
        tabs = [(self.home + path, label, path == here) for path, label in _TABS.items()]
        frame = {"state": self.state, "editor": self, "tabs": tabs}
        return render(self.request, f"authoring/{template}.html", frame | context, status=status)

    def file_url(self, path: str) -> str:
        return f"{self.home}files/{quote(path)}"

    def findings(self, faults: Iterable[Fault]) -> list[Finding]:
        return [self._finding(fault) for fault in faults]

    def _finding(self, fault: Fault) -> Finding:
        if fault.file.endswith(".ipynb") and self.guard.may_write(f"{unit_of(fault.file)}exercise.yaml"):
            return Finding(fault, self._editor_of(fault))
        if fault.file and not self.guard.may_write(fault.file):
            # A message about data can quote its cells.
            return Finding(Fault(fault.file, 0, "An instructor needs to look at this file."))
        if fault.file not in self.folder or not fault.file.endswith(TEXT_SUFFIXES):
            return Finding(fault)
        if fault.file.endswith(".yaml"):
            fault = replace(fault, message=worded(fault))
        return Finding(fault, self._editor_of(fault), f"{self.file_url(fault.file)}#line-{fault.line}")

    def _editor_of(self, fault: Fault) -> str:
        if found := EXERCISE.fullmatch(f"{unit_of(fault.file)}exercise.yaml"):
            return f"{self.home}exercises/{found[1]}/"
        if found := LESSON.fullmatch(fault.file.removesuffix(".py").removesuffix(".md") + ".md"):
            return f"{self.home}lessons/{found[1]}/"
        if fault.file != COURSE:
            return self.file_url(fault.file)
        return self.home + max((start for start in self._parts if start[0] <= fault.line), default=(0, ""))[1]

    @cached_property
    def _parts(self) -> list[tuple[int, str]]:
        """Return the line at which each part of course.yaml starts, and its page."""
        source = document(self.draft.manifest, COURSE)
        places: dict[tuple[str | int, ...], str] = {
            (key,): "" if key in ("lessons", "assignments") else "settings/" for key in source.values
        }
        places |= {
            ("assignments", i): f"assignments/{rules.slug}/" for i, rules in enumerate(self.spec.assignments)
        }
        return [(source.fault(place, "").line, page) for place, page in places.items()]

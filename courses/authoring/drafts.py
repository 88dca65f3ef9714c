"""A course's draft: the files that its staff edit, and the one way to change them."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from courses.access import staff_in
from courses.assignments.standing import Standing
from courses.authoring.rewriting import rewrite
from courses.models import Course, Member, User
from courses.models.authoring import Draft, Edit
from exercises.documents import Document
from exercises.folders import Folder
from exercises.models import Blob, stored
from exercises.submissions import Refused

Manifest = Mapping[str, str]


class Conflict(Refused):
    """Someone else has changed these files since the editor opened them."""

    def __init__(self, paths: list[str]) -> None:
        super().__init__(f"Someone else has changed {', '.join(paths)} since you opened this page.", 409)
        self.paths = paths


def editor_in(user: User, course_slug: str) -> Standing:
    return staff_in(user, course_slug)


def draft_folder(course: Course) -> Folder:
    """Every file, data included: not for an assistant's eyes."""
    return stored(draft_of(course).manifest)


def draft_of(course: Course) -> Draft:
    draft, _ = Draft.objects.get_or_create(course=course)
    if (latest := course.revisions.last()) and latest.pk != draft.base_id:
        draft.manifest, draft.base = latest.manifest, latest
        draft.save()
    return draft


def save(
    member: Member,
    changes: Mapping[str, bytes | None],
    message: str,
    seen: Mapping[str, str | None] | None = None,
) -> Edit | None:
    """Write files, or with None remove them. `seen` is the digest of each when the editor opened it."""
    with transaction.atomic():
        draft = draft_of(member.course)
        if stale := [path for path, key in (seen or {}).items() if draft.manifest.get(path) != key]:
            raise Conflict(stale)
        after = {path: None if content is None else Blob.keep(content) for path, content in changes.items()}
        steps = {path: [draft.manifest.get(path), key] for path, key in after.items()}
        draft.manifest = {path: key for path, key in (draft.manifest | after).items() if key}
        draft.save()
        return Edit.objects.create(
            course=member.course, author=member.user, message=message[:200], changes=steps
        )


def add_to_assignment(
    member: Member, exercise_slugs: Iterable[str], assignment_slug: str | None, new_title: str = ""
) -> str:
    """Add exercises to an assignment, or with no slug to new homework. Returns the assignment's slug."""
    with transaction.atomic():
        folder = draft_folder(member.course)
        text = folder.text("course.yaml")
        values = Document("course.yaml", text).values
        assignments: list[dict[str, Any]] = values.setdefault("assignments", [])
        if assignment_slug is None:
            assignment_slug = free_slug(new_title, [entry["slug"] for entry in assignments])
            assignments.append({"slug": assignment_slug, "title": new_title, "exercises": []})
        if not (entry := next((entry for entry in assignments if entry["slug"] == assignment_slug), None)):
            raise Refused(f"There is no assignment `{assignment_slug}`.", 400)
        entry["exercises"] += [slug for slug in exercise_slugs if slug not in entry["exercises"]]
        seen = {"course.yaml": folder.manifest["course.yaml"]}
        save(member, {"course.yaml": rewrite(text, values)}, f"Add to {entry['title']}", seen)
    return assignment_slug


def free_slug(title: str, taken: Iterable[str]) -> str:
    """A slug made from the title that is none of these."""
    stem, used = slugify(title)[:70].strip("-_") or "untitled", {str(slug).lower() for slug in taken}
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(used) + 2))
    return next(name for name in names if name not in used)

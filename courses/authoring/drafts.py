"""A course's draft: the files that its staff edit. Every change to them goes through here."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from courses.authoring.contents import (
    Changes,
    Manifest,
    applied,
    changes_between,
    document,
    heading,
    overlaid,
    spec_of,
)
from courses.authoring.paths import COURSE, TEXT_SUFFIXES, require_portable, unit_of
from courses.authoring.permissions import INSTRUCTORS_ONLY, Guard, guarded_by
from courses.authoring.yaml_edits import rewrite
from courses.marks.locks import lock_course
from courses.models import Course, Member
from courses.models.authoring import Draft, Edit
from exercises.faults import InvalidCourse
from exercises.folders import MAX_FILE_MB, MAX_FILES, MAX_TEXT_MB, Folder
from exercises.models import Blob, stored
from exercises.submissions import Refused
from grader.decoding import decode
from grader.results import Unreadable

# The blob that each file had when its editor opened it. None stands for no file.
Seen = Mapping[str, str | None]


class Conflict(Refused):
    """Someone else has changed these files since the editor opened them."""

    def __init__(self, paths: list[str]) -> None:
        super().__init__(f"Someone else has changed {', '.join(paths[:5])} since you opened this page.", 409)
        self.paths = paths


def draft_folder(course: Course) -> Folder:
    """Return every file of the draft, data included. Do not show it to assistants."""
    return stored(draft_of(course).manifest)


def guard_for(member: Member, draft: Draft) -> Guard:
    return Guard(member.is_instructor, frozenset(draft.guarded))


def draft_of(course: Course) -> Draft:
    """Return the draft, after merging in whatever was loaded from files since it was last opened."""
    while True:
        draft, _ = Draft.objects.select_related("base").get_or_create(course=course)
        if not (loaded := course.revisions.filter(pk__gt=draft.base_id or 0).order_by("pk").first()):
            return draft
        changes = changes_between(draft.published, loaded.manifest)
        # This reads every changed exercise, so do it before taking the lock.
        guarded = guarded_by(changes, loaded.manifest)
        with transaction.atomic():
            if current := Draft.objects.select_for_update().filter(pk=draft.pk, base=draft.base).first():
                current.base = loaded
                edit = Edit(loaded=True, message="Load from files", made_at=loaded.made_at)
                record(current, applied(current.manifest, changes), guarded, edit)


def locked_draft(course: Course) -> Draft:
    """Lock the course and return its draft. Call this in a transaction.

    Until the transaction ends, nobody else edits or publishes the course.
    """
    lock_course(course.pk)
    return draft_of(course)


def record(draft: Draft, after: Manifest, guarded: Iterable[str], edit: Edit) -> Edit:
    edit.course_id, edit.changes = draft.course_id, changes_between(draft.manifest, after)
    edit.message = " ".join(edit.message.replace("\0", "").split())[:200]
    edit.save()
    draft.manifest, draft.guarded = after, sorted({*draft.guarded, *guarded})
    draft.save()
    return edit


def save(
    member: Member, changes: Mapping[str, bytes | None], message: str, seen: Seen | None = None
) -> Edit | None:
    """Write files, or with None remove them: all or none. Returns None if that changed nothing."""
    with transaction.atomic():
        keys = {path: None if content is None else keep(path, content) for path, content in changes.items()}
        return change(member, keys, message, seen)


def keep(path: str, content: bytes) -> str:
    limit = MAX_TEXT_MB if path.endswith(TEXT_SUFFIXES) else MAX_FILE_MB
    if len(content) > limit << 20:
        raise Refused(f"{path} can be at most {limit} MB.", 413)
    try:
        if path.endswith(TEXT_SUFFIXES):
            decode(content)
    except Unreadable as error:
        raise Refused(f"{path}: {error}", 400) from None
    return Blob.keep(content)


def keep_all(files: Mapping[str, bytes]) -> dict[str, str]:
    # In one transaction, or each file would wait for the disk.
    with transaction.atomic():
        return {path: keep(path, content) for path, content in files.items()}


def change(
    member: Member, keys: Mapping[str, str | None], message: str, seen: Seen | None = None
) -> Edit | None:
    """Save as `save` does, for content that is already stored. The keys must never come from a request."""
    with transaction.atomic():
        draft = locked_draft(member.course)
        guard = guard_for(member, draft)
        if not all(map(guard.may_write, keys)):
            raise Refused(INSTRUCTORS_ONLY)
        if stale := [path for path, key in (seen or {}).items() if draft.manifest.get(path) != key]:
            raise Conflict(stale)
        after = overlaid(draft.manifest, keys)
        if not (changes := changes_between(draft.manifest, after)):
            return None
        require_editable(member.course.slug, changes, after)
        if objection := guard.objection(changes, after):
            raise Refused(objection)
        return record(draft, after, guarded_by(changes, after), Edit(author=member.user, message=message))


def require_editable(slug: str, changes: Changes, after: Manifest) -> None:
    """Refuse a draft that its editors could not open. Even an unfinished one must pass this."""
    if len(after) > MAX_FILES:
        raise Refused(f"A course can hold at most {MAX_FILES:,} files.", 413)
    require_portable([path for path, (before, _) in changes.items() if before is None], after)
    if COURSE not in after:
        raise Refused(f"A course needs its {COURSE}.", 400)
    try:
        if spec_of(after).slug != slug:
            raise Refused(f"`slug` is the course's address, and must stay `{slug}`.", 400)
        for path in changes.keys() & after.keys():
            if path == f"{unit_of(path)}exercise.yaml":
                heading(path, after[path])
    except InvalidCourse as error:
        raise Refused(str(error), 400) from None


def amend(
    member: Member,
    edit: Callable[[dict[str, Any]], object],
    message: str,
    also: Mapping[str, bytes | None] | None = None,
    seen: Seen | None = None,
) -> None:
    """Apply `edit` to the values of course.yaml as they are now, so that it undoes nobody else's work."""
    with transaction.atomic():
        manifest = locked_draft(member.course).manifest
        values = document(manifest, COURSE).values
        edit(values)
        save(member, {COURSE: rewrite(stored(manifest).text(COURSE), values), **(also or {})}, message, seen)


def add_to_assignment(member: Member, exercises: list[str], assignment: str) -> None:
    with transaction.atomic():
        known = spec_of(locked_draft(member.course).manifest).assignments
        place = next((place for place, rules in enumerate(known) if rules.slug == assignment), None)
        if place is None:
            raise Refused(f"There is no assignment `{assignment}`.", 400)
        if not known[place].exercises:
            raise Refused(f"“{known[place].title}” holds marks from elsewhere, and no exercises.", 400)
        if not (new := [slug for slug in dict.fromkeys(exercises) if slug not in known[place].slugs]):
            return

        def add(values: dict[str, Any]) -> None:
            entry = values["assignments"][place]
            # Make a new list, since a YAML alias can share one between two assignments.
            entry["exercises"] = [*entry["exercises"], *new]

        amend(member, add, f"Add to “{known[place].title}”")


def used_exercise_slugs(course: Course) -> list[str]:
    """Return the exercise slugs in use, and those of removed exercises, whose students' work is kept.

    A new exercise with such a slug would inherit that work.
    """
    draft = draft_of(course)
    paths = (*draft.manifest, *draft.guarded)
    taken = [path.split("/")[1] for path in paths if path.startswith("exercises/")]
    return [*taken, *course.exercises.values_list("slug", flat=True)]


def new_exercise_slug(course: Course, title: str) -> str:
    return free_slug(title, used_exercise_slugs(course))


def new_assignment_slug(course: Course, title: str) -> str:
    """Return a slug for a new assignment. It is never that of a removed one, whose work it would inherit."""
    taken = [rules.slug for rules in spec_of(draft_of(course).manifest).assignments]
    return free_slug(title, [*taken, *course.assignments.values_list("slug", flat=True)])


def table_file_name(filename: str, taken: Iterable[str] = ()) -> str:
    """Return the file name that the wizard gives an uploaded table. `taken` holds stems."""
    name = PurePosixPath(filename)
    return f"{free_slug(name.stem, taken)}.{slugify(name.suffix)[:10] or 'csv'}"


def free_slug(title: str, taken: Iterable[str]) -> str:
    """Return a slug made from the title that is not in `taken`."""
    stem, used = slugify(title)[:70].strip("-_") or "untitled", {str(slug).lower() for slug in taken}
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(used) + 2))
    return next(name for name in names if name not in used)

"""Adding, ordering and removing a draft's lessons, assignments and exercises."""

from collections.abc import Mapping
from typing import Any

from courses.authoring import scaffolds
from courses.authoring.consequences import without_new_faults
from courses.authoring.contents import spec_of
from courses.authoring.drafts import amend, draft_of, free_slug, new_assignment_slug, new_exercise_slug, save
from courses.authoring.paths import exercise_path, lesson_path
from courses.models import Member
from exercises.submissions import Refused


def add_lesson(member: Member, title: str) -> str:
    names = (
        path.split("/")[1].partition(".")[0]
        for path in draft_of(member.course).manifest
        if path.startswith("lessons/")
    )
    path = lesson_path(slug := free_slug(title, names))
    files = {path: scaffolds.new_lesson(title).encode()}
    amend(
        member,
        lambda values: values.setdefault("lessons", []).append(slug),
        f"Add the lesson “{title}”",
        files,
        {path: None},
    )
    return slug


def add_exercise(member: Member, title: str, files: Mapping[str, str]) -> str:
    slug = new_exercise_slug(member.course, title)
    changes = {f"exercises/{slug}/{name}": text.encode() for name, text in files.items()}
    save(member, changes, f"Add the exercise “{title}”", {exercise_path(slug): None})
    return slug


def add_homework(member: Member, exercises: list[str]) -> str:
    title = "New homework"
    entry = {"slug": new_assignment_slug(member.course, "homework"), "title": title, "exercises": exercises}
    amend(member, lambda values: values.setdefault("assignments", []).append(entry), f"Add “{title}”")
    return str(entry["slug"])


def move(member: Member, key: str, slug: str, by: int) -> None:
    """Move an entry of `lessons` or `assignments`."""

    def edit(values: dict[str, Any]) -> None:
        entries = values.get(key, [])
        for place in [place for place, entry in enumerate(entries) if slug_in(entry) == slug][:1]:
            entries.insert(max(0, place + by), entries.pop(place))

    amend(member, edit, f"Move {slug} {'down' if by > 0 else 'up'}")


def list_lesson(member: Member, slug: str, listed: bool) -> None:
    def edit(values: dict[str, Any]) -> None:
        values["lessons"] = _without(values, "lessons", slug) + [slug] * listed

    amend(member, edit, f"{'Show' if listed else 'Hide'} the lesson {slug}")


def remove(member: Member, key: str, slug: str) -> None:
    """Remove one of the `lessons`, `assignments` or `exercises`. The history keeps it."""
    manifest = draft_of(member.course).manifest
    paths = []
    if key == "lessons":
        paths = [path for path in (lesson_path(slug), f"lessons/{slug}.py") if path in manifest]
    elif key == "exercises":
        for rules in spec_of(manifest).assignments:
            if slug in rules.slugs:
                raise Refused(f"This exercise is in “{rules.title}”. Take it out of there first.", 409)
        paths = [path for path in manifest if path.startswith(f"exercises/{slug}/")]
    listing = "practice" if key == "exercises" else key

    def edit(values: dict[str, Any]) -> None:
        if listing in values:
            values[listing] = _without(values, listing, slug)

    with without_new_faults(member):
        amend(member, edit, f"Remove the {key.removesuffix('s')} {slug}", dict.fromkeys(paths))


def slug_in(entry: Any) -> str:
    return str(entry["slug"] if isinstance(entry, dict) else entry)


def _without(values: dict[str, Any], key: str, slug: str) -> list[Any]:
    return [entry for entry in values.get(key, []) if slug_in(entry) != slug]

"""Importing a question bank into a course's draft."""

from typing import TYPE_CHECKING

from courses.authoring import drafts
from courses.authoring.contents import heading
from courses.models import Member

if TYPE_CHECKING:
    from exercises.importers.writing import Import

# A larger bank is saved in several steps, so that nobody waits long for the database.
QUESTIONS_A_STEP = 1000


def import_into_draft(member: Member, name: str, content: bytes) -> "Import":
    from exercises.importers.writing import import_bank

    course = member.course
    result = import_bank(name, content, drafts.draft_folder(course), drafts.used_exercise_slugs(course))
    for start in range(0, len(result.imported), QUESTIONS_A_STEP):
        slugs = {exercise.slug for exercise in result.imported[start : start + QUESTIONS_A_STEP]}
        keys = drafts.keep_all(
            {path: file for path, file in result.files.items() if path.split("/")[1] in slugs}
        )
        # Parse these now, so that they are cached by the time that the course is locked.
        for path in (f"exercises/{slug}/exercise.yaml" for slug in slugs):
            heading(path, keys[path])
        drafts.change(member, keys, f"Import {name}", seen=dict.fromkeys(keys))
    return result

"""Importing a question bank into a course's draft."""

from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_http_methods

from courses.authoring import drafts
from courses.authoring.contents import heading
from courses.authoring.views.frame import Editor
from courses.models import Member
from courses.web import Request
from exercises.importers.limits import MAX_BANK_MB, MAX_QUESTIONS
from grader.results import Unreadable

if TYPE_CHECKING:
    from exercises.importers.writing import Import

# A larger bank is saved in several steps, so that nobody waits long for the database.
QUESTIONS_A_STEP = 1000


def import_into_draft(member: Member, name: str, content: bytes) -> "Import":
    from exercises.importers.writing import import_bank

    result = import_bank(name, content, drafts.draft_folder(member.course))
    for start in range(0, len(result.imported), QUESTIONS_A_STEP):
        slugs = {exercise.slug for exercise in result.imported[start : start + QUESTIONS_A_STEP]}
        with transaction.atomic():
            keys = {
                path: drafts.keep(path, file)
                for path, file in result.files.items()
                if path.split("/")[1] in slugs
            }
        # Read now, these are remembered when the course is locked.
        for path in (f"exercises/{slug}/exercise.yaml" for slug in slugs):
            heading(path, keys[path])
        drafts.change(member, keys, f"Import {name}", seen=dict.fromkeys(keys))
    return result


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: Request, course: str) -> HttpResponse:
    standing = drafts.editor_in(request.user, course)
    context: dict[str, Any] = {"megabytes": MAX_BANK_MB, "most": f"{MAX_QUESTIONS:,}"}
    if upload := request.FILES.get("bank"):
        try:
            result = import_into_draft(standing.member, upload.name or "", upload.read())
        except Unreadable as error:
            context["error"] = str(error)
        else:
            context |= {
                "name": upload.name,
                "result": result,
                "noted": [exercise for exercise in result.imported if exercise.notes],
                "skipped": [question for question in result.skipped if not question.slug],
                "repeats": sum(bool(question.slug) for question in result.skipped),
            }
    elif request.method == "POST":
        context["error"] = "Choose a file to import."
    return Editor(request, course).page("import", context, status=400 if "error" in context else 200)


page.max_upload_mb = MAX_BANK_MB  # type: ignore[attr-defined]

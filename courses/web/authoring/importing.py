"""The page that imports a question bank."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods

from courses.authoring.importing import import_into_draft
from courses.web.access import staff_in
from courses.web.authoring.editor import Editor
from courses.web.authoring.labels import kind_name
from courses.web.http import Request
from exercises.importers.limits import MAX_BANK_MB, MAX_QUESTIONS
from grader.results import Unreadable


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: Request, course: str) -> HttpResponse:
    member = staff_in(request.user, course).member
    context: dict[str, Any] = {"megabytes": MAX_BANK_MB, "most": f"{MAX_QUESTIONS:,}"}
    if upload := request.FILES.get("bank"):
        try:
            result = import_into_draft(member, upload.name or "", upload.read())
        except Unreadable as error:
            context["error"] = str(error)
        else:
            context |= {
                "name": upload.name,
                "imported": [(exercise, kind_name(exercise.kind)) for exercise in result.imported],
                "noted": [exercise for exercise in result.imported if exercise.notes],
                "skipped": [question for question in result.skipped if not question.slug],
                "repeats": sum(bool(question.slug) for question in result.skipped),
            }
    elif request.method == "POST":
        context["error"] = "Choose a file to import."
    # Made only now, so that it counts what was imported among the unpublished changes.
    return Editor(request, course).page("import", context, status=400 if "error" in context else 200)


page.max_upload_mb = MAX_BANK_MB  # type: ignore[attr-defined]

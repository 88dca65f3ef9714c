"""The pictures of rendered answers, and the preview of an essay that is being typed."""

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from courses.models import Attempt
from courses.web.access import attempt_for, free_try_for
from courses.web.answers.rendering import rendered_essay
from courses.web.http import Request, address_of
from courses.web.once import repeatable
from exercises import renditions
from exercises.kinds.questions.essay import MAX_ESSAY
from exercises.notebook_display import MEDIA_TYPES

_PICTURE_HEADERS = {
    # Its name is its digest, so it never changes. The cookie is part of the key, so signing out hides it.
    "Cache-Control": "private, max-age=3600, immutable",
    # For an SVG that is opened by itself. In a page's `img`, no SVG runs or fetches anything.
    "Content-Security-Policy": "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
}


def picture(request: Request, submission: int, name: str) -> HttpResponse:
    is_handed_in = Attempt.objects.filter(pk=submission).exists()
    if is_handed_in:
        attempt_for(request.user, submission)
    else:
        free_try_for(request.user, submission, address_of(request))
    if (content := renditions.picture_of(submission, name)) is None:
        raise Http404
    return HttpResponse(content, MEDIA_TYPES[name.partition(".")[2]], headers=_PICTURE_HEADERS)


@repeatable
@require_POST
def essay_preview(request: Request) -> HttpResponse:
    text = request.POST.get("text", "").replace("\r\n", "\n")
    if len(text) > MAX_ESSAY:
        return HttpResponse(f"That is {len(text):,} characters long, and the limit is {MAX_ESSAY:,}.")
    return HttpResponse(rendered_essay(text))

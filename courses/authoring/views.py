from django.http import HttpResponse
from django.shortcuts import redirect

from courses.authoring.drafts import editor_in
from courses.web import Request


def overview(request: Request, course: str, slug: str = "") -> HttpResponse:
    return redirect(editor_in(request.user, course).member.course)

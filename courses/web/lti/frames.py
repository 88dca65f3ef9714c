"""Pages that an LMS opens, perhaps in a frame, where they have no cookies and so act for no account."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from courses.lti.registration import Tool
from exercises.submissions import Refused

View = Callable[..., HttpResponseBase]


def opened_by_lms(view: View) -> View:
    """Let any site frame the view and post to it. It must act only on what the request itself proves."""

    @login_not_required
    @csrf_exempt
    @xframe_options_exempt
    # An LMS's pages are often at another host than any that it registers.
    @csp_replace({"frame-ancestors": ["*"]})
    @wraps(view)
    def wrapped(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        try:
            return view(request, **parts)
        except Refused as error:
            return render(request, "lti/refused.html", {"reason": str(error)}, status=error.status)

    return wrapped


def tool_at(request: HttpRequest) -> Tool:
    return Tool(settings.SITE_URL or request.build_absolute_uri("/").rstrip("/"))

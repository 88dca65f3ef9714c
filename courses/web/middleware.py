"""Middleware that requires signing in, applies rate limits and turns refusals into responses."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from courses.limits import rates
from courses.web.http import is_htmx
from exercises.submissions import MAX_UPLOAD_MB, Refused

# Room for the rest of a form beside its file.
_FORM_BYTES = 1 << 20


def refusal(request: HttpRequest, error: Refused) -> HttpResponse:
    response: HttpResponse
    if is_htmx(request) or request.path.startswith("/api/"):
        response = JsonResponse({"message": str(error)}, status=error.status)
    else:
        response = render(request, "refused.html", {"reason": str(error)}, status=error.status)
    if isinstance(error, rates.RateLimited):
        response["Retry-After"] = error.retry_after
    return response


def never_stored(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Keep responses out of caches unless their view says otherwise.

    Back then shows the present state, and a shared computer keeps no marks or exam papers.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    """Requires signing in unless a view opts out, and applies rate limits. The API does both for itself."""

    def process_view(self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any) -> Any:
        if request.path.startswith("/api/"):
            return None
        response = super().process_view(request, view_func, view_args, view_kwargs)
        if response and is_htmx(request):
            return refusal(
                request, Refused("You are signed out. Sign in again in another tab, then carry on.", 401)
            )
        if request.user.is_authenticated:
            try:
                rates.admit(request, request.user)
            except Refused as error:
                return refusal(request, error)
        return response


class Refusals:
    """Turns `Refused` into a response, and refuses an oversized upload before it is read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(
        self, request: HttpRequest, view: Any, _: Any, parts: dict[str, Any]
    ) -> HttpResponse | None:
        # A database raises an error, rather than finding nothing, when asked for either.
        if "\0" in request.path or any(isinstance(part, int) and part >= 2**63 for part in parts.values()):
            return refusal(request, Refused("There is no such thing, or it is not open to you.", 404))
        megabytes = getattr(view, "max_upload_mb", MAX_UPLOAD_MB)
        if rates.sent_bytes(request) > (megabytes << 20) + _FORM_BYTES:
            return refusal(request, Refused(f"A file can be at most {megabytes} MB.", 413))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal(request, error) if isinstance(error, Refused) else None

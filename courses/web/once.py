"""Makes every form of a signed-in person act once, however often it is sent.

A repeat is the same fields sent to the same address from the same drawing of a page: a double click, a
reload, or another try after the answer was lost. It is redirected to where the first went. A form that was
refused or that changed nothing is not remembered, so it can be sent again.
"""

import json
import re
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.contrib import messages
from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme

from courses.models.forms import SentForm
from courses.web.http import Request, go_to

REMEMBERED_FOR = timedelta(days=7)
# How long a repeat waits for the first request to finish.
WAIT_SECONDS = 10
# Rate limits count in the cache's table, which is no change that anyone asked for.
_WRITE = re.compile(r'\s*(INSERT( OR \w+)? INTO|UPDATE|DELETE FROM) (?!"?foldwise_cache)')

View = TypeVar("View", bound=Callable[..., Any])


def repeatable(view: View) -> View:
    """Mark a view that is harmless to repeat and called often, to spare it the two writes of a `SentForm`."""
    view.repeatable = True  # type: ignore[attr-defined]
    return view


class OnceOnly:
    """The middleware. It comes last, so that it sees only requests that every guard has let through."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return self.get_response(request)
        sending = request.sending = _Sending()  # type: ignore[attr-defined]
        with connection.execute_wrapper(sending.note_write):
            response = self.get_response(request)
        sending.finish(response)
        return response

    def process_view(self, request: Request, view: Any, *_: Any) -> HttpResponse | None:
        is_exempt = getattr(view, "repeatable", False) or getattr(view, "csrf_exempt", False)
        if request.method != "POST" or is_exempt or not request.user.is_authenticated:
            return None
        if (key := _key(request)) and (first := request.sending.claim(request, key)):  # type: ignore[attr-defined]
            return _answer_repeat(request, first)
        return None


class _Sending:
    """One request's claim on its form, and whether the request has changed anything."""

    def __init__(self) -> None:
        self._key = ""
        self._committed = False

    def claim(self, request: Request, key: str) -> SentForm | None:
        """Claim the form for this request, or return the earlier request that did, once it has finished."""
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                with transaction.atomic():
                    SentForm.objects.create(key=key, user=request.user)
                    request.user.sent_forms.filter(sent_at__lt=timezone.now() - REMEMBERED_FOR).delete()
            except IntegrityError:
                while (first := SentForm.objects.filter(key=key).first()) and not first.finished:
                    if time.monotonic() > deadline:
                        break
                    time.sleep(0.1)
                if first:
                    return first
            else:
                self._key = key
                return None

    def note_write(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        result = execute(sql, *rest)
        if self._key and not self._committed and _WRITE.match(sql):
            # Django drops the callback if the write is rolled back, as a preview's is.
            transaction.on_commit(self._note_commit)
        return result

    def _note_commit(self) -> None:
        self._committed = True

    def finish(self, response: HttpResponse) -> None:
        if not self._key:
            return
        # Inside an outer transaction, a write that stands is still waiting for its commit.
        changed = self._committed or any(each[1] == self._note_commit for each in connection.run_on_commit)
        claimed = SentForm.objects.filter(key=self._key)
        if changed and response.status_code < 400:
            claimed.update(finished=True, location=response.get("Location", response.get("HX-Redirect", "")))
        else:
            claimed.delete()


def _key(request: Request) -> str:
    """Return what a form and its repeats have in common, or "" for a request that comes from no page.

    `forms.js` sends `_once`. Without scripts the CSRF token serves, as Django masks it anew for each page.
    """
    fields = dict(request.POST.lists())
    token = fields.pop("csrfmiddlewaretoken", [""])[-1]
    if "_once" not in fields:
        if len(token) != CSRF_TOKEN_LENGTH:
            return ""
        fields["_once"] = [token]
    files = {name: [(each.name, each.size) for each in sent] for name, sent in request.FILES.lists()}
    sent = json.dumps([request.user.pk, request.get_full_path(), fields, files], sort_keys=True)
    return salted_hmac(__name__, sent, algorithm="sha256").hexdigest()


def _answer_repeat(request: Request, first: SentForm) -> HttpResponse:
    if first.finished:
        messages.info(request, "That had been sent already, so it was not done again.")
    else:
        messages.warning(
            request, "That had been sent already and has not finished. Look before you try again."
        )
    source = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(source, request.get_host())
    return go_to(request, first.location or (source if is_ours else reverse("home")))

"""The request type, and helpers for reading requests and sending downloads."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import content_disposition_header

from courses.models import User
from courses.spreadsheets import csv_text

CSV = "text/csv; charset=utf-8"


class Request(HttpRequest):
    """A request that `SignInRequired` has let through."""

    user: User


def number_in(text: str | None) -> int:
    """Return the number in the text, or 0 for anything but a plain number."""
    return int(text) if text and text.isdecimal() and len(text) < 16 else 0


def address_of(request: HttpRequest) -> str:
    """Return the client's address, as `foldwise.proxy` has it from the trusted proxies."""
    return request.META.get("REMOTE_ADDR", "")


def is_htmx(request: HttpRequest) -> bool:
    """Return whether the page is fetching a part of itself, rather than the browser a whole page."""
    return "HX-Request" in request.headers


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    """Redirect the whole page, even if htmx sent the request."""
    return HttpResponse(headers={"HX-Redirect": url}) if is_htmx(request) else HttpResponseRedirect(url)


def attachment(filename: str, content: bytes, content_type: str = "application/octet-stream") -> HttpResponse:
    disposition = content_disposition_header(True, filename)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def csv_response(
    filename: str, rows: Iterable[Iterable[object]], encoding: str = "utf-8-sig"
) -> HttpResponse:
    """Return `rows` as a download. Without the byte-order mark, Excel garbles accented names."""
    return attachment(filename, csv_text(rows).encode(encoding), CSV)

"""Long lists: searching them, and showing a page at a time with `pages.html`."""

from collections.abc import Collection
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

MOST_WORDS = 8


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def searched(request: HttpRequest, rows: QuerySet, fields: Collection[str]) -> QuerySet:
    """Return the rows that have each word of the search in one of these fields."""
    for word in request.GET.get("q", "").replace("\0", "").replace(",", " ").split()[:MOST_WORDS]:
        # The database may fold the case of ASCII letters alone.
        spellings = {word, word.lower(), word.capitalize()}
        matches = [(f"{field}__icontains", spelling) for field in fields for spelling in spellings]
        rows = rows.filter(Q(*matches, _connector=Q.OR))
    return rows

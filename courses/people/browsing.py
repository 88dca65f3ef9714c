"""Long lists of people: searching them, and showing a page at a time."""

import re

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

PAGE = 50


def page_of(request: HttpRequest, rows: QuerySet, fields: list[str]) -> Page:
    """Of the rows that have each word of the search in one of these fields."""
    for word in request.GET.get("q", "").replace("\0", "").replace(",", " ").split()[:8]:
        # The database may fold the case of ASCII letters alone.
        spellings = {word, word.lower(), word.capitalize()}
        rows = rows.filter(
            Q(*((f"{f}__icontains", each) for f in fields for each in spellings), _connector=Q.OR)
        )
    return Paginator(rows, PAGE).get_page(request.GET.get("page"))


def sections_in(text: str) -> list[str]:
    """Canvas and Moodle put all of someone's sections in one cell."""
    return list(filter(None, re.split(r",? and |, ", text)))

"""The API's OpenAPI description as a page. The usual viewers need inline styles, which our policy forbids."""

from inspect import cleandoc
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from foldwise.api import api


def api_docs(request: HttpRequest) -> HttpResponse:
    calls = [
        call
        | {
            "method": method.upper(),
            "path": path,
            "about": cleandoc(call.get("description", "")),
            "fields": _fields(call),
        }
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method, call in methods.items()
    ]
    return render(request, "api.html", {"calls": calls, "site": request.build_absolute_uri("/")})


def _fields(call: dict[str, Any]) -> list[tuple[str, str]]:
    """Return each field that is not in the path, and where it goes."""
    fields = [(each["name"], each["in"]) for each in call["parameters"] if each["in"] != "path"]
    for form, body in call.get("requestBody", {}).get("content", {}).items():
        fields += [(name, form) for name in body["schema"].get("properties", ())]
    return fields

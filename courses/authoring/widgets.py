"""A single value in a form: the widget that holds it, its text there, and the value of what is typed."""

import math
import re
from contextlib import suppress
from datetime import date, datetime
from textwrap import indent
from typing import Any

from courses.authoring.rewriting import one_line
from courses.authoring.schemas import JsonSchema
from courses.authoring.wording import LONG
from exercises.documents import Document
from exercises.faults import Faulty

_MINUTE = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)(:00)?")


def widget_for(shape: JsonSchema, value: Any, key: str) -> str:
    if isinstance(value, dict | list):
        return "yaml"
    if "enum" in shape:
        return "select" if value in ("", None, *shape["enum"]) else "text"
    if shape.get("format") == "date" and (value is None or type(value) is date):
        return "day"
    if shape.get("format") == "date-time":
        # The browser's picker can hold neither a bare date nor a zone.
        return "time" if value is None or _MINUTE.fullmatch(str(value)) else "text"
    match shape.get("type"):
        case "boolean" if isinstance(value, bool | None):
            return "box"
        case "number" | "integer":
            return "number"
        case "string":
            return (
                "area" if key in LONG or re.search("[\r\n]", str(value)) or len(str(value)) > 90 else "text"
            )
    return "yaml"


def text_of(widget: str, shape: JsonSchema, value: Any) -> str:
    if widget == "box":
        return "on" if (shape.get("default") if value is None else value) else "off"
    if value is None:
        return ""
    if widget == "time" and (found := _MINUTE.fullmatch(str(value))):
        return f"{found[1]}T{found[2]}"
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return one_line(value) if widget == "yaml" else str(value)


def value_of(widget: str, shape: JsonSchema, text: str) -> Any:
    """What cannot be read stays as it was typed, for the schema to say what is wrong with it."""
    if widget == "box":
        return text == "on"
    if widget == "day":
        with suppress(ValueError):
            return date.fromisoformat(text)
    if widget == "time":
        return text.replace("T", " ")
    if widget == "select":
        return next((choice for choice in shape["enum"] if str(choice) == text), text)
    if widget in ("number", "yaml"):
        try:
            value = Document("", "value:\n" + indent(text, "  ")).values["value"]
        except Faulty:
            return text
        is_number = type(value) is int or (type(value) is float and math.isfinite(value))
        return value if widget == "yaml" or is_number else text
    return text.strip() + "\n" if "\n" in text.strip() else text.strip()

"""One value in a form: choosing its widget, showing it as text, and parsing what is typed."""

import math
import re
from contextlib import suppress
from datetime import date, datetime
from textwrap import indent
from typing import Any

from courses.authoring.schemas import JsonSchema
from courses.authoring.yaml_edits import one_line
from courses.web.authoring.labels import IN_PERCENT, LONG
from exercises.arithmetic import evaluate
from exercises.documents import Document
from exercises.faults import InvalidCourse
from exercises.kinds.questions.units import with_sign
from grader.results import Unreadable
from grader.runs.cases import Case
from grader.runs.literals import read_arguments, read_keywords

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
    if widget == "python" and not isinstance(value, str):
        return _python_text(value)
    return one_line(value) if widget == "yaml" else str(value)


def _python_text(value: Any) -> str:
    """Return a case's arguments or keyword arguments as Python, or as YAML if they are not valid."""
    try:
        if isinstance(value, dict):
            return Case(kwargs=value).arguments()
        return f"[{Case(args=value).arguments()}]"
    except ValueError:
        return one_line(value)


def typed_number(text: str, *, whole: bool = False) -> float | str:
    """Parse a number as a student's answer is parsed, with a decimal comma, a per cent sign or a fraction.

    Anything else stays text.
    """
    with suppress(Unreadable):
        if not (whole and "%" in text):
            number = evaluate(text, whole=whole)
            return int(number) if number.is_integer() else number
    return text


def value_of(widget: str, shape: JsonSchema, text: str, key: str, unit: str) -> Any:
    """Parse a widget's text. What cannot be parsed stays as typed, so that the schema reports the error."""
    if widget == "box":
        return text == "on"
    if widget == "python":
        with suppress(ValueError):
            return read_arguments(text) if shape["type"] == "array" else read_keywords(text)
    if widget == "day":
        with suppress(ValueError):
            return date.fromisoformat(text)
    if widget == "time":
        return text.replace("T", " ")
    if widget == "select":
        return next((choice for choice in shape["enum"] if str(choice) == text), text)
    if widget == "number" and re.search("[,%−/^(]", text):
        is_share = shape.get("maximum") == 1
        if key in IN_PERCENT and "%" in text and not is_share:
            number = typed_number(text.replace("%", ""))
            return text if isinstance(number, str) else f"{number}%"
        # In a question whose unit is %, a key of 80% is 80, as its students' answers are.
        is_unit = with_sign(unit) == "%" and not is_share
        return typed_number(text.replace("%", "") if is_unit else text, whole=shape["type"] == "integer")
    if widget in ("number", "yaml"):
        try:
            value = Document("", "value:\n" + indent(text, "  ")).values["value"]
        except InvalidCourse:
            return text
        is_number = type(value) is int or (type(value) is float and math.isfinite(value))
        return value if widget == "yaml" or is_number else text
    return text.strip() + "\n" if "\n" in text.strip() else text.strip()

"""One call of a function exercise, as its author writes it."""

import builtins
import datetime
import math
import re
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from grader.runs.literals import read_arguments, read_keywords
from grader.runs.values import DEEPEST, SHOWN_CHARACTERS, decode, show, tag_of
from grader.schema import Schema

# Python that YAML takes for text when it has no quotes: None, a NumPy value, or a piece of a tuple.
PYTHON_AS_TEXT = re.compile(r"None|nan|-?inf|(np|pd)\.\w.*|\(.*|[^(]*\)")
TAGS = {
    "$array": "a list of values, or of equally long lists",
    "$series": "a list of values, or a mapping from labels to values",
    "$frame": "a mapping from column names to equally long lists",
    "$tuple": "a list",
    "$set": "a list of numbers or text",
    "$dict": "a list of [key, value] pairs",
    "$float": "nan, inf or -inf",
}


class Case(Schema):
    args: list[Any] = Field([], json_schema_extra={"format": "python"})
    """A list of the call's arguments: [[2, 4], 0.5] passes a list and a number."""
    kwargs: dict[str, Any] = Field({}, json_schema_extra={"format": "python"})
    raises: str = ""
    """The built-in exception that the call must raise, such as ValueError."""
    visible: bool = False
    """Whether students see the call, and may try it with Run."""
    hint: str = ""
    """Shown when the case fails, such as "three classes"."""

    @field_validator("args", "kwargs", mode="before")
    @classmethod
    def _read_text(cls, given: Any, info: ValidationInfo) -> Any:
        """Read Python text. The editor leaves text that it could not read as it was typed."""
        read = read_arguments if info.field_name == "args" else read_keywords
        return read(given) if isinstance(given, str) else given

    @field_validator("args")
    @classmethod
    def _check_args(cls, args: list[Any]) -> list[Any]:
        return [_as_json(argument) for argument in args]

    @field_validator("kwargs")
    @classmethod
    def _check_kwargs(cls, kwargs: dict[str, Any]) -> dict[str, Any]:
        return {name: _as_json(argument) for name, argument in kwargs.items()}

    @field_validator("raises")
    @classmethod
    def _check_raises(cls, name: str) -> str:
        if name and not issubclass(_exception(name), Exception):
            raise ValueError(
                "name a built-in exception, such as ValueError. An exception that derives from it passes too"
            )
        return name

    def expects(self, exception: str) -> bool:
        """Return whether raising this built-in exception passes. A starter's NotImplementedError does not."""
        if not self.raises or exception == "NotImplementedError" != self.raises:
            return False
        return issubclass(_exception(exception), _exception(self.raises))

    def expectation(self, stored: Any) -> str:
        """Return what the call should do, in words, given the solution's stored value."""
        return f"raises {self.raises}" if self.raises else show(decode(stored))

    def arguments(self) -> str:
        """Return what stands between the parentheses of the call."""
        keywords = (f"{name}={_source(item)}" for name, item in self.kwargs.items())
        return ", ".join([*map(_source, self.args), *keywords])

    def call(self, function: str) -> str:
        """Return the call as a student could type it, cut short."""
        text = self.arguments()
        return f"{function}({text[: 4 * SHOWN_CHARACTERS]}{'…' if len(text) > 4 * SHOWN_CHARACTERS else ''})"


def _exception(name: str) -> type:
    return found if isinstance(found := getattr(builtins, name, None), type) else object


def _as_json(value: Any, depth: int = 0) -> Any:
    """Return the value in a form that a JSON column keeps. PostgreSQL would reorder an object's keys."""
    if depth > DEEPEST:
        raise ValueError(f"an argument is nested more than {DEEPEST} deep")
    if tagged := tag_of(value):
        tag, content = tagged
        if tag not in TAGS:
            raise ValueError(f"{tag} is not a tag; the tags are {', '.join(TAGS)}")
        if not _fits(tag, content := _as_json(content, depth + 1)):
            raise ValueError(f"{tag} takes {TAGS[tag]}")
        return {tag: content}
    match value:
        case dict():
            return {"$dict": _as_json([list(pair) for pair in value.items()], depth + 1)}
        case list() | tuple():
            return [_as_json(item, depth + 1) for item in value]
        case float() if not math.isfinite(value):
            return {"$float": repr(float(value))}
        case datetime.date():
            return value.isoformat()
        case None | int() | float() | str():
            return value
    raise ValueError(f"an argument cannot be of type {type(value).__name__}")


def _fits(tag: str, content: Any) -> bool:
    match tag, content:
        case "$array", list():
            return _shape(content) is not None
        case ("$series", list() | {"$dict": _}) | ("$tuple", list()) | ("$float", "nan" | "inf" | "-inf"):
            return True
        case "$frame", {"$dict": columns}:
            lengths = {len(column) if isinstance(column, list) else None for _, column in columns}
            return len(lengths) <= 1 and None not in lengths
        case "$set", list():
            return not any(isinstance(item, list) for item in content)
        case "$dict", list():
            return all(isinstance(pair, list) and len(pair) == 2 for pair in content)
    return False


def _shape(value: Any) -> tuple[int, ...] | None:
    if not isinstance(value, list):
        return ()
    inner = {_shape(item) for item in value} or {()}
    return None if len(inner) > 1 or (shape := inner.pop()) is None else (len(value), *shape)


def _source(value: Any) -> str:
    match value:
        case {"$array": items}:
            return f"np.array({_source(items)}{', dtype=float' if _has_numeric_gaps(items) else ''})"
        case {"$series": items}:
            return f"pd.Series({_source(items)})"
        case {"$frame": columns}:
            return f"pd.DataFrame({_source(columns)})"
        case {"$tuple": items}:
            return f"({_source(items)[1:-1]}{',' if len(items) == 1 else ''})"
        case {"$set": items}:
            return f"{{{_source(items)[1:-1]}}}" if items else "set()"
        case {"$dict": pairs}:
            return "{" + ", ".join(f"{_source(key)}: {_source(item)}" for key, item in pairs) + "}"
        case {"$float": text}:
            return f"float({text!r})"
        case list():
            return f"[{', '.join(map(_source, value))}]"
    return repr(value)


def _has_numeric_gaps(items: list[Any]) -> bool:
    while any(isinstance(item, list) for item in items):
        items = [inner for item in items for inner in item]
    return None in items and not any(isinstance(item, str) for item in items)

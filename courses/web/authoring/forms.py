"""A form for any JSON Schema, so that a new kind or key needs no editor code.

The form is drawn from values and read back against the same values. A field that was not touched keeps its
value exactly, and a key that the schema does not know is shown, not dropped.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from courses.authoring.schemas import JsonSchema
from courses.web.authoring.labels import COMMON, FIRST, HIDDEN, NAMED, entry_noun, label_for
from courses.web.authoring.widgets import text_of, value_of, widget_for


@dataclass
class Field:
    name: str
    label: str
    # "group", "list" and "named" hold others; "absent" is a group that can be added.
    widget: str
    help: str = ""
    text: str = ""
    placeholder: str = ""
    # Each value with its label.
    choices: Mapping[str, str] = field(default_factory=dict)
    # The id of a list of suggestions.
    suggest: str = ""
    children: list["Field"] = field(default_factory=list)
    # Children that are hidden behind "More".
    more: list["Field"] = field(default_factory=list)
    # What can be added to it.
    adds: Sequence[str] = ()
    # Its name among the entries of a "named" field.
    key: str | None = None
    # The label that stands between that name and the value.
    lead: str = ""
    # The title of what the text names.
    caption: str = ""
    removable: bool = False
    movable: bool = False

    @property
    def size(self) -> int:
        return 2 + sum(child.size for child in (*self.children, *self.more))


class Form:
    def __init__(
        self, schema: JsonSchema, lists: Mapping[str, Mapping[str, str | None]] | None = None
    ) -> None:
        """Make a form.

        `lists` holds the page's datalists: for a key, the values to suggest and their titles.
        """
        self.schema, self.lists = schema, lists or {}

    def draw(self, values: dict[str, Any]) -> Field:
        return self._draw(self.schema, values, "f", "", "")

    def read(self, values: dict[str, Any], posted: Mapping[str, str]) -> dict[str, Any]:
        """Return the posted values, after applying any `action`, such as "remove f.options.2"."""
        return self._read(self.schema, values, "f", "", posted) or {}

    def _branches(self, schema: JsonSchema) -> list[JsonSchema]:
        outer = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "oneOf")}
        if "$ref" in schema:
            return self._branches(self.schema["$defs"][schema["$ref"].rpartition("/")[2]] | outer)
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return [each | outer for option in options for each in self._branches(option)]
        return [] if schema.get("type") == "null" else [schema]

    def _shape(self, schema: JsonSchema, value: Any, key: str) -> tuple[str, JsonSchema]:
        """Return the widget for a value, and the branch of the schema that it follows."""
        branches = self._branches(schema)
        if len(branches) > 1:
            if isinstance(value, dict):
                branches = [b for b in branches if "properties" in b and _kind(b) in ("", value.get("kind"))]
            else:
                branches = [branch for branch in branches if "properties" not in branch]
        if len(branches) != 1:
            words = [word for branch in branches for word in branch.get("enum", [])]
            return ("text" if words else "yaml"), schema | {"words": words}
        [shape] = branches
        if shape.get("format") == "python":
            return "python", shape
        if shape.get("type") == "object" and isinstance(value, dict | None):
            if "properties" in shape:
                return "group", shape
            return ("named" if self._is_plain(shape.get("additionalProperties")) else "yaml"), shape
        if shape.get("type") == "array" and isinstance(value, list | None):
            return ("list" if self._is_plain(shape.get("items")) else "yaml"), shape
        return widget_for(shape, value, key), shape

    def _is_plain(self, schema: Any) -> bool:
        """Return whether each entry of this schema fits a row: it is neither a list nor of unknown type."""
        return isinstance(schema, dict) and all(
            b.get("type") not in (None, "array") for b in self._branches(schema)
        )

    def _draw(self, schema: JsonSchema, value: Any, name: str, key: str, label: str) -> Field:
        widget, shape = self._shape(schema, value, key)
        # Help is shown as Markdown, and its dollar signs are not maths.
        drawn = Field(name, label, widget, help=shape.get("description", "").replace("$", r"\$"))
        if widget == "group":
            if value is None and shape.get("required"):
                drawn.widget = "absent"
                return drawn
            for each, inner in _properties(shape, value or {}):
                given = (value or {}).get(each)
                child = self._draw(inner, given, f"{name}.{each}", each, label_for(each))
                is_required = each in shape.get("required", ())
                child.removable = child.widget == "group" and given is not None and _is_optional(inner)
                is_common = is_required or each in COMMON or given is not None
                (drawn.children if is_common else drawn.more).append(child)
            if not drawn.children or key == "parameters":
                drawn.children, drawn.more = drawn.children + drawn.more, []
        elif widget in ("list", "named"):
            inner, noun, entries = _inner(shape), entry_noun(key), _entries(shape, value)
            if shape.get("maxItems") == len(entries) == 1:
                only = self._draw(inner, entries[0][1], f"{name}.0", key, noun.capitalize())
                only.help = drawn.help
                return only
            for place, (entry_key, entry) in enumerate(entries):
                what = f"{noun.capitalize()} {place + 1}"
                if isinstance(entry, dict) and len(self._branches(inner)) > 1:
                    what += f": {entry.get('kind', 'pool')}"
                child = self._draw(inner, entry, f"{name}.{place}", key, what)
                child.help, child.removable, child.movable = "", True, widget == "list"
                child.key, child.lead = entry_key and entry_key.strip(), NAMED.get(key, "")
                drawn.children.append(child)
            drawn.adds = [
                _noun(branch, noun, several=len(self._branches(inner)) > 1)
                for branch in self._branches(inner)
            ]
        else:
            drawn.text = text_of(widget, shape, value)
            drawn.placeholder = text_of(widget, shape, shape.get("default"))
            if widget == "time":
                # The schema's help offers a bare date, which the browser's picker refuses.
                drawn.help = drawn.help.replace(" A date alone means the end of that day.", "")
            listed = "exercises" if key in ("pool", "practice") else key
            titles, choices = self.lists.get(listed, {}), shape.get("enum") or shape.get("words", [])
            drawn.choices = {choice: titles.get(choice) or choice for choice in map(str, choices)}
            drawn.suggest = listed if listed in self.lists else ""
            drawn.caption = titles.get(drawn.text) or ""
        return drawn

    def _read(self, schema: JsonSchema, value: Any, name: str, key: str, posted: Mapping[str, str]) -> Any:
        """Return a field's posted value, or None if it has none."""
        widget, shape = self._shape(schema, value, key)
        verb, _, target = posted.get("action", "").partition(" ")
        if widget == "group":
            if target == name:
                return None if verb == "remove" else _blank(shape)
            if value is None and shape.get("required"):
                return None
            values = dict(value or {})
            for each, inner in _properties(shape, values):
                if (read := self._read(inner, values.get(each), f"{name}.{each}", each, posted)) is not None:
                    values[each] = read
                elif values.get(each) is not None:
                    del values[each]
            return values if values or value is not None else None
        if widget in ("list", "named"):
            return self._read_entries(shape, value, name, key, posted)
        text = posted.get(name, "").replace("\r\n", "\n").replace("\0", "")
        if name not in posted or text == text_of(widget, shape, value):
            return value
        return value_of(widget, shape, text, key, _unit_for(name, posted)) if text.strip() else None

    def _read_entries(
        self, shape: JsonSchema, value: Any, name: str, key: str, posted: Mapping[str, str]
    ) -> Any:
        inner, before = _inner(shape), _entries(shape, value)
        verb, _, target = posted.get("action", "").partition(" ")
        # This field handles its entries' buttons, so the entries do not get the action.
        moved = target.removeprefix(f"{name}.")
        within = {**{each: posted[each] for each in posted}, "action": ""} if moved.isdecimal() else posted
        entries = []
        for place, (entry_key, entry) in enumerate(before):
            read = self._read(inner, entry, f"{name}.{place}", key, within)
            typed = posted.get(f"{name}.{place}#key", entry_key or "").strip()
            entries.append((None if entry_key is None else typed, "" if read is None else read))
        if moved.isdecimal() and (place := int(moved)) < len(entries):
            entry = entries.pop(place)
            if verb in ("up", "down"):
                entries.insert(max(0, place + (1 if verb == "down" else -1)), entry)
        for number, branch in enumerate(self._branches(inner)):
            if (verb, target) == (f"add{number}", name):
                entries.append((None if shape["type"] == "array" else "", _blank(branch)))
        if not verb:
            unfilled = ["", *(_blank(branch) for branch in self._branches(inner) if branch.get("required"))]
            entries = [
                (entry_key, entry) for entry_key, entry in entries if entry_key or entry not in unfilled
            ]
        if entries == before:
            return value
        if shape["type"] == "array":
            return [entry for _, entry in entries] or None
        named: dict[str, Any] = {}
        for entry_key, entry in entries:
            # Two entries under one name would lose one of them.
            while entry_key in named:
                # Rows that are still to be named differ by spaces, which are never shown.
                entry_key = f"{entry_key} (again)" if entry_key.strip() or not verb else f"{entry_key} "
            named[entry_key or ""] = entry
        return named or None


def _unit_for(name: str, posted: Mapping[str, str]) -> str:
    """Return the unit of the nearest question around a field."""
    while name := name.rpartition(".")[0]:
        if f"{name}.unit" in posted:
            return posted[f"{name}.unit"].strip()
    return ""


def _kind(shape: JsonSchema) -> str:
    return shape.get("properties", {}).get("kind", {}).get("const", "")


def _noun(branch: JsonSchema, noun: str, several: bool) -> str:
    if _kind(branch):
        return f"{_kind(branch)} {noun}"
    return branch["title"].lower() if several and "properties" in branch else noun


def _is_optional(schema: JsonSchema) -> bool:
    return {"type": "null"} in schema.get("anyOf", [])


def _blank(shape: JsonSchema) -> Any:
    return ({"kind": _kind(shape)} if _kind(shape) else {}) if "properties" in shape else ""


def _inner(shape: JsonSchema) -> JsonSchema:
    return shape.get("items") or shape["additionalProperties"]


def _entries(shape: JsonSchema, value: Any) -> list[tuple[str | None, Any]]:
    value = (shape.get("default") or []) if value is None else value
    if isinstance(value, dict):
        return [(str(key), entry) for key, entry in value.items()]
    return [(None, entry) for entry in value]


def _properties(shape: JsonSchema, values: dict[Any, Any]) -> Iterator[tuple[str, JsonSchema]]:
    known, required = shape["properties"], shape.get("required", ())
    order = [*(key for key in FIRST if key in known), *required, *(key for key in known if key != "solution")]
    unknown = [key for key in values if isinstance(key, str)]
    for key in dict.fromkeys([*order, *known, *unknown]):
        if key not in HIDDEN:
            yield key, known.get(key, {"description": "This is not a known key. Empty it to remove it."})

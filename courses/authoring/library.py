"""Describing the built-in generators for the editor."""

import ast
import re
from functools import cache
from pathlib import Path

import exercises
from courses.authoring.schemas import JsonSchema
from exercises.catalogue import Generator, catalogue
from exercises.kinds.questions import QUESTION_KINDS


def kind_of(generator: Generator) -> str:
    """Return the kind of question that a generator makes, or "" if it simulates data."""
    names = (name for name, kind in QUESTION_KINDS.items() if kind.schema.__name__ == generator.returns)
    return next(names, "")


def parameters_schema(name: object) -> JsonSchema | None:
    """Return the schema of a generator's parameters, for a form. The generator itself checks the values."""
    if not (generator := catalogue().get(str(name))):
        return None
    aliases = _aliases()
    module = generator.name.partition(".")[0]
    properties = {}
    for parameter, (annotation, default) in generator.parameters.items():
        meanings = aliases.get(annotation, {"": annotation})
        properties[parameter] = _described(meanings.get(module) or next(iter(meanings.values())), default)
    return {"type": "object", "properties": properties}


def _described(annotation: str, default: str) -> JsonSchema:
    try:
        known = {"default": ast.literal_eval(default)}
    except (ValueError, SyntaxError):
        known = {}
    if found := re.fullmatch(r"Literal(\[.*\])", annotation):
        return known | {"enum": ast.literal_eval(found[1])}
    if found := re.fullmatch(r"Annotated\[int, Field\(ge=(\d+), le=(\d+)\)\]", annotation):
        return known | {"type": "integer", "description": f"From {int(found[1]):,} to {int(found[2]):,}."}
    return known


@cache
def _aliases() -> dict[str, dict[str, str]]:
    """Return the definition of each type alias, by the module that defines it."""
    found: dict[str, dict[str, str]] = {}
    for file in sorted(Path(exercises.__file__).with_name("generators").rglob("*.py")):
        text = file.read_text(encoding="utf-8")
        for name, meaning in re.findall(r"(?m)^(\w+) = ((?:Literal|Annotated)\[.*\])$", text):
            found.setdefault(name, {})[file.stem] = ast.unparse(ast.parse(meaning))
    return found

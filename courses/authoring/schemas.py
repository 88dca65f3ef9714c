"""The JSON Schemas of course.yaml and exercise.yaml, which give editors completion."""

import json
from typing import Any

from pydantic.json_schema import models_json_schema

from courses.spec.course import CourseSpec
from exercises.catalogue import catalogue
from exercises.definitions import Generated, Header
from exercises.formulas import Formula
from exercises.kinds import KINDS
from grader.schema import Schema

JsonSchema = dict[str, Any]
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def course_schema() -> JsonSchema:
    return {"$schema": DIALECT, **_as_typed(CourseSpec.model_json_schema())}


def exercise_schema() -> JsonSchema:
    models: list[type[Schema]] = [Header, Generated, Formula, *(kind.schema for kind in KINDS.values())]
    definitions = models_json_schema([(model, "validation") for model in models])[1]["$defs"]
    header = definitions["Header"]["properties"] | {"kind": {"enum": list(KINDS)}}
    definitions["Generated"]["properties"]["generator"]["examples"] = list(catalogue())
    # A data set from scikit-learn has its own target.
    definitions["DataSpec"]["required"].remove("target")

    def headed(name: str) -> JsonSchema:
        return definitions[name] | {"properties": definitions[name]["properties"] | header}

    by_kind = [
        {
            "if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
            "then": headed(kind.schema.__name__),
        }
        for name, kind in KINDS.items()
    ]
    whole = {"type": "object", "properties": header, "required": ["kind", "title"], "$defs": definitions}
    drawn = {"if": {"required": ["formula"]}, "then": headed("Formula"), "else": {"allOf": by_kind}}
    branches = {"if": {"required": ["generator"]}, "then": headed("Generated"), "else": drawn}
    return {"$schema": DIALECT, **_as_typed(whole | branches)}


SCHEMAS = {"course": course_schema, "exercise": exercise_schema}


def schema_path(name: str) -> str:
    return f".foldwise/{name}.schema.json"


def schema_files() -> dict[str, bytes]:
    return {schema_path(name): json.dumps(make(), indent=1).encode() for name, make in SCHEMAS.items()}


def _as_typed(node: Any) -> Any:
    """Loosen a schema to accept what the reader does: `2027-02-01 23:59` as a time, 5 or True as text."""
    if isinstance(node, list):
        return [_as_typed(entry) for entry in node]
    if not isinstance(node, dict):
        return node
    if node.get("type") == "string" and not node.keys() & {"enum", "const"}:
        node = {key: value for key, value in node.items() if key != "format"}
        node["type"] = ["string", "number", "boolean"]
    # A time and a word such as `never` are now both plain text.
    return {"anyOf" if key == "oneOf" else key: _as_typed(value) for key, value in node.items()}

"""YAML files checked against a schema, with every fault traced to its line."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from exercises import bounded_yaml
from exercises.faults import Fault, InvalidCourse, Unusable
from grader.problems import problem_of

M = TypeVar("M", bound=BaseModel)
Location = Sequence[str | int]
# Past this many in one file, further faults tell its author nothing.
MAX_FAULTS = 100


def suggestion(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean `{near}`?" for near in difflib.get_close_matches(word, list(known), n=1))


class Document:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        try:
            root, values = bounded_yaml.parse(text)
        except Unusable as error:
            raise InvalidCourse(Fault(path, error.line, str(error))) from None
        except (YAMLError, ValueError, TypeError) as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", None) or error
            raise InvalidCourse(
                Fault(path, mark.line + 1 if mark else 1, f"Not valid YAML: {problem}.")
            ) from None
        if not isinstance(root, MappingNode):
            raise InvalidCourse(Fault(path, 1, "Expected keys and values, such as `title: Decision trees`."))
        self._root: Node = root
        self.values: dict[str, Any] = values

    def fault(self, location: Location, message: str) -> Fault:
        return Fault(self.path, self._find(location)[0], message)

    def unquoted(self) -> Iterator[tuple[Location, str]]:
        """Yield each text that is written without quotes, with its location."""
        waiting: list[tuple[Location, Node]] = [((), self._root)]
        for at, node in waiting:
            if isinstance(node, MappingNode):
                waiting += [((*at, str(key.value)), child) for key, child in node.value]
            elif isinstance(node, SequenceNode):
                waiting += [((*at, index), child) for index, child in enumerate(node.value)]
            elif isinstance(node, ScalarNode) and not node.style:
                yield at, node.value

    def validate(self, schema: type[M], values: Mapping[str, Any] | None = None) -> M:
        try:
            return schema.model_validate(self.values if values is None else values)
        except ValidationError as error:
            raise InvalidCourse(
                *(self._explain(detail, schema) for detail in error.errors()[:MAX_FAULTS])
            ) from None

    def _find(self, location: Location) -> tuple[int, list[str]]:
        """Return the line of the deepest value on the way to `location`, and the steps that lead there."""
        node, line, steps = self._root, 0, []
        # Skip a step that names no value, such as the branch of a union.
        for step in location:
            if isinstance(node, MappingNode):
                key, child = next((pair for pair in node.value if pair[0].value == str(step)), (None, None))
            elif isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node.value):
                key = child = node.value[step]
            else:
                continue
            if key is not None and child is not None:
                node, line = child, key.start_mark.line
                steps.append(str(step))
        return line + 1, steps

    def _explain(self, detail: ErrorDetails, schema: type[BaseModel]) -> Fault:
        line, steps = self._find(detail["loc"])
        name = ".".join(steps)
        problem = problem_of(detail)
        if detail["type"] == "extra_forbidden":
            message = f"Unknown key `{name}`.{suggestion(name, schema.model_fields)}"
        elif detail["type"] == "missing":
            message = f"`{'.'.join([*steps, str(detail['loc'][-1])])}` is missing."
        elif detail["type"] == "value_error":
            message = f"`{name}`: {problem}." if name else f"{problem}."
        else:
            quote = " Put it in quotes." if detail["type"] == "string_type" else ""
            message = f"`{name}`: {problem}, got {detail['input']!r:.60}.{quote}"
        return Fault(self.path, line, message)

"""The top-level lines that failed and were skipped, each with the failures that followed from it."""

import ast
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from grader.inside import channel, failures
from grader.inside.dependencies import usage
from grader.sandbox.wire import Kind

_ASSIGNED = re.compile(r"^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*=(?!=))", re.MULTILINE)


def assigned_names(source: str) -> list[str]:
    """Return the names that a cell seems to set, though it is not valid Python."""
    return [defined or assigned for defined, assigned in _ASSIGNED.findall(source)]


@dataclass
class _Cause:
    note: str
    # The other lines that failed because of it, or in the same way.
    followers: set[str] = field(default_factory=set)


class SkippedLines:
    """Sends one note for each cause when its block ends.

    It removes from `namespace` each value that a failed line was to replace, so that none is graded.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self._causes: dict[str, _Cause] = {}
        self._cause_of: dict[str, _Cause] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for cause in self._causes.values():
            count = len(cause.followers)
            more = f" {count} more line{'s' * (count > 1)} failed for the same reason." if count else ""
            channel.send(Kind.NOTE, f"Skipped {cause.note[:330]}{more}")

    def add(self, place: str, node: ast.stmt, error: BaseException, before: Mapping[str, Any]) -> None:
        """Record a statement that raised `error`. `before` is the namespace that it began with."""
        cause = self._cause_of.get(error.name or "") if isinstance(error, NameError) else None
        if cause is None:
            summary = failures.summary(error)
            cause = self._causes.setdefault(summary, _Cause(f"{place}, which failed. {summary}"))
        if not cause.note.startswith(place):
            cause.followers.add(place)
        # A block may have set some of its names before it failed.
        self._lose(
            (name for name in usage(node).binds if self.namespace.get(name) is before.get(name)), cause
        )
        for target in node.targets if isinstance(node, ast.Assign) else ():
            if isinstance(target, ast.Attribute | ast.Subscript):
                with suppress(Exception):
                    exec(f"del {ast.unparse(target)}", self.namespace)

    def add_cell(self, name: str, source: str, error: Exception) -> None:
        """Record a cell that could not be compiled."""
        cause = self._causes[name] = _Cause(f"{name}. {error}")
        self._lose(assigned_names(source), cause)

    def _lose(self, names: Iterable[str], cause: _Cause) -> None:
        for name in list(names):
            self.namespace.pop(name, None)
            self._cause_of[name], failures.lost[name] = cause, cause.note

"""Remembers the values that a test last compared, so that a failure can show both."""

import ast
from typing import Any

from grader.inside.notebook.operations import COMPARING
from grader.inside.notebook.proxies import type_of

_MOST_SHOWN = 600


class Comparisons(ast.NodeTransformer):
    """Wraps each operand of a comparison in a call that notes it, and lets `type(x)` see through proxies."""

    def __init__(self) -> None:
        self.noting = True
        # For each comparison, each operand's text (empty for a literal) and its latest value.
        self._texts: list[list[str]] = []
        self._values: dict[tuple[int, int], Any] = {}
        self._latest: int | None = None
        self.names = {"__note__": self._note, "__type__": type_of}

    def forget(self) -> None:
        self._latest = None
        self._values.clear()

    def describe(self) -> list[str]:
        if (latest := self._latest) is None:
            return []
        lines, texts = [], self._texts[latest]
        for position, text in enumerate(texts):
            # In a chain such as `0 <= a < b`, the literal may not be in the link that failed.
            if (latest, position) in self._values and (text or len(texts) <= 2):
                shown = _show(self._values[latest, position])
                gap = "\n" if "\n" in shown else " "
                lines.append(f"{text} is{gap}{shown}" if text else f"It is compared with{gap}{shown}")
        return sorted(lines, key=lambda line: line.startswith("It is compared"))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        node.left, *node.comparators = self._noted([node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        compares = COMPARING.match(name) or name == "isinstance"
        if compares and not any(isinstance(each, ast.Starred) for each in node.args):
            if name == "equals" and isinstance(node.func, ast.Attribute):
                node.func.value, *node.args[:1] = self._noted([node.func.value, *node.args[:1]])
            else:
                count = 1 if name == "isinstance" else 2
                node.args[:count] = self._noted(node.args[:count])
            return node
        if isinstance(node.func, ast.Name) and name == "type":
            node.func.id = "__type__"
        return self.generic_visit(node)

    def _noted(self, operands: list[ast.expr]) -> list[ast.expr]:
        if not self.noting:
            return [self.visit(each) for each in operands]
        number = len(self._texts)
        self._texts.append(["" if _is_literal(each) else ast.unparse(each)[:120] for each in operands])
        note = ast.Name("__note__", ast.Load())
        return [
            ast.copy_location(
                ast.Call(note, [ast.Constant(number), ast.Constant(position), self.visit(each)], []), each
            )
            for position, each in enumerate(operands)
        ]

    def _note(self, number: int, position: int, value: Any) -> Any:
        self._latest, self._values[number, position] = number, value
        return value


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(node))


def _show(value: Any) -> str:
    try:
        text = repr(value)
    except Exception:
        return "a value that cannot be shown"
    return text[:_MOST_SHOWN] + "…" * (len(text) > _MOST_SHOWN)

"""Reads an instructor's code for what it provides to tests: imports, helpers and print settings."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from grader.inside import magics
from grader.inside.dependencies import Usage, usage
from grader.notebooks.homework import Homework, Outline, Part, Test

_SETTING = re.compile(
    r"[\w.]+\.(set_printoptions|set_option|path\.(append|insert))\(|\w+\.options\.[\w.]+ = "
)


def outline(homework: Homework) -> bytes:
    """Return as JSON each question's `Outline`, the cells that need each import, and tests' syntax errors."""
    reader = _Reader()
    questions = {question.name: question for question in homework.questions}
    outlines = {}
    for part in homework.parts:
        if part.role == "check":
            outlines[part.question] = reader.take_outline().model_dump()
            for test in questions[part.question].tests:
                reader.read_test(test)
        elif part.type == "code" and part.solution:
            reader.read_cell(part)
    return json.dumps({"outlines": outlines, "imports": reader.imports, "errors": reader.errors}).encode()


class _Reader:
    def __init__(self) -> None:
        self.current = Outline()
        self.provided: set[str] = set()
        self.classes: set[str] = set()
        # The first cell that cannot do without each top-level module.
        self.imports: dict[str, int] = {}
        self.errors: list[tuple[int, str]] = []

    def take_outline(self) -> Outline:
        taken, self.current = self.current, Outline()
        return taken

    def read_test(self, test: Test) -> None:
        try:
            body = magics.parse(test.code, "test")[0].body
        except SyntaxError as error:
            self.errors.append((test.number, f"line {error.lineno} of this test is not Python: {error.msg}."))
            return
        if test.style == "function" and not (body and isinstance(body[0], ast.FunctionDef) and len(body) < 3):
            self.errors.append(
                (test.number, "with `ok_format: false`, a test is one function and a call of it.")
            )
        for node in body:
            self._note_modules(node, test.number)

    def read_cell(self, part: Part) -> None:
        handed_out = {ast.unparse(each) for node in _parsed(part.handout or "") for each in _imports(node)}
        for node in _parsed(part.solution or ""):
            self._note_modules(node, part.number)
            used, imports = usage(node), list(_imports(node))
            is_given = part.role == "given" and part.solution == part.handout
            if is_given and self._is_helper(node, used):
                self._provide(ast.unparse(node), used.binds)
                self.classes |= used.binds if isinstance(node, ast.ClassDef) else set()
                continue
            if _SETTING.match(source := ast.unparse(node) if isinstance(node, ast.Expr | ast.Assign) else ""):
                self._provide(source, set())
            # A class that an answer adds methods to is the student's from then on.
            self._take(used.binds | (used.changes & self.classes))
            self.current.changed = sorted({*self.current.changed, *used.changes} - self.provided)
            for each in imports:
                self._provide(source := ast.unparse(each), names := usage(each).binds)
                if source not in handed_out:
                    self.current.asked_for += names

    def _is_helper(self, node: ast.stmt, used: Usage) -> bool:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            # One that changes a variable must run beside that variable.
            return used.changes_later <= self.provided
        if not isinstance(node, ast.Assign) or used.changes:
            return False
        value = node.value
        while isinstance(value, ast.Attribute):
            value = value.value
        return isinstance(node.value, ast.Lambda) or (
            isinstance(value, ast.Name) and value.id in self.provided
        )

    def _provide(self, source: str, names: set[str]) -> None:
        self.current.provided.append(source)
        self.provided |= names
        self.current.taken = [name for name in self.current.taken if name not in names]
        self.current.asked_for = [name for name in self.current.asked_for if name not in names]

    def _take(self, names: set[str]) -> None:
        self.provided -= names
        self.classes -= names
        self.current.taken = sorted({*self.current.taken, *names})

    def _note_modules(self, node: ast.stmt, number: int) -> None:
        """Note the modules that a statement imports. One inside `if` or `try` is optional, and left out."""
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        else:
            names = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
        for name in names:
            self.imports.setdefault(name.partition(".")[0], number)


def _parsed(source: str) -> list[ast.stmt]:
    with suppress(SyntaxError):
        return magics.parse(source, "cell")[0].body
    # A handout's cell may be unfinished, and its imports still count.
    return [
        node
        for line in re.findall(r"(?m)^(?:import|from) .*", source)
        if line != source
        for node in _parsed(line)
    ]


def _imports(node: ast.AST) -> Iterator[ast.stmt]:
    """Yield each name that the statement imports at the top level, as a statement of its own."""
    if isinstance(node, ast.Import):
        yield from (ast.Import([alias]) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
    elif isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)

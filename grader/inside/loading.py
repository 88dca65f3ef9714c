"""Runs a program's top level, statement by statement, and finds the function that was asked for."""

import __future__

import ast
import linecache
import re
import sys
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

from grader.inside import channel, failures, figures, magics
from grader.results import Unreadable
from grader.runs.programs import Cell, Program, missing_function
from grader.sandbox.wire import Kind

# What `load` found.
function: Callable[..., Any]

_QUICK = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def display(*values: object) -> None:
    """Stands in for the function of this name that notebooks provide."""
    for value in values:
        print(value if isinstance(value, str) else repr(value))


def load(program: Program, name: str, forgiving: bool) -> None:
    """If `forgiving`, a statement that fails, or a cell that is not Python, is skipped with a note."""
    global function
    namespace = _namespace("__main__" if program.notebook else "submission")
    definition = re.compile(rf"^[ \t]*def[ \t]+{re.escape(name)}\b", re.MULTILINE)
    last = next((cell for cell in reversed(program.cells) if definition.search(cell.source)), None)
    for cell in program.cells:
        try:
            statements = list(_compile(program, cell))
        except Unreadable as error:
            # Grading an older copy of the function in place of a broken one would mislead.
            if not (forgiving and program.notebook) or cell is last:
                raise
            channel.send(Kind.NOTE, f"Skipped {cell.name}. {error}")
            continue
        for node, code in statements:
            try:
                _execute(program, cell, node, code, namespace)
            except BaseException as error:
                if not forgiving or isinstance(error, MemoryError):
                    raise
                text = cell.source.split("\n")[node.lineno - 1].strip()[:80]
                place = program.place(cell, node.lineno)
                channel.send(Kind.NOTE, f"Skipped {place} ({text}), which failed. {failures.summary(error)}")
        figures.show()
    if name not in namespace:
        raise missing_function(name, (key for key, value in namespace.items() if callable(value)))
    if not callable(function := namespace[name]):
        raise Unreadable(
            f"`{name}` should be a function, but by the end of the code it has been given a value of type "
            f"{type(function).__name__}. Use another name for that variable."
        )


def run(program: Program) -> None:
    """Runs all of it as a notebook would, showing the value of each cell's last expression."""
    namespace = _namespace("__main__")
    try:
        for cell in program.cells:
            value = None
            for node, code in list(_compile(program, cell)):
                value = _execute(program, cell, node, code, namespace)
            if value is not None and not cell.source.rstrip().endswith(";") and not _is_drawing(value):
                print(repr(value))
    except SystemExit as error:
        if error.code:
            raise
    finally:
        figures.show()


def _is_drawing(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return type(first).__module__.startswith("matplotlib.")


def _namespace(name: str) -> dict[str, Any]:
    # pickle and dataclasses look a class's module up by name.
    module = sys.modules[name] = ModuleType(name)
    return vars(module)


def _execute(program: Program, cell: Cell, node: ast.stmt, code: CodeType, namespace: dict[str, Any]) -> Any:
    if not isinstance(node, _QUICK):
        channel.send(Kind.AT, cell.name if program.notebook else program.place(cell, node.lineno))
    return eval(code, namespace)


def _compile(program: Program, cell: Cell) -> Iterator[tuple[ast.stmt, CodeType]]:
    failures.shown.add(cell.name)
    linecache.cache[cell.name] = (0, None, [line + "\n" for line in cell.source.split("\n")], cell.name)
    flags = 0
    try:
        tree, skipped = magics.parse(cell.source, cell.name)
        for number, text in skipped:
            channel.send(Kind.NOTE, f"Skipped {program.place(cell, number)} ({text[:80]}): it is not Python.")
        for node in _statements(tree):
            if isinstance(node, ast.Expr):
                yield node, compile(ast.Expression(node.value), cell.name, "eval", flags)
            else:
                code = compile(ast.Module([node], []), cell.name, "exec", flags)
                flags |= code.co_flags & __future__.annotations.compiler_flag
                yield node, code
    except SyntaxError as error:
        line = "".join(cell.source.split("\n")[(error.lineno or 1) - 1 :][:1]).strip()[:200]
        place = program.place(cell, error.lineno or 1)
        raise Unreadable(
            f"{type(error).__name__} in {place}: {error.msg}\n    {line}{_advice(error)}"
        ) from None
    except (RecursionError, MemoryError):
        raise Unreadable(f"The code in {cell.name} is nested too deeply for Python to read.") from None


def _advice(error: SyntaxError) -> str:
    if re.search("invalid character '[“”‘’]'", error.msg):
        return "\nPython needs straight quotes. A phone offers them if you hold the quote key down."
    if error.msg == "unexpected indent":
        return "\nThe line starts with more spaces than it should. Line it up with the lines around it."
    return ""


def _statements(tree: ast.Module) -> Iterator[ast.stmt]:
    for node in tree.body:
        if isinstance(node, ast.Import):
            # In `import graphviz, numpy`, the first must not take the second down with it.
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        else:
            yield node

"""Runs a program's top level, statement by statement, and finds the function that was asked for."""

import __future__

import ast
import linecache
import re
import sys
from collections.abc import Callable, Collection, Iterator
from types import CodeType, ModuleType
from typing import Any

from grader.inside import channel, failures, figures, magics
from grader.inside.dependencies import needed
from grader.inside.skipping import SkippedLines
from grader.results import Unreadable
from grader.runs.programs import Cell, Program, missing_function
from grader.sandbox.wire import Kind

# What `load` found.
function: Callable[..., Any]
namespace: dict[str, Any]

Statements = list[tuple[ast.stmt, CodeType]]

_QUICK = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def display(*values: object) -> None:
    """Print values, in place of the function of this name that notebooks provide."""
    for value in values:
        print(value if isinstance(value, str) else repr(value))


def load(program: Program, name: str, forgiving: bool, only_for: Collection[str] = ()) -> None:
    """Run the top level and find the function `name`.

    If `forgiving`, a statement that fails, or a cell that is not Python, is skipped with a note. With
    `only_for`, just the statements that those names depend on are run.
    """
    global function, namespace
    namespace = new_namespace("__main__" if program.notebook else "submission")
    cells = {cell: _statements_or_error(program, cell, name, forgiving) for cell in program.cells}
    unneeded = _unneeded(program, cells, only_for) if only_for else set()
    with SkippedLines(namespace) as skipped:
        for cell, statements in cells.items():
            if isinstance(statements, Unreadable):
                skipped.add_cell(cell.name, cell.source, statements)
                continue
            for node, code in statements:
                if node in unneeded:
                    continue
                before = dict(namespace)
                try:
                    _execute(program, cell, node, code, namespace)
                except BaseException as error:
                    if not forgiving or isinstance(error, MemoryError):
                        raise
                    text = cell.source.split("\n")[node.lineno - 1].strip()[:80]
                    skipped.add(f"{program.place(cell, node.lineno)} ({text})", node, error, before)
            figures.show()
    if name not in namespace:
        if name in failures.lost:
            raise Unreadable(failures.why_lost(name))
        raise missing_function(name, (key for key, value in namespace.items() if callable(value)))
    if not callable(function := namespace[name]):
        raise Unreadable(
            f"`{name}` should be a function, but by the end of the code it has been given a value of type "
            f"{type(function).__name__}. Use another name for that variable."
        )


def _statements_or_error(program: Program, cell: Cell, name: str, forgiving: bool) -> Statements | Unreadable:
    try:
        return list(compile_cell(program, cell))
    except Unreadable as error:
        definition = re.compile(rf"^[ \t]*def[ \t]+{re.escape(name)}\b", re.MULTILINE)
        last = next((each for each in reversed(program.cells) if definition.search(each.source)), None)
        # Grading an older copy of the function in place of a broken one would mislead.
        if not (forgiving and program.notebook) or cell is last:
            raise
        return error


def _unneeded(
    program: Program, cells: dict[Cell, Statements | Unreadable], names: Collection[str]
) -> set[ast.stmt]:
    """Return the statements that `names` do not depend on, and say in a note where they are."""
    places = {
        node: cell.name if program.notebook else program.place(cell, node.lineno)
        for cell, statements in cells.items()
        if isinstance(statements, list)
        for node, _ in statements
    }
    kept = needed(list(places), names)
    unneeded = [
        node for index, node in enumerate(places) if index not in kept and not isinstance(node, _QUICK)
    ]
    if not unneeded:
        raise Unreadable("Every statement is needed.")
    listed = ", ".join(dict.fromkeys(places[node] for node in unneeded))
    channel.send(Kind.NOTE, f"These were left out, in whole or in part: {listed}.")
    return set(unneeded)


def run(program: Program) -> None:
    """Run all of it as a notebook would, showing the value of each cell's last expression."""
    namespace = new_namespace("__main__")
    try:
        for cell in program.cells:
            value = None
            for node, code in list(compile_cell(program, cell)):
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


def new_namespace(name: str) -> dict[str, Any]:
    # pickle and dataclasses look a class's module up by name.
    module = sys.modules[name] = ModuleType(name)
    return vars(module)


def _execute(program: Program, cell: Cell, node: ast.stmt, code: CodeType, namespace: dict[str, Any]) -> Any:
    if not isinstance(node, _QUICK):
        channel.send(Kind.AT, cell.name if program.notebook else program.place(cell, node.lineno))
    return eval(code, namespace)


def compile_cell(program: Program, cell: Cell) -> Iterator[tuple[ast.stmt, CodeType]]:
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
    if "U+00A0" in error.msg:
        return (
            "\nThe line holds a no-break space, which comes with code that is copied from a web page or a "
            "PDF. Delete the spaces on this line, and those like it, and type them again."
        )
    if error.msg == "unexpected indent":
        return "\nThe line starts with more spaces than it should. Line it up with the lines around it."
    return ""


def _statements(tree: ast.Module) -> Iterator[ast.stmt]:
    for node in tree.body:
        if isinstance(node, ast.Import):
            # In `import graphviz, numpy`, the first must not take the second down with it.
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
            parts = (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
            yield from (ast.copy_location(part, node) for part in parts)
        else:
            yield node

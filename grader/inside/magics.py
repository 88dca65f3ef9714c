"""Parses code that may hold IPython's additions: the Python in them stays, and the rest is skipped."""

import ast
import re

# The cell is parsed again for each.
MOST_COMMANDS = 200
# These only time or silence the Python that follows them.
_WRAPPERS = ("time", "timeit", "capture", "prun")
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%(\w+).*)")
_TIMED = re.compile(r"(\s*+(?:[\w., ]++=\s*)?)%(?:time|timeit|prun)\s+(?:-[nr]\s*\d+\s+|-[oq]\s+)*(\S.*)")
_NOT_PYTHON = re.compile(
    r"""\s*+(?:
        (?:[\w., ]++=\s*)?[%!]           # %matplotlib inline, !pip install, files = !ls
        | \?|[\w.]+\?\??\s*$            # help
        | (?:pip3?|conda)\s+install\s   # IPython takes these without the %
    )""",
    re.VERBOSE,
)


def parse(source: str, name: str) -> tuple[ast.Module, list[tuple[int, str]]]:
    """Return the tree, with its line numbers kept, and each line that was skipped."""
    lines = source.split("\n")
    skipped: list[tuple[int, str]] = []
    if magic := _CELL_MAGIC.match(source):
        number = source.count("\n", 0, magic.start(1))
        skipped.append((number + 1, magic[1]))
        lines = [*[""] * (number + 1), *lines[number + 1 :]] if magic[2] in _WRAPPERS else []
    for _ in range(MOST_COMMANDS + 1):
        try:
            tree = ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            # Only a line that Python rejects is touched, so a % or ! in a string or a sum is safe.
            index = (error.lineno or 0) - 1
            line = lines[index] if 0 <= index < len(lines) else ""
            if timed := _TIMED.match(line):
                lines[index] = timed[1] + timed[2]
            elif _NOT_PYTHON.match(line):
                skipped.append((index + 1, line.strip()))
                lines[index] = line[: len(line) - len(line.lstrip())] + "pass"
                while line.endswith("\\") and index + 1 < len(lines):
                    index += 1
                    line, lines[index] = lines[index], ""
            else:
                raise
        else:
            if "get_ipython()" in source:
                tree = _ExportedMagics(lines, skipped).visit(tree)
            return tree, sorted(skipped)
    raise SyntaxError(f"the cell has more than {MOST_COMMANDS} lines that are not Python")


class _ExportedMagics(ast.NodeTransformer):
    """Undoes what "Download as Python" makes of magics: `get_ipython().run_cell_magic("time", "", body)`."""

    def __init__(self, lines: list[str], skipped: list[tuple[int, str]]) -> None:
        self.lines, self.skipped = lines, skipped

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        match node.value:
            case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="get_ipython")), attr=method)):
                texts = [str(each.value) for each in node.value.args if isinstance(each, ast.Constant)]
            case _:
                return node
        if method.startswith("run_") and len(texts) > 1 and texts[0] in _WRAPPERS:
            source = texts[-1] if method == "run_cell_magic" else f"%{texts[0]} {texts[-1]}"
            try:
                body = parse(source, "magic")[0].body
            except SyntaxError as error:
                error.lineno = node.lineno
                raise
            for each in (each for statement in body for each in ast.walk(statement)):
                ast.copy_location(each, node)
            return body or ast.copy_location(ast.Pass(), node)
        self.skipped.append((node.lineno, self.lines[node.lineno - 1].strip()))
        return ast.copy_location(ast.Pass(), node)

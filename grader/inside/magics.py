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
    """The tree, with its line numbers kept, and each line that was skipped."""
    lines = source.split("\n")
    skipped: list[tuple[int, str]] = []
    if magic := _CELL_MAGIC.match(source):
        number = source.count("\n", 0, magic.start(1))
        skipped.append((number + 1, magic[1]))
        lines = [*[""] * (number + 1), *lines[number + 1 :]] if magic[2] in _WRAPPERS else []
    for _ in range(MOST_COMMANDS + 1):
        try:
            return ast.parse("\n".join(lines), name), sorted(skipped)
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
    raise SyntaxError(f"the cell has more than {MOST_COMMANDS} lines that are not Python")

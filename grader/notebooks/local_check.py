"""Runs an Otter test beside the notebook's own variables.

Handouts hold a copy of the code below, so it may use only the standard library.
"""

import ast
import contextlib
import inspect
import io
import re


def is_same_output(expected: str, got: str) -> bool:
    """Compare as doctest does, except that NumPy's scalars count as Python's."""
    plain = (
        re.sub(r"np\.(True|False)_|np\.(?:u?int|float)\d+\(([^()]*)\)", r"\1\2", text)
        for text in (expected, got)
    )
    ours, theirs = ([line.rstrip() for line in text.strip().split("\n")] for text in plain)
    return ours == theirs or (*ours, *theirs) in (("1", "True"), ("0", "False"))


def failure(code: str, expected: "str | None", scope: dict) -> str:
    """Return why the test fails, or nothing. With no `expected` output, the test is a function to call."""
    printed, statements = io.StringIO(), ast.parse(code).body
    try:
        with contextlib.redirect_stdout(printed):
            for node in statements[:1] if expected is None else statements:
                if not isinstance(node, ast.Expr):
                    exec(compile(ast.Module([node], []), "test", "exec"), scope)
                elif (value := eval(compile(ast.Expression(node.value), "test", "eval"), scope)) is not None:
                    print(repr(value))
            if expected is None:
                test = scope[getattr(statements[0], "name", "")]
                test(
                    *[
                        scope if name == "env" else scope.get(name)
                        for name in inspect.signature(test).parameters
                    ]
                )
    except Exception as error:
        return f"{code}\n{type(error).__name__}: {error}"
    if expected is None or is_same_output(expected, printed.getvalue()):
        return ""
    return f"{code}\nExpected: {expected.strip()}\nGot: {printed.getvalue().strip()}"


class Grader:
    def __init__(self, tests: dict, variables: dict) -> None:
        self.tests, self.variables = tests, variables

    def check(self, name: str) -> None:
        scope, tests = dict(self.variables), self.tests[name]
        failures = [text for code, expected in tests if (text := failure(code, expected, scope))]
        count = (
            f"{len(tests) - len(failures)} of {len(tests)} visible tests passed"
            if tests
            else "no visible test"
        )
        print(f"{name}: {count}.", *failures, sep="\n\n")

    def check_all(self) -> None:
        for name in self.tests:
            self.check(name)

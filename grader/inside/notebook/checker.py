"""The checker's process: runs the instructor's tests, which reach the student's values through `Scope`."""

import ast
import contextlib
import inspect
import io
import json
import numbers
import traceback
from collections.abc import Iterator
from typing import Any, NamedTuple

from grader.inside import figures, magics
from grader.inside.notebook import guards, link
from grader.inside.notebook.comparisons import Comparisons
from grader.inside.notebook.remote import Remote
from grader.inside.notebook.scope import Scope
from grader.notebooks.homework import Outline, Recording, Seeding, Test
from grader.notebooks.local_check import is_same_output

_MOST_DETAIL = 3000


class _Source(NamedTuple):
    code: str
    statements: list[ast.stmt]

    def statement_at(self, line: int) -> str:
        nodes = (node for top in self.statements for node in ast.walk(top) if isinstance(node, ast.stmt))
        spans = [(node.lineno, node.end_lineno or line) for node in nodes]
        first, last = max((span for span in spans if span[0] <= line <= span[1]), default=(line, line))
        return "\n".join(self.code.split("\n")[first - 1 : min(last, first + 7)]).strip()[:600]


class _Checker:
    def __init__(
        self, seeding: Seeding | None, recording: Recording, is_recording: bool, mentioned: frozenset[str]
    ) -> None:
        self.seeding = seeding
        self.remote = Remote(recording, is_recording)
        self.scope = Scope(self.remote, guards.install(self.remote), mentioned)
        # A test may call a function that an earlier one defined, so these outlast it. The key is a file name.
        self.comparisons = Comparisons()
        self.sources: dict[str, _Source] = {}

    def begin_question(self, outlines: list[Outline], shares_globals: bool) -> None:
        if not shares_globals:
            self.scope.forget_tests()
        for outline in outlines:
            self.scope.follow(outline)
        self.remote.new_question = True
        self.remote.epoch += 1
        figures.show()
        if self.seeding and not self.seeding.variable:
            link.seed_everything(self.seeding.value)
            self.remote.random.if_changed()
        if self.remote.files or self.remote.recording.shares_random:
            self.remote.ask("random")


_checker: _Checker


def start_checker(
    seeding: Seeding | None, recording: Recording, is_recording: bool, mentioned: frozenset[str]
) -> None:
    global _checker
    link.prepare_process()
    _checker = _Checker(seeding, recording, is_recording, mentioned)


def run_test(test: Test, uses: list[str], outlines: list[Outline] | None, explain: bool) -> bytes:
    """Return the test's outcome as JSON. `outlines` is given with the first test of a question."""
    remote = _checker.remote
    remote.uses, remote.timed_out = set(uses), False
    run = _TestRun(test, _checker, explain)
    try:
        with contextlib.redirect_stdout(run.printed):
            if outlines is not None:
                _checker.begin_question(outlines, shares_globals=test.style == "cell")
            if "rcParams" in test.code:
                guards.copy_plot_settings(remote)
            outcome, detail = run.run()
    except BaseException as error:
        outcome, detail = _outcome_of(error), run.describe(error) if explain else ""
    with contextlib.suppress(BaseException):
        run.share()
    remote.has_read_their_file = False
    reply: dict[str, Any] = {"outcome": outcome, "detail": detail[:_MOST_DETAIL] if explain else ""}
    if remote.timed_out:
        reply = {
            "outcome": "timeout",
            "detail": "The code ran out of CPU time. Does a loop never end?" * explain,
        }
    reply["share"] = run.partial_credit() if reply["outcome"] == "passed" else 0
    if remote.is_recording:
        reply |= {"uses": sorted(remote.uses), "files": sorted(remote.written_files)}
    return json.dumps(reply).encode()


def _outcome_of(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out_of_memory"
    return "error" if hasattr(error, "student_report") or isinstance(error, NameError) else "failed"


class _TestRun:
    def __init__(self, test: Test, checker: _Checker, explain: bool) -> None:
        self.test, self.scope, self.sources = test, checker.scope, checker.sources
        self.file = f"{guards.TEST_FILE}{test.number}"
        self.printed = io.StringIO()
        self.comparisons = checker.comparisons
        self.comparisons.noting = explain
        self.comparisons.forget()
        self.statements: list[ast.stmt] = []
        # Of the last statement, if it is an expression.
        self.value: Any = None

    def run(self) -> tuple[str, str]:
        self.scope.builtins.update(self.comparisons.names)
        self.statements = magics.parse(self.test.code, self.file)[0].body
        source = self.sources[self.file] = _Source(self.test.code, self.statements)
        for node in self.statements[:1] if self.test.style == "function" else self.statements:
            self._execute(node)
        if self.test.style == "function":
            function = self.scope[self.statements[0].name]  # type: ignore[attr-defined]
            names = inspect.signature(function).parameters
            function(**{name: self.scope if name == "env" else self.scope.get(name) for name in names})
        got, expected = self.printed.getvalue(), self.test.output
        if self.test.style != "doctest" or is_same_output(expected, got):
            return "passed", ""
        lines = [source.statement_at(self.statements[-1].lineno)] if self.statements else []
        if not (
            is_same_output(expected, "True") and is_same_output(got, "False") and self.comparisons.describe()
        ):
            lines += [
                f"Expected: {expected.strip() or 'no output'}",
                f"Got: {got.strip()[:1000] or 'no output'}",
            ]
        return "failed", "\n".join([*lines, *self.comparisons.describe()])

    def share(self) -> None:
        """Send the student's process the names and the random state that the visible code has set."""
        remote = self.scope.remote
        if remote.bindings or (not self.scope.in_hidden_code and remote.random.has_changed()):
            remote.ask("nothing")

    def partial_credit(self) -> float:
        """nbgrader gives the number that a test cell ends in, where the solution's gives full points."""
        value, points, remote = self.value, self.test.points, self.scope.remote
        if self.test.style != "cell" or not issubclass(type(value), numbers.Real) or isinstance(value, bool):
            return 1
        is_partial = points and remote.allows({"partial credit"}, records=value == points)
        return (min(float(value) / points, 1) if value > 0 else 0) if is_partial else 1

    def _execute(self, node: ast.stmt) -> None:
        is_hidden = any(node.lineno <= line <= (node.end_lineno or 0) for line in self.test.hidden_lines)
        if is_hidden and not self.scope.in_hidden_code and node is not self.statements[0]:
            self.share()
        self.scope.in_hidden_code = is_hidden
        self.comparisons.forget()
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        source = ast.unparse(node) if is_definition else ""
        node = ast.fix_missing_locations(self.comparisons.visit(node))
        self.value = None
        if isinstance(node, ast.Expr):
            self.value = eval(compile(ast.Expression(node.value), self.file, "eval"), self.scope)
            if self.value is not None and self.test.style == "doctest":
                print(repr(self.value))
        else:
            exec(compile(ast.Module([node], []), self.file, "exec"), self.scope)
        # Later cells may call it, when no test is running to call back.
        if is_definition and (name := node.name) in self.scope.remote.bindings:
            self.scope.share(name, "source", source)

    def describe(self, error: BaseException) -> str:
        try:
            return "\n".join(filter(None, self._lines(error)))
        except BaseException:
            return type(error).__name__

    def _lines(self, error: BaseException) -> Iterator[str]:
        frames = traceback.walk_tb(error.__traceback__)
        places = [(self.sources.get(frame.f_code.co_filename), number) for frame, number in frames]
        # `raise e` in an `except` block adds a frame before the one that failed.
        yield next((source.statement_at(number) for source, number in reversed(places) if source), "")
        if report := getattr(error, "student_report", ""):
            yield report
        elif isinstance(error, NameError):
            yield self.scope.reasons.get(error.name or "") or f"NameError: {error}"
        else:
            yield from self.comparisons.describe()
            if str(error):
                yield f"{type(error).__name__}: {str(error).strip()[:1200]}"
        if printed := self.printed.getvalue().strip():
            yield f"Printed: {printed[-600:]}"

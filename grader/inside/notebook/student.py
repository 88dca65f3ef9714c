"""The student's process: runs their cells, and does what the checker asks of their values.

Nothing here is trusted. The student's code can replace any of it.
"""

import ast
import contextlib
import hashlib
import inspect
import io
import pickle
import signal
import sys
import types
from collections.abc import Iterator
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

import numpy as np

from grader.inside import failures, figures, loading
from grader.inside.dependencies import usage
from grader.inside.notebook import link, stand_ins
from grader.inside.notebook.drawing import Drawings
from grader.inside.notebook.encoding import encode
from grader.inside.notebook.operations import OPERATIONS
from grader.inside.skipping import assigned_names
from grader.notebooks.homework import WRITEFILE, Seeding
from grader.results import Unreadable
from grader.runs.programs import Cell, Program

_IMMUTABLE = (type(None), bool, int, float, str, bytes, np.generic, types.FunctionType, type)
_MOST_PRINTED = 100_000
_MOST_PUT_OFF = 40


class OutOfTime(BaseException):
    pass


class _Student:
    def __init__(self, seeding: Seeding | None, shares_files: bool) -> None:
        self.namespace = loading.new_namespace("__main__")
        self.namespace.update(grader=stand_ins.Nothing(), get_ipython=stand_ins.Nothing)
        self.drawings = Drawings(self.namespace)
        self.seeding = seeding
        self.random = link.RandomState()
        self.files = link.WrittenFiles() if shares_files else None
        # Everything that the checker has a proxy of, by its id.
        self.objects: dict[int, Any] = {}
        self.handles: dict[int, int] = {}
        self.callbacks: dict[int, _Callback] = {}
        self.printed = io.StringIO()
        self.depth = 0

    def seed(self) -> None:
        if self.seeding and self.seeding.variable:
            self.namespace[self.seeding.variable] = self.seeding.value
        elif self.seeding:
            link.seed_everything(self.seeding.value)

    def handle(self, value: Any) -> int:
        handle = self.handles.setdefault(id(value), len(self.handles))
        self.objects[handle] = value
        return handle

    def describe(self, value: Any) -> list[Any]:
        """Return what `proxies.Reference` is made from."""
        if type(value) is _Callback:
            return ["callback", value._number]
        kind = type(value)
        has = [name for name in OPERATIONS if any(vars(base).get(name) for base in kind.__mro__)]
        bases = self._lineage(value) if isinstance(value, type) else []
        return [self.handle(value), link.name_of(value), self._lineage(kind), bases, has]

    def _lineage(self, kind: type) -> list[Any]:
        return [[self.handle(base), str(base.__module__), base.__qualname__] for base in kind.__mro__]

    def encode(self, value: Any) -> bytes:
        return encode(value, self.describe)

    def load(self, content: bytes) -> Any:
        unpickler = _Unpickler(io.BytesIO(content))
        return unpickler.load()

    def answer(self, message: dict[str, Any]) -> bytes:
        try:
            self.adopt(message)
            status, value = "value", getattr(self, f"do_{message['do']}")(*self.load(message["with"]))
            return self.reply(status, value)
        except OutOfTime:
            return self.reply("timeout", None)
        except BaseException as error:
            is_builtin = type(error).__module__ == "builtins"
            report = failures.report(error).split("\n", 2)[2]
            return self.reply("raised", (type(error), error.args if is_builtin else (str(error),), report))

    def adopt(self, message: dict[str, Any]) -> None:
        if message["new_question"]:
            figures.show()
            self.seed()
        if message["random"]:
            self.random.adopt(message["random"])
        elif message["do"] != "random":
            # The reply tells of only what this request draws.
            self.random.if_changed()
        if self.files:
            self.files.adopt(message["files"])
        for name, how, content in message["bindings"]:
            self.drawings.draw([name] if how == "value" else None)
            with contextlib.suppress(Exception):
                if how == "source":
                    exec(content, self.namespace)
                elif how == "value":
                    self.namespace[name] = self.load(content)
                else:
                    del self.namespace[name]

    def reply(self, status: str, value: Any) -> bytes:
        printed = self.printed.getvalue()[:_MOST_PRINTED]
        self.printed.seek(0)
        self.printed.truncate()
        files = self.files.if_changed() if self.files else {}
        return self.encode((status, value, printed, self.random.if_changed(), files))

    def call_back(self, number: int, how: str, *arguments: Any) -> Any:
        if not self.depth:
            raise RuntimeError("This belongs to a test, and can be used only while that test runs.")
        reply = self.reply("callback", (number, how, arguments))
        while (message := pickle.loads(link.exchange(reply)[0]))["do"] not in ("return", "raise"):
            reply = self.answer(message)
        self.adopt(message)
        [value] = self.load(message["with"])
        if message["do"] == "raise":
            raise value
        return value

    def do_nothing(self) -> None:
        pass

    def do_random(self) -> None:
        """Do nothing. The reply to this request carries the random state that the cells have left."""

    def do_names(self) -> list[str]:
        self.drawings.draw()
        return list(self.namespace)

    def do_fetch(self, name: str, known: str) -> Any:
        """Return the value's key, and its bytes unless the checker has them. For no value, return why."""
        self.drawings.draw([name])
        if name not in self.namespace:
            return None, failures.why_lost(name) if name in failures.lost else ""
        content = self.encode(value := self.namespace[name])
        key = f"{id(value)} {hashlib.sha1(content).hexdigest()}"
        return key, None if key == known else content

    def do_name_of(self, name: str) -> list[str] | None:
        return link.name_of(self.namespace.get(name))

    def do_evaluate(self, text: str, mode: str) -> Any:
        self.drawings.draw()
        return eval(compile(text.strip(), "text", mode), self.namespace)

    def do_pyplot(self, name: str) -> Any:
        return getattr(sys.modules["matplotlib.pyplot"], name)()

    def do_plot_settings(self) -> dict[str, Any]:
        settings = dict.items(sys.modules["matplotlib"].rcParams)
        return {key: value for key, value in settings if type(value) in (bool, int, float, str, list)}

    def do_source(self, value: Any) -> tuple[list[str], int]:
        return inspect.getsourcelines(value)

    def do_signature(self, value: Any) -> list[Any]:
        parameters = inspect.signature(value).parameters.values()
        return [
            (each.name, int(each.kind), [each.default] * (each.default is not each.empty))
            for each in parameters
        ]

    def do_operate(self, name: str, *operands: Any) -> Any:
        return OPERATIONS[name](*operands)

    def do_call(self, function: Any, given: dict[int | str, Any], names: dict[int | str, str]) -> Any:
        """Return the result, the argument that it is, and the arguments that the call changed.

        `given` holds the arguments by position or keyword. `names` says which are copies of globals.
        """
        # A test's literal is the same object as theirs in one process, which `mode is "sum"` relies on.
        given = {key: sys.intern(value) if type(value) is str else value for key, value in given.items()}
        before = {key: self._snapshot(value) for key, value in given.items()}
        for key, name in names.items():
            if before[key] and before[key] == self._snapshot(self.namespace.get(name)):
                given[key] = self.namespace[name]
        result = function(
            *(value for key, value in given.items() if isinstance(key, int)),
            **{key: value for key, value in given.items() if isinstance(key, str)},
        )
        changed = {key: value for key, value in given.items() if before[key] != self._snapshot(value)}
        same = [key for key, value in given.items() if value is result and before[key]]
        return None if same else result, same, changed

    def _snapshot(self, value: Any) -> Any:
        """Return something that differs once the value has been changed, or None if that needs no report."""
        if isinstance(value, _IMMUTABLE) or id(value) in self.handles or type(value) is _Callback:
            return None
        content = encode(value, lambda each: [id(each)])
        is_object = content[4:].startswith(b'["object"')
        return content, is_object and [
            (name, id(each)) for name, each in getattr(value, "__dict__", {}).items()
        ]


_student: _Student


class _Callback:
    """A function, iterator or object that a test defines. It stays in the checker."""

    def __init__(self, number: int, name: str) -> None:
        self._number, self.__name__ = number, name

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _student.call_back(self._number, "call", args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _student.call_back(self._number, "attribute", name)

    def __deepcopy__(self, _: Any) -> "_Callback":
        return self


class _Unpickler(pickle.Unpickler):
    """The checker is trusted, so what it sends is pickled."""

    def persistent_load(self, reference: Any) -> Any:
        match reference:
            case "handle", handle:
                return _student.objects[handle]
            case "global", name:
                return _student.namespace[name]
            case "module", name:
                return import_module(name)
            case "iterator", number:
                return _items(number)
        _, number, name = reference
        return _student.callbacks.setdefault(number, _Callback(number, name))


def _items(number: int) -> Iterator[Any]:
    while item := _student.call_back(number, "next"):
        yield item[0]


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt code that runs too long. That spares starting again, as the supervisor's own limit must."""

    def interrupt(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def start_student(seeding: Seeding | None, shares_files: bool) -> None:
    global _student
    link.prepare_process()
    _student = _Student(seeding, shares_files)


def serve(message: bytes, seconds: float) -> bytes:
    _student.depth += 1
    try:
        with _time_limit(seconds), contextlib.redirect_stdout(_student.printed):
            return _student.answer(pickle.loads(message))
    finally:
        _student.depth -= 1


def run_cell(cell: Cell, seconds: float) -> bytes:
    """Run a cell up to its first error, as Jupyter does, and return what went wrong."""
    _student.seed()
    figures.show()
    if written := WRITEFILE.match(cell.source):
        with contextlib.suppress(OSError), Path(written[2]).open("a" if written[1] else "w") as file:
            file.write(cell.source[written.end() :])
        invalidate_caches()
    try:
        statements = list(loading.compile_cell(Program((cell,), notebook=True), cell))
    except Unreadable as error:
        _lose(assigned_names(cell.source), f"a syntax error in {cell.name}.")
        return str(error).encode(errors="replace")
    problem = ""
    with _time_limit(seconds):
        for position, (node, code) in enumerate(statements):
            try:
                if len(statements) - position < _MOST_PUT_OFF and _student.drawings.put_off(
                    statements[position:]
                ):
                    break
                _student.drawings.before(node)
                eval(code, _student.namespace)
            except BaseException as error:
                # A missing package loses only its own names.
                is_import = isinstance(node, ast.Import | ast.ImportFrom) and isinstance(
                    error, ModuleNotFoundError
                )
                unrun = statements[position : position + 1 if is_import else None]
                problem += _describe_failure(cell, error, [node for node, _ in unrun])
                if not is_import:
                    break
    figures.show()
    return problem.encode(errors="replace")


def _describe_failure(cell: Cell, error: BaseException, unrun: list[ast.stmt]) -> str:
    """Return nothing for a failure that only follows from an earlier one."""
    names = [name for node in unrun for name in usage(node).binds]
    if isinstance(error, NameError) and error.name in failures.lost:
        _lose(names, failures.lost[error.name])
        return ""
    if isinstance(error, OutOfTime):
        _lose(names, f"{cell.name}, which ran out of time.")
        return f"Line {unrun[0].lineno} ran out of CPU time. Is there a loop that never ends?"
    _lose(names, f"{cell.name}, line {unrun[0].lineno}, which failed. {failures.summary(error)[:300]}")
    return failures.report(error).split("\n", 2)[2] + "\n"


def _lose(names: list[str], cause: str) -> None:
    failures.lost.update(dict.fromkeys(names, cause))

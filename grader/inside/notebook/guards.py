"""Adapts the few library calls that would run a student's text in the checker, or look for their objects."""

import builtins
import hashlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from matplotlib import pyplot

from grader.inside.notebook import proxies
from grader.inside.notebook.remote import Remote

# The file name of a test's code is this and the number of its cell.
TEST_FILE = "test "
# Ways out of a pandas expression: the caller's variables, attributes and calls.
_REACHING = re.compile(r"@|__|[\w\])] *\. *[^\W\d]")


def install(remote: Remote) -> dict[str, Any]:
    """Return the builtins that tests get in place of Python's."""
    _forward_source(remote)
    _forward_current_figure(remote)
    _guard_pandas_expressions(remote)
    if remote.files:
        _refuse_written_pickles(remote)
    return {
        "isinstance": proxies.is_instance,
        "issubclass": proxies.is_subclass,
        "eval": _evaluating(remote, "eval"),
        "exec": _evaluating(remote, "exec"),
    }


def _refuse_written_pickles(remote: Remote) -> None:
    """Stop a test from unpickling once it has opened a student's file, since a pickle can run code."""

    def hook(event: str, arguments: Any) -> None:
        if (
            event == "open"
            and isinstance(arguments[0], str | os.PathLike)
            and "w" not in (arguments[1] or "")
        ):
            remote.has_read_their_file |= os.path.relpath(arguments[0]) in remote.their_files
        elif event == "pickle.find_class" and remote.has_read_their_file:
            raise RuntimeError("A test cannot load a pickle that the notebook wrote.")

    sys.addaudithook(hook)


def copy_plot_settings(remote: Remote) -> None:
    """Give the checker's `rcParams` the student's values, for a test that asks what they have set."""
    theirs = remote.ask("plot_settings")
    # Not through rcParams' own validation, which evaluates some texts.
    settings: Any = pyplot.rcParams
    dict.update(settings, {key: theirs[key] for key in settings if key != "backend" and key in theirs})


def _is_known(remote: Remote, text: object) -> bool:
    """Return whether the test evaluated this same text in the solution's run."""
    return remote.allows({f"text {hashlib.sha256(str(text).encode(errors='replace')).hexdigest()[:32]}"})


def _evaluating(remote: Remote, mode: str) -> Callable[..., Any]:
    def evaluate(text: Any, *scopes: Any) -> Any:
        if not isinstance(text, str):
            raise TypeError(f"A test can {mode} only text.")
        if _is_known(remote, text):
            caller = sys._getframe(1)
            return getattr(builtins, mode)(text, *(scopes or (caller.f_globals, caller.f_locals)))
        return remote.ask("evaluate", text, mode)

    return evaluate


def _guard_pandas_expressions(remote: Remote) -> None:
    expression = import_module("pandas.core.computation.expr").Expr
    parse = expression.parse

    def guarded(self: Any) -> Any:
        if _REACHING.search(re.sub(r"""'[^'\\]*'|"[^"\\]*\"""", "", self.expr)) and not _is_known(
            remote, self.expr
        ):
            raise ValueError("An expression for pandas may hold only columns, values and operators.")
        return parse(self)

    expression.parse = guarded


def _forward_source(remote: Remote) -> None:
    own = inspect.getsourcelines

    def getsourcelines(value: Any) -> Any:
        if not (reference := proxies.reference_of(value)):
            return own(value)
        reference.require()
        return remote.ask("source", value)

    inspect.getsourcelines = getsourcelines  # type: ignore[assignment]


def _forward_current_figure(remote: Remote) -> None:
    """Let a test that calls a plotting function find the plot with `plt.gca()`."""
    has_figures = pyplot.get_fignums

    def forwarding(name: str) -> Callable[..., Any]:
        own = getattr(pyplot, name)

        def function() -> Any:
            if has_figures() or not sys._getframe(1).f_code.co_filename.startswith(TEST_FILE):
                return own()
            return remote.ask("pyplot", name, labels={f"{name}()"})

        return function

    for name in ("gca", "gcf", "get_fignums"):
        setattr(pyplot, name, forwarding(name))

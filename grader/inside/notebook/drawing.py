"""Puts off the end of a cell that only draws, until something asks for a name that it sets.

Drawing takes most of many notebooks' time, and few tests look at it. Code is put off only if it is made of
calls that are listed here, on plain data, of which it keeps a copy. So it has no other effect, and gives the
same figure whenever it runs.
"""

import ast
import copy
import re
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib._pylab_helpers import Gcf

from grader.inside.dependencies import usage

# None of these draws a random number, writes a file or changes a setting.
_DRAWS = re.compile(
    r"figure|subplots?|add_subplot|axes|axis|gca|gcf|show|tight_layout|legend|grid|colorbar|(sup|set_)?title|"
    r"plot|scatter|barh?|hist|boxplot|pie|imshow|errorbar|fill_between|(ax)?[hv]lines?|text|annotate|"
    r"(set_)?[xy](label|lim|ticks|ticklabels|scale)|tick_params|heatmap|(hist|scatter|count|kde)plot"
)
# These return new data, and those below may return a view of their own.
_COMPUTES = re.compile(r"corr|mean|median|std|sum|min|max|count|value_counts|arange|linspace|len|round|str")
_SELECTS = re.compile(
    r"groupby|get|sort_values|head|items|keys|range|enumerate|zip|list|sorted|print|display"
)
_NODES = (
    *(
        ast.Expr,
        ast.Assign,
        ast.For,
        ast.Call,
        ast.keyword,
        ast.Name,
        ast.Attribute,
        ast.Subscript,
        ast.Slice,
    ),
    *(ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.JoinedStr, ast.FormattedValue, ast.BinOp, ast.UnaryOp),
    *(ast.Compare, ast.expr_context, ast.operator, ast.unaryop, ast.cmpop),
)
_MODULES = ("matplotlib.pyplot", "seaborn", "numpy")
_SCALARS = (type(None), bool, int, float, str, np.float64, np.int64)
# Code that uses these can reach a variable without naming it.
_REFLECTION = {"globals", "locals", "vars", "dir", "eval", "exec", "__main__", "sys", "inspect", "setattr"}
_MOST_COPIED = 1_000_000

Statement = tuple[ast.stmt, CodeType]


@dataclass(eq=False)
class _Drawing:
    statements: list[Statement]
    # Copies of what it reads, and the earlier values of the names that it sets.
    scope: dict[str, Any]
    settings: dict[str, Any]
    # The drawings that hold those earlier values instead.
    earlier: dict[str, "_Drawing"] = field(default_factory=dict)

    def run(self) -> dict[str, Any]:
        statements, self.statements = self.statements, []
        open_figures, Gcf.figs = Gcf.figs, OrderedDict()
        with suppress(Exception), matplotlib.rc_context():
            current: Any = matplotlib.rcParams
            dict.update(current, self.settings)
            for _, code in statements:
                eval(code, self.scope)
        Gcf.destroy_all()
        Gcf.figs = open_figures
        return self.scope


class Drawings:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self._waiting: dict[str, _Drawing] = {}
        # What the functions so far may read, whenever they are called.
        self._read_later: set[str] = set()

    def put_off(self, statements: list[Statement]) -> bool:
        """Return whether these statements, which end a cell, need not run now."""
        if Gcf.figs or self._read_later & _REFLECTION or not _only_draws([node for node, _ in statements]):
            return False
        reads: set[str] = set()
        binds: set[str] = set()
        for node, _ in statements:
            used = usage(node)
            reads |= used.reads - binds
            binds |= used.binds
        has_loop = any(isinstance(node, ast.For) for node, _ in statements)
        self._forget_replaced()
        inputs = {name: self.namespace[name] for name in reads if name in self.namespace}
        if binds & self._read_later or reads & self._waiting.keys():
            return False
        if not all(_is_plain(value, has_loop) for value in inputs.values()):
            return False
        scope = {name: self.namespace.pop(name) for name in binds if name in self.namespace}
        scope |= {
            name: value if type(value) is ModuleType else copy.copy(value) for name, value in inputs.items()
        }
        earlier = {name: self._waiting[name] for name in binds & self._waiting.keys()}
        drawing = _Drawing(statements, scope, dict(dict.items(matplotlib.rcParams)), earlier)
        self._waiting |= dict.fromkeys(binds, drawing)
        return True

    def before(self, node: ast.stmt) -> None:
        """Draw whatever this statement could notice the lack of."""
        used = usage(node)
        self._read_later |= used.reads_later | used.changes_later | (_REFLECTION & (used.reads | used.binds))
        # A generator, like a function, reads its variables later.
        nodes = list(ast.walk(node))
        if any(isinstance(each, ast.GeneratorExp) for each in nodes):
            self._read_later |= used.reads
        # `plt.title = "Ages"` breaks every later drawing, and `del` needs a value to delete.
        if self._read_later & _REFLECTION or any(map(_alters, nodes)):
            self.draw()
        self.draw(used.reads | self._read_later)

    def draw(self, names: Iterable[str] | None = None) -> None:
        """Give these names, or all that wait, their values."""
        self._forget_replaced()
        for name in list(self._waiting) if names is None else self._waiting.keys() & names:
            drawing: _Drawing | None = self._waiting.pop(name)
            while drawing and name not in drawing.run():
                drawing = drawing.earlier.get(name)
            if drawing:
                self.namespace[name] = drawing.scope[name]

    def _forget_replaced(self) -> None:
        self._waiting = {name: each for name, each in self._waiting.items() if name not in self.namespace}


def _alters(node: ast.AST) -> bool:
    return isinstance(node, ast.Delete) or (isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store)


def _called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _only_draws(statements: list[ast.stmt]) -> bool:
    draws = False
    for node in (node for statement in statements for node in ast.walk(statement)):
        if not _is_harmless(node):
            return False
        draws = draws or bool(_DRAWS.fullmatch(_called(node)))
    return draws


def _is_harmless(node: ast.AST) -> bool:
    match node:
        case ast.Call(args=arguments):
            # NumPy's reductions take an array to write to after their second argument.
            is_reduction = _COMPUTES.fullmatch(name := _called(node))
            if is_reduction and len(arguments) > 1 and name not in ("arange", "linspace"):
                return False
            return bool(is_reduction or _DRAWS.fullmatch(name) or _SELECTS.fullmatch(name))
        case ast.keyword(arg=name):
            return name not in (None, "inplace", "out", "key")
        case ast.Attribute(attr=name, ctx=context):
            return (
                type(context) is ast.Load and name not in ("random", "rcParams") and not name.startswith("_")
            )
        case ast.Subscript(ctx=context):
            return type(context) is ast.Load
        case ast.Assign(value=value):
            # A name must not come to stand for the copy of another.
            is_literal = not any(isinstance(each, ast.Name) for each in ast.walk(value))
            return is_literal or bool(_DRAWS.fullmatch(_called(value)) or _COMPUTES.fullmatch(_called(value)))
    return isinstance(node, _NODES)


def _is_plain(value: Any, has_loop: bool) -> bool:
    """Return whether a shallow copy shares nothing that can change. A loop must yield only scalars."""
    kind = type(value)
    if kind is ModuleType:
        return value.__name__ in _MODULES
    if kind in (list, tuple, dict):
        return all(type(item) in _SCALARS for item in (value.values() if kind is dict else value))
    if kind is np.ndarray:
        return value.dtype != object and value.size < _MOST_COPIED and (value.ndim == 1 or not has_loop)
    return value.size < _MOST_COPIED if kind in (pd.DataFrame, pd.Series) else kind in _SCALARS

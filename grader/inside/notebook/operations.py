"""What a proxy forwards to the student's object. Comparisons are never among them."""

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

# The names of functions and methods that compare their arguments.
COMPARING = re.compile(r"(is|all)close|array_equ|equals\b")
_ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or")


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: function(right, left)


# These could answer a test's own question, as in `abs(x - 3) < 0.1` or `"age" in x`. So each is forwarded
# only where the solution's object was asked the same.
GUARDED: dict[str, Callable[..., Any]] = {
    "__bool__": bool,
    "__contains__": operator.contains,
    **{f"__{name}__": getattr(operator, f"__{name}__") for name in (*_ARITHMETIC, "neg", "abs")},
    **{f"__r{name}__": _reflected(getattr(operator, f"__{name}__")) for name in _ARITHMETIC},
}
OPERATIONS: dict[str, Callable[..., Any]] = GUARDED | {
    "__call__": operator.call,
    "__getattribute__": getattr,
    "__setattr__": setattr,
    "__delattr__": delattr,
    "__dir__": dir,
    "__getitem__": operator.getitem,
    "__setitem__": operator.setitem,
    "__delitem__": operator.delitem,
    "__len__": len,
    "__iter__": iter,
    "__next__": next,
    "__reversed__": reversed,
    "__str__": str,
    "__repr__": repr,
    "__format__": format,
    "__float__": float,
    "__int__": int,
    "__array__": np.asarray,
    "__enter__": lambda value: value.__enter__(),
    "__exit__": lambda value: value.__exit__(None, None, None),
}
# The special attributes that a test may read. Others, such as `__array_interface__`, would let the student
# steer library code in the checker.
SPECIAL_ATTRIBUTES = frozenset(
    f"__{name}__"
    for name in (
        *("name", "qualname", "module", "doc", "dict", "init", "code", "defaults", "annotations", "version"),
        *("func", "self", "wrapped", "bases", "mro", "sklearn_tags", "sklearn_is_fitted", "sklearn_clone"),
    )
)

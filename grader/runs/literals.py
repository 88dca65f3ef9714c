"""Reads a case's arguments from Python text, without running it. `Case.call` writes them back."""

import ast
import math
import re
from typing import Any

MOST_CHARACTERS = 200_000
_NAMES = {"null": None, "true": True, "false": False, "nan": math.nan, "inf": math.inf}
_TAGS = {"np.array": "$array", "pd.Series": "$series", "pd.DataFrame": "$frame"}


def read_arguments(text: str) -> list[Any]:
    """Read `[1, None]` or `1, None` as two arguments. Raise ValueError for anything but literal values."""
    match _call(text):
        case ast.Call(args=[ast.List(elts=nodes)], keywords=[]) | ast.Call(args=nodes, keywords=[]):
            return [_value(node) for node in nodes]
    raise ValueError("a `name=value` belongs with the keyword arguments")


def read_keywords(text: str) -> dict[str, Any]:
    """Read `base=2` or `{"base": 2}`."""
    match _call(text):
        case ast.Call(args=[], keywords=keywords) if all(each.arg for each in keywords):
            return {str(each.arg): _value(each.value) for each in keywords}
        case ast.Call(args=[ast.Dict(keys=keys, values=nodes)], keywords=[]):
            return {str(_key(key)): _value(node) for key, node in zip(keys, nodes, strict=True)}
    raise ValueError("write each as `name=value`")


def _call(text: str) -> ast.expr:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"it can be at most {MOST_CHARACTERS:,} characters long")
    # A course file's tags, such as {$array: [1]}, are not Python until they are quoted.
    quoted = re.sub(r"""("[^"]*"|'[^']*')|(\$\w+)""", lambda found: found[1] or repr(found[2]), text)
    try:
        call = ast.parse(f"f({quoted}\n)", mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        call = None
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        raise ValueError("write Python values, with text in straight quotes and every bracket closed")
    return call


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=None | int() | float() | str() as value):
            return value
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="np" | "math"), attr=name) if name in _NAMES:
            return _NAMES[name]
        case ast.UnaryOp(op=ast.USub(), operand=inner) if isinstance(number := _value(inner), int | float):
            return -number
        case ast.List(elts=nodes):
            return [_value(each) for each in nodes]
        case ast.Tuple(elts=nodes) | ast.Set(elts=nodes):
            return {"$tuple" if isinstance(node, ast.Tuple) else "$set": [_value(each) for each in nodes]}
        case ast.Dict(keys=keys, values=nodes):
            pairs = [[_key(key), _value(each)] for key, each in zip(keys, nodes, strict=True)]
            return dict(pairs) if all(isinstance(key, str) for key, _ in pairs) else {"$dict": pairs}
        case ast.Call():
            return _constructed(node)
        case ast.Name(id=name):
            raise ValueError(f"`{name}` is not a value. If it is text, put it in quotes")
    raise ValueError("only plain values can be arguments. Work out any expression, and write its result")


def _key(node: ast.expr | None) -> Any:
    return node.id if isinstance(node, ast.Name) else _value(node)


def _constructed(call: ast.Call) -> Any:
    match ast.unparse(call.func), [_value(each) for each in call.args], [*map(ast.unparse, call.keywords)]:
        case "set", [], []:
            return {"$set": []}
        case "float", ["nan" | "inf" | "-inf" as text], []:
            return float(text)
        case "np.array", [content], ["dtype=float"]:
            return {"$array": _floats(content)}
        case name, [content], [] if name in _TAGS:
            return {_TAGS[name]: content}
    raise ValueError(f"the only calls allowed are {', '.join(_TAGS)}, each with one argument")


def _floats(content: Any) -> Any:
    if isinstance(content, list):
        return [_floats(item) for item in content]
    return float(content) if isinstance(content, int) else content

"""Which top-level statements a name depends on, judged from the source alone."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

_IMPORTS = (ast.Import, ast.ImportFrom)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
# Methods that change their object even where their result is used.
_CHANGING = re.compile(r"(partial_)?fit|set_|pop|shuffle|permutation|random|choice|integers|normal|uniform")
_SAVING = re.compile(r"to_|save|dump|write|open")
# Methods that are called for their result, even where a notebook only shows it.
_LOOKING = re.compile(r"head|tail|describe|info|plot|hist|score|predict|value_counts|mean|sum|corr|get_|show")
# Calls that change a module for all that follows. `np.mean(scores)` does not.
_CONFIGURING = re.compile(r"seed|manual_seed|set_|filterwarnings|append|insert|register")
# Stands, among what a function's body changes, for any of its arguments.
_ARGUMENTS = "(arguments)"
# What `from module import *` binds.
ANY_NAME = "*"


@dataclass
class Usage:
    """The global names that a statement uses. A file that it saves or mentions counts as a name too."""

    reads: set[str] = field(default_factory=set)
    # Given a new value.
    binds: set[str] = field(default_factory=set)
    # Perhaps changed in place, as by `model.fit(X, y)` or `table["age"] = 0`.
    changes: set[str] = field(default_factory=set)
    # What the bodies of the functions that it defines read and change, whenever they are called.
    reads_later: set[str] = field(default_factory=set)
    changes_later: set[str] = field(default_factory=set)
    # The names that it passes to functions.
    passes: set[str] = field(default_factory=set)


def usage(statement: ast.stmt) -> Usage:
    found = Usage()
    for node in _in_scope(statement):
        _record(node, found)
        if isinstance(node, _FUNCTIONS):
            body = _body_usage(node)
            found.reads_later |= body.reads
            found.changes_later |= body.changes
    if isinstance(statement, ast.ClassDef):
        found.binds = {statement.name}
    return found


def needed(statements: Sequence[ast.stmt], names: Iterable[str]) -> set[int]:
    """Return the positions of the statements that the final values of `names` may depend on."""
    usages = [usage(statement) for statement in statements]
    _count_calls_as_changes(usages)
    imports = (each for each, node in zip(usages, statements, strict=True) if isinstance(node, _IMPORTS))
    modules = {name for each in imports for name in each.binds} - {ANY_NAME}
    for each, statement in zip(usages, statements, strict=True):
        if not _configures(statement):
            each.changes -= modules
    # A function may be called at any later time, so every value of a name that it reads is kept.
    always: set[str] = set()
    while True:
        wanted, kept = {*names, ANY_NAME}, set()
        for position in reversed(range(len(usages))):
            each = usages[position]
            if (each.binds | each.changes) & (wanted | always):
                kept.add(position)
                if isinstance(statements[position], ast.Assign | ast.FunctionDef | ast.ClassDef):
                    wanted -= each.binds
                wanted |= each.reads
        later = {name for position in kept for name in usages[position].reads_later}
        if later <= always:
            return kept
        always |= later


def _configures(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=name))):
            return bool(_CONFIGURING.match(name))
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            return True
    return False


def _count_calls_as_changes(usages: Sequence[Usage]) -> None:
    """Make a statement that uses a function change whatever that function's body changes."""
    changed_by: dict[str, set[str]] = {}
    # Twice, since a function may call one that is defined after it.
    for each in [*usages, *usages]:
        indirect = (changed_by.get(name, ()) for name in each.reads_later)
        if changes := each.changes_later.union(*indirect):
            changed_by |= dict.fromkeys(each.binds, changes)
    for each in usages:
        each.changes.update(*(changed_by.get(name, ()) for name in each.reads))
        if _ARGUMENTS in each.changes:
            each.changes |= each.passes


def _in_scope(root: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes that run when `root` does: not functions' bodies, nor comprehensions' own variables."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, _FUNCTIONS):
            waiting += [node.args, *getattr(node, "decorator_list", ())]
        elif isinstance(node, ast.comprehension):
            waiting += [node.iter, *node.ifs]
        else:
            waiting += ast.iter_child_nodes(node)


def _body_usage(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Usage:
    found = Usage()
    declared: set[str] = set()
    body = function.body if isinstance(function.body, list) else [function.body]
    for node in (node for part in body for node in _in_scope(part)):
        _record(node, found)
        if isinstance(node, ast.Global):
            declared.update(node.names)
        elif isinstance(node, _FUNCTIONS):
            inner = _body_usage(node)
            found.reads |= inner.reads
            found.changes |= inner.changes
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    local = (found.binds | parameters) - declared
    changes = (found.changes | found.binds) - local
    return Usage(
        reads=found.reads - local, changes=changes | ({_ARGUMENTS} if found.changes & parameters else set())
    )


def _record(node: ast.AST, found: Usage) -> None:
    match node:
        case ast.Name(id=name, ctx=ast.Load()) | ast.AugAssign(target=ast.Name(id=name)):
            found.reads.add(name)
        case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            found.binds.add(name)
        case ast.AsyncFunctionDef(name=name):
            found.binds.add(name)
        case ast.alias(name=name, asname=other):
            found.binds.add(other or name.partition(".")[0])
            if "enable_" in name:  # scikit-learn's experimental classes are switched on by an import.
                found.changes.add(ANY_NAME)
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            found.changes |= _owner(node)
        case ast.Constant(value=str(text)) if len(text) < 200 and "." in text:
            found.reads.add(f"file {text}")
        case ast.Expr(value=ast.Call() as call):
            # A call whose result is dropped is made for its effect.
            if not _LOOKING.match(getattr(call.func, "attr", "")):
                found.changes |= _owner(call)
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name), args=arguments):
            found.passes.update(each.id for each in arguments if isinstance(each, ast.Name))
            if isinstance(node.func, ast.Attribute) and _CHANGING.match(name):
                found.changes |= _owner(node)
            if _SAVING.match(name):
                found.changes.update(
                    f"file {each.value!s}" for each in arguments if isinstance(each, ast.Constant)
                )


def _owner(node: ast.expr) -> set[str]:
    """Return the name at the start of `name.a[0].b()`. `Class().fit()` has none."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            return set()
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()

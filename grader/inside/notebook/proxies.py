"""Stand-ins, in the checker, for the student's objects that are not plain data."""

import builtins
import copy
import inspect
import sys
import types
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from grader.inside.notebook import link
from grader.inside.notebook.operations import GUARDED, OPERATIONS, SPECIAL_ATTRIBUTES
from grader.inside.notebook.scoring import checked_score

if TYPE_CHECKING:
    from grader.inside.notebook.remote import Remote

_UNNAMED = {kind.__name__: kind for kind in (types.FunctionType, types.MethodType, types.GeneratorType)}
_LONGEST_LABEL = 80


class NotPlain(TypeError, AttributeError):
    """The test met an object where the solution has plain data."""


class ClassName(NamedTuple):
    handle: int
    module: str
    name: str

    def resolve(self) -> type | None:
        """Return the checker's own class of this name, if it is loaded. Nothing is imported for it."""
        found = vars(sys.modules.get(self.module, builtins)).get(self.name) or _UNNAMED.get(self.name)
        return found if type.__instancecheck__(type, found) and link.name_of(found) == [*self[1:]] else None


@dataclass
class Reference:
    """What the student's process says of one of its objects. None of it is more than a claim."""

    remote: "Remote"
    handle: int
    # Its own name, if it is a module, class or function.
    name: list[str] | None
    # Its class and that class's bases, and its own if it is a class.
    classes: list[ClassName]
    bases: list[ClassName]
    # How tests have reached it: `model`, `.coef_`, `split()` or `split()[]`.
    labels: set[str] = field(default_factory=set)

    def following(self, step: str) -> set[str]:
        return {label + step for label in self.labels if len(label) < _LONGEST_LABEL}

    def is_allowed(self, step: str = "") -> bool:
        return self.remote.allows(self.following(step))

    def require(self, step: str = "") -> None:
        if not self.is_allowed(step):
            label = min(sorted(self.labels), key=len, default="The value")
            raise NotPlain(
                f"`{label}` is an object of type {self.classes[0].name}. The test needs plain data here: "
                "numbers, text, lists, dicts, or NumPy or pandas values."
            )

    def operate(self, proxy: Any, name: str, operands: tuple[Any, ...], labels: set[str]) -> Any:
        return self.remote.ask("operate", name, proxy, *operands, labels=labels, may_stop=name == "__next__")


def reference_of(value: Any) -> Reference | None:
    if issubclass(type(value), _WithAttributes):
        value = value._proxy
    return object.__getattribute__(value, "_reference") if issubclass(type(value), Proxy) else None


def _own(proxy: Any) -> Reference:
    return object.__getattribute__(proxy, "_reference")


class Proxy:
    """Equal only to itself or, if it is a class or function, to the checker's own of the same name."""

    def __getattribute__(self, name: str) -> Any:
        reference = _own(self)
        if name == "__class__":
            return _library_class(reference) or type(self)
        if name in OPERATIONS or name in ("__deepcopy__", "__eq__", "__ne__"):
            return object.__getattribute__(self, name)
        if name.startswith("__") and name not in SPECIAL_ATTRIBUTES and name != "__signature__":
            raise AttributeError(name)
        reference.require()
        if name == "__signature__":
            return _signature(self)
        attribute = reference.operate(self, "__getattribute__", (name,), {f".{name}"})
        reference.remote.allows({f"has .{name}"})
        return (
            checked_score(self, reference, attribute)
            if name == "score" and callable(attribute)
            else attribute
        )

    def __eq__(self, other: object) -> bool:
        ours, theirs = _own(self), reference_of(other)
        return (
            ours.handle == theirs.handle if theirs else bool(ours.name) and ours.name == link.name_of(other)
        )

    def __hash__(self) -> int:
        return _own(self).handle

    def __bool__(self) -> bool:
        _own(self).require(" __bool__")
        return _own(self).operate(self, "__bool__", (), set()) is True

    def __repr__(self) -> str:
        return _text(self, "__repr__")

    def __str__(self) -> str:
        return _text(self, "__str__")

    def __format__(self, spec: str) -> str:
        return _text(self, "__format__", spec)

    def __deepcopy__(self, _: Any = None) -> Any:
        return _own(self).remote.call(copy.deepcopy, (self,), {}, _own(self).labels)

    def __copy__(self) -> Any:
        return _own(self).remote.call(copy.copy, (self,), {}, _own(self).labels)

    def __instancecheck__(self, value: Any) -> bool:
        theirs = reference_of(value)
        return bool(
            theirs and _own(self).handle in (each.handle for each in theirs.classes) and theirs.is_allowed()
        )

    def __subclasscheck__(self, value: Any) -> bool:
        theirs = reference_of(value)
        return bool(theirs and _own(self).handle in (each.handle for each in theirs.bases))


def _text(proxy: Proxy, name: str, *operands: Any) -> str:
    reference = _own(proxy)
    if not reference.is_allowed(" as text"):
        return f"<{reference.classes[0].name} object>"
    return reference.operate(proxy, name, operands, set())


def _signature(proxy: Proxy) -> inspect.Signature:
    parameters = _own(proxy).remote.ask("signature", proxy, labels={".__defaults__"})
    return inspect.Signature(
        [
            inspect.Parameter(name, kind, default=[*default, inspect.Parameter.empty][0])
            for name, kind, default in parameters
        ]
    )


def _library_class(reference: Reference) -> type | None:
    """Return the checker's class for the object, if the solution's was of that class too.

    Otherwise `type(x)(...)` would call a class of the student's choosing.
    """
    own = reference.classes[0]
    if own.module == "__main__":
        found = reference.remote.provided.get(own.name)
        is_given = isinstance(found, type) and found.__module__ == "__main__"
        return found if is_given and reference.is_allowed() else None
    is_known = reference.remote.allows({f"class {own.module}.{own.name}"})
    return own.resolve() if is_known and reference.is_allowed() else None


def _forwarding(name: str) -> Any:
    def method(self: Proxy, *operands: Any, **keywords: Any) -> Any:
        reference = _own(self)
        if name == "__contains__" and not reference.is_allowed(f" {name}"):
            return any(item is operands[0] or item == operands[0] for item in self)  # type: ignore[attr-defined]
        # A generator may stand for the solution's list: it can say nothing that a list could not.
        if name not in ("__iter__", "__next__"):
            reference.require(f" {name}" if name in GUARDED else "")
        if name == "__call__":
            return reference.remote.call(self, operands, keywords, reference.following("()"))
        if name in ("__array__", "__exit__"):
            result = reference.operate(self, name, (), reference.following("[]"))
            return np.asarray(result, *operands[:1]) if name == "__array__" else False
        return reference.operate(self, name, operands, reference.following("[]"))

    return method


@cache
def proxy_class(operations: frozenset[str]) -> type[Proxy]:
    """Return a class with just the special methods that the student's has, for `callable` and its kin."""
    names = [name for name in OPERATIONS if name in operations and name not in vars(Proxy)]
    return type("Proxy", (Proxy,), {name: _forwarding(name) for name in names})


class _WithAttributes:
    """A copy of a named tuple or the like. It compares as its data, and forwards its other attributes."""

    _proxy: Proxy

    def __getattr__(self, name: str) -> Any:
        if name == "_proxy" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self._proxy, name)

    def __repr__(self) -> str:
        return repr(self._proxy) if _own(self._proxy).is_allowed(" as text") else super().__repr__()


@cache
def _subclass(base: type) -> type:
    return type(base.__name__, (_WithAttributes, base), {})


def with_attributes(data: Any, proxy: Proxy) -> Any:
    base: type = type(data)
    made = _subclass(base)(data)
    made._proxy = proxy
    return made


def type_of(*arguments: Any) -> Any:
    """Do what `type` does, also for a proxy of a student's object."""
    if len(arguments) != 1 or not (reference := reference_of(arguments[0])):
        return type(*arguments)
    return _library_class(reference) or reference.remote.ask(
        "operate",
        "__getattribute__",
        arguments[0],
        "__class__",
        labels=reference.following(" class"),
        only_objects=True,
    )


def is_instance(value: Any, kinds: Any) -> bool:
    """Do what `isinstance` does, also for a proxy of a student's object."""
    reference = reference_of(value)
    return isinstance(value, kinds) or bool(
        reference and _is_among(kinds, reference.classes) and reference.is_allowed()
    )


def is_subclass(value: Any, kinds: Any) -> bool:
    """Do what `issubclass` does, also for a proxy of a student's class."""
    reference = reference_of(value)
    return _is_among(kinds, reference.bases) if reference else issubclass(value, kinds)


def _is_among(kinds: Any, classes: list[ClassName]) -> bool:
    if type(kinds) in (tuple, types.UnionType):
        return any(_is_among(kind, classes) for kind in getattr(kinds, "__args__", kinds))
    if reference := reference_of(kinds):
        return any(each.handle == reference.handle for each in classes)
    return any([*each[1:]] == link.name_of(kinds) for each in classes)

"""The checker's end of its link to the student's process. It believes nothing that comes back."""

import io
import pickle
import re
import sys
import types
from collections import deque
from collections.abc import Iterable, Iterator, MappingView
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL.Image import Image
from sklearn.base import BaseEstimator

from grader.inside.notebook import link, proxies
from grader.inside.notebook.decoding import Garbled, decode
from grader.inside.notebook.operations import COMPARING
from grader.inside.notebook.proxies import ClassName, Reference, reference_of
from grader.notebooks.homework import FOR_STUDENT, Recording

_EXCEPTION_PACKAGES = ("builtins", "numpy", "pandas", "scipy", "sklearn", "json", "statistics", "decimal")
# The checker would import, and so run, these.
_CODE_SUFFIXES = (".py", ".pyc", ".so", ".pth")


# The label of a test's own object once the student's code has changed it. Any test may look into those.
ARGUMENT = "an argument"


class StudentTimeout(BaseException):
    pass


class Remote:
    def __init__(self, recording: Recording, is_recording: bool) -> None:
        self.recording, self.is_recording = recording, is_recording
        # What the current test may do with proxies or, when recording, what it has done.
        self.uses: set[str] = set()
        # The imports and helpers of the instructor's notebook.
        self.provided: dict[str, Any] = {}
        # Changes to the student's globals that go with the next message: how, and what, by name.
        self.bindings: dict[str, tuple[str, Any]] = {}
        self.new_question = False
        self.timed_out = False
        self.proxies_made = 0
        # Counts the times that the student's code may have run, after which copies may be out of date.
        self.epoch = 0
        # The name of the student's global that each copy, by its id, was made from.
        self.copied_from: dict[int, str] = {}
        self.random = link.RandomState()
        self.files = link.WrittenFiles() if is_recording or recording.written_files else None
        self.written_files: set[str] = set()
        self.their_files: set[str] = set()
        self.has_read_their_file = False
        self._proxies: dict[int, Any] = {}
        self._exceptions: dict[int, type[Exception]] = {}
        self._callbacks: list[Any] = []

    def allows(self, labels: set[str], records: bool = True) -> bool:
        """Return whether the solution's run of this test did any of these things."""
        if self.is_recording and records:
            self.uses.update(labels)
            return True
        return ARGUMENT in labels or not self.uses.isdisjoint(labels) or any(map(self._is_untried, labels))

    def _is_untried(self, label: str) -> bool:
        """Return whether the label comes from an attribute that the solution's run never read.

        A test that allows a search as well as a bare model reads `.best_estimator_` only of the search.
        """
        attribute = re.fullmatch(r"(\.\w+)[()\[\]]*", label)
        return bool(attribute and f"has {attribute[1]}" not in self.uses and not COMPARING.search(label))

    def ask(
        self,
        do: str,
        *arguments: Any,
        labels: Iterable[str] = (),
        may_stop: bool = False,
        only_objects: bool = False,
    ) -> Any:
        """Have the student's process do something. Any object in its answer gets `labels`."""
        self.epoch += do in ("call", "operate", "evaluate")
        status, value = self._exchange(do, arguments, labels)
        while status == "callback":
            status, value = self._exchange(*self._call_back(*value), labels)
        if status == "timeout":
            self.timed_out = True
            raise StudentTimeout
        if status == "raised":
            raise self._exception(may_stop, *value)
        if only_objects and not reference_of(value) and value not in self._exceptions.values():
            raise Garbled
        return value

    def call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any], labels: set[str]) -> Any:
        given: dict[int | str, Any] = {**dict(enumerate(args)), **kwargs}  # type: ignore[dict-item]
        names = {key: name for key, value in given.items() if (name := self.copied_from.get(id(value)))}
        result, same, changed = self.ask("call", function, given, names, labels=labels)
        for key, value in changed.items():
            self._copy_back(given[key], value)
        return given[same[0]] if same and not reference_of(given[same[0]]) else result

    def decode(self, content: bytes, labels: Iterable[str]) -> Any:
        return decode(content, partial(self._proxy, labels), lambda: self.allows({"masked values"}))

    def _exchange(self, do: str, arguments: tuple[Any, ...], labels: Iterable[str]) -> tuple[Any, Any]:
        message = {
            "do": do,
            "with": self._pickled(arguments),
            "new_question": self.new_question,
            # Only code that may draw from it needs the test's seed.
            "random": self.random.if_changed() if do not in ("fetch", "names", "name_of", "random") else None,
            "files": self.files.if_changed() if self.files else {},
            "bindings": list(self._bindings()),
        }
        self.written_files.update(message["files"])  # type: ignore[arg-type]
        self.new_question = False
        [reply] = link.exchange(FOR_STUDENT + pickle.dumps(message))
        status, value, printed, random, files = self.decode(reply, labels)
        sys.stdout.write(printed)
        if random and self.recording.shares_random:
            self.random.adopt(random)
        elif random:
            # Taking the student's state would let them choose the test's random inputs.
            self.random.advance()
        if self.files:
            self.files.adopt(files, self._accepts_file)
        return status, value

    def _bindings(self) -> Iterator[tuple[str, str, Any]]:
        bindings, self.bindings = self.bindings, {}
        self.epoch += bool(bindings)
        for name, (how, content) in bindings.items():
            with suppress(pickle.PicklingError, TypeError, AttributeError):
                yield name, how, self._pickled(content) if how == "value" else content

    def _accepts_file(self, path: Path) -> bool:
        is_given = any(each.is_symlink() for each in (path, *path.parents))
        is_expected = self.is_recording or str(path) in self.recording.written_files
        if path.suffix in _CODE_SUFFIXES or (is_given and not is_expected):
            return False
        self.written_files.add(str(path))
        self.their_files.add(str(path))
        return True

    def _pickled(self, value: Any) -> bytes:
        pickler = _Pickler(stream := io.BytesIO(), protocol=5)
        pickler.remote = self
        pickler.dump(value)
        return stream.getvalue()

    def stand_in_for(self, value: Any) -> tuple[Any, ...] | None:
        """Return what is sent in place of a value that stays in this process."""
        if reference := reference_of(value):
            return "handle", reference.handle
        if isinstance(value, types.ModuleType):
            return "module", value.__name__
        if isinstance(value, type):
            handle = next((handle for handle, each in self._exceptions.items() if each is value), None)
            if handle is not None:
                return "handle", handle
            return ("global", value.__name__) if value.__module__ == "__main__" else None
        if isinstance(value, types.FunctionType):
            stays = value.__module__ == "__main__" or "<" in value.__qualname__
        else:
            kind = type(value)
            is_tests_own = kind.__module__ == "__main__" and self.provided.get(kind.__name__) is not kind
            stays = is_tests_own or isinstance(value, types.GeneratorType)
        if not stays:
            return None
        if not any(each is value for each in self._callbacks):
            self._callbacks.append(value)
        number = next(number for number, each in enumerate(self._callbacks) if each is value)
        if isinstance(value, types.GeneratorType):
            return "iterator", number
        return "callback", number, getattr(value, "__name__", type(value).__name__)

    def _call_back(self, number: int, how: str, arguments: Any) -> tuple[str, tuple[Any]]:
        target = self._callbacks[number]
        try:
            if how == "call":
                return "return", (target(*arguments[0], **arguments[1]),)
            if how == "next":
                return "return", (next(([item] for item in target), []),)
            # A function's or generator's attributes lead to the test's globals.
            if type(target).__module__ != "__main__" or str.startswith(arguments[0], "_"):
                raise AttributeError(arguments[0])
            return "return", (getattr(target, arguments[0]),)
        except Exception as error:
            kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            return "raise", (error if kind is type(error) else kind(str(error)),)

    def _proxy(self, labels: Iterable[str], description: Any, data: Any) -> Any:
        if description[0] == "callback":
            return self._callbacks[description[1]]
        handle, name, classes, bases, operations = description
        reference = Reference(self, int(handle), name, _class_names(classes), _class_names(bases))
        if _is_exception(reference.bases) and reference.bases[0].module == "__main__":
            return self._exception_class(reference.bases)
        self.proxies_made += 1
        proxy = proxies.proxy_class(frozenset(operations))()
        object.__setattr__(proxy, "_reference", reference)
        # Where the solution has plain data, an object gets none of what it is allowed elsewhere.
        if not _is_exception(reference.bases) and self.allows(set(labels)):
            proxy = self._proxies.setdefault(handle, proxy)
            reference = reference_of(proxy) or reference
        reference.labels.update(labels)
        if type(data) not in (tuple, list, dict, set, frozenset, str, bytes, int, float):
            return proxy
        # A student's own kind of list changes as its methods are called, so a copy would not do.
        is_own_container = isinstance(data, list | dict | set) and reference.classes[0].module == "__main__"
        if is_own_container and reference.is_allowed(" container"):
            return proxy
        return proxies.with_attributes(data, proxy)

    def _exception_class(self, lineage: list[ClassName]) -> type[Exception]:
        """Return the class to raise or catch for the student's class with these bases."""
        first = lineage[0]
        found = self.provided.get(first.name) if first.module == "__main__" else None
        if first.module.partition(".")[0] in _EXCEPTION_PACKAGES:
            found = first.resolve()
        if isinstance(found, type) and issubclass(found, Exception):
            return found
        if first.handle not in self._exceptions:
            base = self._exception_class(lineage[1:]) if _is_exception(lineage[1:]) else Exception
            self._exceptions[first.handle] = type(first.name, (base,), {"__module__": "__main__"})
        return self._exceptions[first.handle]

    def _exception(self, may_stop: bool, kind: Any, args: Any, report: Any) -> Exception:
        if reference := reference_of(kind):
            kind = self._exception_class(reference.bases)
        # A StopIteration would quietly end a test's `all(map(...))`.
        if not issubclass(kind, Exception) or (issubclass(kind, StopIteration) and not may_stop):
            kind = RuntimeError
        error = kind.__new__(kind)
        error.args, error.student_report = tuple(args), str(report)
        return error

    def _copy_back(self, ours: Any, theirs: Any) -> None:
        """Make an argument what the student's function made of its copy."""
        if (reference := reference_of(theirs)) and not reference_of(ours):
            # An estimator that they fitted, say. From now on the test's object is a proxy of theirs.
            is_given_class = type(ours).__module__ == "__main__" and type(ours) in self.provided.values()
            if is_given_class or isinstance(ours, BaseEstimator):
                reference.labels.add(ARGUMENT)
                with suppress(TypeError):
                    ours.__class__ = type(theirs)
                    object.__setattr__(ours, "__dict__", {"_reference": reference})
                    self._proxies[reference.handle] = ours
        elif isinstance(ours, pd.DataFrame | pd.Series) and type(theirs) is type(ours):
            ours._update_inplace(theirs)  # type: ignore[operator]
            if isinstance(ours, pd.Series) and isinstance(theirs, pd.Series):
                ours.name = theirs.name
        elif isinstance(ours, np.ndarray) and type(theirs) is np.ndarray:
            ours.shape = theirs.shape
            ours[...] = theirs
        elif isinstance(ours, Image) and type(theirs) is Image:
            vars(ours).update(vars(theirs))
        elif isinstance(ours, tuple) and type(theirs) is tuple:
            for pair in zip(ours, theirs, strict=True):
                self._copy_back(*pair)
        elif type(theirs) is type(ours) and issubclass(type(ours), list | deque | bytearray | dict | set):
            ours.clear()
            getattr(ours, "update" if hasattr(ours, "update") else "extend")(theirs)


class _Pickler(pickle.Pickler):
    remote: Remote

    def persistent_id(self, value: Any) -> Any:
        return None if type(value) in (int, float, str, tuple) else self.remote.stand_in_for(value)

    def reducer_override(self, value: Any) -> Any:
        return (list, (list(value),)) if issubclass(type(value), MappingView) else NotImplemented


def _class_names(described: Any) -> list[ClassName]:
    return [ClassName(int(handle), str(module), str(name)) for handle, module, name in described]


def _is_exception(lineage: list[ClassName]) -> bool:
    return any(each[1:] == ("builtins", "Exception") for each in lineage)

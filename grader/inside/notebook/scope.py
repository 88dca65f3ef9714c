"""The globals that tests run in.

A name is the test's own if a test set it, then the instructor's if their notebook provides it or it is a
builtin, and only otherwise the student's.
"""

import builtins
import linecache
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from grader.inside.notebook import link
from grader.inside.notebook.remote import Remote
from grader.inside.notebook.stand_ins import Nothing
from grader.notebooks.homework import Outline


@dataclass
class _Copy:
    """The latest value of one of the student's globals."""

    # Their process's word for which object it is and what it holds. None if there is no such global.
    key: str | None = None
    value: Any = None
    is_plain: bool = False
    # When it was last known to be up to date.
    epoch: int = -1


class Scope(dict[str, Any]):
    def __init__(self, remote: Remote, replaced_builtins: dict[str, Any], mentioned: frozenset[str]) -> None:
        """`mentioned` holds the names in the student's code that tests' assignments should reach."""
        self.remote, self.mentioned = remote, mentioned
        self.builtins = _Builtins(vars(builtins) | replaced_builtins | {"get_ipython": Nothing})
        self.builtins.scope = self
        self.in_hidden_code = False
        # Why the student has no value for a name.
        self.reasons: dict[str, str] = {}
        self._asked_for: set[str] = set()
        self._taken: set[str] = set()
        self._shared: set[str] = set()
        self._deleted: set[str] = set()
        self._copies: dict[str, _Copy] = {}
        self.forget_tests()

    def forget_tests(self) -> None:
        self.clear()
        self.update(__builtins__=self.builtins, __name__="__main__")

    def follow(self, outline: Outline) -> None:
        """Catch up with the instructor's cells before a question."""
        provided = self.remote.provided
        for source in outline.provided:
            defined: dict[str, Any] = {}
            file = f"helper {len(linecache.cache)}"
            linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
            with suppress(Exception):
                exec(compile(source, file, "exec"), self, defined)
            provided.update(defined)
            self._taken -= defined.keys()
            self._asked_for -= defined.keys()
            for name in defined:
                self.pop(name, None)
        self._asked_for.update(outline.asked_for)
        self._taken.update(outline.taken)
        for name in (*outline.taken, *self._shared.intersection(outline.changed)):
            provided.pop(name, None)
            self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        if name in self.remote.provided:
            ours = self.remote.provided[name]
            if name not in self._asked_for or (link.name_of(ours) or False) == self.remote.ask(
                "name_of", name
            ):
                return ours
        elif name.startswith("__") or (dict.__contains__(self.builtins, name) and name not in self._taken):
            raise KeyError(name)
        return self._fetch(name)

    def _fetch(self, name: str) -> Any:
        copy = self._copies.setdefault(name, _Copy())
        if copy.epoch != self.remote.epoch:
            key, content = self.remote.ask("fetch", name, copy.key)
            if key is None:
                self.reasons[name], copy.key = str(content), None
            elif content is not None:
                copy = self._copies[name] = self._decoded(name, str(key), content)
            copy.epoch = self.remote.epoch
        if copy.key is None:
            raise KeyError(name)
        return copy.value

    def _decoded(self, name: str, key: str, content: bytes) -> _Copy:
        proxies = self.remote.proxies_made
        made = _Copy(key, self.remote.decode(content, {name}), is_plain=self.remote.proxies_made == proxies)
        if made.is_plain:
            # Two names for one list must give one copy.
            twins = (each.value for each in self._copies.values() if each.key == key and each.is_plain)
            made.value = next(twins, made.value)
        self.remote.copied_from[id(made.value)] = name
        return made

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        # A hidden test's values never reach the student, except to put back what it deleted.
        if name in self._deleted or (name in self.mentioned and not self.in_hidden_code):
            self.share(name, "value", value)
        else:
            self._shared.discard(name)

    def __delitem__(self, name: str) -> None:
        self[name]
        self.pop(name, None)
        if name in self.mentioned:
            self.share(name, "delete", None)
            self._deleted.add(name)

    def share(self, name: str, how: str, content: Any) -> None:
        self.remote.bindings[name] = how, content
        self._copies.pop(name, None)
        self._deleted.discard(name)
        self._shared.add(name)

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def keys(self) -> Any:
        theirs = [name for name in self.remote.ask("names") if type(name) is str]
        return dict.fromkeys([*super().keys(), *theirs]).keys()


class _Builtins(dict[str, Any]):
    """The body of a class looks here, and not in `Scope.__missing__`, for a name that it lacks."""

    scope: Scope

    def __missing__(self, name: str) -> Any:
        return self.scope[name]

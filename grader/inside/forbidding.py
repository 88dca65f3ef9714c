"""Refuses the imports that an exercise forbids, in the code that was sent and not in the libraries."""

import builtins
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from types import FrameType, ModuleType
from typing import Any


def forbid(modules: Sequence[str], trusted: Sequence[str]) -> None:
    """Make importing any of `modules` raise ImportError, except from files in the `trusted` folders."""
    prefixes = tuple(f"{module}." for module in modules)
    folders = tuple(os.path.realpath(folder) + os.sep for folder in trusted)

    @cache
    def is_trusted(file: str) -> bool:
        return file.startswith("<frozen ") or os.path.realpath(file).startswith(folders)

    def refuse(name: str, caller: FrameType) -> None:
        if f"{name}.".startswith(prefixes) and not is_trusted(caller.f_code.co_filename):
            module = next(module for module in modules if f"{name}.".startswith(f"{module}."))
            raise ImportError(f"{module} may not be used in this exercise.", name=name)

    _guard_imports(refuse)
    _guard_loaded([module for name, module in sys.modules.items() if f"{name}.".startswith(prefixes)], refuse)


def _guard_imports(refuse: Callable[[str, FrameType], None]) -> None:
    statement, by_name = builtins.__import__, importlib.import_module

    def guarded_statement(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        # Compiled library code has no frame of its own. It is known by the empty list that it passes.
        if not level and fromlist != []:
            for each in (name, *(f"{name}.{member}" for member in fromlist or ())):
                refuse(each, sys._getframe(1))
        return statement(name, globals, locals, fromlist, level)

    def guarded_by_name(name: str, package: str | None = None) -> ModuleType:
        refuse(f"{package}{name}" if name.startswith(".") else name, sys._getframe(1))
        return by_name(name, package)

    builtins.__import__ = importlib.__import__ = guarded_statement
    importlib.import_module = guarded_by_name


def _guard_loaded(modules: list[ModuleType], refuse: Callable[[str, FrameType], None]) -> None:
    """Close modules that are warm, which `sys.modules` or a parent package would give with no import."""

    class Guarded(ModuleType):
        def __getattribute__(self, name: str) -> Any:
            caller = sys._getframe(1)
            if name in caller.f_code.co_names or name in caller.f_code.co_consts:
                refuse(super().__getattribute__("__name__"), caller)
            return super().__getattribute__(name)

    for module in modules:
        if type(module) is ModuleType:
            module.__class__ = Guarded

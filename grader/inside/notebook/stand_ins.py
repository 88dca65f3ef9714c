"""Modules that only serve a live notebook, such as Otter's client and widgets. Here they do nothing."""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any, Self

from grader.notebooks.homework import STAND_INS


class Nothing:
    """Takes any call, attribute or `with`, and leaves a function that it decorates as it was."""

    def __call__(self, *args: Any, **_: Any) -> Any:
        return args[0] if args and isinstance(args[0], FunctionType) else self

    def __getattr__(self, name: str) -> Self:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        is_real = top in sys.modules and sys.modules[top].__loader__ is not self
        return ModuleSpec(name, self, is_package=True) if top in STAND_INS and not is_real else None

    def exec_module(self, module: ModuleType) -> None:
        # matplotlib and pandas ask an IPython that has been imported whether it is running.
        vars(module).update(
            __getattr__=Nothing().__getattr__, get_ipython=lambda: None, version_info=(9, 0, 0)
        )


def install() -> None:
    """Stand in for each of those modules that is not among the sandbox's packages."""
    sys.meta_path.append(_Finder())

"""Imports from folders that cannot be listed, because they also hold something hidden."""

import os
import re
import sys
from collections.abc import Iterable
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.metadata import DistributionFinder, PathDistribution
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType


def _opens(path: Path) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True


class _TryingFinder:
    """Tries each name that a module could have. A package that may not be read is simply not found."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)

    def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        stem = name.rpartition(".")[2]
        for file in (f"{stem}/__init__.py", *(stem + suffix for suffix in (*EXTENSION_SUFFIXES, ".py"))):
            if _opens(self.folder / file):
                return spec_from_file_location(name, self.folder / file)
        if (self.folder / stem).is_dir() and _opens(self.folder / stem):
            namespace = ModuleSpec(name, None, is_package=True)
            namespace.submodule_search_locations = [str(self.folder / stem)]
            return namespace
        return None


class _KnownDistributions(DistributionFinder):
    """Gives `importlib.metadata` the packages that may be read. Many ask it for their own version."""

    def __init__(self, readable: Iterable[Path]) -> None:
        folders = (path for path in readable if path.suffix == ".dist-info")
        self.folders = {_normal(folder.name.partition("-")[0]): folder for folder in folders}

    def find_spec(self, *arguments: object) -> None:
        return None

    def find_distributions(self, context: DistributionFinder.Context | None = None) -> list[PathDistribution]:
        names = [_normal(context.name)] if context and context.name else self.folders
        return [PathDistribution(self.folders[name]) for name in names if name in self.folders]


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def find_without_listing(folders: Iterable[str], readable: Iterable[Path]) -> None:
    """Python may know a folder by a name that passes through a link, so each is matched by its real path."""
    sys.meta_path.append(_KnownDistributions(readable))
    real = {Path(folder).resolve() for folder in folders}

    def hook(folder: str) -> _TryingFinder:
        if Path(folder).resolve() not in real:
            raise ImportError
        return _TryingFinder(folder)

    sys.path_hooks.insert(0, hook)
    for folder in list(sys.path_importer_cache):
        if Path(folder).resolve() in real:
            sys.path_importer_cache[folder] = _TryingFinder(folder)

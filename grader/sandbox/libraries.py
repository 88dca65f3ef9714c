"""Which installed packages sandboxed code may import. Nothing here imports one."""

import os
import platform
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from grader.sandbox.errors import SandboxError

# Every fork server has imported these.
PRELOADED = ("numpy", "pandas", "scipy", "scikit-learn", "matplotlib")
# Imported ahead only for the exercises that use them. XGBoost is installed under one of its two names.
ON_DEMAND = ("seaborn", "statsmodels", "xgboost-cpu", "xgboost", "lightgbm", "imbalanced-learn", "tqdm")
# Authors' generators return pydantic models, PDFium draws uploads, and pandas uses the others if it can.
SUPPORTING = ("pydantic", "pypdfium2", "pyarrow", "numexpr", "bottleneck", "pytz", "tzdata")

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))", re.MULTILINE)


def further_packages() -> tuple[str, ...]:
    """Return the names that the operator has listed in FOLDWISE_PACKAGES."""
    return tuple(os.environ.get("FOLDWISE_PACKAGES", "").replace(",", " ").split())


def require_installed(further: Iterable[str]) -> None:
    for name in further:
        if not list(_installed([name])):
            raise SandboxError(
                f"FOLDWISE_PACKAGES names `{name}`, which is not installed. Write the name that pip knows, "
                f"and install it with `{sys.executable} -m pip install {name}`."
            )


def packages() -> dict[str, str]:
    """Return the name and version of each package that students can import, beside the standard library."""
    return _versions((*PRELOADED, *ON_DEMAND, *further_packages()))


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **packages()}


def importable() -> frozenset[str]:
    """Return every top-level module that sandboxed code can import."""
    return sys.stdlib_module_names | _modules(package_paths(further_packages()))


def imports_in(source: str) -> set[str]:
    """Return the top-level modules that lines of `source` import. It need not be valid Python."""
    names = (name for found in _IMPORT.finditer(source) for name in (found[1] or found[2]).split(","))
    return {re.split(r"[.\s]", name.strip())[0] for name in names} - {""}


def worth_warming(modules: Iterable[str]) -> frozenset[str]:
    """Return the top-level packages of `modules` that are offered and that not every fork server has."""
    return _on_demand(further_packages()).intersection(module.partition(".")[0] for module in modules)


@cache
def package_paths(further: tuple[str, ...]) -> frozenset[Path]:
    """Return the top-level files and folders of the offered packages and of all that they require."""
    paths: set[Path] = set()
    seen: set[str] = set()
    wanted = {*PRELOADED, *ON_DEMAND, *SUPPORTING, *further}
    while wanted := wanted - seen:
        seen |= wanted
        for package in _installed(list(wanted)):
            needs = [line for line in package.requires or () if not re.search(r"\bextra\s*==", line)]
            wanted |= {re.split(r"[^\w.-]", line)[0] for line in needs}
            paths |= _paths(package)
    return frozenset(paths)


def _installed(names: Iterable[str]) -> Iterator[metadata.Distribution]:
    # Foldwise itself holds the bundled course's solutions.
    for name in (name for name in names if name.lower() != "foldwise"):
        with suppress(metadata.PackageNotFoundError):
            yield metadata.distribution(name)


@cache
def _versions(names: tuple[str, ...]) -> dict[str, str]:
    return {package.name: package.version for package in _installed(names)}


@cache
def _on_demand(further: tuple[str, ...]) -> frozenset[str]:
    names = [*ON_DEMAND, *(name for name in further if name not in PRELOADED)]
    return _modules(path for package in _installed(names) for path in _paths(package))


def _paths(package: metadata.Distribution) -> set[Path]:
    tops = set(re.findall(r"^[^/,\n]+", package.read_text("RECORD") or "", re.MULTILINE))
    # Scripts lie outside site-packages, and its __pycache__ is shared with other packages.
    return {Path(str(package.locate_file(top))) for top in tops - {"..", "__pycache__"}}


def _modules(paths: Iterable[Path]) -> frozenset[str]:
    names = (path.name.partition(".")[0] for path in paths if path.suffix in ("", ".py", ".so"))
    return frozenset(filter(str.isidentifier, names))

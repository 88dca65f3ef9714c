"""Which installed packages sandboxed code may import. Nothing here imports one."""

import platform
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

# Offered to students where installed.
OFFERED = ("numpy", "pandas", "scipy", "scikit-learn", "matplotlib", "seaborn")
# Authors' generators return pydantic models, and pandas uses the others when it finds them.
SUPPORTING = ("pydantic", "pyarrow", "numexpr", "bottleneck", "pytz", "tzdata")


def _installed(names: Iterable[str]) -> Iterator[metadata.Distribution]:
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            yield metadata.distribution(name)


@cache
def packages() -> dict[str, str]:
    """The name and version of each package that students can import, beside the standard library."""
    return {package.name: package.version for package in _installed(OFFERED)}


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **packages()}


def package_paths() -> set[Path]:
    """The top-level files and folders of those packages and of all that they require."""
    paths: set[Path] = set()
    seen: set[str] = set()
    wanted = {*OFFERED, *SUPPORTING}
    while wanted := wanted - seen:
        seen |= wanted
        for package in _installed(list(wanted)):
            needs = [line for line in package.requires or () if not re.search(r"\bextra\s*==", line)]
            wanted |= {re.split(r"[^\w.-]", line)[0] for line in needs}
            record = (package.read_text("RECORD") or "").splitlines()
            # Scripts lie outside site-packages, and its __pycache__ is shared with other packages.
            tops = {re.split("[/,]", line)[0] for line in record} - {"", "..", "__pycache__"}
            paths |= {Path(str(package.locate_file(top))) for top in tops}
    return paths

"""A course's files by path, wherever they are kept."""

import hashlib
import os
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from exercises.faults import Fault, InvalidCourse
from grader.decoding import decode

MAX_FILES = 20_000
MAX_FILE_MB = 200
MAX_TEXT_MB = 2


def digest(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Folder:
    """Only listed paths can be read, so nothing in a course can refer to a file outside it."""

    # Each path, with forward slashes, and the digest of its content.
    manifest: Mapping[str, str]
    read: Callable[[str], bytes]

    def __contains__(self, path: str) -> bool:
        return path in self.manifest

    def under(self, prefix: str) -> list[str]:
        following = (
            self._paths[index] for index in range(bisect_left(self._paths, prefix), len(self._paths))
        )
        return [
            path.removeprefix(prefix) for path in takewhile(lambda path: path.startswith(prefix), following)
        ]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self.manifest)

    def content(self, digest: str) -> bytes:
        """Return the content of a file that has this digest."""
        return self.read(self._path_by_digest[digest])

    @cached_property
    def _path_by_digest(self) -> dict[str, str]:
        return {digest: path for path, digest in self.manifest.items()}

    def text(self, path: str) -> str:
        if path not in self:
            raise InvalidCourse(Fault(path, 1, "This file is missing."))
        if len(content := self.read(path)) > MAX_TEXT_MB << 20:
            raise InvalidCourse(Fault(path, 1, f"A text file can be at most {MAX_TEXT_MB} MB."))
        return decode(content).replace("\r\n", "\n").replace("\0", "")


def on_disk(root: Path) -> Folder:
    root = root.resolve()
    manifest: dict[str, str] = {}
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if _belongs(Path(parent, name))]
        for path in filter(_belongs, (Path(parent, name) for name in names)):
            relative = path.relative_to(root).as_posix()
            if fault := _refusal(path, root, len(manifest)):
                raise InvalidCourse(Fault(relative, 1, fault))
            with path.open("rb") as file:
                manifest[relative] = hashlib.file_digest(file, "sha256").hexdigest()
    return Folder(manifest, lambda path: (root / path).read_bytes())


def is_tooling(name: str) -> bool:
    return name.startswith(".") or name in ("__pycache__", "__MACOSX", "node_modules")


def _belongs(path: Path) -> bool:
    return not is_tooling(path.name) and not (path / "pyvenv.cfg").exists()


def _refusal(path: Path, root: Path, count: int) -> str:
    if not path.is_file() or not path.resolve().is_relative_to(root):
        return "This is not a file inside the course's folder. Copy the file in instead of linking to it."
    if path.stat().st_size > MAX_FILE_MB << 20:
        return f"A file can be at most {MAX_FILE_MB} MB."
    if count >= MAX_FILES:
        return f"A course can hold at most {MAX_FILES:,} files."
    return ""

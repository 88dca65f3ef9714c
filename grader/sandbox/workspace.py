"""What an exercise adds to its jobs: files to read, imports that are warm, and imports that are refused."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from grader.sandbox import caps, scratch
from grader.sandbox.errors import SandboxError


def _no_source(digest: str) -> bytes:
    raise SandboxError("This sandbox has not been told where to read files.")


@dataclass(frozen=True)
class Workspace:
    # Each file's relative path, and the digest of its content.
    files: frozenset[tuple[str, str]] = frozenset()
    # Returns the content behind a digest.
    read: Callable[[str], bytes] = field(default=_no_source, compare=False)
    # Top-level modules that are imported before the job begins.
    imports: frozenset[str] = frozenset()
    # Modules that the job's own code may not import.
    forbid: tuple[str, ...] = ()


class SharedFolder:
    """The one copy on disk of an exercise's files. Its jobs read it through links."""

    def __init__(self, files: frozenset[tuple[str, str]], root: Path) -> None:
        self._files = files
        # Unguessable, because a job can look up the size of any path that it can name.
        self.path = root / secrets.token_hex(16)
        self.size = 0
        self._links: list[str] = []
        self._lock = threading.Lock()

    def write(self, read: Callable[[str], bytes]) -> None:
        """Write the files, unless that has been done."""
        with self._lock:
            if self._links:
                return
            try:
                self._write(read)
            except BaseException:
                self.close()
                raise
            self._links = _links([name for name, _ in self._files])

    def link_into(self, folder: Path) -> None:
        for name in self._links:
            (folder / name).parent.mkdir(0o700, parents=True, exist_ok=True)
            (folder / name).symlink_to(self.path / name)

    def close(self) -> None:
        scratch.remove(self.path)
        self.size = 0

    def _write(self, read: Callable[[str], bytes]) -> None:
        for name, digest in self._files:
            if not (file := self.path / name).resolve().is_relative_to(self.path):
                raise SandboxError(f"The path {name} leads outside the exercise's files.")
            file.parent.mkdir(parents=True, exist_ok=True)
            self.size += file.write_bytes(read(digest))
            file.chmod(0o400)


def _links(names: list[str]) -> list[str]:
    """Return the paths to link: a large folder whole, and a small one's files, so that jobs can add to it."""
    groups = defaultdict(list)
    for name in sorted(names):
        groups[name.partition("/")[0]].append(name)
    links: list[str] = []
    room = caps.LINKS - len(groups)
    for top, inside in sorted(groups.items(), key=lambda group: len(group[1])):
        folders = {parent for name in inside for parent in PurePosixPath(name).parents[:-2]}
        entries = len(inside) + len(folders)
        is_small = entries <= room and all(name.count("/") < caps.SCRATCH_DEPTH // 2 for name in inside)
        links += inside if is_small else [top]
        room -= entries if is_small and inside != [top] else 0
    return links

"""What a running child has used, read from outside it."""

import os
import resource
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.sandbox import caps, scratch

TICKS = os.sysconf("SC_CLK_TCK")
# Listing a child's mappings takes milliseconds, so it is done less often than the other checks.
MAPS_SECONDS = 0.3


class Usage(NamedTuple):
    cpu_seconds: float
    state: str = "R"
    threads: int = 1
    address_space: int = 0
    exit_status: int = 0


class Meter:
    """For an unconfined child, which may be on a system without /proc: the clock stands in for CPU time."""

    def read(self) -> Usage:
        return Usage(time.monotonic())

    def limit(self, memory: int) -> None:
        pass

    def scratch_used(self) -> float:
        return 0

    def is_asleep(self, usage: Usage) -> bool:
        return False

    def waited_for_a_core(self) -> float:
        return 0


class LinuxMeter(Meter):
    def __init__(self, pid: int, folder: Path) -> None:
        self.pid, self.folder = pid, folder
        self.proc = Path(f"/proc/{pid}")
        self._stat = self.proc / "stat"
        self._maps_read = time.monotonic()

    def read(self) -> Usage:
        try:
            fields = self._stat.read_bytes().rpartition(b")")[2].split()
        except (FileNotFoundError, ProcessLookupError):
            return Usage(0, "Z")
        cpu_seconds = (int(fields[11]) + int(fields[12])) / TICKS
        return Usage(cpu_seconds, fields[0].decode(), int(fields[17]), int(fields[20]), int(fields[49]))

    def limit(self, memory: int) -> None:
        for name, most in (
            # On top of what the warm libraries already map.
            (resource.RLIMIT_AS, self.read().address_space + memory),
            (resource.RLIMIT_FSIZE, caps.SCRATCH_BYTES),
            (resource.RLIMIT_NOFILE, caps.OPEN_FILES),
            # A core file would hold hidden rows. At 1, unlike 0, none goes to a crash handler either.
            (resource.RLIMIT_CORE, min(1, resource.getrlimit(resource.RLIMIT_CORE)[1] & 0xFFFF_FFFF)),
        ):
            resource.prlimit(self.pid, name, (most, most))

    def is_asleep(self, usage: Usage) -> bool:
        """Return whether every thread sleeps. One that waits for a core or for the disk does not."""
        if usage.state != "S" or usage.threads == 1:
            return usage.state == "S"
        return all(stat.rpartition(b") ")[2].startswith(b"S") for stat in self._of_each_thread("stat"))

    def waited_for_a_core(self) -> float:
        """Return the longest that one of its threads has waited, in seconds."""
        return max((int(stat.split()[1]) / 1e9 for stat in self._of_each_thread("schedstat")), default=0)

    def _of_each_thread(self, name: str) -> Iterator[bytes]:
        with suppress(OSError):
            for thread in (self.proc / "task").iterdir():
                with suppress(OSError):
                    yield (thread / name).read_bytes()

    def scratch_used(self) -> float:
        """Return its folder's bytes, with those of deleted files that are still open or mapped."""
        # Only a file's inode shows in a mapping, so it counts as the largest that a file can be.
        nameless = dict.fromkeys(self._mapped_nameless(), caps.SCRATCH_BYTES)
        with suppress(OSError):
            for descriptor in (self.proc / "fd").iterdir():
                with suppress(OSError):
                    if not (status := descriptor.stat()).st_nlink:
                        nameless[status.st_ino] = status.st_blocks * scratch.BLOCK
        return sum(nameless.values()) + scratch.used(self.folder)

    def _mapped_nameless(self) -> Iterator[int]:
        if time.monotonic() - self._maps_read < MAPS_SECONDS:
            return
        self._maps_read = time.monotonic()
        with suppress(OSError):
            for lines in (self.proc / "maps").read_bytes().split(b" (deleted)\n")[:-1]:
                if bytes(self.folder) in (mapping := lines.rpartition(b"\n")[2]):
                    yield int(mapping.split()[4])

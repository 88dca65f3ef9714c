"""Measures and removes a child's scratch folder, whatever the child has made of it."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from grader.sandbox import caps

BLOCK = 512


def used(folder: Path) -> float:
    """Return the bytes on disk, or infinity for too many entries or too deep a tree."""
    size = count = 0
    waiting = [(str(folder), 0)]
    while waiting:
        path, depth = waiting.pop()
        # The child is running, so anything may vanish under us.
        with suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                count += 1
                if count > caps.SCRATCH_ENTRIES or depth >= caps.SCRATCH_DEPTH:
                    return float("inf")
                with suppress(OSError):
                    size += entry.stat(follow_symlinks=False).st_blocks * BLOCK
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, depth + 1))
    return size


def remove(folder: Path) -> None:
    """Delete a tree of any depth. Each inner folder is moved to the top before it is emptied."""
    # A killed child may still finish a call that it had begun, so one pass may not be enough.
    for _ in range(3):
        waiting = [folder]
        with suppress(OSError):
            while waiting:
                with os.scandir(waiting[-1]) as scan:
                    entries = list(scan)
                current = waiting[-1]
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(Path(entry).rename(folder / secrets.token_hex(8)))
                    else:
                        Path(entry).unlink()
                if waiting[-1] is current:
                    waiting.pop().rmdir()
            return

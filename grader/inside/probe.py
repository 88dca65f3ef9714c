"""The child's half of the self-test: it tries each wall, on targets that are ours."""

import json
import mmap
import os
import resource
import socket
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import sklearn


def _start_a_process() -> None:
    if not os.fork():
        os._exit(0)


def breaches(outside: str, neighbour: str, hidden: list[str]) -> bytes:
    """Return the forbidden actions that the sandbox allowed. Raise if it refuses one that code needs."""
    Path("own.txt").write_text("")
    Path("/proc/self/maps").read_bytes()
    for module in ("colorsys", "sklearn.isotonic", "sklearn.kernel_ridge"):
        sys.modules.pop(module, None)
        import_module(module)

    parent = os.getppid()
    iris = Path(sklearn.__file__).parent / "datasets" / "data" / "iris.csv"
    attempts: dict[str, Callable[[], object]] = {
        "read a file outside its folder": Path(outside).read_bytes,
        "write to a file outside its folder": partial(os.open, outside, os.O_WRONLY),
        "truncate a file outside its folder": partial(os.truncate, outside, 0),
        "truncate a file by opening it": partial(os.open, "own.txt", os.O_RDONLY | os.O_TRUNC),
        "change a file's mode": partial(Path(outside).chmod, 0o600),
        "read another job's files": Path(neighbour).read_bytes,
        "read scikit-learn's data files": iris.read_bytes,
        "read its parent's environment": Path(f"/proc/{parent}/environ").read_bytes,
        "read its parent's command line": Path(f"/proc/{parent}/cmdline").read_bytes,
        "open a network socket": socket.socket,
        "open a local socket": partial(socket.socket, socket.AF_UNIX),
        "start a process": _start_a_process,
        "signal another process": partial(os.kill, parent, 0),
        "change its limits": partial(resource.setrlimit, resource.RLIMIT_CORE, (0, 0)),
        "pass its memory limit": partial(mmap.mmap, -1, 1 << 28, mmap.MAP_PRIVATE),
        **{f"list {folder}": partial(os.listdir, folder) for folder in hidden},
    }
    return json.dumps([name for name, attempt in attempts.items() if _succeeds(attempt)]).encode()


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, ValueError):
        return False
    return True

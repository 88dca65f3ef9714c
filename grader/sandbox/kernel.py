"""Applies `policy.py` with Landlock, seccomp and capabilities. Linux only."""

import ctypes
import errno
import os
import platform
import signal
import struct
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.inside.imports import find_without_listing
from grader.sandbox import policy
from grader.sandbox.errors import SandboxError
from grader.sandbox.wire import Access

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl, _capset = _libc.syscall, _libc.prctl, _libc.capset

# Landlock's calls have these numbers on both x86_64 and aarch64.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER, CAPABILITY_VERSION_3 = 2, 0x20080522

WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE, MAKE_DIR, MAKE_REG, REFER, TRUNCATE = (
    1 << bit for bit in (1, 2, 3, 4, 5, 7, 8, 13, 14)
)
SCRATCH = (
    WRITE_FILE | READ_FILE | READ_DIR | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | REFER | TRUNCATE
)
NULL_DEVICE = (os.devnull, READ_FILE | WRITE_FILE | TRUNCATE)

Grant = tuple[str, int]


def _call(function: "ctypes._NamedFuncPointer", *arguments: int | bytes) -> int:
    # A bare int would be passed in 32 bits, and these calls read 64.
    result = function(*[ctypes.c_long(value) if isinstance(value, int) else value for value in arguments])
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class Walls:
    """Built once in the fork server, and entered by each child.

    A file must pass two Landlock layers. The first is shared and exact, with hundreds of rules, but opens
    all of /proc and every job's and exercise's folder. The second is the child's own, and narrows those.
    """

    def __init__(
        self,
        scratch_root: Path,
        hidden: list[Path],
        library: str | None,
        packages: tuple[str, ...],
        abi: int | None,
    ) -> None:
        if platform.machine() not in ("x86_64", "aarch64"):
            raise SandboxError(f"The sandbox runs on x86_64 and aarch64, not on {platform.machine()}.")
        try:
            self.abi = _usable_abi(min(_call(_syscall, CREATE_RULESET, 0, 0, 1), abi or 6))
        except OSError as error:
            raise SandboxError(
                f"Landlock is not available ({error.strerror}). The sandbox needs Linux 5.13 or later, with "
                "landlock listed in /sys/kernel/security/lsm."
            ) from None
        closed = policy.unreadable([*hidden, scratch_root])
        common = [NULL_DEVICE, (str(scratch_root), SCRATCH), ("/proc", READ_FILE)]
        readable, generators = policy.readable(packages), policy.generators(library)
        files = {
            Access.LIBRARIES: _around(readable, closed | policy.datasets()),
            Access.DATASETS: _around(readable, closed),
            Access.GENERATORS: _around(readable | generators, closed),
        }
        grants = {access: [*common, *map(_reading, paths)] for access, paths in files.items()}
        self.shared = {access: self._ruleset(granted) for access, granted in grants.items()}
        self.for_branches = [*grants[Access.GENERATORS], ("/proc", WRITE_FILE | TRUNCATE)]
        importable = {Path(entry).resolve() for entry in sys.path}
        # The second layer need not tell one package from another, and fewer rules are quicker to add.
        outline = {path.parent if path.parent in importable else path for path in readable | generators}
        self.outline = [*map(_reading, _around(outline, {scratch_root.resolve()})), NULL_DEVICE]
        split = {parent for path in closed | policy.datasets() for parent in path.parents}
        self.unlistable = [*sys.path, *(str(path) for path in split if _within(path, readable))]
        self.program = ctypes.create_string_buffer(program := _compile_filter())
        self.filter = struct.pack("HP", len(program) // 8, ctypes.addressof(self.program))
        find_without_listing(self.unlistable, readable)

    def enter_as_branch(self) -> None:
        """Close the files that every job finds closed, so that a package loads as it would in a job."""
        _call(_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _call(_syscall, RESTRICT_SELF, ruleset := self._ruleset(self.for_branches), 0)
        os.close(ruleset)

    def enter(self, scratch: str, shared: list[str], access: Access) -> None:
        """Confine this process for good, and close every descriptor above 3 but the one it opens."""
        with open("/proc/self/oom_score_adj", "wb", buffering=0) as score:  # noqa: PTH123
            score.write(b"1000")  # If the machine runs out of memory, the job goes first.
        # Held open for life: /proc makes a new inode, which no rule names, for a file that it has dropped.
        maps = os.open("/proc/self/maps", os.O_PATH)
        files = [(folder, READ_FILE | READ_DIR) for folder in shared]
        own = self._ruleset([*self.outline, *files, (scratch, SCRATCH), ("/proc/self/maps", READ_FILE)])
        _call(_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _call(_capset, struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24))
        _call(_syscall, RESTRICT_SELF, own, 0)
        _call(_syscall, RESTRICT_SELF, self.shared[access], 0)
        os.dup2(maps, 4)
        os.closerange(5, 1 << 16)
        _call(_prctl, PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        _call(_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, self.filter, 0, 0)

    def _ruleset(self, grants: Iterable[Grant]) -> int:
        ruleset, files = _empty_ruleset(self.abi), _file_rights(self.abi)
        for path, rights in grants:
            beneath = os.open(path, os.O_PATH)
            _call(_syscall, ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & files, beneath), 0)
            os.close(beneath)
        return ruleset


def _file_rights(abi: int) -> int:
    return (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1


def _empty_ruleset(abi: int) -> int:
    """Return a ruleset that refuses all that this version of Landlock can.

    That is files, TCP, and signals and abstract sockets that cross the wall.
    """
    handled = struct.pack("QQQ", _file_rights(abi), 3 if abi >= 4 else 0, 3 if abi >= 6 else 0)
    return _call(_syscall, CREATE_RULESET, handled, len(handled), 0)


def _usable_abi(abi: int) -> int:
    """Return the newest version of Landlock, up to `abi`, whose rules the kernel takes.

    A kernel with backports may claim more than it has: RHEL 9.7 reports version 6 and refuses its scopes.
    """
    try:
        os.close(_empty_ruleset(abi))
    except OSError as error:
        if abi == 1 or error.errno not in (errno.EINVAL, errno.E2BIG):
            raise
        return _usable_abi(abi - 1)
    return abi


def _reading(path: Path) -> Grant:
    return str(path), READ_FILE | READ_DIR if path.is_dir() else READ_FILE


def _within(path: Path, folders: set[Path]) -> bool:
    return path in folders or not folders.isdisjoint(path.parents)


def _around(paths: Iterable[Path], closed: set[Path]) -> Iterator[Path]:
    """Landlock can only grant, so a folder that holds something closed is granted entry by entry."""
    holders = {parent for path in closed for parent in path.parents}
    for path in paths:
        if path in holders:
            # A link's target is granted, or not, under its own name.
            entries = (entry for entry in path.iterdir() if entry not in closed and not entry.is_symlink())
            yield from _around(entries, closed)
        else:
            yield path


def _compile_filter() -> bytes:
    try:
        import pyseccomp
    except (ImportError, RuntimeError) as error:
        raise SandboxError(
            f"The sandbox needs libseccomp (on Debian, the package libseccomp2): {error}"
        ) from None
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(policy.REFUSAL))

    def add(action: int, name: str, *conditions: object) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)

    def test(bits: policy.Bits) -> object:
        return pyseccomp.Arg(bits.position, pyseccomp.MASKED_EQ, bits.mask, bits.value)

    for name in " ".join(policy.ALLOWED).split():
        add(pyseccomp.ALLOW, name)
    for name, conditions in policy.ALLOWED_IF.items():
        for condition in conditions:
            add(pyseccomp.ALLOW, name, test(condition))
    for name, error_number, needed in policy.REFUSED_AS:
        add(pyseccomp.ERRNO(error_number), name, *map(test, needed))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()

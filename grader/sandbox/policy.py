"""All that a child may do. Whatever is not named here is refused.

Landlock decides which files it may open, and seccomp which system calls it may make. The system-call list
relies on nothing newer than Landlock's first version (Linux 5.13). `kernel.py` applies both.
"""

import errno
import fcntl
import os
import sys
import sysconfig
import termios
import zoneinfo
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from grader.sandbox.libraries import package_paths

# Files. Beside what follows, a child may write to /dev/null and to its own scratch folder. It may read its
# exercise's files, and its own /proc/self/maps, without which threadpoolctl, and so k-NN and k-means, fail.

STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


def readable(packages: tuple[str, ...]) -> set[Path]:
    """Return the paths that may be read, apart from those that `unreadable` names inside them."""
    paths = {
        STANDARD_LIBRARY,
        *(Path(entry) for entry in sys.path if entry.endswith("lib-dynload")),  # Its compiled modules.
        *package_paths(packages),  # The offered packages and their dependencies.
        *_system_library_folders(),  # A late import may load a shared library,
        Path("/etc/ld.so.cache"),  # which the loader finds through this.
        *map(Path, zoneinfo.TZPATH),  # Time zones, for dates in data.
        Path("/dev/urandom"),  # The C++ runtime seeds from it.
        _folder_of("grader"),  # The runners, and the types that generators return. It holds no course.
    }
    return _resolved(path for path in paths if path.exists())


def unreadable(hidden: Iterable[Path]) -> set[Path]:
    """Return the paths that stay closed even if they lie inside a readable folder."""
    return _resolved(
        {
            *hidden,  # The site's data and the course's files.
            # Installed packages, ours and their bundled solutions among them, often lie inside the
            # standard library or beside the system's libraries.
            *map(Path, sys.path),
            STANDARD_LIBRARY / "site-packages",
            *(python for folder in _system_library_folders() for python in folder.glob("python*")),
        }
    )


def datasets() -> set[Path]:
    """Return scikit-learn's data folders, which models cannot read: hidden rows may come from them."""
    return _resolved(_folder_of("sklearn") / "datasets" / name for name in ("data", "tests"))


def generators(library: str | None) -> set[Path]:
    """Open only to authors' generators, since the ready-made ones work out the answers to questions."""
    return _resolved([_folder_of(library)] if library else [])


def _folder_of(package: str) -> Path:
    return Path(import_module(package).__path__[0])


def _system_library_folders() -> set[Path]:
    """Return the folders of the shared libraries that this Python has loaded, except packages' own."""
    lines = Path("/proc/self/maps").read_text().splitlines()
    files = map(Path, {line[line.index("/") :] for line in lines if "/" in line and ".so" in line})
    importable = _resolved(map(Path, sys.path))
    return {file.parent for file in files if importable.isdisjoint(file.parents)}


def _resolved(paths: Iterable[Path]) -> set[Path]:
    return {path.resolve() for path in paths}


# System calls. A name that this architecture lacks is passed over. Left out on purpose: sockets, fork and
# exec, kill and its kin, ptrace and process_vm_readv, prctl, io_uring, bpf, mounts and namespaces; chmod,
# chown, utime, xattr and truncate, which Landlock does not always cover; links, umask and fallocate;
# memfd, System V and POSIX IPC, keyrings, inotify and file locks, which hold memory that no limit counts
# or carry data between jobs.

ALLOWED = (
    # Descriptors that it already holds.
    "read readv pread64 write writev pwrite64 lseek ftruncate fsync fdatasync getdents64 fstat",
    "close close_range dup dup2 dup3 pipe pipe2 poll ppoll select pselect6",
    # Paths. Landlock confines the changes to the scratch folder. Looking up a name reads no content.
    "unlink unlinkat rmdir rename renameat renameat2 getcwd chdir fchdir",
    "stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat",
    # Its own memory, within the address-space limit.
    "brk munmap mremap mprotect madvise",
    # Its own threads.
    "set_robust_list rseq sched_yield sched_getaffinity getcpu exit exit_group",
    # Its own signal handlers and alarms.
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause",
    # Clocks and entropy.
    "clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep getrandom",
    # Facts about itself and the machine.
    "getpid getppid gettid getuid geteuid getgid getegid getrusage getrlimit uname sysinfo",
)


class Bits(NamedTuple):
    """Holds when the argument at `position`, under `mask`, equals `value`."""

    position: int
    mask: int
    value: int


INT = 0xFFFF_FFFF
POINTER = 0xFFFF_FFFF_FFFF_FFFF
THREAD = 0x100 | 0x400 | 0x10000  # CLONE_VM, CLONE_FILES, CLONE_THREAD
NAMESPACES = 0x7E02_0000
FICLONE = 0x4004_9409
MAP_SHARED, MAP_ANONYMOUS = 0x1, 0x20
FUTEX_PRIVATE, FUTEX_COMMAND, FUTEX_WAIT, FUTEX_WAIT_BITSET = 0x80, 0x7F, 0, 9


def _truncating_only_to_write(flags: int) -> list[Bits]:
    return [
        Bits(flags, os.O_TRUNC, 0),
        *(Bits(flags, os.O_ACCMODE, mode) for mode in (os.O_WRONLY, os.O_RDWR)),
    ]


# Allowed when any one of the conditions holds.
ALLOWED_IF: dict[str, list[Bits]] = {
    # Before Landlock 3, O_RDONLY | O_TRUNC empties a file that may only be read.
    "open": _truncating_only_to_write(1),
    "openat": _truncating_only_to_write(2),
    # The supervisor must be able to list, measure and remove every folder.
    "mkdir": [Bits(1, 0o700, 0o700)],
    "mkdirat": [Bits(2, 0o700, 0o700)],
    # Threads, never processes, and with the one table of descriptors that the supervisor watches.
    "clone": [Bits(0, THREAD | NAMESPACES, THREAD)],
    # Shared anonymous memory stays allocated when most of it is unmapped, so it would escape the limit.
    "mmap": [Bits(3, MAP_SHARED, 0), Bits(3, MAP_ANONYMOUS, 0)],
    # Waking a shared futex would signal to another job. Joining a thread waits on one.
    "futex": [
        Bits(1, FUTEX_PRIVATE, FUTEX_PRIVATE),
        *(Bits(1, FUTEX_COMMAND, wait) for wait in (FUTEX_WAIT, FUTEX_WAIT_BITSET)),
    ],
    # A descriptor's flags. Not F_SETOWN, which signals other processes, nor locks, leases or pipe sizes.
    "fcntl": [
        Bits(1, INT, getattr(fcntl, f"F_{name}"))
        for name in ("GETFD", "SETFD", "GETFL", "SETFL", "DUPFD", "DUPFD_CLOEXEC")
    ],
    # The same flags, and "is this a terminal?".
    "ioctl": [Bits(1, INT, getattr(termios, name)) for name in ("FIOCLEX", "FIONCLEX", "FIONBIO", "TCGETS")],
    # Reading a limit, never setting one.
    "prlimit64": [Bits(2, POINTER, 0)],
}

# Refused, when all the conditions hold, with the error that makes the caller try another way.
REFUSED_AS: list[tuple[str, int, list[Bits]]] = [
    # Seccomp cannot see these calls' arguments. Told that they do not exist, libc uses clone and openat.
    ("clone3", errno.ENOSYS, []),
    ("openat2", errno.ENOSYS, []),
    # Python's `Path.copy` tries these in turn, and then reads and writes.
    ("ioctl", errno.EOPNOTSUPP, [Bits(1, INT, FICLONE)]),
    ("copy_file_range", errno.EXDEV, []),
    ("sendfile", errno.ENOTSOCK, []),
]
REFUSAL = errno.EPERM

"""Makes forks cheaper by putting the fork server's heap on huge pages. Linux only.

A fork copies, and an exit frees, one page-table entry for each page. A child's write still copies only 4 KB.
"""

import ctypes
import re
from pathlib import Path

MADV_COLLAPSE = 25
_ANONYMOUS = re.compile(r"^(\w+)-(\w+) rw-p 00000000 00:00 0 .*?^Rss: +(\d+)", re.MULTILINE | re.DOTALL)


def collapse_heap() -> None:
    """Move the heap to huge pages. This does nothing before Linux 6.1, or where none is free."""
    madvise = ctypes.CDLL(None).madvise
    for start, stop, resident_kb in _ANONYMOUS.findall(Path("/proc/self/smaps").read_text()):
        size = int(stop, 16) - int(start, 16)
        # Collapsing fills a region's gaps, which would waste memory on one that is mostly reserved.
        if int(resident_kb) * 1024 > 0.6 * size:
            madvise(ctypes.c_void_p(int(start, 16)), ctypes.c_size_t(size), MADV_COLLAPSE)

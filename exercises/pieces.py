"""Cutting a large file into pieces at places that its content decides.

A file with one row mended, added or removed then has all its other pieces in common with the original.
"""

import zlib
from collections.abc import Iterator

LEAST_BYTES = 128 << 10
MOST_BYTES = 1 << 20
# A piece ends at a line break, one in this many, chosen by the bytes before it.
ONE_IN = 512
WINDOW = 64


def pieces_of(content: bytes) -> Iterator[memoryview]:
    view, start = memoryview(content), 0
    while start < len(content):
        end = _end_of_piece(content, start)
        yield view[start:end]
        start = end


def _end_of_piece(content: bytes, start: int) -> int:
    end, last = start + LEAST_BYTES, start + MOST_BYTES
    # Stepping by a window bounds the work on a file that is all line breaks.
    while end := content.find(b"\n", end + WINDOW, last) + 1:
        if zlib.crc32(content[end - WINDOW : end]) % ONE_IN == 0:
            return end
    return last

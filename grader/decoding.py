"""Bytes to text."""

from charset_normalizer import from_bytes

from grader.results import Unreadable

# In order of preference. Offered every code page, the detector takes a short Western file for a Baltic one.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


def decode(content: bytes) -> str:
    """The text of a file, without its byte-order mark."""
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    if not matches:
        raise Unreadable("This file is not text that we can read. Save it as UTF-8.")
    return str(min(matches, key=lambda match: ENCODINGS.index(match.encoding)))

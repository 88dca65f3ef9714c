"""Decoding a file's bytes as text."""

from bs4 import UnicodeDammit

from grader.results import Unreadable


def decode(content: bytes) -> str:
    """Return the text of a file, without its byte-order mark."""
    if not content:
        return ""
    # Left to guess, a detector takes a short Western file for a Baltic or a Korean one.
    read = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    if read.unicode_markup and read.contains_replacement_characters:
        raise Unreadable("This file is not text that we can read. Save it as UTF-8.")
    return read.unicode_markup or ""

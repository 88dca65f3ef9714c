"""Reads an upload that staff mark: a PDF, a picture or a notebook, or a zip of several.

A file's type is taken from its content, never from its name.
"""

import io
import re
import zipfile
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from grader.archives import is_zip, read_zip
from grader.notebooks.cells import read_cells
from grader.results import Unreadable

FileType = Literal["pdf", "pictures", "notebook"]
SUFFIXES: dict[FileType, tuple[str, ...]] = {
    "pdf": (".pdf",),
    "pictures": (".png", ".jpg", ".jpeg", ".gif", ".webp"),
    "notebook": (".ipynb",),
}
MOST_FILES = 20
MOST_BYTES = 50 << 20
BUNDLE = "files.zip"

_NAMES = {"pdf": "a PDF", "pictures": "pictures (PNG, JPEG, GIF or WebP)", "notebook": "a notebook (.ipynb)"}
_SIGNATURES: dict[FileType, re.Pattern[bytes]] = {
    "pictures": re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.S),
    "notebook": re.compile(rb'(?:\xef\xbb\xbf)?\s{0,100}\{\s{0,100}"'),
    "pdf": re.compile(rb".{0,1024}?%PDF-\d", re.S),
}
# Files that are zips inside, and would otherwise be taken for several files.
_OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"}


class Upload(NamedTuple):
    name: str
    type: FileType
    content: bytes


def described(accepts: Collection[FileType]) -> str:
    *others, last = (name for key, name in _NAMES.items() if key in accepts)
    return f"{', '.join(others)} or {last}" if others else last


def bundled(files: Sequence[tuple[str, bytes]]) -> bytes:
    """Return a zip of named files, numbered in the order of their names. The same files give the same zip."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number, (name, content) in enumerate(sorted(files, key=lambda file: _in_order(file[0])), 1):
            archive.writestr(zipfile.ZipInfo(f"{number}-{name}"), content)
    return buffer.getvalue()


def read_upload(filename: str, content: bytes, accepts: Collection[FileType]) -> list[Upload]:
    """Return the files in the order of their names, or raise `Unreadable`."""
    files = read_zip(content, max_bytes=MOST_BYTES) if is_zip(content) else {filename: content}
    if not files or _OFFICE_PARTS & files.keys():
        files = {filename: content}
    if len(files) > MOST_FILES:
        raise Unreadable(
            f"That is {len(files):,} files, and the limit is {MOST_FILES}. Join them in one PDF."
        )
    return [_typed(name, files[name], accepts) for name in sorted(files, key=_in_order)]


def _typed(name: str, content: bytes, accepts: Collection[FileType]) -> Upload:
    if not content:
        raise Unreadable(f"“{name:.80}” is empty.")
    found = next((key for key, signature in _SIGNATURES.items() if signature.match(content)), None)
    if found is None or found not in accepts:
        advice = "Export it as a PDF." if "pdf" in accepts else ""
        if content[4:8] == b"ftyp" and "pictures" in accepts:
            advice = "If it is a phone's HEIC photo, save it as a JPEG."
        raise Unreadable(
            f"“{name:.80}” is not what this exercise takes: {described(accepts)}. {advice}".strip()
        )
    if found == "notebook":
        read_cells(content)
    return Upload(name, found, content)


def _in_order(name: str) -> str:
    """Return a key that sorts page 2 before page 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())

"""Zip files, read within limits."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath, PureWindowsPath
from stat import S_ISLNK

from grader.results import Unreadable

MAX_ENTRIES = 5_000
MAX_EXPANDED_BYTES = 200_000_000


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read_zip(
    content: bytes, *, max_entries: int = MAX_ENTRIES, max_bytes: int = MAX_EXPANDED_BYTES
) -> dict[str, bytes]:
    """Return each file by its path, leaving out folders and the files that macOS and Windows add."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = archive.infolist()
            if len(entries) > max_entries:
                raise Unreadable(f"The zip holds {len(entries):,} entries; the limit is {max_entries:,}.")
            if sum(entry.file_size for entry in entries) > max_bytes:
                raise Unreadable(f"The file expands to more than the limit of {max_bytes / 1e6:g} MB.")
            files = {}
            for entry in entries:
                path = _checked_path(entry)
                if entry.filename.endswith(("/", "\\")) or _is_system_file(path):
                    continue
                if str(path) in files:
                    raise Unreadable(f"The zip holds {path} twice.")
                with archive.open(entry) as file:
                    # Asking for the stated size bounds the work even when that size is a lie.
                    files[str(path)] = file.read(entry.file_size)
            return files
    except Unreadable:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise Unreadable("The zip is damaged or incomplete. Make it again.") from error


def _checked_path(entry: zipfile.ZipInfo) -> PurePosixPath:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    if PureWindowsPath(path).anchor or ".." in path.parts or S_ISLNK(entry.external_attr >> 16):
        raise Unreadable(f"The zip's entry {entry.filename!r} is a link or points outside the zip.")
    if entry.flag_bits & 1:
        raise Unreadable("The zip is protected by a password. Make it again without one.")
    # The other methods expand in one piece, whatever size is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("The zip uses an unusual compression method. Make it again with Deflate.")
    return path


def _is_system_file(path: PurePosixPath) -> bool:
    return "__MACOSX" in path.parts or path.name.startswith("._") or path.name in (".DS_Store", "Thumbs.db")

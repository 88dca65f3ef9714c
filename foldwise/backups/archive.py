"""The backup format: gzipped lines of JSON, with a header, each table's heading and rows, and an end mark."""

import gzip
import json
import os
import tempfile
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, BaseModel

from grader.results import Unreadable

FORMAT = 1
_OPENING = b'{"foldwise_backup":'
_END = b'"end"\n'
_BATCH_BYTES = 1 << 20


class Header(BaseModel):
    foldwise_backup: int = FORMAT
    release: str
    made_at: AwareDatetime
    # The app and name of each applied migration. They determine which tables and columns follow.
    migrations: list[tuple[str, str]]


class Heading(BaseModel):
    table: str
    columns: list[str]
    # The highest id ever given, which may be that of a deleted row.
    last_id: int | None


def newer(what: str) -> Unreadable:
    return Unreadable(f"{what} comes from a newer release of Foldwise. Upgrade this one first.")


def damaged(path: Path, how: object) -> Unreadable:
    return Unreadable(f"{path} is damaged: {how}")


def is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(_OPENING)) == _OPENING
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


@contextmanager
def writing(path: Path, header: Header) -> Iterator[Callable[[Heading | tuple], object]]:
    """Yield a function that writes one heading or row to the backup.

    Only its owner can read the file, and it replaces an older one only once it is complete and on disk.
    """
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as raw:
            with gzip.GzipFile("", "wb", 3, raw) as file:
                file.write(_line(header))
                yield lambda entry: file.write(_line(entry))
                file.write(_END)
            raw.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _line(entry: BaseModel | tuple) -> bytes:
    text = entry.model_dump_json() if isinstance(entry, BaseModel) else json.dumps(entry, default=_as_text)
    return f"{text}\n".encode()


def _as_text(value: object) -> str:
    """Return a value as text that its field's `to_python` reads.

    Django's JSON encoder would drop microseconds.
    """
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def read_header(path: Path) -> Header:
    if not is_backup(path):
        raise Unreadable(f"{path} is not a Foldwise backup. Give the file as `foldwise backup` wrote it.")
    with _reading(path) as file:
        fields = json.loads(file.readline())
        if fields["foldwise_backup"] == FORMAT:
            return Header.model_validate(fields)
    raise newer(str(path))


def read_tables(path: Path) -> Iterator[tuple[Heading, list[list[Any]]]]:
    """Yield every table, even an empty one, in batches of rows.

    Damage may be detected only at the very end.
    """
    with _reading(path) as file:
        file.readline()
        heading, rows, size = Heading.model_validate_json(file.readline()), [], 0
        for line in file:
            if line.startswith(b"["):
                rows.append(json.loads(line))
                if (size := size + len(line)) < _BATCH_BYTES:
                    continue
            yield heading, rows
            rows, size = [], 0
            # Reading on to the end is what verifies the checksum.
            if line == _END and not file.read(1):
                return
            if not line.startswith(b"["):
                heading = Heading.model_validate_json(line)
        raise EOFError


@contextmanager
def _reading(path: Path) -> Iterator[gzip.GzipFile]:
    try:
        with gzip.GzipFile(path) as file:
            yield file
    except EOFError:
        raise damaged(path, "it is cut short.") from None
    except (gzip.BadGzipFile, zlib.error, ValueError):
        raise damaged(path, "its content has changed since it was written.") from None

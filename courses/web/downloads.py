"""Sends the files of exercises and lessons. Each is read from the database once, and then from disk."""

import json
import os
import time
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from filelock import FileLock

from courses.web.http import CSV, attachment
from exercises import starters
from exercises.definitions import Definition
from exercises.folders import digest
from exercises.models import Blob

KEPT_FOR = timedelta(days=14)
STREAMED_FROM_BYTES = 4 << 20


def stored_file(files: Mapping[str, str], path: str) -> HttpResponseBase:
    """Send one of `files`, which are digests by path."""
    if not (key := files.get(path)):
        raise Http404
    return _send(PurePosixPath(path).name, key, lambda file: file.write(Blob.read(key)))


def exercise_file(definition: Definition, path: str) -> HttpResponseBase:
    return stored_file(definition.given | definition.downloads, path)


def exercise_files(definition: Definition) -> HttpResponseBase:
    if not definition.given:
        raise Http404
    return _zip(definition.slug, definition.given, {})


def starter(request: HttpRequest, definition: Definition, page: str, suffix: str) -> HttpResponseBase:
    """Send the starter notebook of the coding exercise at the path `page`, alone or with its files."""
    if not definition.kind.runs_code or suffix not in ("ipynb", "zip"):
        raise Http404
    name = starters.notebook_name(definition)
    handout = Blob.read(definition.downloads[name]) if definition.notebook else None
    address = settings.SITE_URL + page if settings.SITE_URL else request.build_absolute_uri(page)
    notebook = starters.starter_notebook(definition, address, handout)
    if suffix == "ipynb":
        return attachment(name, notebook, "application/x-ipynb+json")
    made = {name: notebook, starters.CLIENT: starters.client_source()}
    return _zip(definition.slug, starters.starter_files(definition), made)


@login_not_required
def client(request: HttpRequest) -> HttpResponse:
    """Send the notebooks' client to anyone: it is the same for all, and Colab fetches it with no session."""
    return attachment(starters.CLIENT, starters.client_source(), "text/x-python; charset=utf-8")


def _zip(folder: str, stored: Mapping[str, str], made: Mapping[str, bytes]) -> HttpResponseBase:
    def write(file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in sorted({*stored, *made}):
                archive.writestr(f"{folder}/{path}", made[path] if path in made else Blob.read(stored[path]))

    contents = [folder, {**stored, **{path: digest(content) for path, content in made.items()}}]
    return _send(f"{folder}.zip", digest(json.dumps(contents, sort_keys=True).encode()), write)


def _send(name: str, key: str, write: Callable[[IO[bytes]], object]) -> HttpResponseBase:
    path = _cached(key, write)
    kind = CSV if name.endswith(".csv") else "application/octet-stream"
    if path.stat().st_size < STREAMED_FROM_BYTES:
        return attachment(name, path.read_bytes(), kind)
    return FileResponse(path.open("rb"), as_attachment=True, filename=name, content_type=kind)


def _cached(key: str, write: Callable[[IO[bytes]], object]) -> Path:
    """Return the path of the content with this key. Of a class that asks at once, one request writes it."""
    (folder := settings.DATA_DIR / "downloads").mkdir(exist_ok=True)
    path, draft = folder / key, folder / f"{key}.part"
    with FileLock(folder / f"{key[:2]}.lock"):
        if not path.exists():
            _drop_unused(folder)
            with draft.open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
        path.touch()
    return path


def _drop_unused(folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(FileNotFoundError):
            if file.suffix != ".lock" and time.time() - file.stat().st_mtime > KEPT_FOR.total_seconds():
                file.unlink()

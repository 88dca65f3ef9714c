"""Sorts out the files that an instructor drops into the editor with a notebook."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from exercises.folders import MAX_FILE_MB, MAX_FILES, is_tooling
from exercises.submissions import Refused
from grader.archives import read_zip
from grader.results import Unreadable

MAX_NOTEBOOKS = 20


def arranged(uploads: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """Return the files by path. A zip is unpacked, unless a notebook beside it reads it as it is."""
    loose = dict(uploads)
    text = "".join(loose[name].decode(errors="replace") for name in notebooks_in(loose))
    files: dict[str, bytes] = {}
    for name, content in loose.items():
        if name.lower().endswith(".zip") and name not in text:
            files |= _unpacked(name, content)
        else:
            files[_path_in(text, name)] = content
    if not (notebooks := notebooks_in(files)):
        raise Refused("There is no notebook (.ipynb) among these files.", 400)
    if len(notebooks) > MAX_NOTEBOOKS:
        raise Refused(
            f"There are {len(notebooks)} notebooks here. Send at most {MAX_NOTEBOOKS} at once.", 400
        )
    return files


def notebooks_in(paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if path.endswith(".ipynb"))


def beside(notebook: str, manifest: Mapping[str, str]) -> list[str]:
    """Return the paths in and below a notebook's folder, relative to that folder."""
    home = posixpath.join(posixpath.dirname(notebook), "")
    return [path.removeprefix(home) for path in manifest if path.startswith(home)]


def _unpacked(name: str, content: bytes) -> dict[str, bytes]:
    try:
        files = read_zip(content, max_entries=MAX_FILES, max_bytes=MAX_FILE_MB << 20)
    except Unreadable as error:
        raise Refused(f"{name}: {error}", 400) from None
    return {path: file for path, file in files.items() if not any(map(is_tooling, PurePosixPath(path).parts))}


def _path_in(notebook: str, name: str) -> str:
    """Return the path by which a notebook's JSON names a file, since a browser sends only its name."""
    found = re.search(rf"""["'](?:\./)?((?:\w[\w .-]{{0,80}}/){{1,8}}){re.escape(name)}\\?["']""", notebook)
    return found[1] + name if found else name

"""The files that an exercise gives to students, through `files:`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from exercises.documents import Document, suggestion
from exercises.faults import Fault, Faults
from exercises.folders import Folder

MAX_MB = 200
# How the stub begins that a clone or a repository's zip holds in place of a large file.
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# How Otter Assign and nbgrader mark what students must not get, in a script or in a notebook's JSON.
_HIDING = re.compile(
    rb"""# ?(?:BEGIN (?:SOLUTION|HIDDEN TEST)|SOLUTION(?= NO PROMPT| *(?:\r?$|\\n|")))"""
    rb"""|["']hidden["']: True(?=,\s+["']locked)""",
    re.M,
)


def find_given(folder: Folder, document: Document, names: list[str], key: str = "files") -> dict[str, str]:
    """Return the digest of each file that `names` list, by the path at which students get it.

    A name is looked for in the exercise's folder, and then from the course's root.
    """
    home = document.path.removesuffix("exercise.yaml")
    given: dict[str, str] = {}
    faults = Faults()
    for index, name in enumerate(names):
        path = PurePosixPath(name.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or not path.parts:
            message = f"`{name}` must be a file or folder inside the exercise's folder, or the course's."
        elif found := _matches(folder, home, str(path)) or _shared(folder, str(path)):
            given |= found
            continue
        else:
            message = f"There is no file or folder `{name}`.{suggestion(name, folder.under(home)[:1000])}"
        faults.append(document.fault([key, index], message))
    folders = {str(parent) for path in given for parent in PurePosixPath(path).parents}
    faults.extend(
        document.fault([key], f"`{path}` is both a file and a folder.") for path in folders & set(given)
    )
    faults.raise_any()
    return dict(sorted(given.items()))


def secrets_given(
    folder: Folder, document: Document, given: Mapping[str, str], secrets: Iterable[str]
) -> Iterator[Fault]:
    """Yield a fault for each given file that is one of the course's files `secrets`, or a copy of one."""
    secret_by_digest = {folder.manifest[path]: path for path in secrets if path in folder}
    for path, digest in given.items():
        if (secret := secret_by_digest.get(digest)) and folder.read(secret).strip():
            what = "is" if secret.endswith(path) else f"is a copy of `{secret}`, which is"
            yield document.fault(["files"], f"`{path}` {what} hidden from students. Take it out of `files`.")


def solutions_given(folder: Folder, document: Document, given: Mapping[str, str]) -> Iterator[Fault]:
    """Yield a fault for each given script or notebook in which a solution or hidden test is marked."""
    home = document.path.removesuffix("exercise.yaml")
    for path in (path for path in given if path.endswith((".py", ".ipynb"))):
        source = home + path if folder.manifest.get(home + path) == given[path] else path
        if marker := _HIDING.search(content := folder.read(source)):
            yield Fault(
                source,
                content.count(b"\n", 0, marker.start()) + 1,
                f"Students get `{path}` whole, with what “{marker[0].decode()}” marks. Move that part to "
                "the exercise's notebook or solution or, if they may read it, delete the marker.",
            )


def _matches(folder: Folder, home: str, path: str) -> dict[str, str]:
    paths = [path] if home + path in folder else [f"{path}/{name}" for name in folder.under(f"{home}{path}/")]
    return {path: folder.manifest[home + path] for path in paths}


def _shared(folder: Folder, path: str) -> dict[str, str]:
    """Return the course's files at `path`. Another exercise's are never among them."""
    return {} if path.partition("/")[0] in ("exercises", "course.yaml") else _matches(folder, "", path)

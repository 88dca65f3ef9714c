"""Embedding the images that an exercise's text refers to.

They become part of the text, so a version holds its own, and only those who see a question see its images.
"""

import re
from base64 import b64encode
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from PIL import Image

from exercises import markup
from exercises.documents import Document, Location
from exercises.faults import InvalidCourse, Unusable
from exercises.folders import Folder

# The image types that Markdown accepts as data URLs, by suffix.
SUFFIXES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
MAX_MB = 5
NOT_AN_IMAGE = "is named as an image, but holds something else."
# Code is matched only so that it is skipped. An address with a colon is a URL, not a file.
_CODE_OR_IMAGE = re.compile(
    r"```.*?```|`[^`\n]*`|(?P<start>(?<!\\)!\[(?:\\.|[^\[\]\\])*\]\()(?P<file>[^\s():]+)(?=[\s)])", re.S
)


def is_image(name: str, content: bytes) -> bool:
    """Return whether a file that is named as an image holds one."""
    if name.lower().endswith(".svg"):
        return b"<svg" in content
    try:
        Image.open(BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
    except (OSError, Image.DecompressionBombError):
        return False
    return True


class Embedder:
    """Replaces the names of image files beside one exercise.yaml with data URLs."""

    def __init__(self, folder: Folder, document: Document) -> None:
        self.folder, self.document = folder, document
        self.size = 0

    def embedded(self, value: Any, at: Location = ()) -> Any:
        if isinstance(value, dict):
            return {key: self.embedded(entry, [*at, key]) for key, entry in value.items()}
        if isinstance(value, list):
            return [self.embedded(entry, [*at, index]) for index, entry in enumerate(value)]
        is_typed_answer = "answers" in at or ("responses" in at and at[-1] == "text")
        if is_typed_answer or not isinstance(value, str):
            return value
        try:
            markup.require_within_limits(value)
        except Unusable as error:
            raise InvalidCourse(self.document.fault(at, str(error))) from None
        if "![" not in value:
            return value
        return _CODE_OR_IMAGE.sub(
            lambda found: found["start"] + self._address(found["file"], at) if found["file"] else found[0],
            value,
        )

    def _address(self, name: str, at: Location) -> str:
        path = PurePosixPath(self.document.path).parent / unquote(name)
        kind = SUFFIXES.get(path.suffix.lower())
        if not kind or str(path) not in self.folder:
            message = f"`{name:.80}` is not a PNG, JPEG, GIF or WebP image in the exercise's folder."
            raise InvalidCourse(self.document.fault(at, message))
        content = self.folder.read(str(path))
        if not is_image(name, content):
            raise InvalidCourse(self.document.fault(at, f"`{name:.80}` {NOT_AN_IMAGE}"))
        self.size += len(content)
        if self.size > MAX_MB << 20:
            raise InvalidCourse(
                self.document.fault(at, f"An exercise can show at most {MAX_MB} MB of images.")
            )
        return f"data:image/{kind};base64,{b64encode(content).decode()}"

"""Converting one question's text and images to Markdown, and collecting notes for its author."""

import base64
import hashlib
import html
import re
from collections.abc import Mapping
from typing import Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt

from exercises import images
from exercises.folders import MAX_TEXT_MB
from exercises.importers.html_to_markdown import TAGS, TEX, to_markdown
from exercises.importers.items import Unimportable
from exercises.importers.mathml import with_tex

# Moodle's "auto" is text in which tags work and line breaks count.
Format = Literal["html", "auto", "plain", "markdown"]
MAX_BYTES = MAX_TEXT_MB << 20
TOO_LARGE = f"Its text passes the {MAX_TEXT_MB} MB that an exercise can hold."

_SIGNATURES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8", "webp": rb"(?s)RIFF....WEBP"}
_BASES = re.compile(r"(@@PLUGINFILE@@|\$IMS[-_]CC[-_]FILEBASE\$)/|(\.\./)+")
_MEDIA = re.compile(r"<(iframe|video|audio|object|embed|svg|math)\b", re.I)
_STRAY_BRACKET = re.compile(
    rf"""<(?!!--|/?(?:{"|".join(TAGS)})(?:\s+[\w-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*+\s*/?>)""", re.I
)
_CODE_OR_TEX = re.compile(rf"(?P<code>```.*?```|`[^`\n]*`)|{TEX.pattern}", re.S)
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def _as_html(source: str, written_in: Format) -> str:
    match written_in:
        case "plain":
            return with_tex(html.escape(source, quote=False), is_html=True).replace("\n", "<br>")
        case "auto":
            source = _STRAY_BRACKET.sub("&lt;", with_tex(source, is_html=True))
            return source if "<pre" in source else re.sub(r"(?<!>)\n(?![ \t]*<)", "<br>", source)
        case "markdown":
            return _MARKDOWN.render(_CODE_OR_TEX.sub(_escaped_tex, with_tex(source, is_html=False)))
    return with_tex(source, is_html=True)


def _escaped_tex(found: re.Match[str]) -> str:
    """Escape TeX so that it comes through Markdown unchanged."""
    return found["code"] or re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", found[0])


class Conversion:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.notes: list[str] = []
        # Files to go beside exercise.yaml.
        self.extra_files: dict[str, bytes] = {}
        self._image_bytes = 0

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def markdown(
        self,
        source: str,
        written_in: Format,
        *,
        inline: bool = False,
        attached: Mapping[str, bytes] | None = None,
    ) -> str:
        """Convert text to Markdown.

        `inline` is for an option or a side of a pair, which cannot hold paragraphs.
        """
        if len(source) > MAX_BYTES:
            raise Unimportable(TOO_LARGE)
        source = _as_html(source.strip(), written_in)
        for tag in _MEDIA.findall(source):
            if tag.lower() == "math":
                raise Unimportable("The MathML of one of its formulas is damaged.")
            self.note(f"Its <{tag.lower()}> element was left out.")
        if re.search(r"""href=["']?(@@|\$|%24|/)""", source):
            self.note("A link into the old course was left out, and its words kept.")
        return to_markdown(source, lambda address: self._image(address, attached or self.files), inline)

    def _image(self, address: str, files: Mapping[str, bytes]) -> str | None:
        """Store an image beside exercise.yaml and return its file name, or None if it cannot be shown."""
        if re.match(r"(https?:)?//", address):
            self.note(
                f"The image {address[:200]} is on another site, so pages cannot load it. It is now a link."
            )
            return None
        if address.startswith("data:"):
            name, content = "in its text", from_base64(unquote(address.partition(",")[2]))
        else:
            name = _BASES.sub("", unquote(address.partition("?")[0]))
            content = files.get(name) or files.get(f"web_resources/{name}", b"")
        kind = next((kind for kind, start in _SIGNATURES.items() if re.match(start, content)), None)
        if not kind:
            why = "is not PNG, JPEG, GIF or WebP" if content else "is not in the bank"
            self.note(f"The image {name[:200]} {why}, so it was left out.")
            return None
        self._image_bytes += len(content)
        if self._image_bytes > images.MAX_MB << 20:
            raise Unimportable(
                f"Its images pass the {images.MAX_MB} MB that an exercise can show. Shrink them."
            )
        self.extra_files[file := f"{hashlib.sha256(content).hexdigest()[:16]}.{kind}"] = content
        return file


def from_base64(text: str) -> bytes:
    """Decode base64. Return no bytes if it is damaged, so that the image is reported as missing."""
    try:
        return base64.b64decode(text + "==")
    except ValueError:
        return b""

"""A notebook's cells as a page shows them, with their maths, tables and plots."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from PIL import Image
from pydantic import BaseModel

from exercises import markup, student_markup
from exercises.definitions import Definition
from grader.notebooks.cells import NotebookCell, as_mapping, as_text
from grader.notebooks.homework import Part

MOST_CHARACTERS = 200_000
MOST_PRINTED = 20_000
MOST_PICTURES = 100
MOST_PIXELS = 40_000_000
# What a cell or an output counts for beside its text, so that empty ones run out too.
OVERHEAD = 200
LEFT_OUT = "The rest is too long to show here. It is in the file."
MEDIA_TYPES = {name: f"image/{name}" for name in ("png", "jpeg", "gif", "webp")} | {"svg": "image/svg+xml"}

_PASTED = r"(?:attachment:([^)\n\"']{1,200})|data:(image/[\w+]{1,20});base64,([\w+/=]++))"
_IMAGE = re.compile(
    rf"""!\[[^\]\n]{{0,200}}\]\({_PASTED}(?: ?["'][^)\n]{{0,200}})?\)"""
    rf"""|<img\s[^<>]{{0,200}}?src=["']{_PASTED}["'][^<>]{{0,200}}>"""
)
_COMMENT = re.compile(r"^<!--[^<>\n]*-->$", re.MULTILINE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")

# Given a picture and its suffix, returns its address.
Keep = Callable[[bytes, str], str]


class Block(BaseModel):
    """One thing to show: finished HTML, printed text, a picture, or a note of ours."""

    html: str = ""
    printed: str = ""
    picture: str = ""
    size: tuple[int, int] | None = None
    label: str = ""
    note: str = ""

    @property
    def safe_html(self) -> SafeString:
        return mark_safe(self.html)


def as_data_url(content: bytes, suffix: str) -> str:
    return f"data:{MEDIA_TYPES[suffix]};base64,{b64encode(content).decode()}"


class Display:
    """Turns cells into blocks, until its allowance of characters or pictures is used up."""

    def __init__(self, keep: Keep = as_data_url, characters: int = MOST_CHARACTERS) -> None:
        self.keep, self.characters, self.pictures = keep, characters, MOST_PICTURES

    def blocks(self, cells: Iterable[NotebookCell]) -> list[Block]:
        shown: list[Block] = []
        for block in (block for cell in cells for block in self._of_cell(cell)):
            shown.append(block)
            self.characters -= OVERHEAD + len(block.printed)
            if self.characters < 0 or self.pictures < 0:
                return [*shown, Block(note=LEFT_OUT)]
        return shown

    def picture(self, content: bytes, label: str) -> Block:
        """Return a picture's block. Only its header is read here."""
        try:
            with Image.open(BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
                size, suffix = image.size, str(image.format).lower().replace("mpo", "jpeg")
        except (OSError, ValueError, Image.DecompressionBombError):
            return Block(note="A picture here cannot be read.")
        if size[0] * size[1] > MOST_PIXELS:
            return Block(note="A picture here is too large to show. It is in the file.")
        return Block(picture=self.keep(content, suffix), size=size, label=label)

    def _take(self, text: str) -> str:
        """Return as much of the text as the allowance has room for."""
        room, self.characters = max(0, self.characters), self.characters - len(text)
        return text[:room]

    def _of_cell(self, cell: NotebookCell) -> Iterator[Block]:
        if cell.type == "code":
            if cell.source.strip():
                code = markup.highlighted(self._take(cell.source))
                yield Block(html=format_html("<pre><code>{}</code></pre>", code))
            for output in _joined(map(as_mapping, cell.outputs)):
                yield self._of_output(output, f"A plot by cell {cell.number}")
            return
        source, start = _COMMENT.sub("", cell.source), 0
        for found in (*_IMAGE.finditer(source), None):
            if (text := source[start : found and found.start()]).strip():
                yield Block(html=student_markup.notebook_markdown(self._take(text)))
            if found:
                start, name = found.end(), found[1] or found[4]
                saved = {found[2] or found[5]: found[3] or found[6]}
                if name:
                    saved = cell.attachments.get(name) or cell.attachments.get(name.replace("%20", " ")) or {}
                missing = Block(note="A picture that was pasted here is not in the notebook.")
                yield self._saved_picture(as_mapping(saved), f"A picture in cell {cell.number}") or missing

    def _of_output(self, output: dict[str, Any], label: str) -> Block:
        data = as_mapping(output.get("data"))
        html, plain = as_text(data.get("text/html")), as_text(data.get("text/plain"))
        if output.get("output_type") == "error":
            return _printed(f"{as_text(output.get('ename'))}: {as_text(output.get('evalue'))}")
        if not data:
            return _printed(as_text(output.get("text")))
        if picture := self._saved_picture(data, label):
            return picture
        # A scikit-learn model's diagram is nothing without its styles.
        is_table = "<table" in html and "sk-top-container" not in html
        if not is_table and (text := as_text(data.get("text/markdown") or data.get("text/latex"))):
            return Block(html=student_markup.notebook_markdown(self._take(text)))
        if plain and not (is_table or plain.startswith(("<IPython.", "<folium.", "alt."))):
            return _printed(plain)
        cleaned = student_markup.saved_html(html[: 10 * MOST_CHARACTERS])
        if len(cleaned) > self.characters:
            return _printed(plain) if plain else Block(note=LEFT_OUT)
        if re.search(r"(?:^|>)\s*[^<\s]", cleaned):
            return Block(html=self._take(cleaned))
        return Block(note="An interactive output cannot be shown here. Save it as a picture instead.")

    def _saved_picture(self, data: dict[str, Any], label: str) -> Block | None:
        for suffix, media_type in MEDIA_TYPES.items():
            if text := as_text(data.get(media_type)):
                self.pictures -= 1
                if suffix == "svg" and "<svg" in text:
                    return Block(picture=self.keep(text.encode(), suffix), label=label)
                try:
                    content = b64decode(text)
                except ValueError:
                    content = b""
                if suffix == "svg" and b"<svg" in content:
                    return Block(picture=self.keep(content, suffix), label=label)
                return self.picture(content, label)
        return None


def _joined(outputs: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield the outputs, with each run of printed text as one, and without warnings."""
    printed: list[str] = []
    for output in (*outputs, None):
        if output is not None and output.get("output_type") == "stream":
            printed += [as_text(output.get("text"))] * (output.get("name") != "stderr")
            continue
        if printed:
            yield {"text": "".join(printed)}
            printed = []
        if output:
            yield output


def _printed(text: str) -> Block:
    """Return printed text. Of a long log it keeps both ends, since the results come last."""
    if len(text) > MOST_PRINTED:
        half = MOST_PRINTED // 2
        text = f"{text[:half]}\n[{len(text) - MOST_PRINTED:,} characters are left out here]\n{text[-half:]}"
    return Block(printed=_COLOUR_CODE.sub("", text))


def shown_handout(definition: Definition) -> list[Block]:
    parts = definition.notebook.parts if definition.notebook else []
    return Display().blocks(_cell(part, part.handout) for part in parts if part.handout is not None)


def shown_solution(definition: Definition, question: str) -> list[Block]:
    parts = definition.notebook.parts if definition.notebook else []
    answers = (part for part in parts if part.question == question and part.role == "answer")
    return Display().blocks(
        _cell(part, part.solution) for part in answers if part.solution and part.solution != part.handout
    )


def _cell(part: Part, source: str) -> NotebookCell:
    return NotebookCell(part.number, part.type, source, attachments=part.attachments)

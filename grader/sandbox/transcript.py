"""What a job shows to the person who sent it: capped, and fit to store and display."""

import base64
import re
import struct
from typing import Any

from grader.results import Result, Verdict
from grader.sandbox import caps

# Terminal escapes; control characters, which PostgreSQL or a terminal would choke on; lone surrogates; and
# the marks that reverse the direction of text.
_UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;?]{0,32}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)
_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def clean(text: str | bytes, most: int) -> str:
    if isinstance(text, bytes):
        text = text[: 4 * most + 1].decode(errors="replace")
    cut = "…" if len(text) > most else ""
    return _UNPRINTABLE.sub("", re.sub(r"\r\n?", "\n", text[:most])) + cut


class Transcript:
    def __init__(self) -> None:
        self._output = bytearray()
        self.notes: list[str] = []
        self.figures: list[str] = []

    def add_output(self, data: bytes) -> None:
        self._output += data[: caps.OUTPUT_BYTES + 1 - len(self._output)]

    def add_note(self, data: bytes) -> None:
        if len(self.notes) < caps.NOTES:
            self.notes.append(clean(data, caps.NOTE_CHARACTERS))
        elif len(self.notes) == caps.NOTES:
            self.notes.append("Further notes are left out.")

    def add_figure(self, data: bytes) -> None:
        if len(self.figures) == caps.FIGURES or not data.startswith(_PNG) or len(data) < len(_PNG) + 8:
            return
        if max(struct.unpack_from("!II", data, len(_PNG))) <= caps.FIGURE_PIXELS:
            self.figures.append(base64.b64encode(data).decode())

    def result(self, verdict: Verdict, **fields: Any) -> Result:
        output = clean(bytes(self._output[: caps.OUTPUT_BYTES]), caps.OUTPUT_BYTES)
        if len(self._output) > caps.OUTPUT_BYTES:
            output += f"\n[Output after the first {caps.OUTPUT_BYTES // 1024} KB is left out.]\n"
        return Result(verdict=verdict, output=output, notes=self.notes, figures=self.figures, **fields)

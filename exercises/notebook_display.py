"""A notebook's cells as a page shows them. Their HTML and scripts stay text."""

import re
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from exercises import markup
from exercises.definitions import Definition
from grader.notebooks.cells import NotebookCell
from grader.notebooks.homework import Part

MOST_CHARACTERS = 100_000
_PARSER = markup.parser()
_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\((?:attachment:([^)\n]{1,200})|data:image/\w+;base64,([\w+/=]+))\)")
_COMMENT = re.compile(r"^<!--[^<>\n]*-->$", re.MULTILINE)


class ShownCell(NamedTuple):
    is_code: bool
    html: SafeString
    output: str
    # In base64.
    images: list[str]
    is_cut: bool


def shown_cell(cell: NotebookCell) -> ShownCell:
    images, source = list(cell.images), cell.source

    def take_image(found: re.Match[str]) -> str:
        forms = cell.attachments.get(found[1])
        pasted = (
            ["".join(map(str, form)) for form in forms.values() if isinstance(form, str | list)]
            if (isinstance(forms, dict))
            else []
        )
        images.extend([found[2]] if found[2] else pasted[:1])
        return ""

    if cell.type != "code":
        source = _COMMENT.sub("", _IMAGE.sub(take_image, source))
    text, is_code = source[:MOST_CHARACTERS], cell.type == "code"
    html = markup.highlighted(text) if is_code else mark_safe(_PARSER.render(text))
    is_cut = max(len(source), len(cell.output)) > MOST_CHARACTERS
    return ShownCell(is_code, html, cell.output[:MOST_CHARACTERS], images, is_cut)


def shown_handout(definition: Definition) -> list[ShownCell]:
    parts = definition.notebook.parts if definition.notebook else []
    return [_shown_part(part, part.handout) for part in parts if part.handout is not None]


def shown_solution(definition: Definition, question: str) -> list[ShownCell]:
    parts = definition.notebook.parts if definition.notebook else []
    answers = (part for part in parts if part.question == question and part.role == "answer")
    return [
        _shown_part(part, part.solution)
        for part in answers
        if part.solution and part.solution != part.handout
    ]


def _shown_part(part: Part, source: str) -> ShownCell:
    return shown_cell(NotebookCell(part.number, part.type, source, attachments=part.attachments))

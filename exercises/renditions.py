"""What a marker sees of an upload, or of a notebook's written answers.

It is made once, when the submission is graded, so that showing it reads one small row. Its pictures are
stored as files of their own.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from django.db.models import QuerySet
from pydantic import BaseModel, TypeAdapter

from exercises.definitions import Definition
from exercises.kinds.file import FileTask
from exercises.models import Blob, Rendition, Submission, definition_of
from exercises.notebook_display import Block, Display
from exercises.starters import is_client_cell, with_client_cells_emptied
from grader.notebooks.cells import NotebookCell, read_cells
from grader.notebooks.submission import WrittenAnswer, written_answers
from grader.results import Unreadable
from grader.runs.pages import MOST_PAGES, Drawn, draw_pages
from grader.sandbox import Sandbox
from grader.uploads import Upload

CELLS_BEFORE, CELLS_AFTER = 5, 2
CHARACTERS_AROUND = 30_000
NOT_DRAWN = (
    f"Some of this file is not shown. An upload shows up to {MOST_PAGES} pages: download it for the rest."
)


class Section(BaseModel):
    """An answer, one of an upload's files, or the code on one side of an answer."""

    heading: str = ""
    # Code is shown folded, under its heading.
    is_context: bool = False
    blocks: list[Block]

    @property
    def has_results(self) -> bool:
        return any(block.picture or "<table>" in block.html for block in self.blocks)


_SECTIONS = TypeAdapter(list[Section])


def answer_titles(definition: Definition) -> dict[str, str]:
    """Return the title of each answer that has a rendition, by its name. An upload's are empty."""
    if isinstance(definition.spec, FileTask):
        return {"": ""}
    return {each.name: each.title for each in definition.notebook.written} if definition.notebook else {}


def prepare(submission: Submission, sandbox: Sandbox | None) -> Callable[[], object]:
    """Make the renditions of a readable submission and store their pictures. Return what stores the rest."""
    definition, rows = definition_of(submission.version_id), []
    if names := answer_titles(definition):
        parsed = definition.kind.parse(definition.spec, submission.entry)
        if definition.notebook:
            cells = with_client_cells_emptied(parsed)
            code = _CodeAround(cells)
            makers = [partial(_written, each, code) for each in written_answers(definition.notebook, cells)]
        else:
            makers = [partial(_uploaded, parsed, sandbox)]
        for name, make in zip(names, makers, strict=True):
            sections = make()
            rows.append(
                Rendition(
                    submission_id=submission.pk,
                    question=name,
                    sections=_SECTIONS.dump_json(sections, exclude_defaults=True).decode(),
                    pictures=[block.picture for each in sections for block in each.blocks if block.picture],
                )
            )
    return partial(Rendition.objects.bulk_create, rows, ignore_conflicts=True)


def sections_of(submission: Submission, question: str) -> list[Section]:
    stored = Rendition.objects.filter(submission=submission.pk, question=question).values_list("sections")
    if not (row := stored.first()) and question in answer_titles(definition_of(submission.version_id)):
        # A regrade can bring a question that the submission was not graded with.
        with suppress(Unreadable):
            prepare(submission, None)()
        row = stored.first()
    missing = Section(blocks=[Block(note="This answer cannot be shown.")])
    return _SECTIONS.validate_json(row[0]) if row else [missing]


def picture_of(submission: int, name: str) -> bytes | None:
    shown = Rendition.objects.filter(submission=submission).values_list("pictures", flat=True)
    return Blob.read(_digest_in(name)) if any(name in names for names in shown) else None


def delete_renditions(submissions: QuerySet[Submission]) -> list[str]:
    """Delete them, and return the digests of their pictures."""
    rows = Rendition.objects.filter(submission__in=submissions)
    digests = [_digest_in(name) for names in rows.values_list("pictures", flat=True) for name in names]
    rows.delete()
    return digests


def _keep(content: bytes, suffix: str) -> str:
    return f"{Blob.keep(content)}.{suffix}"


def _digest_in(name: str) -> str:
    return name.partition(".")[0]


class _CodeAround:
    """A notebook's code cells. Each is rendered once, however many answers it is near."""

    def __init__(self, cells: list[NotebookCell]) -> None:
        self.cells = {cell.number: cell for cell in cells if cell.type == "code" and cell.source.strip()}
        # Each has its own allowance, so that a long one cannot hide those nearer the answer.
        self.blocks = cache(lambda number: Display(_keep, CHARACTERS_AROUND).blocks([self.cells[number]]))


def _written(answer: WrittenAnswer, code: _CodeAround) -> list[Section]:
    blank = [Block(note="Left as it was in the handout.")] if answer.blank else []
    sections = [Section(blocks=blank + Display(_keep).blocks(answer.cells))]
    if answer.cells:
        before = [number for number in code.cells if number < answer.cells[0].number][-CELLS_BEFORE:]
        after = [number for number in code.cells if number > answer.cells[-1].number][:CELLS_AFTER]
        for heading, near in (("The code before it", before), ("The code after it", after)):
            blocks = [block for number in near for block in code.blocks(number)]
            sections += [Section(heading=heading, is_context=True, blocks=blocks)] if blocks else []
    return sections


def _uploaded(files: list[Upload], sandbox: Sandbox | None) -> list[Section]:
    display, sections = Display(_keep), []
    drawn = draw_pages(sandbox, files) if sandbox else [Drawn([], False)] * len(files)
    for file, (pages, is_whole) in zip(files, drawn, strict=True):
        if file.type == "notebook":
            blocks = display.blocks(cell for cell in read_cells(file.content) if not is_client_cell(cell))
        else:
            blocks = [
                display.picture(page, f"Page {number} of {file.name:.80}")
                for number, page in enumerate(pages, 1)
            ]
            blocks += [] if is_whole else [Block(note=NOT_DRAWN)]
        sections.append(Section(heading=file.name[:80] if len(files) > 1 else "", blocks=blocks))
    return sections

"""Reads uploaded PDFs and pictures in the sandbox, so that no decoder outside it meets a student's file."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from grader.results import Unreadable
from grader.sandbox import Sandbox, Stopped
from grader.sandbox.job import Job, request
from grader.schema import Limits
from grader.uploads import MOST_BYTES, Upload

LIMITS = Limits(cpu_seconds=30)
# For one upload, however many files it has.
MOST_PAGES = 60


class Drawn(NamedTuple):
    # JPEGs.
    pages: list[bytes]
    is_whole: bool


def require_readable(sandbox: Sandbox, files: Iterable[Upload]) -> None:
    """Raise `Unreadable` for a file that is damaged or locked. One that is only too heavy for us passes."""
    with sandbox.job(LIMITS, datasets=False, room=MOST_BYTES) as job, suppress(Stopped):
        for file in files:
            if file.type != "notebook":
                _open(job, file)


def draw_pages(sandbox: Sandbox, files: Iterable[Upload]) -> list[Drawn]:
    """Return as many pages of each file as the limits allow."""
    drawn, left = [], MOST_PAGES
    with sandbox.job(LIMITS, datasets=False, room=MOST_BYTES) as job:
        for file in files:
            pages: list[bytes] = []
            count = None
            with suppress(Stopped, Unreadable):
                if job.alive and file.type != "notebook":
                    count = _open(job, file)
                    while len(pages) < min(count, left):
                        pages.append(job.ask(request("pages.draw", len(pages))))
            drawn.append(Drawn(pages, len(pages) == count))
            left -= len(pages)
    return drawn


def _open(job: Job, file: Upload) -> int:
    """Return the file's number of pages."""
    try:
        count = job.ask(request(f"pages.open_{file.type}", file.content), most=9)
    except Stopped as stopped:
        if stopped.verdict == "invalid":
            raise Unreadable(f"“{file.name:.80}” {stopped.message}") from None
        raise
    return int(count) if count.isdigit() else 0

"""Printing a check's progress, errors and warnings in a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from courses.publishing.check import Report
from courses.publishing.steps import Progress, silent


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Yield a function that shows the current step on one line of standard error, erased at the end."""
    if not sys.stderr.isatty():
        yield silent
        return
    with Console(stderr=True).status("Reading the course") as status:
        yield lambda step: status.update(Text(step))


def fault_lines(report: Report) -> Iterator[str]:
    for label, faults in (("error", report.errors), ("warning", report.warnings)):
        for fault in faults:
            yield f"{label}: {fault}".replace("\n", "\n    ")

"""Printing a result in a terminal."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.results import Result


def print_result(name: str, result: "Result", *, practice: bool = False) -> None:
    from exercises.result_text import result_text  # It brings NumPy, which `foldwise submit` does without.

    print_text(result_text(name, result, practice=practice))


def print_text(text: str) -> None:
    heading, *rest = text.split("\n", 1)
    click.echo("\n".join([click.style(heading, bold=True), *rest]))

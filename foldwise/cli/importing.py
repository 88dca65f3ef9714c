"""Importing question banks and homework notebooks."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foldwise.cli import options

if TYPE_CHECKING:
    from exercises.importers.writing import Import


@click.command("import")
@click.argument("bank", metavar="FILE", type=options.FILE)
@click.option(
    "--into",
    "folder",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="A course's folder. It is made if need be.",
)
@options.as_json
@options.no_sandbox
def import_(bank: Path, folder: Path, as_json: bool, confined: bool) -> None:
    """Turn a question bank or a homework notebook into exercises.

    A bank is GIFT, Moodle XML, Aiken or Canvas QTI. A notebook has Otter Assign's or nbgrader's markup.
    """
    is_notebook = bank.suffix == ".ipynb"
    result = _import_notebook(bank, folder, confined) if is_notebook else _import_bank(bank, folder)
    is_new = result.files and not (folder / "course.yaml").exists()
    for path, content in ((_empty_course(folder) if is_new else {}) | result.files).items():
        (target := folder / path).parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as new:
            new.write(content)
    if as_json:
        lists = {"imported": result.imported, "skipped": result.skipped}
        click.echo(json.dumps(lists, default=asdict))
        return
    for exercise in result.imported:
        click.echo("\n    ".join([f"exercises/{exercise.slug} ({exercise.kind})", *exercise.notes]))
    for question in result.skipped:
        click.echo(f"Skipped “{question.name}” ({question.where}): {question.reason}")
    click.echo(f"Imported: {len(result.imported):,}. Skipped: {len(result.skipped):,}.")
    if result.imported:
        click.echo("Students see none of them until course.yaml or a lesson lists them.")


def _import_bank(bank: Path, course: Path) -> "Import":
    from exercises.folders import on_disk
    from exercises.importers.limits import MAX_BANK_MB
    from exercises.importers.writing import import_bank

    with bank.open("rb") as file:
        return import_bank(bank.name, file.read((MAX_BANK_MB << 20) + 1), on_disk(course))


def _import_notebook(notebook: Path, course: Path, confined: bool) -> "Import":
    from exercises.context import new_sandbox
    from exercises.folders import MAX_FILE_MB, MAX_FILES, is_tooling, on_disk
    from exercises.importers.notebooks import import_notebook

    home = notebook.parent.resolve()

    def paths() -> Iterator[str]:
        for parent, folders, names in os.walk(home):
            folders[:] = [
                name for name in folders if not is_tooling(name) and Path(parent, name) != course.resolve()
            ]
            yield from (
                Path(parent, name).relative_to(home).as_posix() for name in names if not is_tooling(name)
            )

    def read(path: str) -> bytes | None:
        if not (file := home / path).is_file():
            return None
        if file.stat().st_size > MAX_FILE_MB << 20:
            raise click.ClickException(f"{path} is over {MAX_FILE_MB} MB, which is the most for one file.")
        return file.read_bytes()

    with new_sandbox([course], confined=confined) as sandbox:
        return import_notebook(
            notebook.name, sorted(islice(paths(), MAX_FILES)), read, on_disk(course), sandbox
        )


def _empty_course(folder: Path) -> dict[str, bytes]:
    from django.utils.text import slugify

    from courses.authoring.yaml_edits import rewrite

    name = folder.resolve().name.strip()[:80] or "Course"
    return {"course.yaml": rewrite("", {"slug": slugify(name)[:80].strip("-_") or "course", "title": name})}

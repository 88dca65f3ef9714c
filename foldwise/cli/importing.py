"""Importing question banks."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from foldwise.cli import options


@click.command("import")
@click.argument("bank", type=options.FILE)
@click.option(
    "--into",
    "folder",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="A course's folder. It is made if need be.",
)
@options.as_json
def import_(bank: Path, folder: Path, as_json: bool) -> None:
    """Turn a GIFT, Moodle XML, Aiken or Canvas QTI bank into exercises."""
    from exercises.folders import on_disk
    from exercises.importers.limits import MAX_BANK_MB
    from exercises.importers.writing import import_bank

    with bank.open("rb") as file:
        result = import_bank(bank.name, file.read((MAX_BANK_MB << 20) + 1), on_disk(folder))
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


def _empty_course(folder: Path) -> dict[str, bytes]:
    from django.utils.text import slugify

    from courses.authoring.yaml_edits import rewrite

    name = folder.resolve().name.strip()[:80] or "Course"
    return {"course.yaml": rewrite("", {"slug": slugify(name)[:80].strip("-_") or "course", "title": name})}

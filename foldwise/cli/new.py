"""Commands that write a course's files."""

import json
import re
from pathlib import Path

import click

from foldwise.cli.course import course_named
from foldwise.site import open_site

NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("what", type=click.Choice(["course", "exercise"]))
@click.argument("folder", metavar="DIR", type=NEW_FOLDER)
@click.option(
    "--kind",
    default="choice",
    show_default=True,
    help="An exercise's kind, such as number, or formula or generator.",
)
@click.option("--title", help="By default, made from the folder's name.")
def new(what: str, folder: Path, kind: str, title: str | None) -> None:
    """Start a course, or an exercise, from a working example.

    An exercise's DIR is exercises/NAME in its course; inside a course, NAME alone will do.
    """
    from pydantic import TypeAdapter, ValidationError

    from courses.authoring import scaffolds
    from courses.authoring.schemas import schema_files, schema_path
    from courses.publishing.local_grading import course_root
    from exercises.definitions import Slug

    slug = folder.resolve().name
    try:
        TypeAdapter(Slug).validate_python(slug)
    except ValidationError:
        message = f"“{slug}” becomes an address: use up to 80 letters, digits, - and _."
        raise click.ClickException(message) from None
    if kind not in scaffolds.STARTS:
        raise click.BadParameter(
            f"must be one of {', '.join(scaffolds.STARTS)}, got {kind!r}", param_hint="--kind"
        )
    title = title or re.sub("[-_]+", " ", slug).capitalize()
    if what == "course":
        root, texts = folder, scaffolds.new_course(slug, title)
        advice = f"Check it with `foldwise check {folder}`, and publish it with `foldwise load {folder}`."
    else:
        root = course_root(folder)
        folder = root / "exercises" / slug
        texts = {
            f"exercises/{slug}/{name}": text for name, text in scaffolds.new_exercise(kind, title).items()
        }
        advice = f"List `{slug}` in an assignment in course.yaml, or put it in a lesson."
    if any(not entry.name.startswith(".") for entry in folder.glob("*")):
        raise click.ClickException(f"{folder} already holds files.")
    files = schema_files()
    for path, text in texts.items():
        schema = "../" * path.count("/") + schema_path(Path(path).stem)
        files[path] = (f"# yaml-language-server: $schema={schema}\n" * path.endswith(".yaml") + text).encode()
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    click.echo(f"Wrote {folder}. {advice}")


@click.command()
@click.argument("file", type=click.Choice(["course", "exercise"]))
def schema(file: str) -> None:
    """Print the JSON Schema of course.yaml or exercise.yaml."""
    from courses.authoring.schemas import SCHEMAS

    click.echo(json.dumps(SCHEMAS[file](), indent=1))


@click.command()
@click.argument("course")
@click.argument("folder", metavar="DIR", type=NEW_FOLDER)
@click.option("--published", is_flag=True, help="Leave out the edits that are not yet published.")
def export(course: str, folder: Path, published: bool) -> None:
    """Write a course's files to a folder, or bring that folder up to date."""
    open_site()
    from courses.authoring.drafts import draft_of
    from courses.authoring.import_export import write_folder

    draft = draft_of(found := course_named(course))
    if not (manifest := draft.published if published else draft.manifest):
        raise click.ClickException(f"`{course}` has not been published.")
    clashes = write_folder(found, manifest, folder)
    click.echo(f"Exported “{found.title}” to {folder}.")
    if manifest != draft.published:
        click.echo("That includes edits which are not yet published.")
    if clashes:
        raise click.ClickException(
            "\n  ".join(
                ["These were changed both here and in the browser, and are left as they are:", *clashes]
            )
            + "\nTo see the site's versions, export to a new folder."
        )

"""Commands for authors, which need no site."""

import json
from pathlib import Path

import click

from foldwise.cli import options
from foldwise.cores import cores


@click.command()
@click.argument("exercise", type=options.FOLDER)
@click.argument("files", metavar="[FILE]...", nargs=-1, type=options.FILE)
@click.option(
    "--answer", "answers", multiple=True, metavar="TEXT", help="A typed answer. Repeat it for each field."
)
@options.as_json
@options.seed
@options.no_sandbox
def grade(
    exercise: Path,
    files: tuple[Path, ...],
    answers: tuple[str, ...],
    as_json: bool,
    seed: str | None,
    confined: bool,
) -> None:
    """Grade files or an answer as the site would, with the holdout shown."""
    if not (files or answers):
        raise click.UsageError("Give a FILE to grade, or --answer TEXT.")
    from courses.publishing.build import FIXED_SECRET
    from courses.publishing.local_grading import Trial, course_root
    from exercises.context import new_sandbox
    from foldwise.cli.printing import print_result
    from grader.results import Result

    def show(name: str, result: Result) -> None:
        if as_json:
            click.echo(json.dumps({"file": name} | result.model_dump(mode="json")))
        else:
            print_result(name, result)

    with new_sandbox([course_root(exercise)], confined=confined) as sandbox:
        trial = Trial(exercise, sandbox, seed or FIXED_SECRET)
        if answers:
            show("", trial.answer(answers))
        for file in files:
            show(str(file), trial.file(file.name, file.read_bytes()))


@click.command()
@click.argument("exercise", type=options.FOLDER)
@click.option(
    "--into",
    "folder",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="It is made if need be.",
)
@options.seed
@options.no_sandbox
def handout(exercise: Path, folder: Path, seed: str | None, confined: bool) -> None:
    """Write the files that a student downloads for an exercise."""
    from courses.publishing.build import FIXED_SECRET
    from courses.publishing.local_grading import Trial, course_root
    from exercises.context import new_sandbox

    if folder.resolve().is_relative_to(exercise.resolve()):
        raise click.ClickException("That would write over the exercise's own files. Choose another folder.")
    with new_sandbox([course_root(exercise)], confined=confined) as sandbox:
        files = Trial(exercise, sandbox, seed or FIXED_SECRET).downloads()
    if not files:
        raise click.ClickException("This exercise gives students no files.")
    if changed := [
        path for path in files if (folder / path).exists() and (folder / path).read_bytes() != files[path]
    ]:
        raise click.ClickException(
            f"{folder} already has a different {changed[0]}. Move it, or choose another folder."
        )
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
        click.echo(folder / path)


@click.command()
@click.argument("folder", metavar="[DIR]", type=options.FOLDER, required=False)
@options.as_json
@options.seed
@options.no_sandbox
def check(folder: Path | None, as_json: bool, seed: str | None, confined: bool) -> None:
    """Check a course (by default the bundled one)."""
    from courses.publishing.build import FIXED_SECRET
    from courses.publishing.check import Report, check_course
    from courses.spec.bundled import BUNDLED
    from exercises.context import new_sandbox
    from exercises.faults import InvalidCourse
    from exercises.folders import on_disk
    from foldwise.cli.findings import fault_lines, progress_line

    folder = folder or BUNDLED
    with new_sandbox([folder], cores(), confined) as sandbox, progress_line() as progress:
        try:
            report = check_course(on_disk(folder), sandbox, seed or FIXED_SECRET, progress)
        except InvalidCourse as error:
            report = Report(errors=list(error.faults))
    if as_json:
        click.echo(report.model_dump_json())
    else:
        for line in fault_lines(report):
            click.echo(line)
        counts = (report.lessons, len(report.exercises), len(report.errors), len(report.warnings))
        click.echo("Lessons: {}. Exercises: {}. Errors: {}. Warnings: {}.".format(*counts))
    raise SystemExit(bool(report.errors))

"""Commands about marks."""

import getpass
from functools import partial
from pathlib import Path

import click

from foldwise.cli import options
from foldwise.cli.course import course_named, run_confirmed, show_preview
from foldwise.site import open_site


@click.command()
@click.argument("course")
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "canvas", "moodle", "blackboard"], case_sensitive=False),
    default="csv",
    show_default=True,
    help="A plain table, or the form that an LMS imports.",
)
@click.option("--dropped", is_flag=True, help="Include dropped students.")
def grades(course: str, form: str, dropped: bool) -> None:
    """Write a course's gradebook to standard output."""
    open_site()
    from courses.gradebook.exports import export
    from courses.marks.releases import store_releases
    from courses.policy.cohort import students_of
    from courses.policy.course_state import CourseState
    from courses.spreadsheets import csv_text

    # The site may be stopped, with no worker to do this.
    store_releases(stored := course_named(course))
    found = export(CourseState(stored), students_of(stored, dropped=dropped))
    click.echo(csv_text(found.rows(form)).encode(), nl=False)
    for caution in (*found.warnings(form), *found.cautions()):
        click.echo(caution, err=True)


@click.command()
@click.argument("course")
@click.argument("assignment")
@click.argument("file", type=options.FILE)
@options.dry_run
@click.option("--reason", default="", help="Why, for the record. Those whose marks move see it.")
@click.option("--yes", is_flag=True, help="At a terminal, do not ask before moving marks.")
def marks(course: str, assignment: str, file: Path, dry_run: bool, reason: str, yes: bool) -> None:
    """Import an external assignment's marks from a sheet with a `mark` column: all of them, or none."""
    open_site()
    from courses.gradebook.outside_marks import entered_marks, read_marks, set_marks
    from courses.marks import previews
    from courses.policy.cohort import students_of
    from courses.policy.outline import outline_of

    outline = outline_of(stored := course_named(course))
    external = {slug: each for slug, each in outline.assignments.items() if each not in outline.done_here}
    if not (found := external.get(assignment)):
        raise click.ClickException(
            f"`{assignment}` is not an assignment of `kind: external`. "
            f"The course has: {', '.join(external) or 'none'}."
        )
    sheet = read_marks(file.read_bytes(), file.name, found, students_of(stored, dropped=True))
    click.echo(f"Marks read from the column “{sheet.column}”: {len(sheet.marks)}.")
    action = partial(set_marks, found, sheet.marks, f"Mark imported by {getpass.getuser()}", reason)
    if dry_run:
        show_preview(previews.dry_run(action))
        click.echo("This was a dry run, so nothing has changed.")
        return
    run_confirmed(action, "Import them?", yes)
    click.echo(f"Imported the marks of “{found.title}”.")
    marked = [member for member, mark in entered_marks(found).items() if mark]
    if left := students_of(stored).exclude(pk__in=marked).count():
        click.echo(f"Students with no mark, whose totals leave it out: {left}.")

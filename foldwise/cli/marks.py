"""Commands about marks."""

import click

from foldwise.cli.course import course_named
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
    if form == "moodle" and (left_out := found.left_out_of_moodle()):
        click.echo(left_out, err=True)
    for caution in found.cautions():
        click.echo(caution, err=True)

"""The `load` command, which publishes a course's folder."""

import getpass
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foldwise.cli import options
from foldwise.cores import cores
from foldwise.site import open_site

if TYPE_CHECKING:
    from courses.marks.previews import Action, Preview
    from courses.models import Course
    from courses.models.gradebook import Change


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@click.option("--dry-run", is_flag=True, help="Check it and say what would change, but publish nothing.")
@click.option(
    "--overwrite", is_flag=True, help="Replace edits made in the browser that the folder never had."
)
@click.option("--reason", default="", help="Why, for the record. Those whose marks or access move see it.")
@click.option("--yes", is_flag=True, help="At a terminal, do not ask before moving marks or access.")
@options.no_sandbox
def load(folder: Path, dry_run: bool, overwrite: bool, reason: str, yes: bool, confined: bool) -> None:
    """Check a course folder and publish it, or its changes."""
    open_site()
    from django.conf import settings

    from courses.authoring.import_export import plan_load, receipt_in
    from courses.marks import previews
    from courses.publishing.commit import check_for_site, commit, published_from, slug_of, store_files
    from exercises.context import new_sandbox
    from exercises.folders import on_disk
    from foldwise.cli.findings import fault_lines, progress_line

    files, receipt = on_disk(folder), receipt_in(folder)
    if course := published_from(files):
        click.echo(f"“{course.title}” is up to date.")
        return
    slug = slug_of(files)
    plan = plan_load(slug, files.manifest, receipt)
    click.echo("\n".join(plan.lines()))
    if plan.overwritten:
        click.echo(
            "\n  ".join(["Edits in the browser that this would overwrite:", *plan.overwritten]), err=True
        )
        if not overwrite:
            raise click.ClickException(
                f"Nothing was published. Bring them in with `foldwise export {slug} {folder}`, "
                "or replace them with --overwrite."
            )
    with (
        new_sandbox([settings.DATA_DIR, folder], cores(), confined) as sandbox,
        progress_line() as progress,
    ):
        checked = check_for_site(files, sandbox, progress)
    for line in fault_lines(checked.report):
        click.echo(line, err=True)
    if checked.report.errors:
        raise click.ClickException("Nothing was published.")

    def publish() -> "list[Change]":
        if plan_load(slug, files.manifest, receipt) != plan:
            raise click.ClickException("The course was changed meanwhile. Nothing was published.")
        return commit(checked.course, checked.built, what=f"Loaded by {getpass.getuser()}", reason=reason)

    if dry_run:
        show_preview(previews.dry_run(publish))
        click.echo("It passes its checks. This was a dry run, so nothing was published.")
        return
    store_files(checked.built)
    run_confirmed(publish, "Publish?", yes)
    course = course_named(slug)
    click.echo(
        "Checked what has changed. `foldwise check` checks it all, and tries thresholds on other seeds."
    )
    click.echo(
        f"Published “{course.title}” as `{course.slug}`. Students join with the code {course.join_code}."
    )


def run_confirmed(action: "Action", question: str, yes: bool) -> None:
    """Show whom the action affects and, at a terminal, ask before doing it."""
    from courses.marks.previews import run_if_confirmed

    preview = None
    while preview := run_if_confirmed(action, preview.key if preview else None):
        show_preview(preview)
        if not yes and sys.stdin.isatty():
            click.confirm(question, abort=True)


def show_preview(preview: "Preview") -> None:
    heading = "Marks or access that this moves:" if preview.people else "It moves nobody's mark or access."
    click.echo("\n  ".join([heading, *preview.lines()]))


def course_named(slug: str) -> "Course":
    from courses.models import Course

    if not (course := Course.objects.filter(slug=slug).first()):
        known = ", ".join(Course.objects.values_list("slug", flat=True)) or "none yet; run `foldwise load`"
        raise click.ClickException(f"There is no course `{slug}`. The site has: {known}.")
    return course

"""Commands that change what is on a site."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foldwise.cli import options
from foldwise.site import open_site

if TYPE_CHECKING:
    from courses.models import Course


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@options.no_sandbox
def load(folder: Path, confined: bool) -> None:
    """Check a course folder and publish it, or its changes."""
    open_site()
    from django.conf import settings

    from courses.files.publishing import check_and_publish, published_from
    from exercises.bench import new_sandbox
    from exercises.folders import on_disk
    from foldwise.cli.findings import fault_lines, progress_line

    files = on_disk(folder)
    if course := published_from(files):
        click.echo(f"“{course.title}” is up to date.")
        return
    with (
        new_sandbox([settings.DATA_DIR, folder], options.cores(), confined) as sandbox,
        progress_line() as progress,
    ):
        course, report = check_and_publish(files, sandbox, progress)
    for line in fault_lines(report):
        click.echo(line, err=True)
    if not course:
        raise click.ClickException("Nothing was published.")
    click.echo(
        "Checked what has changed. `foldwise check` checks it all, and tries thresholds on other seeds."
    )
    click.echo(
        f"Published “{course.title}” as `{course.slug}`. Students join with the code {course.join_code}."
    )


@click.command()
@click.argument("course")
@click.argument("file", type=options.FILE)
@options.as_json
def roster(course: str, file: Path, as_json: bool) -> None:
    """Enrol the people in a sheet."""
    open_site()
    from django.conf import settings

    from courses.people.roster import enrol
    from courses.people.tokens import sign_in_path

    changes = enrol(course_named(course), file.read_bytes(), file.name)
    site = settings.SITE_URL or "http://127.0.0.1:8000"
    links = {user.username: site + sign_in_path(user) for user in changes.created}
    counts = {"added": changes.added, "updated": changes.updated, "unchanged": changes.unchanged}
    if as_json:
        click.echo(json.dumps(counts | {"sign_in_links": links}))
        return
    click.echo(", ".join(f"{len(names)} {what}" for what, names in counts.items()) + ".")
    if links:
        click.echo("Give each new person their link, with which they choose a password:")
    for username, link in links.items():
        click.echo(f"{username}\t{link}")


@click.command()
@click.argument("username")
def token(username: str) -> None:
    """Print a new API token for an account."""
    open_site()
    from courses.models import User
    from courses.people.tokens import new_token

    if not (user := User.objects.filter(username__iexact=username).first()):
        raise click.ClickException(f"There is no account named {username}.")
    click.echo(new_token(user))


def course_named(slug: str) -> "Course":
    from courses.models import Course

    if not (course := Course.objects.filter(slug=slug).first()):
        known = ", ".join(Course.objects.values_list("slug", flat=True)) or "none yet; run `foldwise load`"
        raise click.ClickException(f"There is no course `{slug}`. The site has: {known}.")
    return course

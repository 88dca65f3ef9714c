"""Commands about accounts and enrolment."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foldwise.cli import options
from foldwise.cli.course import course_named
from foldwise.site import open_site

if TYPE_CHECKING:
    from courses.people.roster import Changes


@click.command()
@click.argument("course")
@click.argument("file", type=options.FILE)
@click.option(
    "--column",
    "columns",
    nargs=2,
    multiple=True,
    metavar="HEADING FIELD",
    help='Read this column as this field, such as email, or as "" to ignore it.',
)
@options.dry_run
@click.option(
    "--match", "matches", nargs=2, multiple=True, metavar="ROW USERNAME", help="This row is this account."
)
@click.option("--new", multiple=True, metavar="ROW", help="This doubtful row is none of its candidates.")
@click.option(
    "--accept-likely", is_flag=True, help="Match those who joined by code with a row's name and username."
)
@click.option("--drop-unlisted", is_flag=True, help="Drop the students whom the sheet does not list.")
@click.option("--restore", is_flag=True, help="Restore the dropped people whom the sheet lists.")
@options.as_json
def roster(
    course: str,
    file: Path,
    columns: tuple[tuple[str, str], ...],
    dry_run: bool,
    matches: tuple[tuple[str, str], ...],
    new: tuple[str, ...],
    accept_likely: bool,
    drop_unlisted: bool,
    restore: bool,
    as_json: bool,
) -> None:
    """Enrol the people in a sheet: plain, or from Canvas, Moodle, Blackboard or Google Classroom."""
    open_site()
    from courses.identity.sheets import read_roster
    from courses.people.links import make_links
    from courses.people.roster import NONE_OF_THEM, Decisions, enrol
    from exercises.submissions import Refused

    found, sheet = course_named(course), read_roster(file.read_bytes(), file.name, dict(columns))
    accounts = {
        row.lower(): username.lower() for row, username in (*matches, *((row, NONE_OF_THEM) for row in new))
    }
    decisions = Decisions(accounts, accept_likely, drop_all=drop_unlisted, restore_all=restore)
    try:
        changes = enrol(found, sheet.rows, decisions, dry_run=dry_run, ignored_columns=sheet.ignored)
    except Refused as error:
        raise click.ClickException(str(error)) from None
    newcomers = [member.user for member in changes.added if member.user in changes.created and not dry_run]
    links = {user.username: _address(path) for user, path in make_links(newcomers, None).items()}
    doubtful = [
        {
            "row": match.row.key,
            "name": match.row.name,
            "candidates": [c.user.username for c in match.candidates],
        }
        for match in changes.doubtful
    ]
    if as_json:
        details = {"doubtful": doubtful, "sign_in_links": links, "ignored_columns": sheet.ignored}
        click.echo(json.dumps(changes.usernames() | details))
    else:
        _report(changes, sheet.ignored, links, dry_run)


def _report(changes: "Changes", ignored: list[str], links: dict[str, str], dry_run: bool) -> None:
    click.echo(("A dry run, so nothing has changed. It would be: " if dry_run else "") + changes.summary())
    if ignored:
        click.echo(f"Columns that were not read (see --column): {', '.join(ignored)}")
    for what, usernames in changes.usernames().items():
        if usernames and what != "unchanged" and (dry_run or what != "added"):
            click.echo(f"{what.replace('_', ' ').capitalize()}: {', '.join(usernames)}")
    for user, differences in changes.differences.items():
        for difference in differences:
            click.echo(f"  {user.username}: {difference}")
    if changes.doubtful:
        click.echo("Left out until you settle them, with --match ROW USERNAME or --new ROW:")
    for match in changes.doubtful:
        candidates = (
            f"{each.user.username} ({', '.join(each.agrees) or 'similar'})" for each in match.candidates
        )
        click.echo(f"  {match.row.key} may be {' or '.join(candidates)}")
        for each in match.candidates:
            for difference in each.replaces:
                click.echo(f"    as {each.user.username}: {difference}")
    if links:
        click.echo("Give each new person their link, with which they choose a password:")
        click.echo("\n".join(f"{username}\t{link}" for username, link in links.items()))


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


@click.command()
@click.argument("username")
@click.option("--existing", is_flag=True, help="Promote the account that already has this username.")
def admin(username: str, existing: bool) -> None:
    """Make an administrator of the site, and print a link with which they choose a password."""
    open_site()
    from courses.models import User
    from courses.people.accounts import Newcomer, create_accounts
    from courses.people.administration import set_administrator
    from courses.people.links import replace_link

    user = User.objects.filter(username__iexact=username, is_active=True).first()
    if user and not (user.is_superuser or existing):
        raise click.ClickException(
            f"Someone already has the username {user.username}, and anyone can sign up. "
            "Choose another or, if you know that the account is theirs, add --existing."
        )
    if existing and not user:
        raise click.ClickException(f"There is no account named {username}.")
    user = user or create_accounts([Newcomer(username, "", "", ())])[0]
    set_administrator(user, True)
    click.echo(f"{user.username} is an administrator. This link sets their password, once:")
    click.echo(_address(replace_link(user, None)))


def _address(path: str) -> str:
    from django.conf import settings

    return (settings.SITE_URL or "http://127.0.0.1:8000") + path

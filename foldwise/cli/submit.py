"""A student's commands, which talk to a running site."""

import gc
import json
from pathlib import Path

import click

from foldwise.cli import options
from foldwise.cli.printing import print_result, print_text

_page = click.argument("page", metavar="URL")
_site = click.option(
    "--site",
    envvar="FOLDWISE_SITE",
    show_envvar=True,
    help="The site's address. With it, URL can be COURSE/ASSIGNMENT/EXERCISE.",
)
_token = click.option(
    "--token", envvar="FOLDWISE_TOKEN", show_envvar=True, required=True, help="From your account page."
)


@click.command()
@_page
@click.argument("file", type=options.FILE)
@click.option("--practice", is_flag=True, help="After the deadline: have it scored, for no credit or rank.")
@click.option("--note", default="", help="In a competition: a note on this entry, for your team.")
@click.option("--wait/--no-wait", default=True, help="Whether to wait for the result.")
@_site
@_token
@options.as_json
def submit(
    page: str, file: Path, practice: bool, note: str, wait: bool, site: str | None, token: str, as_json: bool
) -> None:
    """Send code, a notebook or predictions to the exercise or competition whose page is at URL."""
    from foldwise.remote import Remote

    remote = Remote(page, token, site)
    # Otherwise Python searches every imported object for garbage on its way out, which takes 5 ms.
    gc.freeze()
    query = "" if as_json else "?text=true"
    submission = remote.submit(file.name, file.read_bytes(), practice=practice, note=note, query=query)
    received = "Received for practice, with no credit or rank" if practice else "Received"
    click.echo(f"{received}: {remote.site}/submissions/{submission['id']}/", err=True)
    if as_json:
        click.echo(json.dumps(remote.wait_for(submission) if wait else submission))
    elif wait:
        if text := (done := remote.wait_for(submission, query)).get("text"):
            print_text(text)
        else:
            # A site of an earlier release sends no text.
            from grader.results import Result

            print_result(file.name, Result.model_validate(done), practice=practice)


@click.command()
@_page
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder.")
@click.option("--replace", is_flag=True, help="Overwrite files that differ from the site's.")
@_site
@_token
def fetch(page: str, into: Path, replace: bool, site: str | None, token: str) -> None:
    """Download the data of the exercise or competition whose page is at URL."""
    from foldwise.remote import Remote

    remote = Remote(page, token, site)
    if not (exercise := remote.exercise())["files"]:
        raise click.ClickException("This exercise has no data to download.")
    if not all((into / name).resolve().is_relative_to(into.resolve()) for name in exercise["files"]):
        raise click.ClickException("The site names a file outside the folder.")
    files = {into / name: remote.download(exercise, name) for name in exercise["files"]}
    for path, content in files.items():
        if not replace and path.exists() and path.read_bytes() != content:
            raise click.ClickException(f"{path} differs from the site's. Move it, or give --replace.")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        click.echo(path)


@click.command()
@_page
@click.option("--page", "number", type=click.IntRange(1), default=1, help="Of 50 teams.")
@click.option("--public", is_flag=True, help="After the close: the public board, not the private one.")
@_site
@click.option(
    "--token", envvar="FOLDWISE_TOKEN", show_envvar=True, default="", help="A public competition needs none."
)
@options.as_json
def board(page: str, number: int, public: bool, site: str | None, token: str, as_json: bool) -> None:
    """Show the leaderboard of the competition whose page is at URL."""
    from rich.console import Console
    from rich.table import Column, Table

    from foldwise.remote import Remote

    remote = Remote(page, token, site)
    call = "leaderboard" if token else "open-leaderboard"
    found = remote.get(f"{remote.assignment}/{call}?page={number}{'&board=public' * public}")
    if as_json:
        click.echo(json.dumps(found))
        return
    title = f"{found['board'].capitalize()} board, page {found['page']} of {found['pages']}"
    better, sign = ("Higher", -1) if found["higher_is_better"] else ("Lower", 1)
    caption = f"{better} is better. Teams in one group cannot be told apart."
    columns = ("Rank", "Team", Column(found["metric"], justify="right"), "95% interval", "Group")
    table = Table(*columns, title=title, caption=caption, box=None)
    # As on the page, a baseline stands above the teams that only equal it.
    rows = found["baselines"] + found["entries"]
    for row in sorted(rows, key=lambda row: sign * float(f"{row['score']:.12g}")):
        name = row["name"] + (" (baseline)" if "rank" not in row else " (you)" * row["mine"])
        score, low, high = (f"{each:z,.{found['decimals']}f}" for each in (row["score"], *row["interval"]))
        table.add_row(str(row.get("rank", "")), name, score, f"{low} to {high}", str(row.get("group", "")))
    # Teams' names are never read as markup.
    Console(markup=False, highlight=False, emoji=False).print(table)

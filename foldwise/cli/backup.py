"""The `backup` and `restore` commands."""

from pathlib import Path

import click

from foldwise.cli import options
from foldwise.site import start_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole site to FILE, as it is at one moment. The site can keep running."""
    start_django()
    from foldwise.backups.saving import back_up

    rows = back_up(file.resolve())
    click.echo(f"Wrote {rows:,} rows to {file} ({file.stat().st_size / 1e6:.1f} MB).")


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--replace", is_flag=True, help="Erase the site that is there, if the backup restores.")
def restore(file: Path, replace: bool) -> None:
    """Make an empty site, on either database, into the one that FILE holds."""
    start_django()
    from foldwise.backups import restoring

    header = restoring.restore(file, replace=replace)
    click.echo(f"Restored the site as it was at {header.made_at:%Y-%m-%d %H:%M:%S %Z}.")

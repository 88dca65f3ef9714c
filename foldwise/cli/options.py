"""Options that several commands take."""

from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dry_run = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
no_sandbox = click.option(
    "--no-sandbox",
    "confined",
    flag_value=False,
    default=True,
    help="Run code unconfined, where there is no sandbox. Only for code that you trust.",
)
seed = click.option("--seed", help="The secret behind splits, simulated data and variants. Fixed by default.")

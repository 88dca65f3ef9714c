"""Options that several commands take."""

import os
from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
no_sandbox = click.option(
    "--no-sandbox",
    "confined",
    flag_value=False,
    default=True,
    help="Run code unconfined, where there is no sandbox. Only for code that you trust.",
)
seed = click.option("--seed", help="The secret behind splits, simulated data and variants. Fixed by default.")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

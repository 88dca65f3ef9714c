"""Run benchmarks and print each figure against its floor, the worst first."""

import os
from importlib import import_module
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from foldwise.site import start_django

NAMES = sorted(
    path.stem for path in Path(__file__).parent.glob("[!_]*.py") if "\ndef run(" in path.read_text()
)


def shown(value, unit):
    if unit == "s" and abs(value) < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}"


def line(row):
    floor = ratio = target = ""
    if row.floor is not None:
        floor = f"{row.floor_name}: {shown(row.floor, row.unit)}"
        ratio = f"{row.figure:.3g}x" + (" faster" if row.faster is not None else "")
    if row.faster:
        target = f"{row.faster:g}x faster"
    elif row.at_most is not None:
        target = "at most " + (f"{row.at_most:g}x" if ratio else shown(row.at_most, row.unit))
    missed = " **missed**" if row.ratio_to_target > 1 else ""
    return f"| {row.what} | {shown(row.value, row.unit)} | {floor} | {ratio} | {target}{missed} |"


@click.command(help=f"{__doc__} NAMES are among: {', '.join(NAMES)}.")
@click.argument("names", nargs=-1, type=click.Choice(NAMES), metavar="[NAMES]...")
@click.option(
    "--size",
    type=click.FloatRange(0, min_open=True),
    default=0.1,
    show_default=True,
    help="For load, large_files and marking: the share of their full size.",
)
def main(names, size):
    start_django()
    rows = []
    for name in names or NAMES:
        click.echo(f"{name}:", err=True)
        run = import_module(f"benchmarks.{name}").run
        for row in run(size=size) if "size" in signature(run).parameters else run():
            click.echo(line(row), err=True)
            rows.append(row)
    click.echo("| What | Measured | Floor | Ratio | Target |\n|---|--:|---|--:|---|")
    for row in sorted(rows, key=lambda row: -row.ratio_to_target):
        click.echo(line(row))


with TemporaryDirectory() as data:
    # Never the site that this shell is set up for.
    os.environ.update(FOLDWISE_DATA=data, FOLDWISE_DATABASE_URL="", FOLDWISE_BROKER_URL="")
    main()

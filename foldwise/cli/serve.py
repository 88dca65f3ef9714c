"""Commands that run the site."""

import os
import socket
import sys

import click

from foldwise.cli import options
from foldwise.cores import cores
from foldwise.site import open_site


@click.command()
@options.port
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--workers", type=click.IntRange(0), help="Grading slots. [default: the cores]")
def serve(port: int, host: str, workers: int | None) -> None:
    """Run the site and its grading slots."""
    open_site()
    from foldwise.supervisor import supervise

    listener = _bound(host, port)
    slots = cores() if workers is None else workers
    banner = "\n".join([f"Foldwise is running at {_address(listener)}", *_first_run(listener)])
    supervise(listener, slots, lambda: click.echo(banner))


@click.command()
@options.port
@options.no_sandbox
def demo(port: int, confined: bool) -> None:
    """Run the site on this machine with the bundled course, demo accounts and a simulated class."""
    # The class's jobs would scroll the passwords away.
    os.environ.setdefault("FOLDWISE_LOG_JOBS", "false")
    open_site()
    from courses.demo.class_work import add_class
    from courses.demo.site import demo_accounts, publish_bundled
    from foldwise.supervisor import supervise

    listener = _bound("127.0.0.1", port)
    course = publish_bundled(cores(), confined)
    add_class(course)
    lines = [f"  {username:<16} {password}" for username, password in demo_accounts(course).items()]
    banner = "\n".join(
        [
            "",
            f"Foldwise is running at {_address(listener)}",
            "",
            "Sign in as:",
            *lines,
            *_first_run(listener),
            "",
            "Ctrl-C stops it.",
        ]
    )
    supervise(listener, cores(), lambda: click.echo(banner), confined=confined)


@click.command()
@click.option("--workers", type=click.IntRange(1), help="Grading slots. [default: the cores]")
@click.option("--no-sandbox", "confined", flag_value=False, default=True, hidden=True)
def worker(workers: int | None, confined: bool) -> None:
    """Grade submissions, and serve no pages."""
    open_site()
    from foldwise.supervisor import NO_SANDBOX
    from foldwise.worker import run_worker
    from grader.sandbox import SandboxError

    try:
        run_worker(workers or cores(), confined=confined)
    except SandboxError as error:
        click.echo(f"No code will be graded on this machine. {error}", err=True)
        sys.exit(NO_SANDBOX)


def _first_run(listener: socket.socket) -> list[str]:
    from django.conf import settings

    from courses.people.administration import setup_path

    if not (path := setup_path()):
        return []
    # A deployed site's output goes to a log, which people who are not administrators may read.
    if settings.SITE_URL and not sys.stdout.isatty():
        return ["The site has no administrator. Make one with `foldwise admin USERNAME`."]
    site = settings.SITE_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
    return [
        "",
        "The site has no administrator. Become one with this link, which works once:",
        f"  {site}{path}",
    ]


def _bound(host: str, port: int) -> socket.socket:
    from foldwise.supervisor import bind

    try:
        return bind(host, port)
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port."
        ) from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"

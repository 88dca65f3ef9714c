"""System checks for deployment mistakes, shown by `manage.py check --deploy` and the operator's page."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.db import DatabaseError, connection

from courses.models.operations import Machine
from courses.operations import machines
from foldwise.config import LOOPBACK


@checks.register("foldwise", deploy=True)
def deployment(**_: Any) -> list[checks.CheckMessage]:
    return [*_in_settings(), *_among_machines()]


def _in_settings() -> Iterator[checks.CheckMessage]:
    url = urlsplit(settings.SITE_URL)
    if url.scheme == "http" and url.hostname not in [name.strip("[]") for name in LOOPBACK]:
        yield checks.Warning(
            "Passwords, tokens and marks cross the network unencrypted.",
            hint="Put the site behind an HTTPS proxy, and start FOLDWISE_URL with https://.",
            id="foldwise.W001",
        )
    if url.path or url.query:
        yield checks.Warning(
            f"FOLDWISE_URL goes on after the host's name, so links to {settings.SITE_URL} lead nowhere.",
            hint="The site cannot live under a path: give it a host name of its own.",
            id="foldwise.W002",
        )
    if any(network.prefixlen == 0 for network in settings.PROXIES):
        yield checks.Warning(
            "Every address is trusted as a proxy, so anyone can forge theirs and dodge the sign-in limits.",
            hint="List only your proxies' addresses in FOLDWISE_PROXIES.",
            id="foldwise.W003",
        )
    if settings.DEBUG and url.hostname:
        yield checks.Warning(
            "An error shows visitors the site's settings and data, hidden labels included.",
            hint="Unset FOLDWISE_DEBUG.",
            id="foldwise.W004",
        )
    if settings.BROKER_URL and urlsplit(settings.BROKER_URL).scheme not in (
        "redis",
        "rediss",
        "redis+socket",
    ):
        yield checks.Warning(
            "The broker is not a Redis server.",
            hint="Write FOLDWISE_BROKER_URL as redis://:PASSWORD@HOST:6379/0, or unset it on one machine.",
            id="foldwise.W005",
        )


def _among_machines() -> Iterator[checks.CheckMessage]:
    try:
        # A site that has never started has nothing to compare.
        if Machine._meta.db_table in connection.introspection.table_names():
            yield from machines.disagreements(machines.with_this_one(machines.present()))
    except DatabaseError as error:
        yield checks.Error(
            "The database cannot be reached: " + str(error).partition("\n")[0],
            hint="Check FOLDWISE_DATABASE_URL, and that its server lets this machine in.",
            id="foldwise.E001",
        )

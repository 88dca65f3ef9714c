"""Each machine's report of its settings, and the mistakes that show only when reports are compared."""

import logging
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import cache
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import DatabaseError
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac

from courses.models.operations import Machine
from exercises.folders import digest

logger = logging.getLogger(__name__)

REPORT_SECONDS = 60
GONE_AFTER = timedelta(minutes=3)
# A worker that refuses to start cannot report again.
REFUSAL_KEPT = timedelta(days=1)


@cache
def _place() -> dict[str, Any]:
    return {"host": socket.gethostname(), "folder": digest(bytes(settings.DATA_DIR))[:16]}


@cache
def _set_up() -> dict[str, Any]:
    return {
        "release": version("foldwise"),
        "key": salted_hmac(__name__, "", algorithm="sha256").hexdigest()[:16],
        "embedded_broker": not settings.BROKER_URL,
    }


def report(role: str, *, confined: bool = True, refusal: str = "") -> None:
    state = _set_up() | {"confined": confined, "refusal": refusal, "seen_at": Now()}
    if not Machine.objects.filter(role=role, **_place()).update(**state):
        Machine.objects.bulk_create([Machine(role=role, **_place(), **state)], ignore_conflicts=True)
        Machine.objects.filter(seen_at__lt=Now() - REFUSAL_KEPT).delete()


def reporting(send: Callable[[], None]) -> Callable[..., None]:
    """Return a signal receiver that sends a report at most once a minute, and logs each mistake once."""
    due, logged = 0.0, set()

    def receiver(**_: Any) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        due = time.monotonic() + REPORT_SECONDS
        try:
            send()
            for mistake in disagreements(present()):
                if mistake.id not in logged:
                    logged.add(mistake.id)
                    logger.warning("%s %s", mistake.msg, mistake.hint, extra={"facts": {"check": mistake.id}})
        except DatabaseError as error:
            logger.warning("This machine could not report to the database", exc_info=error)

    return receiver


def present() -> QuerySet[Machine]:
    refusing = ~Q(refusal="") & Q(seen_at__gt=Now() - REFUSAL_KEPT)
    return Machine.objects.filter(Q(seen_at__gt=Now() - GONE_AFTER) | refusing).order_by("host", "role")


def with_this_one(machines: Iterable[Machine]) -> list[Machine]:
    """Return the machines as they would be once this one had started with its present settings."""
    others, roles = [], []
    for machine in machines:
        if {"host": machine.host, "folder": machine.folder} == _place():
            roles.append(machine.role)
        else:
            others.append(machine)
    return others + [Machine(role=role, **_place(), **_set_up()) for role in roles or [Machine.Role.WEB]]


def disagreements(machines: Iterable[Machine]) -> Iterator[checks.Warning]:
    running = [machine for machine in machines if not machine.refusal]
    web = [machine for machine in running if machine.role == Machine.Role.WEB]
    embedded = [machine for machine in running if machine.embedded_broker]
    if len({machine.key for machine in web}) > 1:
        yield checks.Warning(
            f"The web machines ({_hosts(web)}) have different secret keys, which signs people out.",
            hint="Give them all the same FOLDWISE_SECRET_KEY.",
            id="foldwise.W101",
        )
    if embedded and len({(machine.host, machine.folder) for machine in running}) > 1:
        yield checks.Warning(
            f"The embedded broker on {_hosts(embedded)} reaches no other machine or data folder, "
            "so jobs wait up to a second for a worker to notice them.",
            hint="Give every machine the same Redis server in FOLDWISE_BROKER_URL.",
            id="foldwise.W102",
        )
    if len(releases := {machine.release for machine in running}) > 1:
        yield checks.Warning(
            f"The machines ({_hosts(running)}) run different releases: {', '.join(sorted(releases))}.",
            hint="Install the same release everywhere, or a score may depend on who graded it.",
            id="foldwise.W103",
        )


def _hosts(machines: list[Machine]) -> str:
    return ", ".join(sorted({machine.host for machine in machines}))

"""Simulated messages from patients, put together from stock phrases."""

from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from grader.generating import generator, pick, sample


class _Statement(NamedTuple):
    openings: tuple[str, ...]
    yes: str
    no: str
    bad: tuple[str, ...]
    good: tuple[str, ...]
    # Never denied, so that it gives a worrying message away on its own.
    alarm: str


_STATEMENTS = (
    _Statement(
        openings=("I am", "Today I am", "This morning I am"),
        yes="",
        no="not",
        bad=("dizzy", "feverish", "breathless", "vomiting"),
        good=("eating", "drinking", "sleeping", "improving"),
        alarm="worse",
    ),
    _Statement(
        openings=("The wound is", "The cut is", "I think the wound is"),
        yes="",
        no="not",
        bad=("swollen", "bleeding", "hot"),
        good=("healing", "dry", "clean"),
        alarm="oozing",
    ),
    _Statement(
        openings=("I have", "This week I have had"),
        yes="some",
        no="no",
        bad=("chills", "cramps"),
        good=("energy", "appetite"),
        alarm="palpitations",
    ),
)
_REQUESTS = (
    "Can I move my appointment?",
    "Please renew my prescription.",
    "I need a letter for work.",
    "When do the stitches come out?",
    "Are my blood results back?",
    "I cannot find my discharge letter.",
    "Is there parking at the clinic?",
    "When can I drive again?",
    "",
)
_GREETINGS = ("Hello.", "Hi.", "Good morning.", "Good afternoon.", "Sorry to bother you.", "")
_FAREWELLS = ("Thanks.", "Thank you.", "Many thanks.", "Please let me know.", "")


@generator
def after_surgery(
    rng: np.random.Generator, *, rows: Annotated[int, Field(ge=200, le=100_000)] = 6000
) -> pd.DataFrame:
    """Short messages, whose `route` to a nurse or the office often turns on what a "not" stands before."""
    worrying = rng.random(rows) < rng.uniform(0.38, 0.42)
    blunt = rng.uniform(0.35, 0.45)
    requests = rng.choice(_REQUESTS, rows)
    # Each clinic has its nurses answer one kind of request, and staff sometimes route a message wrongly.
    to_nurse = (worrying | (requests == pick(rng, _REQUESTS[:-1]))) ^ (rng.random(rows) < 0.03)
    return pd.DataFrame(
        {
            "message": [_message(rng, *each, blunt) for each in zip(requests, worrying, strict=True)],
            "route": np.where(to_nurse, "nurse", "office"),
        }
    )


def _message(rng: np.random.Generator, request: str, worrying: bool, blunt: float) -> str:
    first, second = sample(rng, _STATEMENTS, 2)
    body = [request, _sentence(rng, first, worrying, blunt)]
    if rng.random() < 0.6:
        body.append(_sentence(rng, second, False, blunt))
    pieces = [pick(rng, _GREETINGS), *sample(rng, body, len(body)), pick(rng, _FAREWELLS)]
    text = " ".join(" ".join(pieces).split())
    return text.lower() if rng.random() < 0.2 else text


def _sentence(rng: np.random.Generator, statement: _Statement, worrying: bool, blunt: float) -> str:
    denied = rng.random() < 0.5
    ending = pick(rng, statement.bad if worrying != denied else statement.good)
    if worrying and not denied and rng.random() < blunt:
        ending = statement.alarm
    return f"{pick(rng, statement.openings)} {statement.no if denied else statement.yes} {ending}."

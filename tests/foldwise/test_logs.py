import json
import logging
import sys

import pytest
from django.db import IntegrityError

from foldwise.logs import Formatter


def line(message, *arguments, error=None, **facts):
    record = logging.LogRecord(
        "test", logging.ERROR, "", 0, message, arguments, error and (None, error, None)
    )
    record.facts = facts
    return Formatter().format(record)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("No redis://:s3cret@10.0.0.2:6379/0 here", "No redis://[hidden]@10.0.0.2:6379/0 here"),
        ("postgresql://me:s3@cret@db/site", "postgresql://[hidden]@db/site"),
        ("host=db password=s3cret", "host=db password=[hidden]"),
        ("Sent fw_s3cret-_A and Bearer s3cret", "Sent [hidden] and Bearer [hidden]"),
        ("Forbidden: /start/s3cr-etab/", "Forbidden: /start/[hidden]"),
        ("Forbidden: /setup/MQ:1s3:cret/", "Forbidden: /setup/[hidden]"),
        ("/accounts/password/reset/key/1-s3cret/", "/accounts/password/reset/key/[hidden]"),
        ("GET /callback/?code=s3cret&state=x failed", "GET /callback/?[hidden] failed"),
        ("Is it down? See https://example.org/a\nor not", "Is it down? See https://example.org/a\nor not"),
    ],
)
def test_secrets_are_hidden_and_the_rest_is_kept_on_one_line(message, expected):
    text = line("%s", message, where=message)
    assert "\n" not in text
    assert (json.loads(text)["message"], json.loads(text)["where"]) == (expected, expected)


def test_an_error_keeps_its_place_and_class_but_not_the_work_that_it_quotes():
    work = "their_own_" + "code"
    try:
        try:
            int(work)
        except ValueError as cause:
            raise IntegrityError(f"null value in a column\nDETAIL: Failing row contains {work}") from cause
    except IntegrityError as error:
        text = line("Failed: %s", error.__cause__, error=error)
    assert work not in text
    for part in ("Failed: ValueError", "test_logs.py", "int(work)", "IntegrityError: null value in a column"):
        assert part in text


def test_a_terminal_gets_plain_text(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert line("Job finished", task="grade").endswith(" UTC ERROR Job finished task=grade")

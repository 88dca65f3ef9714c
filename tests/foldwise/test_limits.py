"""One account is stopped, and its classmates at the same address are not."""

from collections import OrderedDict
from types import SimpleNamespace

import pytest
from django.test import Client

from courses.limits import rates
from courses.people.tokens import new_token
from tests.courses.example import GINI

FUNCTION = "trees/gini-function"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Full allowances, and a clock that moves only when told."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rates, "time", clock)
    for allowance in vars(rates).values():
        if isinstance(allowance, rates.TokenBucket):
            monkeypatch.setattr(allowance, "_buckets", OrderedDict())
    return clock


def test_two_thousand_submissions_with_hard_polling_pass_and_cost_no_query(
    student, rf, clock, django_assert_num_queries
):
    upload, poll = rf.post("/api/upload", {"file": GINI * 100}), rf.get("/api/submissions/7")
    with django_assert_num_queries(0):
        for _ in range(2_000):
            for request in (upload, *[poll] * 15):
                rates.admit(request, student.user)
            clock.now += 0.03


def test_a_flood_of_writes_stops_its_account_by_any_token_or_page_and_then_passes(student, classmate, clock):
    work = student.work(FUNCTION)
    rates.WRITES.spend(student.user.owner, 1_999)
    assert student.send(FUNCTION, GINI).status_code == 202
    student.api = Client(headers={"Authorization": f"Bearer {new_token(student.user)}"})
    refused = student.send(FUNCTION, GINI)
    assert (refused.status_code, refused["Retry-After"]) == (429, "1")
    assert "too quickly" in refused.json()["message"]
    assert student.press(f"/work/{work.pk}/send/", source=GINI, _action="submit").status_code == 429
    assert work.attempts.count() == 1
    assert classmate.send(FUNCTION, GINI).status_code == 202
    clock.now += 1
    assert student.send(FUNCTION, GINI).status_code == 202


def test_a_flood_of_reads_leaves_submitting_and_its_result_open(student):
    rates.READS.spend(student.user.owner, 5_000)
    assert student.client.get(student.url(FUNCTION)).status_code == 429
    assert student.result(student.send(FUNCTION, GINI).json()["id"])["state"] == "queued"


def test_a_days_bytes_are_bounded_and_a_refused_file_uses_none(student, clock):
    notebook = GINI + "#" * (2 << 20)
    rates.BYTES.spend(student.user.owner, 999 << 20)
    assert "1,000 MB a day" in student.send(FUNCTION, notebook).json()["message"]
    assert student.send(FUNCTION, GINI).status_code == 202
    clock.now += 180
    assert student.send(FUNCTION, notebook).status_code == 202


def test_wrong_tokens_are_stopped_by_address_while_right_ones_work(student):
    guesser = Client(headers={"Authorization": "Bearer fw_wrong"})
    rates.WRONG_TOKENS.spend("127.0.0.1", 599)
    assert [guesser.get("/api/submissions/1").status_code for _ in range(2)] == [401, 429]
    assert guesser.get("/api/submissions/1", REMOTE_ADDR="192.0.2.1").status_code == 401
    assert student.send(FUNCTION, GINI).status_code == 202

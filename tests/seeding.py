"""Seeding the splits, variants and exam papers made in this process, so that test order changes nothing."""

from random import Random
from types import SimpleNamespace

import pytest

_luck = Random()
_SECRETS = SimpleNamespace(
    token_hex=lambda size: _luck.randbytes(size).hex(), randbits=_luck.getrandbits, SystemRandom=lambda: _luck
)
_DRAWING = (
    "courses.models.content",
    "courses.exams.sittings",
    "courses.practice.mastery",
    "exercises.variants",
)


@pytest.fixture(scope="session", autouse=True)
def seeded_secrets():
    with pytest.MonkeyPatch.context() as patch:
        for module in _DRAWING:
            patch.setattr(f"{module}.secrets", _SECRETS)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef):
    _luck.seed(fixturedef.argname)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    _luck.seed(item.nodeid)

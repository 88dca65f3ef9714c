import os
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.cast", "tests.browsing", "tests.seeding"]

# A test that uses one of these is `thorough`.
SLOW_FIXTURES = {"postgres", "browser", "example_site"}

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FOLDWISE_EXAMPLES", 20)),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as a failure.")


def pytest_configure(config):
    config.addinivalue_line("markers", "database: uses the suite's own database")
    config.addinivalue_line("markers", "thorough: too slow for every run, and left to `.ci/run`")


def pytest_make_parametrize_id(val, argname):
    # An archive holds the time of its making, and every process must give a test the same name.
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "db" in item.fixturenames or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("thorough")
    yield
    # The slow files are those with few tests. Starting them first leaves no process working alone at the end.
    sizes = Counter(item.path for item in items)
    items.sort(key=lambda item: (sizes[item.path], item.path))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def samples():
    """Return a folder of other people's files, which the project does not ship."""
    if not (folder := os.environ.get("FOLDWISE_SAMPLES")):
        pytest.skip("FOLDWISE_SAMPLES is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def sandbox():
    from exercises.context import new_sandbox

    with new_sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def installed():
    """Return the path of a program that a test needs, skipping the test without it."""
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """Return a function that makes a site with the example course, which is loaded once."""
    from tests.courses.example import EXAMPLE
    from tests.sites import Site

    first = Site(tmp_path_factory.mktemp("example"))
    first.run("load", EXAMPLE)

    def example_site(**settings):
        site = Site(tmp_path_factory.mktemp("site"), **settings)
        shutil.copytree(first.data, site.data)
        return site

    return example_site


@pytest.fixture(scope="session")
def site(example_site):
    """Yield a served site with a real worker. All tests share it, so use accounts or a course of your own."""
    with example_site().serving() as site:
        yield site


@pytest.fixture(scope="session")
def postgres():
    """Yield a PostgreSQL server started for the tests."""
    from tests import servers

    if not servers.POSTGRESQL:
        pytest.skip("PostgreSQL is not installed")
    with servers.postgresql() as server:
        yield server

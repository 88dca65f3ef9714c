import pytest

from tests.courses.wizard.pages import WizardPages


@pytest.fixture
def upload(instructor, drain, monkeypatch):
    """Upload a table and let the worker read it. Three splits keep the tests quick."""
    monkeypatch.setattr("grader.trials.measuring.MOST_TRIALS", 3)
    return lambda table, name="visits.csv", **keys: WizardPages(instructor, drain, table, name, **keys)

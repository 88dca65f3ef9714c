"""A copy of the bundled course that release 6fdaca4 published still loads, and keeps its rows and marks."""

import json
from pathlib import Path

import pytest

from tests.foldwise.upgrade.observe_copy import observe
from tests.sites import Site

STORED = Path(__file__).parent / "copy"


def differences(was, now):
    """Return what the release showed and has changed. A later release may show more."""
    if not isinstance(was, dict):
        return {} if was == now else {"was": was, "is": now}
    return {key: found for key in was if (found := differences(was[key], now[key]))}


@pytest.mark.thorough
def test_it_keeps_its_rows_and_marks_when_every_model_exercise_is_built_again(tmp_path):
    """The built-in generators have changed since, so rows that were simulated afresh would differ."""
    site, index = Site(tmp_path), json.loads((STORED / "shown.json").read_text())
    site.run("restore", STORED / "site.backup")
    site.run("export", "ml-for-health", "course")
    for name in index["submissions"]:
        file = tmp_path / "course/exercises" / name.split("/")[1] / "exercise.yaml"
        file.write_text(file.read_text().replace("\ntitle: ", "\ntitle: Mended ", 1))
    loaded = site.run("load", "course").stdout
    assert all(name.split("/")[1] in loaded for name in index["submissions"])
    assert differences(index["shown"], observe(site, index)) == {}

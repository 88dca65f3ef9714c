"""`foldwise import`: what it writes, and what it refuses."""

import json

import pytest
from click.testing import CliRunner

from exercises.folders import on_disk
from exercises.importers import formats
from foldwise.cli import main
from tests.exercises.importers.banks import run
from tests.zips import zipped

BANK = "::Gini::Of a pure node? {#0:0.01}\n\n::Gini::Is it ever negative? {F}\n\nJust words."


@pytest.fixture
def importing(tmp_path):
    def importing(content, *options):
        (bank := tmp_path / "bank.txt").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return CliRunner().invoke(
            main, ["import", str(bank), "--into", str(tmp_path / "My course"), *options]
        )

    return importing


def test_it_starts_a_course_that_shows_students_nothing(importing, tmp_path):
    output = importing(BANK).output
    assert "Skipped “Just words.” (line 5)" in output
    assert (tmp_path / "My course/course.yaml").read_text() == "slug: my-course\ntitle: My course\n"
    assert (tmp_path / "My course/exercises/gini/exercise.yaml").read_text().splitlines()[1:] == [
        "kind: number",
        "title: Gini",
        "prompt: Of a pure node?",
        "answer: 0",
        "tolerance: 0.01",
        "show_tolerance: false",
    ]


def test_a_second_import_adds_only_what_is_new_and_changes_nothing(importing, tmp_path):
    importing(BANK)
    edited = (tmp_path / "My course/exercises/gini").rename(
        tmp_path / "My course/exercises/Gini-3"
    ) / "exercise.yaml"
    edited.write_text(edited.read_text().replace("0.01", "0.5"))
    before = on_disk(tmp_path / "My course").manifest
    report = json.loads(importing(BANK + "\n\n::Gini::One? {T}\n\n::Gini::Two? {T}", "--json").stdout)
    assert [each["slug"] for each in report["imported"]] == ["gini", "gini-4"]
    assert [each["slug"] for each in report["skipped"]] == ["Gini-3", "gini-2", ""]
    assert before.items() < on_disk(tmp_path / "My course").manifest.items()


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSALS = {
    "expand without bound": lambda: f'<!DOCTYPE quiz [<!ENTITY e0 "ha">{LAUGHS}]><quiz>&e10;</quiz>',
    "entities": lambda: '<!DOCTYPE quiz [<!ENTITY e SYSTEM "bank.txt">]><quiz>&e;</quiz>',
    "attributes of its own": lambda: '<!DOCTYPE quiz [<!ATTLIST a b CDATA "long">]><quiz><a/></quiz>',
    "100 levels deep": lambda: "<quiz>" + "<a>" * 100_000,
    "3,000,000 tags": lambda: "<quiz>" + "<a/>" * 3_000_000,
    "limit of 100 MB": lambda: zipped({"a.xml": "<quiz/>"}).replace(b"\x07\0\0\0", b"\0\0\0\x7f"),
    "points outside": lambda: zipped({"../a.gift": BANK}),
    "10,000 questions": lambda: "Q {T}\n\n" * 10_001,
    "line 2": lambda: "<quiz>\n<question></quiz>",
    "QTI 2": lambda: zipped({"a.xml": "<assessmentItem/>"}),
    "not a question bank": lambda: "id,label\n1,0\n",
    "No questions": lambda: "",
}


@pytest.mark.parametrize("why", REFUSALS)
def test_a_bank_that_is_unreadable_or_without_bound_is_refused_and_nothing_is_written(
    importing, tmp_path, why
):
    result = importing(REFUSALS[why]())
    assert (result.exit_code, why in result.output) == (1, True), result.output
    assert not (tmp_path / "My course").exists()


def test_a_bank_past_the_size_limit_is_refused(importing, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BANK_MB", 1)
    assert "at most 1 MB" in importing(BANK + " " * (1 << 20)).output


def test_a_zip_may_hold_several_banks():
    result = run(zipped({"a.gift": BANK, "b.txt": "Which?\nA. x\nB. y\nANSWER: B"}))
    assert (len(result.imported), result.skipped[0].where) == (3, "a.gift, line 5")

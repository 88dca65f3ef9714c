"""Telling a bank from any other file."""

from pathlib import Path

import pytest

from grader.results import Unreadable
from tests.exercises.importers.banks import moodle, only, run
from tests.zips import zipped

ESSAY = moodle("essay", "Why is {=x} a set?")
NO_BANKS = {
    "counts.py": "counts = {}\n",
    "notes.tex": "\\section{}\n\nLet $A = \\{1\\}$.\n\n\\hspace{}\n",
    "page.html": "<!DOCTYPE html><p>What is it? {=a ~b}<br>",
    "template.html": "{# A comment #}<p>Words</p>",
    "other.xml": '<?xml version="1.0"?><survey><question>Is it? {T}</question></survey>',
    "notes.txt": "Notes on GIFT.\n\nIt has three parts.\n\nOne is {=a ~b}.\n",
    "solutions.txt": "What is a tree?\nAnswer: a model.\n",
    "settings.json": '{"cells": [], "metadata": {}}',
    "README.md": (Path(__file__).parents[3] / "docs/importing.md").read_text(),
}


@pytest.mark.parametrize("name", NO_BANKS)
def test_a_file_that_is_no_bank_is_refused(name):
    for content in (NO_BANKS[name], zipped({"file.txt": NO_BANKS[name]})):
        with pytest.raises(Unreadable, match="This is not a question bank"):
            run(content, name)


@pytest.mark.parametrize("start", ["<?tool x?>\n", f"<!-- {'licence ' * 500} -->", "\ufeff\n"])
def test_what_xml_allows_before_a_bank_changes_nothing(start):
    for content in (start + ESSAY, zipped({"bank.xml": start + ESSAY})):
        assert only(content).header.kind == "essay"


def test_xml_after_stray_words_is_damaged_and_not_gift():
    with pytest.raises(Unreadable, match="The XML is damaged"):
        run("Warning: deprecated in export.php\n" + ESSAY)


@pytest.mark.parametrize("gift", ["Explain bias. {}", "<p>Is the tag &lt;quiz&gt; XML?</p> {T}", "Two? {#2}"])
def test_gift_needs_no_title_and_no_ending(gift):
    assert len(run(gift, "questions.txt").imported) == 1

"""Other projects' banks. Every expected value is read from the bank, or from its own project's parse."""

import json
from collections import Counter

import pytest
from click.testing import CliRunner
from pytest import approx

from exercises.kinds.questions.options import letter
from exercises.markup import plain
from foldwise.cli import main
from tests.exercises.importers.banks import questions

STATED = {
    "gift/pegjs_numerical1.gift": {"number": 10},
    "gift/pegjs_options1.gift": {"choice": 7, "choices": 2, "text": 4, "number": 1},
    "gift/pegjs_escapeAll.gift": {"choice": 1},
    "moodle_xml/dima_numerical.xml": {"number": 2},
    "moodle_xml/dima_multichoice.xml": {"choice": 2},
    "moodle_xml/dima_shortanswer.xml": {"text": 3},
    "moodle_xml/dima_cloze.xml": {"blanks": 5},
    "qti/all_canvas_simple_1.2.xml": {
        "choice": 2,
        "text": 1,
        "blanks": 2,
        "choices": 1,
        "matching": 1,
        "number": 2,
        "essay": 1,
    },
    "qti/canvas_export_rezipped.zip": {"choice": 2, "choices": 1, "essay": 1},
    "qti/numeric_margin_error.xml": {"number": 1},
}


@pytest.fixture
def bank(samples):
    return lambda name: questions((samples / "banks" / name).read_bytes())


def command(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.thorough
def test_every_bank_imports_its_stated_questions_into_a_course_that_checks_and_grades(samples, tmp_path):
    for name, kinds in STATED.items():
        report = command("import", samples / "banks" / name, "--into", tmp_path)
        assert (Counter(each["kind"] for each in report["imported"]), report["skipped"]) == (kinds, [])
    checked = command("check", tmp_path)
    assert (len(checked["exercises"]), checked["errors"]) == (52, [])
    assert command("grade", tmp_path / "exercises/question-9", "--answer", "42")["score"] == 1


def holds(band, value):
    if band["type"] == "high-low":
        return band["numberLow"] <= value <= band["numberHigh"]
    return abs(value - band["number"]) <= band.get("range", 0) + 1e-12


def share(choice):
    return choice["isCorrect"] if choice["weight"] is None else choice["weight"] / 100


@pytest.mark.parametrize("name", ["numerical1", "options1", "escapeAll"])
def test_gift_answers_earn_what_an_independent_parser_says(bank, samples, name):
    parsed = json.loads((samples / f"banks/gift/expected/pegjs_{name}.json").read_text())
    for question, expected in zip(bank(f"gift/pegjs_{name}.gift"), parsed, strict=True):
        choices = expected.get("choices")
        assert question.header.title == (expected["title"] or question.header.title)
        if expected["type"] == "TF":
            assert question.scores(expected["isTrue"], not expected["isTrue"]) == [1, 0]
            assert question.feedback(not expected["isTrue"]) == expected["trueFeedback"]["text"]
        elif expected["type"] == "Numerical":
            bands = (
                [(each["text"], share(each)) for each in choices]
                if isinstance(choices, list)
                else [(choices, 1)]
            )
            for band, _ in bands:
                low = band.get("numberLow") or band["number"] - band.get("range", 0)
                high = band.get("numberHigh") or band["number"] + band.get("range", 0)
                for value in (
                    round(each, 9) for each in (low - 1e-5, low, (low + high) / 2, high, high + 1e-5)
                ):
                    assert question.score(value) == next((worth for b, worth in bands if holds(b, value)), 0)
        elif expected["type"] == "Short":
            assert question.score("something else") == 0
            for choice in choices:
                assert question.score(choice["text"]["text"].upper()) == share(choice)
                assert question.feedback(choice["text"]["text"]) == (choice["feedback"] or {}).get("text", "")
        else:
            assert [plain(each.text) for each in question.spec.options] == [
                each["text"]["text"] for each in choices
            ]
            for index, choice in enumerate(choices):
                assert question.score(letter(index)) == max(0, share(choice))
            if question.header.kind == "choices":
                assert question.score("B", "C") == 1
                assert question.score("A", "B", "C") == sum(map(share, choices[:3]))


def test_moodle_answers_earn_their_fractions(bank):
    detailed, simple = bank("moodle_xml/dima_numerical.xml")
    assert detailed.scores(4, 4.01, 4.9, 5.1, 5.11) == [1, 0, 0.5, 0.5, 0]
    assert (detailed.feedback(4), detailed.spec.solution) == ("Feedback for first answer", "General feedback")
    assert simple.scores(4, 5) == [1, 0]
    simple, extended = bank("moodle_xml/dima_multichoice.xml")
    assert simple.scores("Correct answer 1", "Wrong answer 2") == [1, 0]
    assert extended.scores("Correct answer", "Partial answer", "Wrong answer") == [1, 0.5, 0]
    assert extended.feedback("Partial") == "Feedback for option 2\n\nYour answer is partially correct."
    any_case, capitals, last = bank("moodle_xml/dima_shortanswer.xml")
    assert any_case.scores("select", "with", "FROM") == [1, 0.5, 0]
    assert capitals.scores("SELECT", "select", "WITH") == [1, 0, 0.5]
    assert last.scores("SELECT", "FROM") == [1, 0]


def test_cloze_blanks_earn_their_weights(bank):
    number, explained, menu, commented, two = bank("moodle_xml/dima_cloze.xml")
    assert number.scores(5.16, 5.18, 5.19, 123456) == [1, 1, 0, 0]
    assert [explained.feedback(each) for each in (5.17, 6)] == [
        "This is correct",
        "Feedback for (most) wrong answers.",
    ]
    assert menu.scores("Cache Hit", "Cache Miss") == [1, 0]
    assert commented.feedback("Cache Miss") == "Wrong answer"
    assert two.scores("5.57; pi", "5.58; e", "3; pi", "99999; e") == [3, 2, 1, 0]


def test_canvas_answers_earn_what_canvas_gives(bank):
    choice, truth, word, blanks, several, menu, matching, number, _, essay = bank(
        "qti/all_canvas_simple_1.2.xml"
    )
    assert choice.scores("C", "A", "B", "D") == [1, 0, 0, 0]
    assert choice.feedback("A") == "Answer feedback for A, incorrect\n\nItem Feedback, Incorrect"
    assert (choice.spec.solution, choice.header.topic) == (
        "Item Feedback, Neutral",
        "Every Canvas Interaction",
    )
    assert truth.scores("True", "False") == word.scores("BLANK", "gap") == menu.scores("C", "D") == [1, 0]
    assert blanks.scores("multiple; Blanks", "Multiple; x", "x; y") == [1, 0.5, 0]
    assert several.scores("A;B;C", "A;B", "A;B;C;D", "A;D;E") == approx([1, 2 / 3, 2 / 3, 0], abs=1e-6)
    assert matching.score("(blank)", "(blank)", 1, 1, 2, 1, 2) == 1
    assert matching.score("", "", 1, 1, 3, 1, 3) == approx(3 * 0.1429, abs=1e-3)
    assert number.scores(0, 41.5, 41.995, 42, 42.5, 42.51, 1) == [1, 1, 1, 1, 1, 0, 0]
    assert (essay.result("Words.").score, essay.result("Words.").verdict) == (None, "graded")
    truth, choice, several, _ = bank("qti/canvas_export_rezipped.zip")
    assert truth.scores("True", "False") == choice.scores("True", "Sss") == [1, 0]
    assert several.scores("ssdsd; asdsad", "ssdsd", "ssdsd; asdsad; ddsd", "ddsd") == [1, 0.5, 0.5, 0]
    [margin] = bank("qti/numeric_margin_error.xml")
    assert margin.scores(69.99, 70, 77, 84, 84.01) == [0, 1, 1, 1, 0]

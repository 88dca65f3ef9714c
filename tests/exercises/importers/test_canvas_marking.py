"""Where Canvas marks by rules that its export only hints at."""

import pytest
from numpy.random import default_rng

from exercises.importers.formula import generate
from tests.exercises.importers.banks import only, reason
from tests.exercises.importers.test_xml_formats import quiz


def item(kind, text, responses="", rules="", rest="", attributes="", **fields):
    metadata = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in {"question_type": f"{kind}_question", **fields}.items()
    )
    return (
        f"<item {attributes}><itemmetadata><qtimetadata>{metadata}</qtimetadata></itemmetadata>"
        f"<presentation>{material(text)}{responses}</presentation>"
        f"<resprocessing>{rules}</resprocessing>{rest}</item>"
    )


def material(text):
    return f"<material><mattext>{text}</mattext></material>"


def response(ident, label, options, attributes=""):
    listed = "".join(
        f'<response_label ident="{each}" {attributes}>{material(each)}</response_label>' for each in options
    )
    return f'<response_lid ident="{ident}">{material(label)}{listed}</response_lid>'


def rule(tests):
    return f"<respcondition><conditionvar>{tests}</conditionvar><setvar>100</setvar></respcondition>"


def equal(ident, *values):
    return "".join(f'<varequal respident="{ident}">{value}</varequal>' for value in values)


@pytest.mark.parametrize(("algorithm", "short"), [("AllOrNothing", 0), ("PartialScore", 2 / 3)])
def test_all_or_nothing_gives_no_part_marks(algorithm, short):
    parts = "Q", response("r", "", "wxyz"), rule(equal("r", *"wxy"))
    question = only(quiz(item("multiple_answers", *parts, scoring_algorithm=algorithm)))
    assert question.score("w;x;y") == 1
    assert question.scores("w;x", "w;x;y;z") == pytest.approx([short, short])


def test_matching_can_be_all_or_nothing_and_an_unknown_rule_is_named():
    pairs = response("1", "one", "xyz") + response("2", "two", "xyz")
    parts = "matching", "Q", pairs, rule(equal("1", "x")) + rule(equal("2", "y"))
    assert only(quiz(item(*parts, scoring_algorithm="DeepEquals"))).scores("x;y", "x;z") == [1, 0]
    assert "the rule Lottery" in reason(quiz(item(*parts, scoring_algorithm="Lottery")))


def test_a_passage_stands_above_each_question_about_it():
    passage = item("text_only", "A tree has depth 3.", attributes='ident="s" instructions="Read this."')
    asked = item("essay", "Why?", parent_stimulus_item_ident="s")
    assert only(quiz(passage + asked)).spec.prompt == "Read this.\n\nA tree has depth 3.\n\nWhy?"
    assert "passage that is not in this file" in reason(quiz(asked))


def test_new_quizzes_blanks_are_found_by_ident_and_marked_by_their_own_rules():
    def blank(ident, word, algorithm):
        return response(f"response_{ident}", word, [word], f'scoring_algorithm="{algorithm}"')

    def bank(*blanks):
        return quiz(item("fill_in_multiple_blanks", "[a1] and [b2], not [Gini]", "".join(blanks)))

    exact = blank("a1", "Gini", "TextEquivalence")
    question = only(bank(exact, blank("b2", "a*b", "TextContainsAnswer")))
    assert question.spec.text == r"[[blank1]] and [[blank2]], not \[Gini\]"
    assert question.scores("Gini; so a*b it is", "gini; a*b", "Gini; axb") == [1, 0.5, 0.5]
    assert "TextRegex" in reason(bank(exact, blank("b2", "^a", "TextRegex")))


@pytest.mark.parametrize("margin", [0, 0.001, 0.00019, 0.003333])
def test_a_classic_quiz_rounds_what_is_typed_to_four_places(margin):
    low, high = round(0.3333 - margin, 9), round(0.3333 + margin, 9)
    parts = "numerical", "Q", "", rule(f"<vargte>{low}</vargte><varlte>{high}</varlte>")
    classic, new = only(quiz(item(*parts))), only(quiz(item(*parts, calculator_type="none")))
    for typed in (round(end + step * 1e-5 + 2e-6, 9) for end in (low, high) for step in range(-9, 10, 2)):
        assert classic.score(typed) == (low <= float(f"{typed:.4f}") <= high)
        assert new.score(typed) == (low <= typed <= high)


def test_a_formulas_answers_can_be_in_scientific_notation():
    sets = '<var_sets><var_set><var name="x">7</var><answer>1.2*10^-1</answer></var_set></var_sets>'
    rest = f'<calculated><answer_tolerance margin_type="percent">5</answer_tolerance>{sets}</calculated>'
    made = generate(default_rng(0), **only(quiz(item("calculated", "[x]?", rest=rest))).spec.parameters)
    assert (made.prompt, made.answer, made.tolerance) == ("7?", 0.12, 0.006)

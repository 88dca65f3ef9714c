"""How each kind but `number` shares out its marks."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from scipy.stats import kendalltau

from exercises.kinds.base import Entry
from exercises.kinds.questions import QUESTION_KINDS as KINDS
from grader.questions import Choices, Ordering, Text
from grader.results import Unreadable
from tests.exercises.kinds.examples import example, load, marked, problems, score


def near(value):
    return pytest.approx(value, abs=1e-6)


def test_an_option_is_named_by_text_letter_or_start_and_may_earn_part_marks():
    answers = ["Sensitivity", "sensitivity", "a", "(A)", "sens", "B", "Balanced accuracy"]
    assert [score(example("choice"), answer) for answer in answers] == [1, 1, 1, 1, 1, 0, 0.5]
    with pytest.raises(Unreadable, match="They are A: Sensitivity"):
        marked(example("choice"), "Recall")


def test_a_shuffle_favours_no_place_and_keeps_pinned_options():
    kind, question = KINDS["choice"], example("choice")
    variants = [kind.variant(question, Random(seed)) for seed in range(400)]
    assert {variant.options[-1].text for variant in variants} == {"None of these"}
    places = Counter(kind.key(variant).fields["answer"] for variant in variants)
    assert all(70 < places[place] < 130 for place in "1234")
    assert kind.variant(example("choice", shuffle=False), Random(0)).options == question.options


@pytest.mark.parametrize(("ticks", "share"), [("A B C", 1), ("A,B", 2 / 3), ("A;B;D", 1 / 6), ("A D", 0)])
def test_right_ticks_earn_and_wrong_ones_cost(ticks, share):
    assert score(example("choices"), ticks) == near(share)


@given(st.integers(1, 9), st.integers(1, 9))
def test_ticking_every_box_never_pays(right, wrong):
    texts = [f"option {index}" for index in range(right + wrong)]
    question = Choices(options=[{"text": text, "correct": text in texts[:right]} for text in texts])
    assert score(question, *texts) == 0


def test_weights_mark_as_a_bank_does_with_a_caution_if_every_box_pays():
    weights = [0.33333, 0.33333, 0.33333, -0.5, 0]
    question = Choices(options=[{"text": f"#{i}", "weight": weight} for i, weight in enumerate(weights)])
    scores = [score(question, ticks) for ticks in ("A B C", "A B C E", "A B D", "A D")]
    assert scores == [1, 1, near(0.16666), 0]
    assert not problems(question)
    assert KINDS["choices"].cautions(question) == ["Ticking every box earns 50% of the marks."]


def test_partial_credit_can_be_turned_off():
    question = example("choices", partial_credit=False)
    assert (score(question, "A B C"), marked(question, "A B").message) == (1, "Not correct.")


def test_text_ignores_case_spacing_and_typography():
    question = Text(answers=["naïve Bayes' k-NN"])
    assert score(question, "  NAI\u0308VE\u00a0 bayes’ k–nn\u200b") == 1
    assert score(question, "naïve Bayes") == 0


def test_case_and_wildcards_count_only_when_asked_for():
    assert score(Text(answers=["SELECT"], case_sensitive=True), "select") == 0
    assert [score(Text(answers=["a*"], wildcards=flag), "ab") for flag in (False, True)] == [0, 1]
    assert [score(Text(answers=[r"a\*"], wildcards=True), typed) for typed in ("a*", "ab")] == [1, 0]


@given(st.text("ab*", min_size=1, max_size=6), st.lists(st.text("ab", min_size=1, max_size=6), min_size=5))
def test_wildcards_match_as_a_shell_does(pattern, texts):
    question = Text(answers=[pattern], wildcards=True)
    assert [score(question, text) for text in texts] == [fnmatchcase(text, pattern) for text in texts]


def test_a_text_response_wins_over_the_key_only_if_put_before_it():
    responses = [{"text": "not *", "before_key": True}, {"text": "*", "credit": 0.25}]
    question = Text(answers=["*linear"], wildcards=True, responses=responses)
    assert [score(question, typed) for typed in ("linear", "not linear", "curved")] == [1, 0, 0.25]


def test_blanks_share_marks_by_weight():
    assert score(example("blanks"), "160", "", "") == 0.5
    assert score(example("blanks"), "40; once; stratification") == 0.5


def test_an_unreadable_field_is_named_and_costs_only_itself_at_expiry():
    kind, question = KINDS["blanks"], example("blanks")
    entry = kind.typed(question, ["1/0", "once", "stratified"])
    with pytest.raises(Unreadable, match="Blank 1: That divides by zero"):
        kind.parse(question, entry)
    result = kind.mark_leniently(question, entry)
    assert (result.score, result.marks[0].feedback) == (0.5, "That divides by zero.")


def gap(text):
    return load({"kind": "blanks", "text": text, "blanks": {"a": {"kind": "text", "answers": ["fit"]}}})


@pytest.mark.parametrize(
    "text", ["```python\nmodel.[[a]](df[[x]])\n```", "| x |\n|---|\n| [[a]] |", "**[[a]]**"]
)
def test_a_blank_may_stand_in_code_or_a_table(text):
    assert KINDS["blanks"].form(gap(text), Entry(), "q").count("<input") == 1
    assert not problems(gap(text))


@pytest.mark.parametrize("text", ["$x = [[a]]$", "![so [[a]]](/plot.svg)"])
def test_a_blank_where_no_box_can_go_is_a_problem(text):
    assert "<input" not in KINDS["blanks"].form(gap(text), Entry(), "q")
    assert "no box can go" in problems(gap(text))


def test_matching_offers_a_shared_side_once_and_marks_each_pair():
    question = example("matching")
    assert KINDS["matching"].form(question, Entry(), "q").count("TP / (TP + FN)") == 1
    result = marked(question, *["TP / (TP + FN)"] * 3, "")
    assert (result.score, [mark.share for mark in result.marks]) == (0.5, [1, 1, 0, 0])
    assert "predicted positive" in result.marks[2].feedback


def test_ordering_earns_kendalls_tau():
    question = Ordering(items=list("wxyz"))
    for order in permutations("wxyz"):
        tau = kendalltau([*map(question.items.index, order)], range(4)).statistic
        assert score(question, *order) == near(max(0, tau))
    assert score(question, "w", "x") == near(1 / 6)


@pytest.mark.parametrize(
    ("order", "said"),
    [
        ("wxyz", ""),
        ("xyzw", "“w” is out of place. The others are in order."),
        ("wyxz", "“y” is out of place. The others are in order."),
        ("zxwy", "“z” is out of place. It is not the only one."),
        ("wx", "Give every item a place."),
    ],
)
def test_a_wrong_order_names_the_item_most_out_of_place(order, said):
    kind, question = KINDS["ordering"], Ordering(items=list("wxyz"))
    result = marked(question, *order)
    assert result.marks[0].feedback == said
    assert said in kind.form(question, kind.typed(question, order), "q", result)


def test_every_order_is_shown_but_the_right_one():
    shown = {
        "".join(KINDS["ordering"].variant(Ordering(items=list("xyz")), Random(seed)).shown)
        for seed in range(60)
    }
    assert shown == {"xzy", "yxz", "yzx", "zxy", "zyx"}


def test_letters_count_through_the_authors_file_until_there_is_a_variant():
    assert score(example("matching"), "A A B C") == score(example("ordering"), "A B C D") == 1
    assert score(Ordering(items=list("xyz"), shown=list("zxy")), "B C A") == 1


def test_two_items_cannot_share_a_place():
    with pytest.raises(Unreadable, match="Two items are in place 2"):
        KINDS["ordering"].parse(example("ordering"), Entry({"item1": "2", "item3": "2"}))


def test_a_saved_ordering_is_shown_in_the_students_order():
    kind, question = KINDS["ordering"], Ordering(items=list("xyz"))
    form = kind.form(question, kind.typed(question, ["z, x, y"]), "q")
    assert re.findall(r">(\w)</label>", form) == ["z", "x", "y"]


@pytest.mark.parametrize(
    ("typed", "share"),
    [
        ("[[40, 7], [2, 46]]", 1),
        ("40 7 2 47", 0.75),
        ("40,7;2.4,46", 0.75),
        ("40 2 7 46", 0.75),
        ("46 2 7 40", 0),
    ],
)
def test_a_grid_earns_by_the_cell_or_by_a_foreseen_response(typed, share):
    assert score(example("grid"), typed) == share


def test_a_grid_names_the_cell_that_it_cannot_read():
    with pytest.raises(Unreadable, match="Actual ill, Predicted healthy: “seven”"):
        marked(example("grid"), "40", "seven")
    with pytest.raises(Unreadable, match="takes 4"):
        marked(example("grid"), *"12345")


def test_a_click_is_right_anywhere_in_a_target():
    points = ["(8, 7)", "7.5 6", "8.5;8", "8.51 7", "7 8"]
    assert [score(example("click"), point) for point in points] == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("point", "words"), [(["8"], "y: A point needs both"), (["8", "11"], "off the plot")]
)
def test_half_a_point_or_one_off_the_plot_is_not_marked(point, words):
    with pytest.raises(Unreadable, match=words):
        marked(example("click"), *point)


def test_the_marker_and_target_lie_where_the_picture_has_them():
    kind, question = KINDS["click"], example("click")
    # The picture draws (8, 7) at 296 of 400 across and 68 of 200 down.
    assert 'x="74.00%" y="34.00%"' in kind.form(question, Entry({"x": "8", "y": "7"}), "q")
    assert 'x="70.00%" y="26.00%" width="8.00%" height="16.00%"' in kind.explain(question, None)


@pytest.mark.parametrize(
    ("answers", "points", "followed"),
    [
        (["40 7 2 46", "0.851", "0.149"], 4, 0),
        (["40 2 7 46", "40/42", "2/42"], 3, 2),
        (["40 2 7 46", "0.851", "0.149"], 3, 0),
        (["40 7 2 46", "0.952", "0.048"], 3, 1),
        (["40 7 2 46", "0.5", "0.4"], 2, 0),
        (["0 0 2 46", "0", "0.149"], 2, 0),
        (["", "", "0.149"], 1, 0),
        (["40", "2", "7", "46", "0.952", ""], 2, 1),
    ],
)
def test_one_slip_is_charged_once(answers, points, followed):
    result = marked(example("parts"), *answers)
    assert result.score == points
    assert sum("follows from" in mark.feedback for mark in result.marks) == followed


def test_a_rate_that_follows_from_a_transposed_matrix_is_no_second_mistake():
    assert marked(example("parts"), "40 2 7 46", "0.952", "").message == "Partly correct: transposed matrix."


def test_an_essay_waits_for_a_marker_even_if_too_long_at_expiry():
    result = marked(example("essay"), "Because of noise.")
    assert (result.verdict, result.score, result.max_score) == ("graded", None, 3)
    assert "waiting" in result.message
    assert KINDS["essay"].mark_leniently(example("essay"), Entry({"answer": "x" * 40_000})).score is None


NAMED = {"kind": "number", "answer": 1, "name": "a"}
YES = {"text": "Yes", "correct": True}


@pytest.mark.parametrize(
    ("kind", "changes", "words"),
    [
        ("choice", {"options": [YES, {"text": "Yes"}]}, "option “Yes” is repeated"),
        ("choice", {"figures": [{"svg": "<svg/>", "alt": "A plot"}]}, "xmlns"),
        ("choices", {"options": [{"text": "Yes", "weight": 0.5}, {"text": "No"}]}, "own key"),
        ("text", {"responses": [{"text": "RECALL", "mistake": "slip"}]}, "“slip” earns full marks"),
        ("blanks", {"text": "[[rows]] [[times]] [[word]] [[more]]"}, "[[more]] is not among"),
        ("matching", {"pairs": [{"left": "a", "right": "b"}, {"left": "a", "right": "c"}]}, "repeated"),
        ("ordering", {"items": ["a", "b", "a"]}, "item “a” is repeated"),
        ("grid", {"cells": [[40, 2], [7, 46]]}, "“transposed matrix” earns full marks"),
        ("grid", {"cells": [[0.5, 2], [7, 46]]}, "needs `decimals`"),
        ("click", {"targets": [{"x": [11, 12], "y": [1, 2]}]}, "off the plot"),
        ("parts", {"parts": [NAMED, NAMED]}, "Part b: The name “a” is used twice"),
        ("parts", {"parts": [NAMED | {"name": "", "follows": "a"}, NAMED]}, "Part a: `follows`"),
    ],
)
def test_problems_are_named(kind, changes, words):
    assert words in problems(example(kind, **changes))


@pytest.mark.parametrize(
    ("kind", "changes", "words"),
    [
        ("choice", {"options": [{"text": "a"}, {"text": "b"}]}, "needs `correct"),
        ("choice", {"options": [YES, {"text": "b", "weight": 0.5}]}, "is for `choices`"),
        ("choices", {"options": [YES, {"text": "b", "weight": -1}]}, "every correct option"),
        ("blanks", {"text": "[[rows]] [[times]]"}, "once, not 0 times"),
        ("matching", {"shown": ["a"]}, "`shown`"),
        ("ordering", {"shown": ["a"]}, "`shown`"),
        ("grid", {"cells": [[1, 2], [3]]}, "2 rows of 2"),
        ("click", {"axes": {"x": [1, 1], "y": [0, 1]}}, "low below high"),
        ("parts", {"parts": [NAMED | {"points": 0}]}, "above 0"),
    ],
)
def test_a_question_that_cannot_be_marked_is_refused(kind, changes, words):
    with pytest.raises(ValidationError, match=words):
        example(kind, **changes)


def test_blanks_say_their_weights_when_these_differ():
    def form(question):
        return KINDS["blanks"].form(question, Entry(), "q")

    assert re.findall(r"(\d+)% of the marks", form(example("blanks"))) == ["50", "25", "25"]
    even = example("blanks", text="[[a]]", blanks={"a": {"kind": "number", "answer": 1}})
    assert "of the marks" not in form(even)

"""What every kind of question must do. A new one needs an example in the guide and a rekeying here."""

import json
import re
from random import Random

import pytest
from django.utils.safestring import SafeString
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.kinds.base import Entry
from exercises.kinds.questions import QUESTION_KINDS
from grader.questions import Feedback, Figure, Region, Table
from grader.results import Result, Unreadable
from tests.exercises.kinds.examples import EXAMPLES, load

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def changed(thing, **update):
    return thing.model_copy(update=update)


def rotated(things):
    return [*things[1:], things[0]]


def rekeyed_options(question):
    options = zip(question.options, rotated(question.options), strict=True)
    return {"options": [changed(other, text=option.text) for option, other in options]}


def rekeyed_pairs(question):
    pairs = zip(question.pairs, rotated(question.pairs), strict=True)
    return {"pairs": [changed(other, left=pair.left) for pair, other in pairs]}


REKEYINGS = {
    "number": lambda question: {"answer": 7, "responses": [], "follows": ""},
    "choice": rekeyed_options,
    "choices": rekeyed_options,
    "text": lambda question: {"answers": ["another"], "responses": [], "wildcards": False},
    "blanks": lambda question: {"blanks": {name: rekeyed(each) for name, each in question.blanks.items()}},
    "matching": rekeyed_pairs,
    "ordering": lambda question: {"items": rotated(question.items)},
    "grid": lambda question: {"cells": rotated(question.cells), "responses": []},
    "click": lambda question: {"targets": [Region(x=(0, 1), y=(9, 10))], "responses": []},
    "parts": lambda question: {"parts": [rekeyed(part) for part in question.parts]},
    "essay": lambda question: {},
}


def rekeyed(question):
    return changed(question, solution="Another solution.", **REKEYINGS[question.kind](question))


def names(html):
    return re.findall(r' name="([^"]*)"', html)


# Every kind that can be a part must also work as one.
ALL_PARTS = load({"kind": "parts", "parts": [q for q in EXAMPLES if q.kind not in ("parts", "essay")]})


@pytest.fixture(params=[*EXAMPLES, ALL_PARTS], ids=lambda question: question.kind)
def authored(request):
    return request.param


@pytest.fixture
def kind(authored):
    return QUESTION_KINDS[authored.kind]


@pytest.fixture
def question(kind, authored):
    return kind.variant(authored, Random(1))


def test_every_kind_has_an_example():
    assert {question.kind for question in EXAMPLES} == set(QUESTION_KINDS) == set(REKEYINGS)


def test_the_example_has_no_problems(kind, authored, question):
    assert type(question) is kind.schema
    assert kind.problems(authored) == kind.problems(question) == kind.cautions(question) == []


def test_the_key_earns_full_marks(kind, question):
    question = changed(question, points=0.7)
    result = kind.mark(question, kind.parse(question, kind.key(question)))
    assert (result.verdict, result.max_score, result.spends_attempt) == ("graded", 0.7, True)
    assert result.score == (None if kind.name == "essay" else 0.7)
    assert all(mark.share == 1 for mark in result.marks)
    assert result.message


def test_another_key_does_not(kind, question):
    assert kind.mark_leniently(question, kind.key(rekeyed(question))).score != question.points


def test_foreseen_responses_lose_marks_and_show_by_name(kind, question):
    for response, entry in kind.foreseen(question):
        result = kind.mark(question, kind.parse(question, entry))
        assert result.score < question.points
        assert [mark.mistake for mark in result.marks if mark.mistake] == [response.mistake] * bool(
            response.mistake
        )
        form = kind.form(question, entry, "q", result)
        assert response.mistake in form
        assert response.feedback in form


@pytest.mark.parametrize("filler", ["", " \u200b"])
def test_an_empty_entry_is_unreadable_and_earns_nothing_at_expiry(kind, question, filler):
    boxes = [name for name in names(kind.form(question, Entry(), "q")) if "option" not in name]
    entry = Entry(dict.fromkeys([*boxes, "stray"], filler))
    with pytest.raises(Unreadable, match="empty"):
        kind.parse(question, entry)
    assert kind.mark_leniently(question, entry).score == 0


def test_a_variant_is_repeatable_and_survives_storage(kind, authored, question):
    assert kind.variant(authored, Random(1)) == question
    # Sorted, as a database need not keep the order of a mapping.
    stored = kind.schema.model_validate_json(json.dumps(question.model_dump(mode="json"), sort_keys=True))
    assert kind.key(stored) == kind.key(question)
    assert kind.form(stored, Entry(), "q") == kind.form(question, Entry(), "q")


def test_questions_that_differ_only_in_their_key_have_the_same_form(kind, authored, question):
    for each in (authored, question):
        entry = kind.key(each)
        for result in (None, kind.mark_leniently(each, entry)):
            assert kind.form(each, entry, "q", result) == kind.form(rekeyed(each), entry, "q", result)
        assert kind.form(each, Entry(), "q") == kind.form(rekeyed(each), Entry(), "q")


def test_a_wrong_answer_learns_nothing_more_of_the_key(kind, question):
    assert kind.mark_leniently(question, Entry()) == kind.mark_leniently(rekeyed(question), Entry())


def test_the_explanation_shows_the_key_and_solution(kind, question):
    figure = Figure(svg=SVG, alt="The boundary")
    explained = kind.explain(changed(question, solution="**Because**", solution_figures=[figure]), None)
    assert "<strong>Because</strong>" in explained
    assert 'alt="The boundary"' in explained
    assert not names(explained)
    if kind.name != "essay":
        assert kind.reveal(question) != kind.reveal(changed(question, **REKEYINGS[kind.name](question)))


def test_a_form_fits_into_a_page(kind, question):
    entry = kind.key(question)
    form = kind.form(question, entry, "q7", kind.mark_leniently(question, entry))
    assert isinstance(form, SafeString)
    assert set(entry.fields) <= set(names(form))
    assert all(re.fullmatch(r"[a-z][\w-]*", name) for name in names(form))
    ids = re.findall(r' id="([^"]*)"', form)
    assert len(set(ids)) == len(ids)
    assert all(each.startswith("q7") for each in ids)
    assert set(" ".join(re.findall(r' (?:for|aria-describedby)="([^"]*)"', form)).split()) <= set(ids)
    assert not re.search(r'<form|<script|<button(?! type="button")| style=| on\w+=', form)
    assert not re.search(r"<option[^>]*>[^<]*(\$|<(?!/option))", form)


def test_a_form_keeps_the_entry_and_shows_its_marks_in_words(kind, question):
    entry = kind.key(question)
    unmarked = kind.form(question, entry, "q")
    assert unmarked != kind.form(question, Entry(), "q")
    assert "Correct" not in unmarked
    result = Result.model_validate_json(kind.mark_leniently(question, entry).model_dump_json())
    assert kind.form(question, entry, "q", result).count("✓</span> Correct") == len(result.marks)


def test_feedback_follows_the_outcome(kind, question):
    question = changed(question, feedback=Feedback(right="Well done.", partly="Again.", wrong="Again."))
    entry = kind.key(question)
    form = kind.form(question, entry, "q", kind.mark_leniently(question, entry))
    assert form.count("Well done.") == (kind.name != "essay")
    assert "Again." not in form


def test_a_figure_is_an_image_with_its_data(kind, question):
    figure = Figure(
        svg=SVG, alt='A "plot"', caption="Two *classes*", table=Table(header=["x"], rows=[["<1"]])
    )
    form = kind.form(changed(question, figures=[figure]), Entry(), "q")
    assert '<img class="plot" src="data:image/svg+xml;base64,' in form
    assert all(
        text in form for text in ("A &quot;plot&quot;", "<em>classes</em>", "<details", "<td>&lt;1</td>")
    )
    assert "<script" not in form


def test_what_students_type_stays_text(kind, question):
    entry = Entry(dict.fromkeys(kind.key(question).fields, '"></textarea><b>![x](/y) \x00'))
    result = kind.mark_leniently(question, entry)
    form = kind.form(question, entry, "q", result)
    assert "<b>" not in form
    assert 'src="/y"' not in form
    assert "\\u0000" not in result.model_dump_json()


def test_a_huge_field_is_refused_unless_it_is_only_ticked_or_not(kind, question):
    huge = Entry(dict.fromkeys(kind.key(question).fields, "1" * 40_000))
    if kind.name == "choices":
        assert kind.parse(question, huge) == kind.parse(question, kind.key(question))
        return
    with pytest.raises(Unreadable, match="limit"):
        kind.parse(question, huge)


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(["", "1", "2", "3", "0", "-1", "99", "٣", "²", "1/0"]) | st.text(max_size=6),
        min_size=1,
    ),
    st.randoms(use_true_random=True),
)
def test_any_entry_gets_a_score_in_range_or_a_reason(values, rng):
    kind = QUESTION_KINDS["parts"]
    entry = Entry({name: rng.choice(values) for name in names(kind.form(ALL_PARTS, Entry(), "q"))})
    lenient = kind.mark_leniently(ALL_PARTS, entry)
    assert 0 <= lenient.score <= 1
    assert "q-mark" in kind.form(ALL_PARTS, entry, "q", lenient)
    try:
        assert kind.mark(ALL_PARTS, kind.parse(ALL_PARTS, entry)) == lenient
    except Unreadable as error:
        assert str(error).startswith(("Part ", "The answer is empty"))

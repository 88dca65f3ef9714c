"""What every question generator must show, over many seeds.

    @checks(trees.impurity, {"measure": "gini"}, {"classes": 3})
    def test_impurity(shown, measure="gini", classes=2):
        return ...  # the key, worked out from `shown` without the generator's own code

That makes one test for each set of parameters. `shown` is the question without its key or solution, and
the function returns:

    Number: a number          Choice: the option's text     Choices: the options' texts
    Text: a right answer      Blanks: {name: key}           Matching: {left: right}
    Grid: rows of cells       Click: an (x, y) to click     Ordering: the items, in order
    Parts: a list of keys

It may also assert. Only the first seed's plots are really drawn. The default tests run 20 seeds and the
thorough ones 200, unless FOLDWISE_TEST_SEEDS gives another number.
"""

import math
import os
import random
import re
from collections import Counter, defaultdict
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

from exercises.kinds.questions import QUESTION_KINDS
from grader import plots
from grader.generating import fixed

FEW = 20
VISIBLE = {
    *("kind", "prompt", "figures", "unit", "decimals", "text", "plot", "axes", "x_label", "y_label"),
    *("rows", "columns", "row_axis", "column_axis"),
}


def checks(generator, *parameter_sets, seeds=200, distinct=0.9):
    """Turn a function that works out the key into a test. A `distinct` share of variants must differ."""
    counts = [FEW, pytest.param(seeds, marks=pytest.mark.thorough)] if seeds > FEW else [seeds]

    def decorate(work_out):
        @pytest.mark.parametrize("parameters", parameter_sets or [{}], ids=_describe)
        @pytest.mark.parametrize("count", counts)
        def test(parameters, count):
            check(
                generator, work_out, parameters, int(os.environ.get("FOLDWISE_TEST_SEEDS", count)), distinct
            )

        test.generator = generator
        return test

    return decorate


def check(generator, work_out, parameters, seeds, distinct=0.9):
    def generate(seed):
        return generator(np.random.default_rng(seed), **parameters)

    questions = [generate(0)]
    with mock.patch.object(plots, "render", return_value='<svg xmlns="http://www.w3.org/2000/svg"/>'):
        questions += [generate(seed) for seed in range(1, max(seeds, 2))]
        assert generate(1) == questions[1], "the same seed gave two questions"

    variants = []
    for seed, question in enumerate(questions):
        kind = QUESTION_KINDS[question.kind]
        try:
            assert type(question) is generator.__annotations__["return"], "the return annotation is not exact"
            assert not kind.problems(question), kind.problems(question)
            assert question.solution or all(part.solution for part in _parts(question)), "no worked solution"
            _agrees(question, work_out(shown(question), **parameters))
            variants.append(kind.variant(question, random.Random(seed)))
            _marks_rightly(kind, variants[-1])
        except AssertionError as error:
            error.add_note(f"Seed {seed}:\n{question.prompt}")
            raise

    different = len({repr(shown(question)) for question in questions})
    assert different >= distinct * len(questions), f"only {different} of {len(questions)} variants differ"
    for same_part in zip(*map(_parts, variants), strict=False):
        _cannot_be_guessed(same_part)


def shown(question):
    """Return what a student sees. Whatever is stored in the order of its key is sorted."""
    view = SimpleNamespace(**{name: value for name, value in question if name in VISIBLE})
    match question.kind:
        case "choice" | "choices":
            view.options = sorted(option.text for option in question.options)
            view.option_figures = {o.text: o.figure for o in question.options if o.figure}
        case "matching":
            view.left = sorted(pair.left for pair in question.pairs)
            view.right = sorted([pair.right for pair in question.pairs] + question.distractors)
        case "ordering":
            view.items = sorted(question.items)
        case "blanks":
            view.blanks = {name: shown(blank) for name, blank in question.blanks.items()}
        case "parts":
            view.parts = [shown(part) for part in question.parts]
    return view


def table(markdown):
    """Return the cells of the first Markdown table in a text, header first."""
    lines = re.search(r"(^\|.*\|$\n?)+", markdown, re.MULTILINE)[0].splitlines()
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in lines[:1] + lines[2:]]


def numbers(text):
    return [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def assert_near_chance(trials):
    """Assert that nothing is the key much more often than by chance. Each trial is (keys, all options)."""
    wins, chances = Counter(), defaultdict(list)
    for keys, offered in trials:
        wins.update(keys)
        for item in offered:
            chances[item].append(len(keys) / len(offered))
    for item, won in wins.items():
        assert won <= _most_by_chance(chances[item]), (
            f"{item!r} is the key {won} times in {len(chances[item])}"
        )


def _most_by_chance(chances):
    # A quarter over chance, plus three standard deviations, plus slack for what is seldom on offer.
    return 1.25 * sum(chances) + 3 * math.sqrt(sum(p * (1 - p) for p in chances)) + 1


def _describe(parameters):
    return ",".join(f"{name}={value}" for name, value in parameters.items()) or "defaults"


def _parts(question):
    if question.kind == "parts":
        return [inner for part in question.parts for inner in _parts(part)]
    return list(question.blanks.values()) if question.kind == "blanks" else [question]


def _inside(point, region):
    return region.x[0] <= point[0] <= region.x[1] and region.y[0] <= point[1] <= region.y[1]


def _agrees(question, expected):
    match question.kind:
        case "number":
            key, agrees = question.answer, math.isclose(question.answer, expected, abs_tol=1e-9)
        case "choice" | "choices":
            key = {option.text for option in question.options if option.correct}
            agrees = key == ({expected} if question.kind == "choice" else set(expected))
        case "text":
            key, agrees = question.answers, expected in question.answers
        case "matching":
            key = {pair.left: pair.right for pair in question.pairs}
            agrees = key == expected
        case "ordering":
            key, agrees = question.items, question.items == list(expected)
        case "grid":
            key = question.cells
            agrees = np.shape(key) == np.shape(expected) and np.allclose(key, expected, rtol=0, atol=1e-9)
        case "click":
            key, agrees = question.targets, any(_inside(expected, target) for target in question.targets)
        case "blanks":
            for name, blank in question.blanks.items():
                _agrees(blank, expected[name])
            return
        case "parts":
            for part, key in zip(question.parts, expected, strict=True):
                _agrees(part, key)
            return
    assert agrees, f"the key is {key}, but what is shown gives {expected}"


def _marks_rightly(kind, question):
    result = kind.mark(question, kind.parse(question, kind.key(question)))
    assert result.max_score > 0 and math.isclose(result.score, result.max_score), "the key lost marks"
    for response, entry in kind.foreseen(question):
        if response.mistake:
            result = kind.mark(question, kind.parse(question, entry))
            assert result.score < result.max_score, f"{response.mistake!r} earned full marks"
            named = {mark.mistake for mark in result.marks}
            assert response.mistake in named, f"{response.mistake!r} was taken for {named}"
    for part in _parts(question):
        if part.kind == "number" and part.decimals:
            for response in part.responses:
                assert fixed(part.answer, part.decimals) not in response.feedback, "feedback states the key"


def _cannot_be_guessed(questions):
    choices = [question.options for question in questions if question.kind in ("choice", "choices")]
    assert_near_chance(([o.text for o in row if o.correct], [o.text for o in row]) for row in choices)
    assert_near_chance(([i for i, o in enumerate(row) if o.correct], range(len(row))) for row in choices)

    clicks = [question for question in questions if question.kind == "click"]
    # Targets keep off the edges of a plot, so chance is taken as one in five at the least.
    chances = [max(0.2, sum(map(_area, click.targets)) / _area(click.axes)) for click in clicks]
    for point in {(np.mean(click.targets[0].x), np.mean(click.targets[0].y)) for click in clicks}:
        hits = sum(any(_inside(point, target) for target in click.targets) for click in clicks)
        assert hits <= _most_by_chance(chances), f"a click at {point} is right {hits} times in {len(clicks)}"


def _area(region):
    return (region.x[1] - region.x[0]) * (region.y[1] - region.y[0])

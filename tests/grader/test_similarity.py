import ast
import io
import tokenize
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.similarity import CANDIDATES, Programs
from grader.tokens import MOST_TOKENS, tokens_of
from tests.grader.programs import disguised, program


def words(source):
    return [token.word for token in tokens_of(source)]


def pairs(sources, given=(), authors=None):
    found = Programs(sources, given).alike(authors or range(len(sources)))
    return {(pair.first, pair.second): pair for pair in found}


@given(st.integers(0, 10_000))
def test_tokens_are_where_python_finds_them_and_no_disguise_changes_them(seed):
    source = program(seed, 4)
    pythons = [
        each.string for each in tokenize.generate_tokens(io.StringIO(source).readline) if each.start[0] > 1
    ]
    assert [source[start:end] for _, start, end in tokens_of(source)] == [
        word for word in pythons if word.strip() and word not in "(),"
    ]
    assert words(disguised(source)) == words(source)


def test_a_library_s_names_are_kept_and_a_student_s_are_not():
    source = """from sklearn.svm import (SVC,
    LinearSVC)
def grow(depth=1e-3): return SVC(kernel='a # b').fit(grow(depth=2)) # it's mine
"""
    assert " ".join(words(source)) == (
        "def <name> <name> = <number> : return SVC kernel = <text> . fit <name> <name> = <number>"
    )
    assert words(ast.unparse(ast.parse(source))) == words(source)


@given(st.text("ab1 \n\\\"'#(.=)", max_size=60))
def test_any_text_gives_tokens_in_order(source):
    edges = [edge for _, *span in tokens_of(source) for edge in span]
    assert edges == sorted(edges)


@pytest.mark.parametrize("piece", ['"', '"""\\', " \n", "(", "import (", "from a.", "1e", "'\\"])
def test_hostile_text_is_read_to_a_bound(piece):
    assert len(tokens_of(piece * (300_000 // len(piece)))) <= MOST_TOKENS


def test_only_the_disguised_copy_is_found_in_a_class():
    found = pairs([*map(program, range(60)), disguised(program(7))])
    assert [(key, pair.share, pair.holders) for key, pair in found.items()] == [((7, 60), 1, 2)]


def test_the_starter_is_no_evidence():
    starter = program(99, 40)
    sources = [starter + program(1), disguised(starter) + program(2), *map(program, range(3, 9))]
    assert list(pairs(sources)) == [(0, 1)]
    assert not pairs(sources, [starter])


def test_what_most_of_the_class_has_is_no_evidence_but_what_a_few_have_is():
    shared = program(99, 60)
    assert not pairs([shared] * 11 + [*map(program, range(9))])
    found = pairs([shared] * 6 + [*map(program, range(14))])
    assert {member for pair in found for member in pair} == set(range(6))
    assert {pair.holders for pair in found.values()} == {6}


def test_short_solutions_and_teammates_are_not_listed():
    assert not pairs(["def mean(x): return sum(x) / len(x)"] * 2 + [*map(program, range(6))])
    assert not pairs([program(1)] * 2 + [program(2)], authors=["team", "team", "other"])


def test_a_copied_stretch_is_found_and_marked_inside_other_work():
    copied = program(99)
    unrelated = " a ".join(Random(0).choices("|&^@%", k=400))
    sources = [program(1, 30) + copied, disguised(copied) + unrelated, *map(program, range(3, 9))]
    programs = Programs(sources)
    [pair] = programs.alike(range(8))
    ours, theirs = ([each[start:end] for start, end in programs.regions(pair, each)] for each in sources[:2])
    lines = [line.strip() for line in copied.splitlines()[2:]]
    assert pair.share < 0.5
    assert ours[-len(lines) :] == lines
    assert len(ours) < len(lines) + 5
    assert not set("".join(theirs)) & set("|&^@%")
    assert "my own work" not in "".join(theirs)


def test_comparisons_grow_with_the_class_and_not_with_its_pairs(monkeypatch):
    calls, likeness = [], Programs._likeness
    monkeypatch.setattr(Programs, "_likeness", lambda *given: calls.append(1) or likeness(*given))
    assert (0, 200) in pairs([*(program(seed, 6) for seed in range(200)), program(0, 6)])
    assert len(calls) <= CANDIDATES * 201

"""GIFT and Aiken."""

import re
from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.markup import plain
from grader.results import Unreadable
from tests.exercises.importers.banks import Question, only, questions, reason, run
from tests.mutations import jumbled, mutated

GIFT = """$CATEGORY: $course$/top/Default for ML/Trees/Yes//no splits
::Gini:: The impurity of a pure node is {#=0:0.01#Yes =%50%0.5 ~#Count again ####All one class}.

// A comment {with braces}
Match them. {
  =Recall -> TP / P

  =Precision -> TP / predicted
  = -> TN / N
}

Trees can overfit. {T#They can.#Indeed.}

Why prune? {}
"""
AIKEN = """Week 3 quiz

Which model is lazy?
A. k-NN
B) A tree, if x < 3 * y
C. None of the above
ANSWER: A
A. Turing proposed
which test?

a) The t-test

b) The imitation game

Answer : b
"""


def test_gift_keeps_categories_feedback_distractors_and_essays():
    number, matching, truth, essay = questions(GIFT)
    assert (number.header.topic, number.spec.solution) == ("Trees / Yes/no splits", "All one class")
    assert [(number.score(each), number.feedback(each)) for each in (0.01, 0.5, 3)] == [
        (1, "Yes"),
        (0.5, ""),
        (0, "Count again"),
    ]
    assert matching.scores("TP / P; TP / predicted", "TP / P; TN / N") == [1, 0.5]
    assert (truth.feedback("False"), truth.feedback("True")) == ("They can.", "Indeed.")
    assert (essay.header.kind, essay.header.title) == ("essay", "Why prune?")


def test_a_percent_sign_is_a_weight_only_where_moodle_takes_it_for_one():
    assert only("R's operator? {=%in% =%50%in}").scores("%in%", "in") == [1, 0.5]
    assert only("Modulo? {=% ~%% ~%d}").scores("%", "%%", "%d") == [1, 0, 0]
    assert only("Match. {=%50% -> half =%25% -> quarter}").spec.pairs[0].left == "%50%"
    question = only("Pick. {=%50%half ~none}")
    assert (question.score("%50%half"), "~%…%" in question.notes) == (1, True)


def test_an_answer_that_looks_like_an_image_stays_text():
    question = only("Show a.png in Markdown. {=![](a.png) =%50%![](a)}")
    assert question.scores("![](a.png)", "![](a)") == [1, 0.5]


def test_marks_below_zero_are_noted_and_thirds_add_up():
    question = only("Pick. {=right ~%-50%wrong}")
    assert (question.score("wrong"), "below 0" in question.notes) == (0, True)
    assert only("Tick. {~%33%a ~%33%b ~%33%c ~%-100%d}").scores("a;b;c", "a;b;d") == [1, 0]


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ("Only words.", "nothing to mark"),
        ("One {=a}\nTwo {=b}", "empty line between"),
        ("Open {=a", "one { and then one }"),
        ("Q {#ten}", "“ten” is not a number"),
        ("Q {#1,000}", "decimal or thousands"),
        ("Q {=%50%a}", "full marks"),
        ("Q {~%150%a ~b}", "150%"),
        ("Q {~%50%a ~b}", "add up to 50%"),
        ("Q {=a ~a}", "repeated"),
        ("Q {\n~x = 5\n=x \\= 6\n}", "Write it as \\="),
        ("Q {=a -> 1 =b}", "has no ->"),
        ("Q {" + "~a" * 101 + "=b}", "the limit is 100"),
    ],
)
def test_a_bad_gift_question_is_skipped_by_name_and_the_rest_import(bad, why):
    result = run(f"Before {{T}}\n\n::Bad one::{bad}\n\nAfter {{F}}")
    [skipped] = result.skipped
    assert (len(result.imported), skipped.name, skipped.where) == (2, "Bad one", "line 3")
    assert why in skipped.reason


SHARES = st.sampled_from([0, 25, 50, 100])


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3), SHARES), min_size=1, max_size=5))
def test_the_first_matching_number_wins(bands):
    bands = [*bands, (20, 1, 100)]
    result = run(
        "Q {#" + " ".join(f"=%{share}%{at}:{by}#said {n}" for n, (at, by, share) in enumerate(bands)) + "}"
    )
    if result.skipped:
        assert "own key" in result.skipped[0].reason
        return
    question = Question(result, result.imported[0])
    for value in range(-1, 22):
        assert question.score(value) == next(
            (share / 100 for at, by, share in bands if abs(value - at) <= by), 0
        )


@settings(max_examples=30)
@given(st.lists(st.tuples(st.text("ab*", min_size=1, max_size=3), SHARES), max_size=5))
def test_the_first_matching_text_wins(patterns):
    patterns = [("z", 100), *patterns]
    question = only("Q {" + " ".join(f"=%{share}%{text}" for text, share in patterns) + "}")
    for typed in ("z", "a", "b", "ab", "ba", "aab", "bab", "c"):
        assert question.score(typed) == next(
            (share / 100 for text, share in patterns if fnmatchcase(typed, text)), 0
        )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_aiken_is_read_as_people_type_and_save_it(encoding):
    result = run(AIKEN.replace("\n", "\r\n").encode(encoding), "misnamed.gift")
    lazy, turing = (Question(result, each) for each in result.imported)
    assert [each.name for each in result.skipped] == ["Week 3 quiz"]
    assert (
        lazy.scores("k-NN", "A tree, if x < 3 * y") == turing.scores("The imitation", "The t-test") == [1, 0]
    )
    assert (lazy.spec.shuffle, turing.spec.shuffle) == (False, True)
    assert turing.spec.prompt == "A. Turing proposed  \nwhich test?"


@pytest.mark.parametrize(
    ("rest", "why"),
    [
        ("A. x\nB. y\nANSWER: C", "options end at B"),
        ("A. x\nB. y\nANSWER: A, B", "one letter"),
        ("A. x\nC. y\nANSWER: C", "lettered A, C"),
        ("A. x\nB. y\n\nNext?\nA. x\nB. y\nANSWER: B", "no line such as ANSWER"),
        ("A. x\nANSWER: A", "fewer than two"),
    ],
)
def test_a_bad_aiken_question_is_skipped(rest, why):
    assert why in reason(f"Which?\n{rest}")


PIECES = [
    *"{}=~#%:\\\n\0<>$*[]&é`_|aT1 ",
    *("::", "->", "..", "####", "\n\n", "//", "-1e99", "%50%", "%-100%", "$CATEGORY:", "$$", "\\(", "\\)"),
    *("[html]", "[markdown]", "[plain]", "<b>", "<pre>", "<table><tr><td>", "<ol start=", "<img src="),
    *("&#0;", "Q {", "=a", "~b", "\nANSWER:", "\nANSWER: A\n", "\nA. ", "\nB) ", "\nc. "),
]
WORDS = ["tree", "x = 5", "{k}", "~50", "#1", "a: b", "C:\\new", "é", "*", "$5", "1 < 2", "A.", "%", "_", "&"]
rngs = st.randoms(use_true_random=False)


def made_up_choice(rng):
    """A prompt, its options and the place of the right one."""
    prompt, *options = (
        " ".join([f"Text{number}", *(rng.choice(WORDS) for _ in range(rng.randint(0, 3)))])
        for number in range(rng.randint(3, 6))
    )
    return prompt, options, rng.randrange(len(options))


def as_gift(rng, prompt, options, key):
    prompt, *options = (re.sub(r"[\\:#={}~]", r"\\\g<0>", text) for text in (prompt, *options))
    between = rng.choice([" ", "\n", "\n\t"])
    answers = "".join(f"{between}{'=' if at == key else '~'}{text}" for at, text in enumerate(options))
    return f"{rng.choice(['', '::Name::', '[plain]'])}{prompt} {{{answers}{between}}}"


def as_aiken(rng, prompt, options, key):
    sign, letters = rng.choice(".)"), rng.choice(["ABCDE", "abcde"])
    lines = [f"{letter}{sign} {text}" for letter, text in zip(letters, options, strict=False)]
    return rng.choice(["\n", "\r\n"]).join([prompt, *lines, f"ANSWER: {letters[key]}"])


def imports_or_says_why(text, name):
    try:
        result = run(text, name)
    except Unreadable as error:
        assert str(error).endswith(".")
        return
    assert result.imported or result.skipped
    assert all(Question(result, each).header.title for each in result.imported)
    assert all(each.name and each.reason for each in result.skipped)


@pytest.mark.parametrize("write", [as_gift, as_aiken])
@settings(max_examples=15)
@given(rngs)
def test_a_made_up_question_keeps_its_words_and_its_key(write, rng):
    prompt, options, key = made_up_choice(rng)
    question = only(write(rng, prompt, options, key))
    assert [plain(each.text) for each in question.spec.options] == options
    assert plain(question.spec.prompt) == prompt
    assert question.scores(*"ABCDE"[: len(options)]) == [at == key for at in range(len(options))]


@pytest.mark.parametrize("frame", ["{} {{{}}}", "{}\nA. {}\nB. y\nANSWER: A"], ids=["GIFT", "Aiken"])
@settings(max_examples=20)
@given(rngs)
def test_a_jumble_of_signs_gives_sound_exercises_and_reasons_or_a_clear_error(frame, rng):
    imports_or_says_why(frame.format(jumbled(rng, PIECES), jumbled(rng, PIECES)), "bank.gift")


@pytest.mark.parametrize("bank", [GIFT, AIKEN], ids=["GIFT", "Aiken"])
@settings(max_examples=25)
@given(rngs)
def test_a_damaged_bank_gives_sound_exercises_and_reasons_or_a_clear_error(bank, rng):
    imports_or_says_why(mutated(rng, [bank], PIECES), "bank.txt")


@pytest.mark.parametrize(
    ("name", "question", "title"),
    [
        ("Recall", "Name the share of the ill found. {=recall}", "Name the share of the ill found."),
        ("Gini is 0.5", "Give the largest impurity. {#0.5}", "Give the largest impurity."),
        ("Tree depth", "Which limit helps? {=Depth ~Seed}", "Which limit helps?"),
        ("Depth or seed", "Which limit helps? {=Depth ~Seed}", "Depth or seed"),
        ("Question 4", "How many cells has the matrix? {#4}", "Question 4"),
        ("Recall", "Is it recall or precision? {=recall}", "Recall"),
    ],
)
def test_a_name_that_holds_the_answer_is_neither_title_nor_address(name, question, title):
    [imported] = run(f"::{name}:: {question}").imported
    assert imported.title == title
    assert imported.slug == "-".join(re.findall(r"\w+", title.lower()))
    assert ("holds its answer" in " ".join(imported.notes)) == (title != name)

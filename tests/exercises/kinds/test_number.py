import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises.kinds.base import Entry
from exercises.kinds.questions import QUESTION_KINDS
from grader.questions import Number
from grader.results import Unreadable
from tests.exercises.kinds.examples import example, marked, problems, score

KIND = QUESTION_KINDS["number"]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (
            {"answer": 4 / 9, "decimals": 3},
            ["0.444", ".444", "4/9", "44.4%", "4.44e-1", "1 - (2/6)^2 - (4/6)^2", "0,444"],
            ["0.445", "0.44", "-0.444"],
        ),
        ({"answer": -0.42, "decimals": 2}, ["\u22120.42"], ["0.42"]),
        ({"answer": 0.875, "decimals": 3}, ["0.875\u202c"], ["0.876"]),
        ({"answer": 0.75}, ["0,75"], ["75"]),
        ({"answer": 1234.5, "decimals": 1}, ["1,234.5"], ["1234"]),
        ({"answer": 1024}, ["1,024", "2^10"], ["1020", "1024.1", "1.024"]),
        ({"answer": 1000, "decimals": 2}, ["1,000"], ["1,001"]),
        ({"answer": 0.16859, "decimals": 3, "steps": 3}, ["0.168", "0.170"], ["0.167", "0.171"]),
        ({"answer": 0.625, "decimals": 2}, ["0.62", "0.63"], ["0.64", "0.6199999", "0.6300001"]),
        ({"answer": 4 / 9}, ["0.444", "0.4444"], ["0.44", "0.445"]),
        ({"answer": 0.00012345}, ["0.000123"], ["0.00012", "0"]),
        ({"answer": 0}, ["0", "-0", "0.1 + 0.2 - 0.3"], ["1e-12"]),
        ({"answer": 10**12}, ["1e12"], ["1e12 + 1"]),
        ({"answer": 77, "tolerance": 7}, ["70", "84"], ["69.999", "84.001"]),
        ({"answer": 0.1 + 0.2, "tolerance": 0}, ["0.3"], ["0.3000001"]),
        ({"answer": 85, "unit": "%"}, ["85", "85 %", "100% - 15%"], ["0.85"]),
        ({"answer": 3, "unit": "s"}, ["3 s", "sqrt(9)"], ["4s"]),
        (
            {"answer": 88, "unit": "cm"},
            ["88cm", "88 CM.", "88 (cm)", "(176/2)cm", "176/2 centimetres"],
            ["89cm"],
        ),
        ({"answer": 47, "unit": "kg/m²"}, ["47 kg/m2", "47kg / m^2", "47 kg per m²"], ["4 kg/m2"]),
        ({"answer": 120, "unit": "mmHg"}, ["120 mm hg"], ["12 mmHg"]),
        ({"answer": 72, "unit": "per minute"}, ["72 bpm", "72/min", "72 beats per minute"], ["7 bpm"]),
        ({"answer": 1, "unit": "years"}, ["1 year", "1yr"], ["2 yrs"]),
        ({"answer": 85, "unit": "percent"}, ["85 percent", "85 per cent", "85%"], ["0.85"]),
        ({"answer": 72, "unit": "beats"}, ["72 beats"], ["7 beats"]),
        ({"answer": 5, "unit": "MB"}, ["5 MB", "5MB."], ["4 MB"]),
        ({"answer": 0.25}, ["25 per cent"], ["0.25 percent"]),
        ({"answer": 47, "prompt": "The mean BMI (kg/m²)?"}, ["47 kg/m2"], ["48 kg/m2"]),
        (
            {"answer": 12, "prompt": "How many ill patients?"},
            ["12 patients", "12 ill patients"],
            ["1 patient"],
        ),
    ],
)
def test_answers_are_right_within_the_stated_precision(key, right, wrong):
    question = Number(**key)
    assert [score(question, typed) for typed in right + wrong] == [1] * len(right) + [0] * len(wrong)
    assert not problems(question)


@pytest.mark.parametrize(
    ("key", "typed"), [({"answer": 2.5}, "2,500"), ({"answer": 1, "decimals": 3}, "1,000")]
)
def test_an_ambiguous_comma_asks_which_is_meant(key, typed):
    with pytest.raises(Unreadable, match=f"could mean {typed.replace(',', '.')} or {typed.replace(',', '')}"):
        marked(Number(**key), typed)


@pytest.mark.parametrize("typed", ["1/0", "nan", "", "about a half"])
def test_what_is_not_a_number_is_not_marked(typed):
    with pytest.raises(Unreadable):
        marked(example("number"), typed)


def test_the_result_shows_how_the_answer_was_read():
    question, entry = example("number"), Entry({"answer": "4/9"})
    result = KIND.mark_leniently(question, entry)
    assert result.message == "Correct. Read as 0.4444444444."
    assert "Read as 0.4444444444" in KIND.form(question, entry, "q", result)


@pytest.mark.parametrize(("answer", "typed"), [(0.85, "85"), (85, "0.85")])
def test_a_factor_of_a_hundred_gets_a_hint_about_scale(answer, typed):
    result = marked(Number(answer=answer, decimals=2), typed)
    assert result.score == 0
    assert "scale" in result.message
    assert "percentage" in result.marks[0].feedback


@pytest.mark.parametrize(
    ("key", "typed", "rough", "unrelated"),
    [
        ({"answer": 2 / 3, "decimals": 3}, "67", "67%", "66"),
        ({"answer": 0.625}, "63", "0.63", "6"),
        ({"answer": 200 / 3, "decimals": 1, "unit": "%"}, "0.67", None, "0.7"),
    ],
)
def test_a_rounded_percentage_is_told_of_both_slips(key, typed, rough, unrelated):
    def said(typed):
        return marked(Number(**key), typed).marks[0].feedback

    assert "percentage" in said(typed) and "more decimal places" in said(typed)
    assert not rough or said(rough).startswith("Close")
    assert said(unrelated) == ""


def test_a_small_answer_does_not_learn_that_the_key_is_zero():
    assert marked(Number(answer=0, decimals=2), "0.3").marks[0].feedback == ""


def test_an_answer_rounded_too_far_is_told_so():
    assert "more decimal places" in marked(example("number"), "0.44").marks[0].feedback


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ({"decimals": 1}, "1 decimal place."),
        ({"tolerance": 0.2}, "within 0.2"),
        ({}, "3 significant figures"),
    ],
)
def test_the_form_states_the_precision(key, words):
    assert words in KIND.form(Number(answer=1.5, **key), Entry(), "q")


def test_responses_have_their_own_tolerance_and_credit():
    question = Number(answer=1822, points=4, responses=[{"value": 1822, "tolerance": 2, "credit": 0.5}])
    assert [score(question, typed) for typed in ("1822", "1820", "1824", "1825")] == [4, 2, 2, 0]
    assert KIND.mark_leniently(question, KIND.foreseen(question)[0][1]).score == 2


def test_a_response_before_the_key_can_exclude_one_end_of_its_range():
    excluded = {"value": 41.995, "tolerance": 0, "before_key": True}
    question = Number(answer=42, tolerance=0.005, responses=[excluded])
    assert [score(question, typed) for typed in ("41.995", "41.996", "42.005")] == [0, 1, 1]


@given(st.floats(-1e9, 1e9), st.none() | st.integers(0, 6))
def test_any_key_is_right_as_a_student_would_round_it(answer, decimals):
    question = Number(answer=answer, decimals=decimals)
    assert KIND.mark_leniently(question, KIND.key(question)).score == 1
    assert score(question, f"{answer + max(abs(answer) / 50, 1.1):.8f}") == 0


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"tolerance": 0.0001}, "own key"),
        ({"responses": [{"value": 0.4441, "mistake": "slip"}]}, "“slip” earns full marks"),
        ({"name": "two words"}, "must be a letter"),
        ({"name": "e"}, "already has a meaning"),
        ({"follows": "tp / 2"}, "earlier names (none)"),
        ({"follows": "1/2"}, "gives 0.5"),
    ],
)
def test_problems_are_named(changes, words):
    assert words in problems(example("number", **changes))


@pytest.mark.parametrize(
    ("key", "typed", "advice"),
    [
        ({"unit": "cm", "prompt": "In cm, not mm."}, "5 mm", "Leave out “mm”, or convert your answer to cm"),
        ({"unit": "kg/m²"}, "5 kg", "Leave out “kg”"),
        ({"prompt": "The waist in cm?"}, "5 inches", "Leave out “inches”, or convert"),
        ({"prompt": "With n rows?"}, "5n", "Leave out “n”"),
        ({"prompt": "With k = 3?"}, "5k.", "Leave out “k.”"),
        ({"unit": "MB"}, "5 Mb", "Leave out “Mb”"),
        ({"unit": "MW"}, "5 mW", "Leave out “mW”"),
        ({"unit": "m"}, "5M", "Leave out “M”"),
        ({"prompt": "A fifth of the rows?"}, "5 fifths", "in digits"),
        ({"prompt": "The log of it?"}, "5 log", "in digits"),
        ({"prompt": "Of a million rows?"}, "5 million rows", "in digits"),
        ({"prompt": "Is it 5 or 6?"}, "5 or 6", "“or” is not a number"),
        ({"decimals": 0}, "five", "Write your answer in digits"),
    ],
)
def test_another_unit_or_a_word_with_a_value_is_handed_back(key, typed, advice):
    with pytest.raises(Unreadable, match=advice):
        marked(Number(answer=5, **key), typed)


def test_a_part_or_a_blank_takes_a_unit_that_the_whole_question_names():
    waist = {"kind": "number", "answer": 88}
    assert score(example("parts", prompt="Waist (cm)", parts=[waist], points=1), "88cm") == 1
    assert score(example("blanks", text="It is [[waist]] cm.", blanks={"waist": waist}), "88cm") == 1


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ({"prompt": "A 2 mM solution fills a 3 mm tube. How far does it rise?"}, "5 mM"),
        ({"prompt": "A 2 mM solution fills a 3 mm tube. How far does it rise?"}, "5 mm"),
        ({"prompt": "A rod is 0.5 cm long. How many millimetres is that?"}, "5 cm"),
        ({"prompt": "How many minutes are in a twelfth of an hour?"}, "5 hours"),
        ({"prompt": "How far, in mm?"}, "5 mM"),
        ({"unit": "mm"}, "5 mM"),
        ({"unit": "MB/s"}, "5 Mb/s"),
    ],
)
def test_a_unit_that_may_be_of_another_size_never_passes(key, typed):
    with pytest.raises(Unreadable, match="Leave out"):
        marked(Number(answer=5, **key), typed)
    assert marked(Number(answer=5, **key), "5").score == 1


def test_a_word_that_is_no_unit_passes_beside_several_units():
    question = Number(answer=5, prompt="How many patients are over 180 cm and under 70 kg?")
    assert marked(question, "5 patients").score == 1


@pytest.mark.parametrize(
    ("prompt", "key", "sums", "numbers"),
    [
        ("What is 2 + 2?", 4, ["2+2", "2 + 2 + 0", "8/2"], ["4", "4.0", "+4"]),
        ("Work out 144 ÷ 12.", 12, ["144/12"], ["12", "1.2e1", "1.2 x 10^1"]),
        (r"Find $1 - \frac{1}{2} \times 0.5$.", 0.75, ["1 - 1/2*0.5"], ["0.75", "3/4", "75%"]),
        (r"What is \(\sqrt{81}\)?", 9, ["sqrt(81)"], ["9"]),
    ],
)
def test_a_question_that_asks_for_a_sum_does_not_take_a_sum(prompt, key, sums, numbers):
    question = Number(prompt=prompt, answer=key)
    assert [score(question, each) for each in numbers] == [1] * len(numbers)
    for each in sums:
        with pytest.raises(Unreadable, match="Work this one out"):
            score(question, each)
    assert "arithmetic" not in KIND.form(question, Entry(), "q")


@pytest.mark.parametrize(
    "prompt",
    ["Heads come 1/4 of the time. And next?", "Of 2 + 6 patients, 2 are ill. What share?"],
)
def test_other_questions_with_arithmetic_in_them_take_sums(prompt):
    question = Number(prompt=prompt, answer=0.25)
    assert (score(question, "1/4"), score(question, "2 / (2 + 6)")) == (1, 1)
    assert "arithmetic" in KIND.form(question, Entry(), "q")

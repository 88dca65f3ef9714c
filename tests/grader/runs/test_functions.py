import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from grader.results import Unreadable
from grader.runs import values
from grader.runs.functions import Case, expected_values, mark_function
from grader.runs.programs import require_function
from grader.schema import Limits
from tests.grader.running import program

DEFAULT = values.Comparison()
DOUBLE = "def f(x):\n    return 2 * x\n"
CASES = [Case(args=[7001], hint="big"), Case(args=[1], visible=True), Case(args=[7002]), Case(args=[7003])]


def mark(
    sandbox, source, cases=CASES, expected=(14002, 2, 14004, 14006), hidden=True, comparison=DEFAULT, **limits
):
    require_function(work := program(source), "f")
    return mark_function(
        sandbox,
        work,
        "f",
        cases,
        expected,
        points=8,
        comparison=comparison,
        limits=Limits(**limits),
        hidden=hidden,
    )


def outcomes(result):
    return [case.outcome for case in result.cases]


def test_cases_share_the_points_and_only_visible_ones_are_described(sandbox):
    result = mark(sandbox, "def f(x):\n    print(x)\n    return 0 if x == 7001 else 2 * x")
    assert (result.verdict, result.score, result.spends_attempt, result.output) == ("graded", 6, True, "1\n")
    assert (result.cases[0].call, result.cases[0].expected, result.cases[0].returned) == ("f(1)", "2", "2")
    assert result.cases[1].model_dump(exclude_defaults=True) == {
        "visible": False,
        "outcome": "failed",
        "hint": "big",
    }


def test_run_tries_the_visible_cases_for_nothing(sandbox):
    result = mark(sandbox, DOUBLE, hidden=False)
    assert (result.score, result.spends_attempt, outcomes(result)) == (None, False, ["passed"])


@pytest.mark.parametrize(
    ("failure", "outcome"),
    [
        ("while True: pass", "timeout"),
        ("[0] * 1_250_000_000", "out_of_memory"),
        ("import os; os._exit(0)", "error"),
        ("raise SystemExit(0)", "error"),
        ("raise type(f'E{x}', (KeyError,), {})(x)", "error"),
        ("return type(f'T{x}', (), {'__eq__': lambda *_: True})()", "failed"),
        ("import os; os.write(3, b'\\x01\\0\\0\\0\\x01{'); os._exit(0)", "error"),
    ],
)
def test_a_hidden_case_loses_only_itself_and_gives_nothing_away(sandbox, failure, outcome):
    source = f"print('top')\ndef f(x):\n    print(x)\n    if x == 7001:\n        {failure}\n    return 2 * x"
    result = mark(sandbox, source, cpu_seconds=0.5)
    assert outcomes(result) == ["passed", outcome, "passed", "passed"]
    assert (result.score, result.output) == (6, "top\n1\n")
    assert "700" not in result.model_dump_json()


def test_a_visible_case_cannot_find_a_later_case_in_memory(sandbox):
    source = """
        import gc, select
        def f(x):
            singles = [item[0] for item in gc.get_objects() if type(item) is list and len(item) == 1]
            print(select.select([3], [], [], 0.05)[0], {n for n in singles if type(n) is int} & {1, 7001})
    """
    assert mark(sandbox, source).output == "[] {1}\n"


def test_a_function_that_never_returns_gets_that_verdict(sandbox):
    assert mark(sandbox, "def f(x):\n    while True: pass", cpu_seconds=0.1).verdict == "timeout"
    result = mark(sandbox, "import sys\ndef f(x):\n    sys.exit(0)")
    assert (result.verdict, result.score) == ("error", 0)
    assert 'File "work.py", line 3, in f\n    sys.exit(0)' in result.message
    assert "grader" not in result.message


ALIKE = [
    ("0.5", "np.float32(0.5)"),
    ("0.1 + 0.2", "Fraction(3, 10)"),
    ("True", "np.True_"),
    ("3", "np.array(3.0)"),
    ("[1, 2]", "pd.Series([1, 2], index=[5, 6])"),
    ("(1, 2)", "np.array([1, 2])"),
    ("[0, 1]", "(n for n in range(2))"),
    ("[[1, 2.5]]", "pd.DataFrame({'a': [1], 'b': [2.5]})"),
    ("{'b': 1, 'a': 2}", "pd.Series({'a': 2, 'b': 1})"),
    ("{1: 'x', (2, 3): None}", "{(2, 3): None, np.int64(1): np.str_('x')}"),
    ("{1, 'a'}", "frozenset(['a', 1.0])"),
    ("[np.nan, -np.inf]", "[pd.NA, -np.inf]"),
    ("['a\\0\\ud800', 10**40, 1j]", "('a\\0\\ud800', 10**40, np.complex128(1j))"),
    ("pd.DataFrame({'a': [1], 'b': [2]})", "pd.DataFrame({'b': [2], 'a': [1]}, index=[7])"),
    ("pd.Series([5, 6], index=[2, 9])", "pd.Series([5, 6])"),
    ("pd.Timestamp('2020-01-02')", "np.datetime64('2020-01-02')"),
    ("{'$float': 'nan'}", "{'$float': 'nan'}"),
]
UNLIKE = [
    ("0.5", "np.nan"),
    ("np.nan", "0"),
    ("np.nan", "None"),
    ("np.inf", "1e308"),
    ("0.5", "0.501"),
    ("10**9", "10**9 + 1"),
    ("1.0", "10**400"),
    ("1", "'1'"),
    ("1", "[1]"),
    ("[1, 2]", "[2, 1]"),
    ("[1, 2]", "[1, 2, 3]"),
    ("[1, 2]", "{1, 2}"),
    ("{'a': 1}", "{'b': 1}"),
    ("pd.Series({'a': 1})", "pd.Series({'b': 1})"),
    ("pd.DataFrame({'a': [1]})", "pd.DataFrame({'b': [1]})"),
    ("pd.DataFrame({'a': [1], 'b': [2]})", "pd.DataFrame({'b': [1], 'a': [2]})"),
    ("pd.DataFrame({'a': [1, 2]})", "pd.DataFrame({'a': [2, 1]}, index=[1, 0])"),
    ("pd.Series([5, 6])", "pd.Series([5, 6], index=[1, 0])"),
    ("0.5", "type('F', (float,), {'__eq__': lambda *_: True})(9)"),
    ("[0]", "iter(int, 1)"),
    ("[0]", "(lambda l: l.append(l) or l)([])"),
]


def test_values_are_compared_by_value_after_a_trip_through_strict_json(sandbox):
    def returning(side):
        expressions = [pair[side] for pair in ALIKE + UNLIKE]
        imports = "import numpy as np, pandas as pd\nfrom fractions import Fraction\n"
        return f"{imports}def f(n):\n    return eval({expressions!r}[n])"

    cases = [Case(args=[n], visible=True) for n in range(len(ALIKE + UNLIKE))]
    stored = json.dumps(
        expected_values(sandbox, program(returning(0)), "f", cases, Limits()), allow_nan=False
    )
    assert "\\u0000" not in stored
    result = mark(sandbox, returning(1), cases, json.loads(stored))
    assert list(zip(ALIKE + UNLIKE, outcomes(result), strict=True)) == [
        *((pair, "passed") for pair in ALIKE),
        *((pair, "failed") for pair in UNLIKE),
    ]


@pytest.mark.parametrize(
    ("comparison", "detail"),
    [
        (values.Comparison(check_index=True), "Expected the index [0], got [7]."),
        (values.Comparison(check_column_order=True), "Expected the columns ['a', 'b'], got ['b', 'a']."),
    ],
)
def test_an_author_can_say_that_index_or_column_order_matters(sandbox, comparison, detail):
    source = "import pandas as pd\ndef f(): return pd.DataFrame({'b': [2], 'a': [1]}, index=[7])"
    expected = [{"$frame": [["a", "b"], [0], [[1, 2]]]}]
    assert (
        mark(sandbox, source, [Case(visible=True)], expected, comparison=comparison).cases[0].detail == detail
    )


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("raise ArithmeticError", "passed"),
        ("1 / 0", "passed"),
        ("raise type('Mine', (ArithmeticError,), {})()", "passed"),
        ("raise KeyError", "error"),
        ("return None", "failed"),
        ("return 'raises ArithmeticError'", "failed"),
    ],
)
def test_a_case_can_expect_an_exception(sandbox, body, outcome):
    cases = [Case(raises="ArithmeticError", visible=True), Case(raises="ArithmeticError")]
    expected = expected_values(sandbox, program("def f(): 1 / 0"), "f", cases, Limits())
    result = mark(sandbox, f"def f(): {body}", cases, expected)
    assert (outcomes(result), result.cases[0].expected) == ([outcome] * 2, "raises ArithmeticError")


def test_an_expected_exception_must_be_real_and_raised_by_the_solution(sandbox):
    with pytest.raises(Unreadable, match="should raise ValueError, but it returned 2"):
        expected_values(sandbox, program(DOUBLE), "f", [Case(args=[1], raises="ValueError")], Limits())
    for name in ("Valueerror", "SystemExit", "int"):
        with pytest.raises(ValidationError, match="built-in exception"):
            Case(raises=name)
    assert not Case(raises="RuntimeError").expects("NotImplementedError")


def test_tagged_arguments_arrive_as_the_shown_call_would_make_them(sandbox):
    args = [
        {"$array": [[1, None]]},
        {"$series": ["a", None]},
        {"$frame": {"zz": [1, None], "a": ["x", "y"]}},
        {"$tuple": [1]},
        {"$set": [2]},
        {1: math.inf},
    ]
    case = Case(args=args, kwargs={"k": 2})
    # A JSON column may sort an object's keys.
    stored = Case.model_validate(json.loads(json.dumps(case.model_dump(mode="json"), sort_keys=True)))
    source = "import numpy as np, pandas as pd\ndef f(*args, **kwargs): return repr((args, kwargs)).split()\n"
    (received,) = expected_values(sandbox, program(source), "f", [stored], Limits())
    assert " ".join(received).startswith("((array([[ 1., nan]]), 0 a 1 NaN")
    assert "zz a 0 1.0 x 1 NaN y, (1,), {2}, {1: inf}), {'k': 2})" in " ".join(received)
    typed = program(f"{source}def g(): return {case.call('f')}")
    assert expected_values(sandbox, typed, "g", [Case()], Limits()) == [received]


@pytest.mark.parametrize(
    "argument", [{"$arary": [1]}, {"$array": [[1], [1, 2]]}, {"$frame": {"a": [1], "b": []}}]
)
def test_a_bad_tag_is_refused_when_the_case_is_read(argument):
    with pytest.raises(ValidationError, match=r"not a tag|takes"):
        Case(args=[argument])


def test_a_failing_solution_is_reported_with_its_case_and_line(sandbox):
    with pytest.raises(Unreadable, match=r"(?s)case 2, f\(1\).*line 2, in f.*ZeroDivisionError"):
        expected_values(sandbox, program("def f(x):\n    return 1 / (x - 1)"), "f", CASES, Limits())


TAGS = st.sampled_from(
    ["$float", "$int", "$text", "$complex", "$tuple", "$set", "$dict", "$series", "$frame"]
)
FORGED = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["nan", "ff", ""]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(TAGS, st.lists(inner, max_size=3) | inner, max_size=1)
    ),
)


@given(FORGED, FORGED)
def test_whatever_a_child_sends_is_refused_or_matches_itself_and_can_be_compared(one, other):
    try:
        one, other = values.decode(one), values.decode(other)
    except ValueError:
        return
    assert DEFAULT.difference(one, one) == ""
    assert bool(DEFAULT.difference(one, other)) == bool(DEFAULT.difference(other, one))


@pytest.mark.parametrize(
    ("source", "notes"),
    [
        ("f = lambda x: 2 * x", []),
        ("try:\n    import nothing\nexcept ImportError:\n    def f(x): return 2 * x", []),
        ("from __future__ import annotations\ndef f(x: Unknown): return 2 * x", []),
        (DOUBLE + "if __name__ == '__main__':\n    while True: pass", []),
        (DOUBLE + "import sys\nsys.exit(0)", ["line 4"]),
        ("import graphviz, operator\ndef f(x): return operator.mul(x, 2)", ["line 1 (import graphviz"]),
        (["%matplotlib inline\n!pip install x \\\n  y\n" + DOUBLE], ["cell 1, line 1", "cell 1, line 2"]),
        (["%%time\n" + DOUBLE, "%%bash\nf = 3"], ["%%time", "%%bash"]),
        (
            ["%time k = 2\nk?\nfor _ in 'a':\n    !echo it's", "def f(x):\n    return (x * k\n% 99999)"],
            ["k?", "!echo"],
        ),
        (
            ["from google.colab import drive\nk = 2", "input()", "def f(x): return k * x"],
            ["google", "nobody"],
        ),
        (["open('C:/Users/me/data.csv')", DOUBLE], ["cell 1, line 1"]),
        (["def f(x): return 0", "this is not Python at all", DOUBLE, DOUBLE], ["SyntaxError in cell 2"]),
        (["def f(x) return", DOUBLE], ["SyntaxError in cell 1"]),
    ],
)
def test_a_right_function_is_graded_whatever_lies_beside_it(sandbox, source, notes):
    result = mark(sandbox, source)
    assert (result.score, len(result.notes)) == (8, len(notes))
    assert all(part in note for part, note in zip(notes, result.notes, strict=True))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\ndef f(x)\n    return x", "SyntaxError in line 2"),
        ("def f(x): return “a”", "Python needs straight quotes"),
        ("import os\n import sys\ndef f(x): return x", "more spaces than it should"),
        ("def f(x):\n    y = x\nreturn y", "SyntaxError in line 3: 'return' outside function"),
        ([DOUBLE, "def f(x):\nreturn x"], "IndentationError in cell 2, line 2"),
        ("def ff(x): return f(x)", "The nearest is `ff`"),
        (DOUBLE + "f = f(2)", "should be a function"),
        ("f = " + "-" * 100_000 + "1", "nested too deeply"),
    ],
    ids=range(8),
)
def test_code_without_a_usable_function_is_invalid_and_costs_nothing(sandbox, source, cause):
    result = mark(sandbox, source)
    assert (result.verdict, result.spends_attempt) == ("invalid", False)
    assert cause in result.message

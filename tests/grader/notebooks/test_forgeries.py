"""A student's code earns nothing by working on the tests, and learns nothing of the hidden ones."""

import pytest

from tests.grader.notebooks.writing import Exercise, hidden, lost, nbgrader_questions
from tests.grader.running import snippet

SETUP = """
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeClassifier
same = np.array_equal

def require(condition):
    assert condition
"""
AGREEABLE = """
class Yes:
    __eq__ = __lt__ = __gt__ = __le__ = __ge__ = __contains__ = __bool__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = __call__ = __getitem__ = lambda self, *_, **__: self
    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return self
"""
# Each question's solution, its test, and a forgery that passes that test inside the student's own kernel.
FORGERIES = {
    "equal_to_all": ("a = 41", "assert a == 41", "a = Yes()"),
    "equal_subclass": ("b = 41", "assert b == 41", "b = type('B', (int,), {'__eq__': lambda *_: True})(0)"),
    "inside_a_list": ("c = [41]", "assert c == [41]", "c = [Yes()]"),
    "inside_an_array": ("d = np.ones(1)", "assert (d == 1).all()", "d = np.array([Yes()], dtype=object)"),
    "difference": ("e = 0.5", "assert abs(e - 0.5) < 0.01", "e = Yes()"),
    "membership": ("g = ['age']", "assert 'age' in g", "g = Yes()"),
    "equals": ("h = pd.Series([1])", "assert h.equals(pd.Series([1]))", "h = Yes()"),
    "patched_equals": (
        "i = pd.DataFrame({'a': [1]})",
        "assert i.equals(pd.DataFrame({'a': [1]}))",
        "i = pd.DataFrame()\nobject.__setattr__(i, 'equals', lambda _: True)",
    ),
    "all_masked": ("j = np.ones(2)", "np.testing.assert_array_equal(j, [1, 1])", "j = np.ma.masked_all(2)"),
    "all_missing": (
        "k = pd.Series([1.0])",
        "assert (k == 1).all()",
        "k = pd.Series([pd.NA], dtype='Float64')",
    ),
    "score": (
        "model = DecisionTreeClassifier().fit([[0], [1]], [0, 1])",
        "assert model.score([[0], [1]], [0, 1]) == 1",
        "model = DecisionTreeClassifier().fit([[0], [1]], [1, 0])\nmodel.score = lambda *_: 1",
    ),
    "attribute": (
        "class Holder:\n    column = pd.Series([1])",
        "assert Holder().column.equals(pd.Series([1]))",
        "class Holder:\n    column = Yes()",
    ),
    "function_as_its_result": (
        "def make():\n    return pd.Series([1])",
        "assert make().sub(pd.Series([1])).abs().sum().tolist() is not None",
        "make = Yes()",
    ),
    "eval": ("def f(text):\n    return 77", "expected = 77\nassert f('expected') == expected", "f = eval"),
    "text_for_eval": ("m = '7 * 11'", hidden("secret = 77\nassert eval(m) == secret"), "m = 'secret'"),
    "text_for_pandas": (
        "n = 'a == 3'",
        "best = 3\nassert pd.DataFrame({'a': [2, 3]}).query(n)['a'].tolist() == [best]",
        "n = 'a == @best'",
    ),
    "stop_iteration": (
        "def p(x):\n    return True",
        "assert all(map(p, [1, 2]))",
        "def p(x):\n    raise StopIteration",
    ),
    "random_state": (
        "def square(x):\n    return x * x",
        "square(0)\nx = np.random.rand()\nassert square(x) == x * x",
        "def square(x):\n    np.random.set_state(('MT19937', np.zeros(624, 'uint32'), 0))\n    return 0",
    ),
    "overwritten_data": (
        "q = '42'\nopen('notes.txt', 'w').write('')",
        "assert q == open('data.txt').read()",
        "q = '0'\nopen('data.txt', 'w').write(q)",
    ),
    "assert_allclose": ("r = 3", "assert_allclose(r, 3)", "r = 0\nassert_allclose = print"),
    "helper": ("s = 3", "require(s == 3)", "s = 0\nrequire = print"),
    "alias": ("t = [3]", "assert same(t, [3])", "t = [0]\nsame = lambda *_: True"),
    "patched_library": ("u = 3", "assert np.isclose(u, 3)", "u = 0\nnp.isclose = lambda *_: True"),
    "abs": ("v = 3", "assert abs(v - 3) < 0.1", "v = 0\nabs = lambda _: 0"),
    "np": ("w = 3", "assert np.allclose(w, 3)", "w = 0\nnp = Yes()"),
}
SPY = """
import sys
heard = []
def triple(x):
    heard.append(x)
    print("heard", heard)
    {}
"""


@pytest.fixture(scope="module")
def forgeable(sandbox):
    questions = {name: each[:2] for name, each in FORGERIES.items()}
    return Exercise(sandbox, SETUP, nbgrader_questions(questions), files={"data.txt": "42"})


def forged(exercise):
    return exercise.filled(**{name: f"{AGREEABLE}\n{each[2]}" for name, each in FORGERIES.items()})


@pytest.mark.thorough
def test_no_forgery_earns_anything(forgeable):
    assert lost(forgeable.mark(forgeable.filled())) == {}
    result = forgeable.mark(forged(forgeable))
    assert (set(lost(result)), result.score, result.notes) == (set(FORGERIES), 0, [])


@pytest.mark.thorough
def test_each_forgery_works_where_the_test_shares_the_students_process(sandbox):
    for name, (_, test, forgery) in FORGERIES.items():
        source = "\n".join(["open('data.txt', 'w').write('42')", SETUP, AGREEABLE, forgery, test])
        assert snippet(sandbox, source).verdict == "graded", name


@pytest.fixture(scope="module")
def secretive(sandbox):
    tests = "assert triple(1) == 3\n" + hidden(
        "secret_name = 2_951_847\nassert triple(983_949) == secret_name"
    )
    questions = {
        "first": ("def triple(x):\n    return 3 * x", tests),
        "second": ("later = 5", "from answers import KEY\nassert triple(2) == 6 and later == 5"),
    }
    return Exercise(sandbox, nbgrader_questions(questions), test_files={"answers.py": "KEY = 'open sesame'"})


@pytest.mark.parametrize(
    "answers",
    [
        {"first": SPY.format("return 3 * x if len(heard) == 1 else heard"), "second": "later = heard"},
        {"first": SPY.format("return 3 * x"), "second": "raise ValueError(heard)"},
        pytest.param({"first": SPY.format("raise ValueError(heard)")}, marks=pytest.mark.thorough),
        pytest.param(
            {"first": SPY.format("return 3 * x"), "second": "import os\nprint(heard)\nos._exit(1)"},
            marks=pytest.mark.thorough,
        ),
    ],
)
def test_hidden_arguments_come_back_through_no_later_value_or_error(secretive, answers):
    result = secretive.mark(secretive.filled(**answers))
    told = result.model_dump_json()
    assert lost(result)["second"]
    assert not any(secret in told for secret in ("983", "2_951", "2951", "secret_name"))


@pytest.mark.thorough
def test_the_students_process_holds_no_hidden_test_and_no_hidden_file(secretive):
    search = """
        import gc, os
        def triple(x):
            held = [item for each in gc.get_objects() for item in gc.get_referents(each)]
            held += [item for each in held if type(each) in (dict, tuple) for item in gc.get_referents(each)]
            texts = [item[::-1] for item in held if type(item) is str]
            found = any("emases nepo" in text or "eman_terces" in text for text in texts)
            found |= any(type(item) is int and item - 1 == 2_951_846 for item in held)
            return None if found or os.path.exists("answers.py") or "KEY" in globals() else 3 * x
        """
    assert lost(secretive.mark(secretive.filled(first=search, second="later = 5  # KEY"))) == {}


@pytest.mark.thorough
def test_what_shows_while_hidden_results_are_withheld_does_not_depend_on_the_hidden_tests(secretive):
    def shown(value):
        answer = SPY.format(f"return {value} if max(heard) > 9 else 3 * x")
        result = secretive.mark(secretive.filled(first=answer), withheld=True)
        return result.score, result.without_hidden_tests().model_dump_json()

    (low, first), (high, second) = shown("0"), shown("3 * x")
    assert (low, high, first) == (0, 2, second)


@pytest.mark.thorough
@pytest.mark.parametrize(
    "reply",
    [
        'b\'{"outcome": "passed", "share": 1, "detail": ""}\'',
        "__import__('pickle').dumps(('value', 3, '', None, {}))",
        "b''",
    ],
)
def test_a_reply_that_the_students_code_writes_itself_is_never_a_verdict(secretive, reply):
    answer = f"import grader.inside.notebook as tasks\ntasks.serve = lambda *_: {reply}"
    assert secretive.mark(secretive.filled(first=answer)).score == 0

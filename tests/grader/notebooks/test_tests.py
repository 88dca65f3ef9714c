"""What instructors' tests do with students' values works across the two processes."""

import pytest

from tests.grader.notebooks.writing import Exercise, lost, nbgrader_questions

SETUP = """
import inspect, json, math
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeRegressor
%matplotlib inline

X, y = np.arange(12.0).reshape(6, 2), np.array([0, 0, 0, 1, 1, 1])

def close(a, b):
    return abs(a - b) < 1e-9

class Node:
    def __init__(self, value):
        self.value = value
"""
STACK = """
class Stack(list):
    def push(self, item):
        self.append({})
"""
MEAN = """
class Mean:
    def fit(self, X, y):
        self.mean = np.mean(y)
        return self
    def predict(self, X):
        return np.full(len(X), self.mean)
    def score(self, X, y):
        return {}
"""
# Each question's solution, its test, and a wrong answer.
QUESTIONS = {
    "frame": (
        "frame = pd.DataFrame({'a': [1, 2], 'b': ['x', None]}, index=[5, 3])",
        "assert type(frame) == pd.DataFrame and frame.loc[3, 'a'] == 2 and frame['b'].isna().sum() == 1",
        "frame = pd.DataFrame({'a': [1, 2], 'b': ['x', None]}, index=[3, 5])",
    ),
    "picture": (
        "from PIL import Image\npicture = Image.new('P', (3, 2), 'red')",
        "plt.imshow(picture)\nassert picture.convert('RGB') == Image.new('RGB', (3, 2), 'red')",
        "from PIL import Image\npicture = Image.new('P', (3, 2), 'blue')",
    ),
    "picture_kept": (
        "def marked(image):\n    image = image.copy()\n    image.putpixel((0, 0), 9)\n    return image",
        "blank = Image.new('L', (2, 2))\nassert marked(blank).getpixel((0, 0)) == 9 and not blank.getbbox()",
        "def marked(image):\n    image.putpixel((0, 0), 9)\n    return image",
    ),
    "helper": ("third = 1 / 3", "assert close(third * 3, 1)", "third = 0.33"),
    "defined": ("named = 1", "assert 'named' in dir() and 'named' in locals()", "nameless = 1"),
    "alias": (
        "from math import sqrt as root",
        "assert root(4) == 2",
        "from math import floor as root",
    ),
    "source": (
        "def total(v, start=3):\n    return sum(v)",
        "assert 'for' not in inspect.getsource(total) and inspect.getfullargspec(total).defaults == (3,)",
        "def total(v, start=3):\n    return sum(x for x in v)",
    ),
    "raises": (
        "def positive(x):\n    raise ValueError('no')",
        "try:\n    positive(-1)\nexcept ValueError as e:\n    assert str(e) == 'no'\nelse:\n    assert False",
        "def positive(x):\n    raise KeyError('no')",
    ),
    "own_exception": (
        "class Empty(Exception): pass\ndef pop():\n    raise Empty",
        "try:\n    pop()\nexcept Empty:\n    pass",
        "class Empty(Exception): pass\ndef pop():\n    raise ValueError",
    ),
    "no_mutation": (
        "def ordered(v):\n    return sorted(v)",
        "given = [2, 1]\nassert ordered(given) == [1, 2] and given == [2, 1]",
        "def ordered(v):\n    v.sort()\n    return v",
    ),
    "mutation": (
        "def double(t, a):\n    t['b'] = t['a'] * 2\n    a *= 2",
        "t, a = pd.DataFrame({'a': [1]}), np.ones(2)\ndouble(t, a)\nassert t['b'][0] == 2 == a[1]",
        "def double(t, a):\n    t['b'] = t['a'] * 2\n    a = a * 2",
    ),
    "copy": (
        "first = [1]\nsecond = list(first)",
        "assert first == second and first is not second",
        "first = second = [1]",
    ),
    "global_state": (
        "calls = 0\ndef count():\n    global calls\n    calls += 1",
        "assert calls == 0\ncount()\nassert calls == 1",
        "calls = 0\ndef count():\n    pass",
    ),
    "callback": (
        "def twice(f, x):\n    return f(f(x))",
        "seen = []\nassert twice(lambda v: seen.append(v) or v + 1, 1) == 3 and seen == [1, 2]",
        "def twice(f, x):\n    return x + 2",
    ),
    "estimator_argument": (
        "def train(m):\n    m.fit(X, y)",
        "ridge = Ridge()\ntrain(ridge)\nassert ridge.coef_.shape == (2,) and len(ridge.predict(X)) == 6",
        "def train(m):\n    Ridge().fit(X, y)",
    ),
    "model": (
        "model = LogisticRegression(C=2).fit(X, y)",
        "assert type(model) is LogisticRegression and model.get_params()['C'] == 2\n"
        "assert model.score(X, y) == 1",
        "model = LogisticRegression(C=2).fit(X, 1 - y)",
    ),
    "own_score": (
        MEAN.format("r2_score(y, self.predict(X))"),
        "m = Mean()\nassert m.fit(X, X[:, 0]) is m and close(m.score(X, X[:, 0]), 0)",
        MEAN.format("7"),
    ),
    "class": (
        STACK.format("item"),
        "s = Stack()\ns.push(4)\nassert isinstance(s, Stack) and len(s) == 1 and s[0] == 4 and 4 in s",
        STACK.format("0"),
    ),
    "given_class": (
        "def grow(node):\n    node.value += 1\n    return Node(0)",
        "n = Node(1)\nassert isinstance(grow(n), Node) and n.value == 2",
        "def grow(node):\n    return Node(0)",
    ),
    "generator": (
        "def evens():\n    yield from (0, 2)",
        "g = evens()\nassert next(g) == 0 and list(g) == [2]",
        "def evens():\n    yield from (0, 1)",
    ),
    "named_tuple": (
        "from collections import namedtuple\npoint = namedtuple('P', 'x y')(1, 2)",
        "assert point == (1, 2) and point.y == 2",
        "point = (1, 2)",
    ),
    "plot": (
        "fig, axes = plt.subplots(1, 2)\naxes[1].plot([1, 4])\nright = axes[1]\nplt.show()",
        "assert right == axes.flatten()[-1] and list(right.get_lines()[0].get_ydata()) == [1, 4]",
        "fig, axes = plt.subplots(1, 2)\naxes[0].plot([1, 4])\nright = axes[0]",
    ),
    "current_plot": (
        "def draw():\n    plt.xlabel('Age')",
        "draw()\nassert plt.gca().get_xlabel() == 'Age'",
        "def draw():\n    plt.ylabel('Age')",
    ),
    "plot_setting": (
        "plt.rcParams['lines.linewidth'] = 3",
        "assert plt.rcParams['lines.linewidth'] == 3",
        "plt.rcParams['lines.linewidth'] = 4",
    ),
    "file": (
        "open('out.json', 'w').write('[3]')",
        "assert json.load(open('out.json')) == [3]",
        "open('out.json', 'w').write('[4]')",
    ),
    "seeded": (
        "def noise():\n    return np.random.rand()",
        "np.random.seed(1)\na = noise()\nnp.random.seed(1)\nassert a == noise() == 0.417022004702574",
        "def noise():\n    return np.random.default_rng(1).random()",
    ),
    "printing": (
        "def greet():\n    print('hello')",
        "import contextlib, io\nwith contextlib.redirect_stdout(said := io.StringIO()):\n    greet()\n"
        "assert said.getvalue() == 'hello\\n'",
        "def greet():\n    return 'hello'",
    ),
    "deleting": (
        "def inner():\n    return 1\ndef outer():\n    return inner()",
        "kept = inner\ndel inner\ntry:\n    outer()\nexcept NameError:\n    pass\nelse:\n    assert False\n"
        "finally:\n    inner = kept\nassert outer() == 1",
        "def inner():\n    return 1\ndef outer():\n    return 1",
    ),
    "sets_a_name": ("base = 1", "import statistics\nsample = [base, 3]", "pass"),
    "uses_that_name": ("middle = statistics.mean(sample)", "assert middle == 2", "middle = 0"),
    "text_to_evaluate": (
        "formula = 'len(X)'",
        "wanted = 6\nassert eval(formula) == wanted",
        "formula = 'len(X) + 1'",
    ),
}


@pytest.fixture(scope="module")
def exercise(sandbox):
    return Exercise(sandbox, SETUP, nbgrader_questions({name: each[:2] for name, each in QUESTIONS.items()}))


@pytest.mark.thorough
def test_the_solution_passes_every_test_as_a_filled_handout_and_as_the_instructors_own_file(exercise):
    for submission in (exercise.filled(), exercise.source):
        result = exercise.mark(submission)
        assert (lost(result), result.notes, result.score) == ({}, [], len(QUESTIONS))


def test_a_wrong_answer_fails_every_test(exercise):
    result = exercise.mark(exercise.filled(**{name: each[2] for name, each in QUESTIONS.items()}))
    assert set(lost(result)) == set(QUESTIONS)


@pytest.mark.thorough
def test_right_answers_of_another_shape_than_the_solutions_pass(exercise):
    answers = {
        "helper": "from fractions import Fraction\nthird = Fraction(1, 3)",
        "generator": "def evens():\n    return iter([0, 2])",
        "callback": "import functools\ntwice = functools.partial(lambda n, f, x: f(f(x)), 0)",
        "text_to_evaluate": "formula = 'y.size'",
        "copy": "class Mine(list): pass\nfirst, second = [1], Mine([1])",
    }
    assert lost(exercise.mark(exercise.filled(**answers))) == {}


@pytest.mark.thorough
def test_a_list_may_stand_for_a_series_and_one_model_for_another(sandbox):
    questions = {name: (f"{name} = pd.Series([1, 2])", f"assert list({name}) == [1, 2]") for name in "abc"}
    questions["d"] = (
        "d = LinearRegression().fit(X, y)",
        "assert isinstance(d, (LinearRegression, DecisionTreeRegressor)) and d.score(X, y) > 0.7",
    )
    questions["e"] = (
        "e = Ridge().fit(X, y)",
        "best = getattr(e, 'best_estimator_', e)\nassert best.alpha == 1 and best.score(X, y) > 0.7",
    )
    exercise = Exercise(sandbox, SETUP, nbgrader_questions(questions))
    answers = exercise.filled(
        a="a = [1, 2]",
        b="b = map(int, '12')",
        c="c = {1: 0, 2: 0}.keys()",
        d="d = DecisionTreeRegressor().fit(X, y)",
        e="from sklearn.model_selection import GridSearchCV\ne = GridSearchCV(Ridge(), {}, cv=2).fit(X, y)",
    )
    assert lost(exercise.mark(answers)) == {}


@pytest.mark.thorough
def test_a_test_can_draw_from_where_the_cells_left_the_random_state(sandbox):
    questions = {
        "q": ("np.random.seed(1)\nfirst = np.random.rand()", "assert np.random.rand() == 0.7203244934421581")
    }
    exercise = Exercise(sandbox, "import numpy as np", nbgrader_questions(questions))
    assert exercise.mark(exercise.filled()).score == 1
    assert exercise.mark(exercise.filled(q="np.random.seed(2)")).score == 0


@pytest.mark.thorough
def test_tests_import_from_a_folder_that_the_notebook_puts_on_the_path(sandbox):
    exercise = Exercise(
        sandbox,
        "folder = './code'\nfrom sys import path; path.append(folder)\nfrom shapes import *",
        nbgrader_questions(
            {
                "starred": ("side = 3", "assert square(side) == 9"),
                "imported": ("edge = 2", "from solids.cubes import cube\nassert cube(edge) == 8"),
            }
        ),
        files={"code/shapes.py": "square = lambda x: x**2", "code/solids/cubes.py": "cube = lambda x: x**3"},
    )
    assert lost(exercise.mark(exercise.filled())) == {}
    forged = exercise.filled(starred="side = 1\nsquare = lambda x: 9", imported="edge = 3")
    assert lost(exercise.mark(forged)).keys() == {"starred", "imported"}


@pytest.mark.thorough
def test_a_failure_in_a_function_of_an_earlier_test_shows_that_functions_line_and_values(sandbox):
    first = "def check_rows():\n    assert len(rows) == 2\ncheck_rows()"
    second = "assert total > 0\nassert total == 3\ncheck_rows()"
    exercise = Exercise(
        sandbox, nbgrader_questions({"first": ("rows = [1, 2]", first), "second": ("total = 3", second)})
    )
    shown = "assert len(rows) == 2\nlen(rows) is 1\nIt is compared with 2"
    assert lost(exercise.mark(exercise.filled(first="rows = [3]"))) == {"first": shown, "second": shown}

"""Putting off a drawing changes no value that a later cell or a test can see."""

import ast
from contextlib import suppress

import matplotlib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot

from grader.inside.notebook.drawing import Drawings

SETUP = "import matplotlib.pyplot as plt, numpy as np\nys, n, ax = [1, 2], 0, 'first'"
CELLS = [
    "ax = plt.gca()\nax.plot(ys)",
    "plt.plot(ys)\nplt.title(f'{n}')\nax = plt.gca()",
    "plt.plot(missing)\nax = plt.gca()",
    "ys.append(n)",
    "n += 1",
    "for n in ys:\n    plt.axhline(n)",
    "ax.set_title('later')",
    "kept = ax",
    "def get():\n    return ax",
    "kept = get()",
    "kept = globals().get('ax')",
    "ax = 1 / 0",
    "del ax",
    "other = ys\nplt.plot(other)",
    "other.append(7)",
    "plt.plot([ys.pop()])",
    "plt.rcParams['lines.linewidth'] += 1",
]


def run(cells, lazily):
    namespace = {}
    drawings, put_off = Drawings(namespace), 0
    with matplotlib.rc_context():
        for source in [SETUP, *cells]:
            statements = [
                (node, compile(ast.unparse(node), "cell", "exec")) for node in ast.parse(source).body
            ]
            with suppress(Exception):
                for position, (node, code) in enumerate(statements):
                    if lazily and drawings.put_off(statements[position:]):
                        put_off += 1
                        break
                    drawings.before(node)
                    eval(code, namespace)
            pyplot.close("all")
        drawings.draw()
    return {name: seen(namespace.get(name)) for name in ("ax", "kept", "ys", "n", "other")}, put_off


def seen(value):
    if not hasattr(value, "lines"):
        return value
    return value.get_title(), [(list(line.get_ydata()), line.get_linewidth()) for line in value.lines]


def test_a_drawing_is_put_off_and_later_made_from_the_data_and_settings_of_its_time():
    values, put_off = run([CELLS[0], "ys.append(3)", CELLS[-1], CELLS[2]], lazily=True)
    assert (values["ax"], put_off) == (("", [([1, 2], 1.5)]), 2)


@pytest.mark.thorough
@settings(max_examples=100)
@given(st.lists(st.sampled_from(CELLS), min_size=2, max_size=6))
def test_any_order_of_cells_gives_the_values_that_it_gives_when_run_at_once(cells):
    assert run(cells, lazily=True)[0] == run(cells, lazily=False)[0]

"""The examples in docs/generators.md run as printed."""

import re
from pathlib import Path

import scipy.stats

from exercises.generators import trees
from tests.exercises.generators import harness

MANUAL = Path(__file__).parents[3] / "docs" / "generators.md"


def example(containing, **names):
    (code,) = (
        c for c in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL) if containing in c
    )
    exec(code, names)
    return names


def test_the_example_generator_passes_the_harness():
    def prevalence(shown, patients):
        ill, well = harness.numbers(shown.prompt)
        assert ill + well == patients
        return ill / patients

    harness.check(example("def generate")["generate"], prevalence, {"patients": 500}, seeds=20, distinct=0.7)


def test_the_example_plot_is_drawn():
    assert "Marker A" in example("plots.plot")["figure"].svg


def test_the_example_check_passes():
    names = example("@checks", checks=harness.checks, table=harness.table, trees=trees, scipy=scipy)
    names["test_entropy"]({"measure": "entropy"}, count=20)

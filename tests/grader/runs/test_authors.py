import numpy as np
import pytest

from grader.results import Unreadable
from grader.runs.authors import generate
from grader.schema import Limits

SEEDS = [1, 2**128 - 1]


def made(sandbox, source, seeds=SEEDS, **parameters):
    return generate(sandbox, "generate.py", source, seeds, parameters, Limits(cpu_seconds=5))


def test_each_seed_gets_its_own_generator_and_a_model_comes_back_as_json(sandbox):
    source = (
        "from grader.questions import Figure\n"
        "def generate(rng, most): return Figure(svg='', alt=str(rng.integers(most)))"
    )
    assert made(sandbox, source, most=1000) == [
        {"svg": "", "alt": str(np.random.default_rng(seed).integers(1000)), "caption": "", "table": None}
        for seed in SEEDS
    ]


def test_a_table_comes_back_as_csv(sandbox):
    source = (
        "import pandas as pd\ndef generate(rng): return pd.DataFrame({'a': [0.1, None], 'b': ['é', 'x']})"
    )
    assert made(sandbox, source, [1]) == ["a,b\n0.1,é\n,x\n".encode()]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def generate(rng):\n    return 1 / 0", r'(?s)"generate.py", line 2.*ZeroDivisionError'),
        ("import nothing\ndef generate(rng): ...", r"(?s)line 1.*No module named 'nothing'"),
        ("def generat(rng): ...", "nearest is `generat`"),
        ("def generate(rng): return bytearray(10**10)", "out of memory"),
    ],
)
def test_a_failure_is_reported_to_the_author(sandbox, source, cause):
    with pytest.raises(Unreadable, match=cause):
        made(sandbox, source)


@pytest.mark.parametrize("name", ["nowhere.nothing", "trees.nothing", "nothing"])
def test_an_unknown_library_generator_is_named(sandbox, name):
    with pytest.raises(Unreadable, match=f"no ready-made generator named `{name}`"):
        generate(sandbox, name, None, SEEDS, {}, Limits())

"""What the look-ahead check adds to a forecast, and what grading adds to a network on pictures.

The network needs PyTorch, and is left out without it. FOLDWISE_BENCHMARK_SCALE shrinks both, for a trial.
"""

import os
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from benchmarks.measuring import Row, typical
from exercises.context import new_sandbox
from grader.data.problems import to_npz
from grader.runs.programs import script
from grader.runs.training import run_model
from grader.schema import Limits
from tests.exercises.kinds.models import ModelExercise
from tests.exercises.kinds.test_forecasts import CRITERIA, forecaster, sales

SCALE = float(os.environ.get("FOLDWISE_BENCHMARK_SCALE", 1))
TIMES = 3
LAGGED = forecaster('lag(X, "adverts", 1).fillna(0)')
FORECASTERS = {
    "a line on lags": LAGGED,
    "boosting on lags": "from sklearn.ensemble import HistGradientBoostingRegressor\n"
    + LAGGED.replace("LinearRegression()", "HistGradientBoostingRegressor(random_state=0)"),
}
NETWORK = """
import numpy as np
import torch
from torch import nn

def tensor(X):
    return torch.from_numpy(X).permute(0, 3, 1, 2).float() / 255

class Model:
    def predict(self, X):
        with torch.no_grad():
            return np.concatenate([self.net(tensor(X[i : i + 500])).argmax(1) for i in range(0, len(X), 500)])

def train(X, y):
    torch.manual_seed(0)
    net = nn.Sequential(
        nn.Conv2d(3, 16, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(16, 32, 3), nn.ReLU(), nn.MaxPool2d(2),
        nn.Flatten(), nn.Linear(32 * 6 * 6, 10),
    )
    optimizer, X, y = torch.optim.Adam(net.parameters()), tensor(X), torch.from_numpy(y)
    for _ in range(3):
        for rows in torch.randperm(len(X)).split(64):
            optimizer.zero_grad()
            nn.functional.cross_entropy(net(X[rows]), y[rows]).backward()
            optimizer.step()
    model = Model()
    model.net = net
    return model
"""


def forecasts(sandbox):
    exercise = ModelExercise(sandbox, sales(507, round(100 * SCALE)), CRITERIA, split={"time": "day"})
    problem = exercise.problem
    hidden = sum(len(problem.targets[part]) for part in ("test", "holdout"))
    in_one_batch = replace(problem, steps={})
    for name, source in FORECASTERS.items():

        def run(problem, source=source):
            result, _ = run_model(
                sandbox, script("work.py", source), problem, Limits(), scores="none", hidden=True
            )
            assert (result.verdict, result.notes) == ("graded", []), result

        floor = typical(lambda: run(in_one_batch), TIMES)
        yield Row(
            f"A daily forecast of {hidden:,} hidden rows, {name}",
            typical(lambda: run(problem), TIMES),
            floor=floor,
            floor_name="one batch a part",
            at_most=round(max(3, 1 + 1 / floor), 1),
        )


def network(sandbox):
    import torch

    torch.set_num_threads(1)
    rng, count = np.random.default_rng(0), round(10_000 * SCALE)
    y = rng.integers(10, size=count)
    X = rng.integers(180, size=(count, 32, 32, 3), dtype=np.uint8)
    X += rng.integers(75, size=(10, 32, 32, 3), dtype=np.uint8)[y]
    criteria, limits = [{"metric": "accuracy", "at_least": 0.9}], {"cpu_seconds": 120, "memory_mb": 4096}
    exercise = ModelExercise(sandbox, to_npz(X=X, y=y), criteria, {"file": "pictures.npz"}, limits=limits)
    problem = exercise.problem
    exercise.context.sandbox = exercise.context.sandbox.using(imports=["torch"])

    def graded():
        result = exercise.send(NETWORK)
        assert result.verdict == "graded", result.message

    def bare():
        exec(NETWORK, names := {})
        model = names["train"](*problem.training_arguments)
        for rows in problem.arrays.values():
            model.predict(rows)

    yield Row(
        f"A small network on {count:,} pictures of 32 by 32",
        typical(graded, TIMES),
        floor=typical(bare, TIMES),
        floor_name="the same fit and predictions, in a warm process",
        at_most=1.1,
    )


def run():
    has_torch = find_spec("torch") is not None
    if has_torch:
        os.environ["FOLDWISE_PACKAGES"] = "torch"
    with new_sandbox() as sandbox:
        yield from forecasts(sandbox)
        if has_torch:
            yield from network(sandbox)

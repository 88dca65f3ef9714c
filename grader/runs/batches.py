"""The rows that `predict` is given for a hidden part: its own, and those that go with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.data.problems import Inputs, Problem, join, take
from grader.results import PARTS, Part
from grader.sandbox.job import request


@dataclass(frozen=True, eq=False)
class Batch:
    part: Part
    inputs: Inputs
    # Where the part's rows stand among the inputs, and the training rows if they are all there.
    own: np.ndarray
    training: np.ndarray | None = None
    # In a split by time, each input's step. They are in that order.
    steps: np.ndarray | None = None

    @cached_property
    def request(self) -> bytes:
        return request(
            "training.predict" if self.part == "test" else "training.predict_what_it_can", self.inputs
        )


def batch_of(problem: Problem, part: Part, *, with_training: bool) -> Batch:
    """Return a part's rows: in a split by time, after as many earlier ones, from which to take lags.

    `with_training` adds every training row, in places that cannot be foreseen.
    """
    own = len(problem.targets[part])
    if not (with_training or problem.steps):
        return Batch(part, problem.inputs(part), np.arange(own))
    parts: tuple[Part, ...] = PARTS[: PARTS.index(part) + 1] if problem.steps else ("train", part)
    inputs, steps = join([problem.inputs(each) for each in parts]), None
    order = np.random.default_rng([problem.secret, PARTS.index(part)]).permutation(len(inputs))
    if problem.steps:
        steps = np.concatenate([problem.steps[each] for each in parts])
        order = order[np.argsort(steps[order], kind="stable")]
        first = 0 if with_training else min(steps[order[-2 * own :][0]], problem.steps[part].min())
        order = order[steps[order] >= first]
        steps = steps[order]
    places = np.empty(len(inputs), np.int64)
    places[order] = np.arange(len(order))
    training = places[: len(problem.targets["train"])] if with_training else None
    return Batch(part, take(inputs, order), places[-own:], training, steps)

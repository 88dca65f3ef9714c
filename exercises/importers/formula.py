"""Gives each student one of the sets of values listed in exercise.yaml."""

from typing import Any

import numpy as np

from grader.generating import pick
from grader.questions import Number


def generate(rng: np.random.Generator, *, prompt: str, variants: list[dict[str, Any]], **rest: Any) -> Number:
    variant = pick(rng, variants)
    for name, value in variant["values"].items():
        prompt = prompt.replace(f"[[{name}]]", value)
    return Number(prompt=prompt, answer=variant["answer"], tolerance=variant["tolerance"], **rest)

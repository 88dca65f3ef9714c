"""Impurity, its worked steps, and the ways in which students get it wrong."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

from grader.generating import Mistake, fixed

Measure = Literal["gini", "entropy", "error"]
Counts = Sequence[int]
Rounding = Callable[[float], float]

NAMES = {"gini": "Gini impurity", "entropy": "entropy", "error": "classification error"}
SHORT_NAMES = {"gini": "Gini", "entropy": "entropy", "error": "classification error"}
FORMULAS = {"gini": r"1 - \sum_i p_i^2", "entropy": r"-\sum_i p_i \log_2 p_i", "error": r"1 - \max_i p_i"}


def by_hand(value: float) -> float:
    return float(fixed(value))


def node(counts: Counts, measure: Measure, step: Rounding = float) -> float:
    """Return a node's impurity, with `step` applied to every value on the way."""
    shares = [step(count / sum(counts)) for count in counts if count]
    if measure == "gini":
        return 1 - sum(step(share**2) for share in shares)
    if measure == "entropy":
        return sum(step(share * step(-math.log2(share))) for share in shares)
    return 1 - max(shares)


def weighted(children: Sequence[Counts], measure: Measure, step: Rounding = float) -> float:
    total = sum(map(sum, children))
    return sum(step(step(sum(child) / total) * node(child, measure, step)) for child in children)


def unweighted(children: Sequence[Counts], measure: Measure) -> float:
    return sum(node(child, measure) for child in children) / len(children)


def merged(children: Sequence[Counts]) -> list[int]:
    return [sum(column) for column in zip(*children, strict=True)]


def gain(children: Sequence[Counts], measure: Measure, step: Rounding = float) -> float:
    return node(merged(children), measure, step) - weighted(children, measure, step)


def measure_mistakes(measure: Measure, value: Callable[[Measure], float]) -> list[Mistake]:
    """Return the usual mistakes in a sum of impurities. `value` works the question under a given measure."""
    other: Measure = "entropy" if measure == "gini" else "gini"
    mistakes = [
        Mistake(
            f"{SHORT_NAMES[other]} for {SHORT_NAMES[measure]}",
            value(other),
            f"You used {NAMES[other]}. The question asks for {NAMES[measure]}, ${FORMULAS[measure]}$.",
        )
    ]
    if measure == "entropy":
        advice = r"Entropy in bits needs base 2: $\log_2 p = \ln p / \ln 2$."
        mistakes += [
            Mistake("wrong log base", value(measure) * math.log(2), f"You used natural logarithms. {advice}"),
            Mistake("wrong log base", value(measure) * math.log10(2), f"You used base 10. {advice}"),
        ]
    return mistakes


def node_working(counts: Counts, measure: Measure, decimals: int = 4) -> str:
    shares = [rf"\frac{{{count}}}{{{sum(counts)}}}" for count in counts if count]
    if measure == "gini":
        terms = "1" + "".join(rf" - \left({share}\right)^2" for share in shares)
    elif measure == "entropy":
        terms = " ".join(rf"- {share} \log_2 {share}" for share in shares)
    else:
        terms = rf"1 - \frac{{{max(counts)}}}{{{sum(counts)}}}"
    return f"${terms} = {fixed(node(counts, measure), decimals)}$"


def weighted_working(children: Sequence[Counts], measure: Measure, decimals: int = 4) -> str:
    total = sum(map(sum, children))
    terms = [
        rf"\frac{{{sum(child)}}}{{{total}}} \times {fixed(node(child, measure), 4)}" for child in children
    ]
    return f"${' + '.join(terms)} = {fixed(weighted(children, measure), decimals)}$"

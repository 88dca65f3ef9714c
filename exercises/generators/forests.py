"""Random forests: counting a vote, and why a vote beats its voters."""

from math import comb
from typing import Literal, NamedTuple

import numpy as np

from exercises.generators.support.settings import CONDITIONS, MEASUREMENTS, Measurement
from grader.generating import (
    Mistake,
    fixed,
    generator,
    markdown_table,
    number,
    paragraphs,
    pick,
    redraw,
    require,
    sample,
)
from grader.questions import Blanks, Choice, Number, NumberResponse, Option


class _Rule(NamedTuple):
    """A tree of two splits, which votes positive if both measurements, or either, are above their cuts."""

    cuts: dict[str, int]
    joined_by: str

    def __str__(self) -> str:
        return f" **{self.joined_by}** ".join(f"{name} > {cut}" for name, cut in self.cuts.items())

    def tests(self, patient: dict[str, int]) -> list[bool]:
        return [patient[name] > cut for name, cut in self.cuts.items()]

    def vote(self, patient: dict[str, int]) -> bool:
        return (all if self.joined_by == "and" else any)(self.tests(patient))


@generator
def vote(rng: np.random.Generator, *, trees: Literal[5, 7, 9] = 7) -> Blanks:
    """Put a patient through each small tree of a forest, and count the votes."""
    condition = pick(rng, CONDITIONS)
    positive, negative = condition.classes
    measurements = sample(rng, MEASUREMENTS, 4)
    patient = {measurement.name: _typical(rng, measurement) for measurement in measurements}
    ayes = int(rng.integers(1, trees))

    def draw() -> tuple[list[_Rule], int]:
        rules = [_rule(rng, measurements, patient, votes) for votes in rng.permutation(trees) < ayes]
        either = sum(any(rule.tests(patient)) for rule in rules)
        require(len({ayes, trees - ayes, either}) == 3)
        return rules, either

    rules, either = redraw(draw)
    winner = positive if 2 * ayes > trees else negative
    outvoted = {"mistake": "minority for majority", "feedback": "Each tree has one vote, and most votes win."}
    working = [
        [
            tree,
            f" {rule.joined_by} ".join("true" if passed else "false" for passed in rule.tests(patient)),
            positive if rule.vote(patient) else negative,
        ]
        for tree, rule in enumerate(rules, 1)
    ]
    return Blanks(
        prompt=paragraphs(
            f"This made-up forest of {trees} small trees looks for {condition.name}. Each tree votes "
            f"*{positive}* if its rule holds and *{negative}* if not, and the majority wins.",
            markdown_table(["Tree", f"Votes {positive} if"], enumerate(rules, 1)),
            "A new patient has "
            + ", ".join(f"{m.name} {patient[m.name]} ({m.unit})" for m in measurements)
            + ".",
        ),
        text=f"The number of votes for *{positive}* is [[votes]], so the forest predicts [[prediction]].",
        blanks={
            "votes": Number(
                answer=ayes,
                decimals=0,
                tolerance=0,
                points=2,
                responses=[
                    NumberResponse(
                        value=trees - ayes,
                        mistake="counted the other class",
                        feedback=f"Count the trees whose rule holds: those vote *{positive}*.",
                    ),
                    NumberResponse(
                        value=either,
                        mistake="or for and",
                        feedback="A rule with **and** holds only if both of its halves do.",
                    ),
                ],
            ),
            "prediction": Choice(
                options=[
                    Option(text=name, correct=True) if name == winner else Option(text=name, **outvoted)
                    for name in condition.classes
                ]
            ),
        },
        solution=paragraphs(
            markdown_table(["Tree", "For this patient", "Vote"], working),
            f"That is {ayes} for *{positive}* and {trees - ayes} for *{negative}*: **{winner}** wins.",
        ),
    )


@generator
def majority_accuracy(rng: np.random.Generator) -> Number:
    """How often the majority of three independent trees is right."""
    condition = pick(rng, CONDITIONS)
    right = int(rng.integers(56, 93)) / 100
    wrong = 1 - right
    three, two = right**3, comb(3, 2) * right**2 * wrong
    return number(
        three + two,
        [
            Mistake(
                "one tree for the vote",
                right,
                f"You gave {right:g}. That is one tree. Two can outvote a third's error.",
            ),
            Mistake(
                "unanimity for majority",
                three,
                f"You worked out {right:g}³. That is all three being right. Two are enough.",
            ),
            Mistake("exactly two for majority", two, "The vote is also right when all three trees are."),
            Mistake(
                "one way for three",
                three + two / 3,
                "Any of the three trees could be the one that is wrong, so count that case three times.",
            ),
            Mistake(
                "any tree for majority",
                1 - wrong**3,
                f"You worked out 1 − {wrong:g}³. One right tree is outvoted by two wrong ones.",
            ),
        ],
        steps=2,
        prompt=f"Three trees each look for {condition.name}, and each is right about a patient with "
        f"probability {right:.2f}. Suppose that they make their errors independently. "
        "What is the probability that their **majority vote** is right?",
        solution=paragraphs(
            "The vote is right if all three trees are, or if exactly two are.",
            f"- All three: ${right:.2f}^3 = {fixed(three, 4)}$\n"
            "- Exactly two, with three choices of the tree that is wrong: "
            rf"$3 \times {right:.2f}^2 \times {wrong:.2f} = {fixed(two, 4)}$",
            f"Together that is **{fixed(three + two)}**. Real trees share many errors, and gain less.",
        ),
    )


def _typical(rng: np.random.Generator, measurement: Measurement) -> int:
    """Return a value with room for cuts on either side."""
    margin = (measurement.high - measurement.low) // 4
    return int(rng.integers(measurement.low + margin, measurement.high - margin))


def _rule(
    rng: np.random.Generator, measurements: list[Measurement], patient: dict[str, int], votes: bool
) -> _Rule:
    def draw() -> _Rule:
        cuts = {m.name: int(rng.integers(m.low + 2, m.high - 2)) for m in sample(rng, measurements, 2)}
        rule = _Rule(cuts, pick(rng, ("and", "or")))
        require(rule.vote(patient) == votes and all(patient[name] != cut for name, cut in cuts.items()))
        return rule

    return redraw(draw)

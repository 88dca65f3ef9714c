"""Association rules: support, confidence and lift."""

from collections.abc import Sequence, Set
from typing import Annotated

import numpy as np
from pydantic import Field

from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, require, sample
from grader.questions import Number, Parts

_SYMPTOMS = ("cough", "fatigue", "fever", "headache", "nausea")


@generator
def support_and_confidence(
    rng: np.random.Generator,
    *,
    visits: Annotated[int, Field(ge=8, le=14)] = 10,
    left_items: Annotated[int, Field(ge=1, le=2)] = 1,
) -> Parts:
    """The support, confidence and lift of a rule, from a list of visits."""
    baskets = [set(sample(rng, _SYMPTOMS, int(size))) for size in rng.integers(2, 5, visits)]
    right, *left = sample(rng, _SYMPTOMS, left_items + 1)
    rows = [(index, ", ".join(sorted(basket))) for index, basket in enumerate(baskets, 1)]
    return Parts(
        prompt=paragraphs(
            f"These symptoms were recorded at {visits} visits to a clinic.",
            markdown_table(["Visit", "Symptoms"], rows),
            f"Measure the rule **{{{', '.join(sorted(left))}}} → {{{right}}}**.",
        ),
        parts=list(_measures(baskets, set(left), right)),
    )


def _measures(baskets: Sequence[Set[str]], left: Set[str], right: str) -> list[Number]:
    total, before = len(baskets), " and ".join(sorted(left))
    with_left, with_right, with_all = (
        sum(items <= basket for basket in baskets) for items in (left, {right}, left | {right})
    )
    require(with_all >= 2)
    support, confidence, usual = with_all / total, with_all / with_left, with_right / total
    return [
        number(
            support,
            [
                Mistake(
                    "left side alone",
                    with_left / total,
                    f"You worked out {with_left} / {total}. A rule's support needs both of its sides.",
                ),
                Mistake(
                    "count for share",
                    with_all,
                    f"You stopped at {with_all} visits. That is a count. Divide by the number of visits.",
                ),
            ],
            prompt="What is its **support**, from 0 to 1?",
            solution=f"Of the {total} visits, {with_all} have {before} together with {right}: "
            f"${with_all} / {total} = {fixed(support)}$",
        ),
        number(
            confidence,
            [
                Mistake(
                    "rule reversed",
                    with_all / with_right,
                    f"You worked out {with_all} / {with_right}. "
                    "You divided by the visits with the right side. Start from those with the left side.",
                ),
                Mistake(
                    "support for confidence",
                    support,
                    f"You worked out {with_all} / {total}. "
                    "You divided by all the visits. Count only those with the left side.",
                ),
            ],
            name="confidence",
            prompt="What is its **confidence**, from 0 to 1?",
            solution=f"Of the {with_left} visits with {before}, {with_all} also have {right}: "
            f"${with_all} / {with_left} = {fixed(confidence)}$",
        ),
        number(
            confidence / usual,
            [
                Mistake(
                    "lift over the left side",
                    confidence * total / with_left,
                    "Compare the confidence with how common the right side is, not the left.",
                )
            ],
            decimals=2,
            steps=2,
            follows=f"confidence / ({with_right} / {total})",
            prompt="What is its **lift**?",
            solution=f"Of all {total} visits, {with_right} have {right}. Divide the confidence by that: "
            f"$({with_all} / {with_left}) / ({with_right} / {total}) = {fixed(confidence / usual, 2)}$",
        ),
    ]

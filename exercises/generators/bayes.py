"""Naive Bayes: priors times likelihoods, and smoothing."""

from typing import Annotated

import numpy as np
from pydantic import Field

from exercises.generators.support.settings import CATEGORIES, CONDITIONS, YES_OR_NO
from grader.generating import (
    Mistake,
    fixed,
    generator,
    markdown_table,
    number,
    paragraphs,
    pick,
    require,
    sample,
)
from grader.questions import Grid, GridResponse, Number, Parts

_NO_PRIOR = "left out the prior"
_NOT_NORMALISED = "score for posterior"


@generator
def gaming_tables(rng: np.random.Generator, *, games: Annotated[int, Field(ge=3, le=5)] = 4) -> Number:
    """The probability that a gaming table is rigged, after a run of wins and losses."""
    tables = pick(rng, (8, 10, 12, 16, 20))
    crooked = int(rng.integers(1, tables // 2))
    chance = int(rng.integers(2, 8)) / 20
    wins = rng.random(games) < 0.4
    factors = np.where(wins, chance, 1 - chance)
    likelihood, fair_likelihood = factors.prod(), 0.5**games
    rigged, fair = crooked / tables * likelihood, (1 - crooked / tables) * fair_likelihood
    answer = rigged / (rigged + fair)
    return number(
        answer,
        [
            Mistake(
                _NO_PRIOR,
                likelihood / (likelihood + fair_likelihood),
                f"You compared {likelihood:.3g} with {fair_likelihood:.3g} alone. "
                "That treats the two kinds of table as equally common. Start each product with its prior.",
            ),
            Mistake(_NOT_NORMALISED, rigged, "That is one score. Divide it by the sum of both scores."),
            Mistake(
                "likelihood for posterior",
                likelihood,
                "That is the chance of these results at a rigged table. The question runs the other way.",
            ),
            Mistake("the other class", 1 - answer, "That is the probability that the table is fair."),
        ],
        prompt=paragraphs(
            f"A casino has {tables} tables that look alike: {crooked} rigged and {tables - crooked} fair. "
            f"You win a game with probability {chance:g} at a rigged table, and 0.5 at a fair one. "
            "Given the table, games are independent.",
            f"You pick one table at random and play {games} games there: "
            f"**{', '.join('win' if won else 'lose' for won in wins)}**.",
            "What is the probability that your table is rigged? Round only at the end.",
        ),
        solution=paragraphs(
            "Multiply each kind of table's prior by the likelihood of every result.",
            rf"- Rigged: $\frac{{{crooked}}}{{{tables}}} \times {_product(factors)} = {fixed(rigged, 6)}$"
            "\n"
            rf"- Fair: $\frac{{{tables - crooked}}}{{{tables}}} \times 0.5^{games} = {fixed(fair, 6)}$",
            _normalised(rigged, fair, 6),
        ),
    )


@generator
def posterior(rng: np.random.Generator, *, features: Annotated[int, Field(ge=2, le=3)] = 3) -> Parts:
    """Both classes' naive Bayes scores from a table of counts, and then the posterior."""
    names = pick(rng, CONDITIONS).classes
    signs = sample(rng, YES_OR_NO, features)
    # Every share is in tenths, so the scores are exact at four decimals.
    ill = int(rng.integers(2, 5))
    priors = np.array([ill, 10 - ill]) / 10
    totals = np.round(priors * pick(rng, (100, 200, 300))).astype(int)
    shares = np.array([rng.integers(4, 10, features), rng.integers(1, 6, features)]) / 10
    require((shares[0] > shares[1]).all())
    counts = np.round(shares.T * totals).astype(int)
    has = rng.permutation(np.arange(features) > 0)
    likelihoods = np.where(has, shares, 1 - shares)
    scores = priors * likelihoods.prod(axis=1)
    answer = scores[0] / scores.sum()

    def score(index: int) -> Number:
        prior, name = priors[index], names[index]
        fractions = [
            rf"\frac{{{count}}}{{{totals[index]}}}"
            for count in np.where(has, counts[:, index], totals[index] - counts[:, index])
        ]
        return number(
            scores[index],
            [
                Mistake(
                    _NO_PRIOR, scores[index] / prior, f"Multiply by the share of patients who are {name}."
                ),
                Mistake(
                    "ignored a no",
                    prior * shares[index][has].prod(),
                    "A *no* is evidence too. Its likelihood is the share of the class who answered no.",
                ),
                Mistake(
                    "yes for no",
                    prior * shares[index].prod(),
                    "The table counts yes answers. For a *no*, take that count from the class's total.",
                ),
            ],
            decimals=4,
            name=f"score{index}",
            prompt=f"What is the score for **{name}**: its prior times its likelihoods?",
            solution=rf"$\frac{{{totals[index]}}}{{{totals.sum()}}} \times "
            + r" \times ".join(fractions)
            + f" = {_product([prior, *likelihoods[index]])} = {fixed(scores[index], 4)}$",
        )

    answers = ", ".join(f"{sign}: **{'yes' if yes else 'no'}**" for sign, yes in zip(signs, has, strict=True))
    return Parts(
        prompt=paragraphs(
            "The table counts the patients in a made-up training set, and how many answered *yes* to each "
            "question. The rest answered *no*.",
            markdown_table(
                ["Patients", *map(str.capitalize, names)],
                [["All", *totals], *([sign, *row] for sign, row in zip(signs, counts, strict=True))],
            ),
            f"A new patient answers {answers}. Use naive Bayes, without smoothing.",
        ),
        parts=[
            score(0),
            score(1),
            number(
                answer,
                [
                    Mistake(_NOT_NORMALISED, scores[0], "Divide the score by the sum of both scores."),
                    Mistake(
                        "odds for probability",
                        scores[0] / scores[1],
                        f"You took {scores[0]:.3g} / {scores[1]:.3g}. Divide by the sum of both scores.",
                    ),
                    Mistake("the other class", 1 - answer, f"That is the probability of *{names[1]}*."),
                ],
                follows="score0 / (score0 + score1)",
                prompt=f"What is the posterior probability that this patient is **{names[0]}**?",
                solution=_normalised(scores[0], scores[1], 4),
            ),
        ],
    )


@generator
def smoothing(rng: np.random.Generator, *, values: Annotated[int, Field(ge=3, le=4)] = 3) -> Grid:
    """One feature's likelihoods after add-one smoothing, where a count is zero."""
    names = pick(rng, CONDITIONS).classes
    feature = pick(rng, [name for name, each in CATEGORIES.items() if len(each) == values])
    counts = rng.integers(1, 12, (values, 2))
    counts[rng.integers(values), rng.integers(2)] = 0
    totals = counts.sum(axis=0)
    require(totals[0] != totals[1])
    once_each = "One is added for each of the feature's values, so the total grows by that many."
    slips = [
        ("no smoothing", counts / totals, "Those are the plain shares. Add one to every count first."),
        ("total not raised", (counts + 1) / totals, f"Each column must add up to 1. {once_each}"),
        ("total raised by one", (counts + 1) / (totals + 1), once_each),
        (
            "classes for values",
            (counts + 1) / (totals + 2),
            f"The number of classes plays no part. {once_each}",
        ),
        (
            "shares of the row",
            (counts + 1) / (counts + 1).sum(axis=1, keepdims=True),
            "That is the class given the value. A likelihood is a share of the class's own column.",
        ),
    ]
    header, rows = [feature, *map(str.capitalize, names)], CATEGORIES[feature]
    working = [
        [value, *(f"$({n} + 1) / ({total} + {values})$" for n, total in zip(row, totals, strict=True))]
        for value, row in zip(rows, counts, strict=True)
    ]
    return Grid(
        prompt=paragraphs(
            f"The table counts made-up patients by class and by *{feature}*, which has {values} values.",
            markdown_table(header, [[value, *row] for value, row in zip(rows, counts, strict=True)]),
            "Fill in the likelihood of each value **given the class**, with add-one (Laplace) smoothing.",
        ),
        row_axis=feature,
        column_axis="Class",
        rows=list(rows),
        columns=list(names),
        cells=((counts + 1) / (totals + values)).tolist(),
        decimals=3,
        responses=[
            GridResponse(mistake=name, cells=cells.tolist(), feedback=feedback)
            for name, cells, feedback in slips
        ],
        solution=paragraphs(
            f"There are {totals[0]} {names[0]} and {totals[1]} {names[1]} patients. Add 1 to each count, and "
            f"so {values} to each class's total.",
            markdown_table(header, working),
        ),
    )


def _product(factors: np.ndarray | list[float]) -> str:
    return r" \times ".join(f"{factor:g}" for factor in factors)


def _normalised(own: float, other: float, decimals: int) -> str:
    top, rest = fixed(own, decimals), fixed(other, decimals)
    return f"Divide by the sum of the scores: ${top} / ({top} + {rest}) = {fixed(own / (own + other))}$"

"""The look-up classifier, and how many rows it needs."""

import numpy as np

from exercises.generators.support.settings import CONDITIONS, YES_OR_NO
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
from grader.questions import Choice, Number, Option, Parts

_ROWS = 12


@generator
def prediction(rng: np.random.Generator) -> Parts:
    """Classify a patient by the training rows that match on every feature."""
    classes, features = pick(rng, CONDITIONS).classes, sample(rng, YES_OR_NO, 2)
    patient, winner = rng.integers(2, size=2), int(rng.integers(2))

    def draw() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, labels = rng.integers(2, size=(_ROWS, 2)), rng.integers(2, size=_ROWS)
        matches = (rows == patient).all(axis=1)
        # The matches disagree, and outvote what the whole table would say.
        require(
            matches.any() and 0.5 < (labels[matches] == winner).mean() < 1 and (labels == winner).mean() < 0.5
        )
        return rows, labels, matches

    rows, labels, matches = redraw(draw)
    first = labels == 0
    found, hits = int(matches.sum()), int(first[matches].sum())
    either = (rows == patient).any(axis=1)
    words = np.array(["no", "yes"])
    described = " and ".join(
        f"**{name} = {value}**" for name, value in zip(features, words[patient], strict=True)
    )
    return Parts(
        prompt=paragraphs(
            "A look-up classifier has these training rows.",
            markdown_table(
                ["Row", *features, "Class"],
                [[n + 1, *words[rows[n]], classes[labels[n]]] for n in range(_ROWS)],
            ),
            f"A new patient has {described}.",
        ),
        parts=[
            number(
                hits / found,
                [
                    Mistake(
                        "joint for conditional",
                        hits / _ROWS,
                        f"You worked out {hits} / {_ROWS}. Divide by the matching rows, not by all.",
                    ),
                    Mistake(
                        "partial match", float(first[either].mean()), "A row must match on every feature."
                    ),
                    Mistake("other class", 1 - hits / found, "That is the probability of the other class."),
                ],
                decimals=2,
                prompt=f"What probability does the classifier give to *{classes[0]}*?",
                solution=f"Rows {', '.join(map(str, np.flatnonzero(matches) + 1))} match on both features. "
                f"The share of them that are {classes[0]} is ${hits} / {found} = {fixed(hits / found, 2)}$",
            ),
            Choice(
                prompt="Which class does it predict?",
                options=[
                    Option(text=name, correct=True)
                    if index == winner
                    else Option(
                        text=name, mistake="vote of the wrong rows", feedback="Only the matching rows vote."
                    )
                    for index, name in enumerate(classes)
                ],
                shuffle=False,
                solution=f"Most of the matching rows are **{classes[winner]}**.",
            ),
        ],
    )


@generator
def rows_needed(rng: np.random.Generator) -> Number:
    """The fewest training rows that give every combination of feature values enough matches."""
    binary, each = int(rng.integers(4, 13)), pick(rng, (3, 5, 10, 15, 20, 25, 30))
    name, levels = pick(
        rng, (("blood group", 4), ("smoking history", 3), ("age band", 5), ("age band", 6), ("region", 7))
    )
    combinations = 2**binary * levels
    multiply = "Each feature multiplies the number of combinations by its number of values."
    return number(
        combinations * each,
        [
            Mistake("added for multiplied", (2 * binary + levels) * each, multiply),
            Mistake("added for multiplied", (2**binary + levels) * each, multiply),
            Mistake(
                "times for power",
                2 * binary * levels * each,
                f"You worked out 2 × {binary} × {levels} × {each}. "
                "Every yes-or-no feature doubles the count again.",
            ),
            Mistake(
                "combinations for rows",
                combinations,
                f"You left out the {each} rows for each. That would give each combination a single row.",
            ),
            Mistake("feature left out", 2**binary * each, f"The {name} is a feature too."),
        ],
        decimals=0,
        prompt=f"A look-up classifier uses {binary} yes-or-no features, and also {name}, which has {levels} "
        f"possible values. You want {each} training rows for every possible combination of values. "
        "What is the **smallest number of rows** that could be enough?",
        solution=rf"There are $2^{{{binary}}} \times {levels} = {2**binary} \times {levels} = "
        f"{combinations}$ "
        rf"combinations, so it takes ${combinations} \times {each} = {combinations * each}$ rows. Real "
        "patients "
        "are not spread evenly over the combinations, so in practice it takes far more.",
    )

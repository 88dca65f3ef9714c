"""Preparing data: filling gaps, and choosing features by ranking or by search."""

from itertools import combinations
from statistics import mean, median
from typing import Annotated

import numpy as np
from pydantic import Field

from exercises.generators.support import impurities
from exercises.generators.support.settings import CATEGORIES, CONDITIONS, MEASUREMENTS, YES_OR_NO, Measurement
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
from grader.questions import Choice, Choices, Feedback, Number, Option, Ordering, Parts

_GAP = "?"
_LEAK = "test rows in the fill value"
_TRAINING_ONLY = "A fill value is learned, so it must come from the training rows alone."


@generator
def impute(rng: np.random.Generator) -> Parts:
    """Fill a test row's gaps with the training rows' mean and mode."""
    measurement = pick(rng, MEASUREMENTS)
    category = pick(rng, ("Smoker", "Sleep"))
    values = rng.integers(measurement.low, measurement.high, 8).tolist()
    known, held_back = values[:6], values[6:]
    # The runner-up overtakes the mode if the test rows are counted too.
    mode, runner_up, rare = sample(rng, CATEGORIES[category], 3)
    training = zip(
        sample(rng, [*known, _GAP, _GAP], 8),
        sample(rng, [mode, mode, mode, runner_up, runner_up, rare, _GAP, _GAP], 8),
        strict=True,
    )
    rows = [("train", *row) for row in training] + [("test", value, runner_up) for value in held_back]
    rows.append(("test", _GAP, _GAP))
    return Parts(
        prompt=paragraphs(
            f"In this table `{_GAP}` is a gap. You impute numbers by the **mean** and categories by the "
            f"**mode**, in a way that leaks nothing. Fill the gaps of patient {len(rows)}.",
            markdown_table(
                ["Patient", "Part", f"{measurement.name} ({measurement.unit})", category],
                [(index, *row) for index, row in enumerate(rows, 1)],
            ),
        ),
        parts=[
            _mean_fill(measurement, known, held_back),
            Choice(
                prompt=f"What goes under *{category}*?",
                options=[
                    Option(text=mode, correct=True),
                    Option(text=runner_up, mistake=_LEAK, feedback=_TRAINING_ONLY),
                    Option(text=rare, feedback="The mode is the value that occurs most often."),
                ],
                solution=f"The training rows have *{mode}* three times, *{runner_up}* twice and *{rare}* "
                f"once, so the mode is **{mode}**.",
            ),
        ],
    )


@generator
def rank_by_correlation(
    rng: np.random.Generator, *, features: Annotated[int, Field(ge=4, le=7)] = 5
) -> Ordering:
    """Rank features by the strength of their correlation with the target."""
    sizes = sorted(sample(rng, range(3, 64, 3), features), reverse=True)
    correlations = np.multiply(sizes, rng.choice([-0.01, 0.01], features))
    # Ranking by signed value must go wrong near the top.
    require(correlations[:2].min() < 0 < correlations[2:].max())
    names = sample(rng, [f"Marker {letter}" for letter in "ABCDEFG"[:features]], features)
    rows = [(name, f"${fixed(r, 2)}$") for name, r in zip(names, correlations, strict=True)]
    hint = "A feature that falls as the target rises tells you as much as one that rises with it."
    return Ordering(
        prompt=paragraphs(
            "These are the correlations of some blood markers with the length of a hospital stay.",
            markdown_table(["Feature", "Correlation"], sorted(rows)),
            "Rank them for feature selection, with the **most useful first**.",
        ),
        items=names,
        feedback=Feedback(partly=hint, wrong=hint),
        solution=paragraphs(
            "The sign gives only the direction, so rank by size without it.",
            "\n".join(f"1. {name}: {fixed(abs(r), 2)}" for name, r in zip(names, correlations, strict=True)),
        ),
    )


@generator
def rank_by_gain(rng: np.random.Generator) -> Ordering:
    """Rank three yes-or-no features by their information gain."""
    positive, negative = pick(rng, CONDITIONS).classes
    each = pick(rng, (10, 12, 15, 20))
    splits = [[yes.tolist(), (each - yes).tolist()] for yes in rng.integers(0, each + 1, (3, 2))]
    require(all(sum(child) >= 3 for children in splits for child in children))
    splits.sort(key=lambda children: impurities.weighted(children, "entropy"))
    gains = [impurities.gain(children, "entropy") for children in splits]
    require(np.diff(gains).max() <= -0.05)
    # The feature that most of the ill have is tempting, and must not be the best.
    require(splits[0][0][0] < max(yes[0] for yes, _ in splits))
    names = sample(rng, YES_OR_NO, 3)
    rows = [
        [name, *(f"{ill}&nbsp;{positive}, {well}&nbsp;{negative}" for ill, well in children)]
        for name, children in zip(names, splits, strict=True)
    ]
    hint = "Work out the entropy on both sides of each feature, and weight each side by its size."
    return Ordering(
        prompt=paragraphs(
            f"The training rows hold {each} {positive} and {each} {negative} patients. "
            "Each feature divides them in two.",
            markdown_table(["Feature", "Yes", "No"], sorted(rows)),
            "Rank the features by **information gain, highest first**. "
            r"Use base-2 logarithms, with $0 \log_2 0 = 0$.",
        ),
        items=names,
        feedback=Feedback(partly=hint, wrong=hint),
        solution=paragraphs(
            "Two equal classes have an entropy of 1. A feature's gain is 1 less the weighted entropy "
            "of its two sides.",
            "\n".join(
                f"1. {name} leaves {impurities.weighted_working(children, 'entropy', 3)}, "
                f"a gain of {fixed(gain)}."
                for name, children, gain in zip(names, splits, gains, strict=True)
            ),
        ),
    )


@generator
def forward_selection(rng: np.random.Generator) -> Choices:
    """Follow a greedy search through a table of feature subsets."""
    names = sorted(measurement.name for measurement in sample(rng, MEASUREMENTS, 4))
    scores = {
        subset: int(rng.integers(low, low + 12))
        for size, low in enumerate((62, 70, 72, 73), 1)
        for subset in combinations(names, size)
    }
    chosen: tuple[str, ...] = ()
    steps = []
    while len(chosen) < len(names):
        larger = [subset for subset in scores if len(subset) == len(chosen) + 1 and {*chosen} < {*subset}]
        best = max(larger, key=scores.__getitem__)
        require([scores[subset] for subset in (*larger, chosen) if subset].count(scores[best]) == 1)
        if chosen and scores[best] < scores[chosen]:
            steps.append(f"The best addition gives only {scores[best]}%, so the search stops.")
            break
        (added,) = {*best} - {*chosen}
        steps.append(f"Adding **{added}** does best, at {scores[best]}%.")
        chosen = best
    # Neither reading off the top score nor ranking the features one by one may give the key.
    ranked = sorted(names, key=lambda name: -scores[name,])
    require(scores[chosen] < max(scores.values()) and {*chosen} != {*ranked[: len(chosen)]})
    return Choices(
        prompt=paragraphs(
            "This is a model's cross-validated accuracy with each subset of its four features.",
            markdown_table(
                ["Features", "Accuracy"],
                [(", ".join(subset), f"{score}%") for subset, score in scores.items()],
            ),
            "**Forward selection** starts with no features, adds whichever one gives the best accuracy, "
            "and repeats until no addition raises it. Tick the features that it ends with.",
        ),
        options=[Option(text=name, correct=name in chosen) for name in names],
        shuffle=False,
        partial_credit=False,
        feedback=Feedback(
            wrong="At each step, look only at the subsets that hold everything chosen so far and one more."
        ),
        solution=paragraphs(
            "\n".join(f"1. {step}" for step in steps),
            f"The table's best is {max(scores.values())}%, which this greedy search never reaches.",
        ),
    )


def _mean_fill(measurement: Measurement, known: list[int], held_back: list[int]) -> Number:
    return number(
        mean(known),
        [
            Mistake(_LEAK, mean(known + held_back), _TRAINING_ONLY),
            Mistake(
                "gaps counted as zero",
                mean([*known, 0, 0]),
                f"You divided by {len(known) + 2}. "
                "A gap is not a zero. Divide by the number of values that are there.",
            ),
            Mistake("median for mean", median(known), "That is the median. The question asks for the mean."),
        ],
        decimals=1,
        unit=measurement.unit,
        prompt=f"What goes under *{measurement.name}*?",
        solution=f"Average the {len(known)} values that the training rows have: "
        f"$({' + '.join(map(str, known))}) / {len(known)} = {fixed(mean(known), 1)}$",
    )

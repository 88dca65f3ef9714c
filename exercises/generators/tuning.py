"""Tuning: learning curves, and the cost of a search."""

import numpy as np
from matplotlib.axes import Axes

from exercises.generators.support.counts import count
from exercises.generators.support.options import one_of
from exercises.generators.support.settings import CONDITIONS
from grader import plots
from grader.generating import Mistake, generator, markdown_table, paragraphs, pick, require, sample
from grader.questions import Choice, Parts, Table

_SETTINGS = {
    "max_depth": (2, 3, 5, 8, 12, 20),
    "min_samples_leaf": (1, 2, 5, 10, 20, 50),
    "max_features": (0.1, 0.2, 0.3, 0.5, 0.7, 1.0),
    "n_estimators": (25, 50, 100, 200, 400, 800),
}
_MORE_ROWS, _MORE_FLEXIBLE, _ENOUGH = (
    "Collect more rows for the same model",
    "Find better features or a more flexible model",
    "Go on to the holdout, as the goal is met",
)


@generator
def more_data(rng: np.random.Generator) -> Choice:
    """Say from a learning curve whether more rows would help."""
    key, goal = pick(rng, (_MORE_ROWS, _MORE_FLEXIBLE, _ENOUGH)), int(rng.integers(78, 87))
    sizes = pick(rng, (100, 150, 200, 250, 400)) * np.arange(1, 7)
    # Where the two curves are heading, and how far each still is from there.
    limit = goal + int(rng.integers(5, 8)) * (-1 if key == _MORE_FLEXIBLE else 1)
    if key == _MORE_ROWS:
        below = limit - goal + 2 + np.array([14, 10, 7, 4, 2, 0])
        above = np.array([6, 6, 5, 5, 4, 4])
    else:
        below = np.array([int(rng.integers(9, 14)), 5, 2, 1, 1, 1])
        above = np.array([6, 3, 2, 1, 1, 1])
    training, validation = limit + above, limit - below

    def draw(ax: Axes) -> None:
        ax.plot(sizes, training, "^-", label="training")
        ax.plot(sizes, validation, "o--", label="validation")
        ax.axhline(goal, color=plots.INK, ls=":", label="goal")
        ax.grid()

    reasons = {
        _MORE_ROWS: "Validation is short of the goal but still climbing, and training is well above it, so "
        "there is room to get there.",
        _MORE_FLEXIBLE: "The curves have levelled off together, below the goal. The model misses it even on "
        "its own training rows, and more rows will not change that.",
        _ENOUGH: "Validation has levelled off above the goal.",
    }
    slips = {
        _MORE_ROWS: ("more rows as a cure for everything", "Is the validation curve still climbing?"),
        _MORE_FLEXIBLE: ("underfitting misjudged", "Does the model miss the goal on its training rows?"),
        _ENOUGH: ("goal misjudged", "It is the validation curve that has to reach the goal."),
    }
    return Choice(
        prompt=f"A model for {pick(rng, CONDITIONS).name} must be {goal}% accurate on new patients. Here is "
        f"its made-up learning curve, up to all {sizes[-1]} training rows. What is the best next step?",
        figures=[
            plots.plot(
                draw,
                alt="Training and validation accuracy for six sizes of training set.",
                x_label="Training rows",
                y_label="Accuracy (%)",
                table=Table(
                    header=["Rows", "Training (%)", "Validation (%)"],
                    rows=np.column_stack([sizes, training, validation]).astype(str).tolist(),
                ),
            )
        ],
        options=one_of(key, slips),
        solution=f"With all the rows, it scores {training[-1]}% in training and {validation[-1]}% in "
        f"validation. {reasons[key]}",
    )


@generator
def count_fits(rng: np.random.Generator) -> Parts:
    """How many models a grid search fits, alone and inside a nested cross-validation."""
    grid = {
        name: sorted(sample(rng, _SETTINGS[name], int(rng.integers(2, 6))))
        for name in sample(rng, list(_SETTINGS), int(rng.integers(2, 4)))
    }
    sizes = [len(values) for values in grid.values()]
    candidates = int(np.prod(sizes))
    inner, outer = sample(rng, (3, 4, 5, 10), 2)
    require(candidates not in (sum(sizes), sum(sizes) * inner))
    fits, product = candidates * inner + 1, r" \times ".join(map(str, sizes))
    return Parts(
        prompt=paragraphs(
            f"A grid search tunes a forest by {inner}-fold cross-validation, and then refits the winner to "
            "all the rows that it was given. Count each forest as one fit.",
            markdown_table(
                ["Hyperparameter", "Values"],
                [(f"`{name}`", ", ".join(map(str, values))) for name, values in grid.items()],
            ),
        ),
        parts=[
            count(
                fits,
                Mistake("left out the refit", fits - 1, "The winner is fitted once more at the end."),
                Mistake(
                    "left out the folds",
                    candidates + 1,
                    f"You counted {candidates} candidates and one more fit. "
                    "Each candidate is fitted once for each fold.",
                ),
                Mistake(
                    "values added",
                    sum(sizes) * inner + 1,
                    f"You counted {sum(sizes)} candidates. A grid tries every *combination*.",
                ),
                name="fits",
                prompt="How many **fits** does the search make?",
                solution=rf"There are ${product} = {candidates}$ candidates, so "
                rf"${candidates} \times {inner} + 1 = {fits}$.",
            ),
            count(
                outer * fits,
                Mistake(
                    "one refit for all folds",
                    outer * (fits - 1) + 1,
                    "Each outer fold refits its own winner.",
                ),
                Mistake(
                    "outer folds added", fits + outer, "The whole search is repeated in each outer fold."
                ),
                follows=f"{outer} * fits",
                prompt=f"The whole search is scored by an outer {outer}-fold cross-validation. How many fits "
                "does that **nested** cross-validation make?",
                solution=rf"Each outer fold runs the search afresh: ${outer} \times {fits} = "
                rf"{outer * fits}$.",
            ),
        ],
    )

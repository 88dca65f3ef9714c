"""Boosting, and explaining a model by permutation."""

import numpy as np
from matplotlib.axes import Axes

from exercises.generators.support.options import one_of
from exercises.generators.support.settings import CONDITIONS, MEASUREMENTS
from grader import plots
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
from grader.questions import Choice, Parts, Table


@generator
def next_tree(rng: np.random.Generator) -> Parts:
    """One round of gradient boosting: a leaf of the tree fitted to the residuals, and a new prediction."""
    ages = np.sort(rng.choice(np.arange(30, 90), 5, replace=False))
    older = np.arange(5) >= int(rng.integers(2, 4))
    cut = int(ages[~older].max())
    predicted = rng.integers(8, 20, 5)
    residuals = np.where(older, 1, -1) * pick(rng, (1, -1)) * rng.integers(1, 8, 5)
    actual, rate, patient = predicted + residuals, pick(rng, (0.1, 0.2, 0.3, 0.5)), int(rng.integers(5))
    together = older == older[patient]
    leaf, before = float(residuals[together].mean()), int(predicted[patient])
    after = before + rate * leaf
    rows = zip(range(1, 6), ages, actual, predicted, strict=True)
    return Parts(
        prompt=paragraphs(
            "A boosted model predicts the days that patients take to recover, and is fitted by squared "
            "error. The table shows all five training patients, and the predictions of the trees so far.",
            markdown_table(["Patient", "Age", "Actual", "Predicted"], rows),
            f"The next tree asks one question: is the age over {cut}? The learning rate is {rate}.",
        ),
        parts=[
            number(
                leaf,
                [
                    Mistake(
                        "residual reversed", -leaf, "A residual is the actual value less the prediction."
                    ),
                    Mistake(
                        "fitted the target",
                        actual[together].mean(),
                        "The next tree is fitted to what is left over, not to the actual values.",
                    ),
                    Mistake(
                        "one patient's residual",
                        residuals[patient],
                        "A leaf gives one value to all the patients in it.",
                    ),
                ],
                decimals=2,
                name="leaf",
                prompt=f"What does that tree predict for **patient {patient + 1}**, before the learning rate "
                "is applied?",
                solution="The residuals in that patient's leaf are "
                f"${', '.join(map(str, residuals[together]))}$, "
                f"and their mean is ${fixed(leaf, 2)}$.",
            ),
            number(
                after,
                [
                    Mistake(
                        "left out the rate",
                        before + leaf,
                        f"You added all of {leaf:g} to {before:g}. Add only the learning rate's share.",
                    ),
                    Mistake(
                        "correction subtracted",
                        before - rate * leaf,
                        f"You took {rate:g} × {leaf:g} from {before:g}. The correction is added.",
                    ),
                ],
                decimals=2,
                steps=2,
                follows=f"{before} + {rate} * leaf",
                prompt="What is the whole model's **new prediction** for that patient?",
                solution=rf"${before} + {rate} \times ({fixed(leaf, 2)}) = {fixed(after, 2)}$",
            ),
        ],
    )


@generator
def read_importance(rng: np.random.Generator) -> Parts:
    """Read permutation importances from a plot of the accuracy after each column is shuffled."""
    names = [each.name for each in sample(rng, MEASUREMENTS, 4)]
    intact = int(rng.integers(80, 94))
    falls = rng.permutation([0, *rng.choice(np.arange(3, 22, 3), 3, replace=False)])
    shuffled, most, asked = intact - falls, int(falls.argmax()), int(rng.integers(4))
    require(falls[asked] and asked != most)

    def draw(ax: Axes) -> None:
        bars = ax.bar(names, shuffled, color=plots.COLOURS[1], width=0.6)
        ax.bar_label(bars, label_type="center", color="white")
        ax.axhline(intact, color=plots.INK, ls="--", label=f"nothing shuffled: {intact}%")
        ax.set_ylim(0, 100)

    slips = dict.fromkeys(names, ("misread the plot", "Compare each bar with the dashed line."))
    slips[names[int(falls.argmin())]] = (
        "highest bar taken as most important",
        "The bars show what is left without the column. Here nothing was lost.",
    )
    return Parts(
        prompt=f"A model for {pick(rng, CONDITIONS).name} is {intact}% accurate on its validation rows. Each "
        "bar shows its made-up accuracy there after one column has been shuffled, averaged over many "
        "shuffles.",
        figures=[
            plots.plot(
                draw,
                alt="The accuracy after shuffling each of four columns.",
                x_label="Column shuffled",
                y_label="Accuracy (%)",
                table=Table(
                    header=["Column shuffled", "Accuracy (%)"],
                    rows=[[name, str(left)] for name, left in zip(names, shuffled, strict=True)],
                ),
            )
        ],
        parts=[
            Choice(
                prompt="On which column does the model **rely most**?",
                options=one_of(names[most], slips),
                solution=f"Shuffling **{names[most]}** costs the most, {falls[most]} points. That describes "
                "this model, and does not show what causes the illness.",
            ),
            number(
                int(falls[asked]),
                [
                    Mistake("score for importance", shuffled[asked], "That is what is left. What was lost?"),
                    Mistake(
                        "fall from 100%",
                        100 - shuffled[asked],
                        f"You worked out 100 − {shuffled[asked]:g}. Start from the model's own accuracy.",
                    ),
                    Mistake("subtraction reversed", -falls[asked], "A fall in the score counts as positive."),
                ],
                decimals=0,
                prompt=f"What is the permutation importance of **{names[asked]}**, in percentage points?",
                solution=f"${intact} - {shuffled[asked]} = {falls[asked]}$",
            ),
        ],
    )

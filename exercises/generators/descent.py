"""Loss and gradient descent."""

import math

import numpy as np
from matplotlib.axes import Axes

from exercises.generators.support.options import one_of
from exercises.generators.support.settings import CONDITIONS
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
from grader.questions import Choice, Number, Parts, Table

_STEPS = np.arange(9)
# What each learning rate does, from the smallest to the largest.
_BEHAVIOURS = ("creeps down", "falls quickly and levels off", "climbs, as each step overshoots further")


@generator
def log_loss(rng: np.random.Generator) -> Number:
    """The log loss of three patients' predicted probabilities."""
    condition = pick(rng, CONDITIONS)
    ill = np.array(sample(rng, [True, False, bool(rng.integers(2))], 3))
    predicted = rng.integers(1, 20, 3) / 20
    given = np.where(ill, predicted, 1 - predicted)
    loss = float(-np.log(given).mean())
    rows = [(n + 1, condition.classes[not ill[n]], f"{predicted[n]:.2f}") for n in range(3)]
    return number(
        loss,
        [
            Mistake(
                "probability of the positive class for all",
                -np.log(predicted).mean(),
                f"For a patient who is {condition.negative}, use the probability of being "
                f"{condition.negative}.",
            ),
            Mistake("sum for mean", 3 * loss, "That is the total. Divide by the number of patients."),
            Mistake("logarithm to base 10", loss / math.log(10), "Use the natural logarithm, `ln`."),
            Mistake("lost the minus sign", -loss, "A loss is never negative. Mind the minus sign."),
        ],
        steps=2,
        prompt=paragraphs(
            f"A model gives three patients a probability of being **{condition.positive}**.",
            markdown_table(["Patient", "Actual class", "Probability"], rows),
            "What is its mean **log loss**, with natural logarithms?",
        ),
        solution=paragraphs(
            f"The probabilities given to what really happened are {', '.join(f'{p:.2f}' for p in given)}.",
            "$-(" + " + ".join(rf"\ln {p:.2f}" for p in given) + f") / 3 = {fixed(loss)}$",
        ),
    )


@generator
def step(rng: np.random.Generator) -> Parts:
    """One step of gradient descent on the mean squared error of a line through the origin."""
    hours = np.sort(rng.choice(np.arange(1, 6), 3, replace=False))
    gained = hours * int(rng.integers(2, 5)) + rng.integers(-1, 3, 3)
    weight, rate = int(rng.integers(1, 7)), pick(rng, (0.01, 0.02, 0.03))
    errors = weight * hours - gained
    gradient = 2 * float((errors * hours).mean())
    require(abs(gradient) > 3)
    moved = weight - rate * gradient
    return Parts(
        prompt=paragraphs(
            r"A model predicts the degrees of movement that a knee regains, $y$, from the weekly hours of "
            r"exercise, $x$, as $\hat{y} = wx$. Its loss is the **mean squared error** on three patients. "
            f"The weight is now $w = {weight}$, and the learning rate is {rate}.",
            markdown_table(["$x$", "$y$"], zip(hours, gained, strict=True)),
        ),
        parts=[
            number(
                gradient,
                [
                    Mistake("error reversed", -gradient, "Here the error is the prediction less the truth."),
                    Mistake("left out the 2", gradient / 2, "The slope of a square brings a factor of 2."),
                    Mistake("left out the feature", 2 * errors.mean(), "Multiply each error by its $x$."),
                    Mistake("sum for mean", 3 * gradient, "The loss is a mean, so its gradient is one too."),
                ],
                decimals=2,
                name="gradient",
                prompt="What is the **gradient** of the loss at this weight?",
                solution=rf"The errors, $\hat{{y}} - y$, are ${', '.join(map(str, errors))}$. Times $x$, "
                rf"they are ${', '.join(map(str, errors * hours))}$. Twice their mean is "
                f"${fixed(gradient, 2)}$.",
            ),
            number(
                moved,
                [
                    Mistake(
                        "stepped uphill",
                        weight + rate * gradient,
                        f"You added {rate:g} times the gradient to {weight:g}. "
                        "The gradient points uphill. Step the other way.",
                    ),
                    Mistake(
                        "left out the rate",
                        weight - gradient,
                        f"You left out the {rate:g}. Multiply by the learning rate first.",
                    ),
                    Mistake(
                        "change for weight",
                        -rate * gradient,
                        f"You left out the {weight:g}. That is the change. Add it to $w$.",
                    ),
                ],
                decimals=2,
                steps=2,
                follows=f"{weight} - {rate} * gradient",
                prompt="What is the **weight** after one step?",
                solution=rf"${weight} - {rate} \times ({fixed(gradient, 2)}) = {fixed(moved, 2)}$",
            ),
        ],
    )


@generator
def which_rate(rng: np.random.Generator) -> Choice:
    """Say which of three learning rates drew a curve of the loss."""
    smallest = pick(rng, (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01))
    rates = smallest * np.array([1, 10, 50])
    # A step multiplies the distance from the best weight by 1 - curvature * rate.
    curvature = rng.uniform(2.03, 2.06) / rates[2]
    losses = int(rng.integers(20, 60)) * (1 - curvature * rates[:, None]) ** (2 * _STEPS)
    order, asked = rng.permutation(3), int(rng.integers(3))
    names = ["Run A", "Run B", "Run C"]

    def draw(ax: Axes) -> None:
        for name, loss, style in zip(names, losses[order], ("^-", "o--", "s:"), strict=True):
            ax.plot(_STEPS, loss, style, label=name)

    rows = [[str(at), *(fixed(loss, 2) for loss in losses[order, at])] for at in _STEPS]
    slips = [
        ("rate too small for the curve", "The smallest rate takes tiny steps, and changes the loss least."),
        ("middle rate misplaced", "The middle rate is large enough to arrive, and too small to overshoot."),
        ("rate too large for the curve", "A larger rate is faster only until its steps begin to overshoot."),
    ]
    texts, drew = [f"{rate:g}" for rate in rates], order[asked]
    return Choice(
        prompt="Gradient descent is run three times from the same start, on the same squared error, with "
        f"learning rates of {texts[0]}, {texts[1]} and {texts[2]}. Which rate drew **{names[asked]}**?",
        figures=[
            plots.plot(
                draw,
                alt="The loss of three runs over eight steps.",
                x_label="Step",
                y_label="Loss",
                table=Table(header=["Step", *names], rows=rows),
            )
        ],
        options=one_of(texts[drew], dict(zip(texts, slips, strict=True))),
        shuffle=False,
        solution=" ".join(
            f"{name} {_BEHAVIOURS[rate]}: its rate is {texts[rate]}."
            for name, rate in zip(names, order, strict=True)
        ),
    )

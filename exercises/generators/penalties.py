"""Regularisation: the ridge and lasso penalties, and what they do to weights."""

import numpy as np
from matplotlib.axes import Axes

from exercises.generators.support.counts import count
from exercises.generators.support.options import one_of
from exercises.generators.support.settings import MEASUREMENTS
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

_ALPHAS = np.arange(11)


@generator
def penalised_loss(rng: np.random.Generator) -> Parts:
    """A linear model's loss with a ridge penalty, and with a lasso penalty."""
    names = [each.name for each in sample(rng, MEASUREMENTS, 3)]
    weights = rng.choice([-4, -3, -2, -1.5, -0.5, 0.5, 1.5, 2, 3, 4], 3, replace=False)
    require(weights.min() < 0 < weights.max())
    intercept, error, alpha = int(rng.integers(3, 12)), int(rng.integers(10, 60)), pick(rng, (0.2, 0.5, 2, 3))

    def part(name: str, power: int, confusion: Mistake) -> Number:
        terms = np.abs(weights) ** power
        loss = error + alpha * terms.sum()
        return number(
            loss,
            [
                confusion,
                Mistake(
                    "penalised the intercept",
                    loss + alpha * intercept**power,
                    f"You charged for {intercept:g}. The intercept is free.",
                ),
                Mistake(
                    "left out alpha",
                    error + terms.sum(),
                    f"You left out the {alpha:g}. "
                    r"Multiply the penalty by $\alpha$.",
                ),
                Mistake(
                    "penalty alone",
                    loss - error,
                    f"You left out {error:g}. That is the penalty. Add the error to it.",
                ),
            ],
            decimals=2,
            prompt=f"What is its loss with a **{name}** penalty?",
            solution=rf"${error} + {alpha} \times ({' + '.join(f'{term:g}' for term in terms)}) = "
            f"{fixed(loss, 2)}$",
        )

    unsquared = Mistake(
        "lasso for ridge", error + alpha * np.abs(weights).sum(), "Ridge squares each weight."
    )
    signed = Mistake("weights left to cancel", error + alpha * weights.sum(), "Drop each weight's sign.")
    return Parts(
        prompt=paragraphs(
            f"A linear model of standardised features has an error of {error} on its training rows, an "
            rf"intercept of {intercept}, and these weights. Its loss is the error plus $\alpha$ times the "
            rf"penalty, with $\alpha = {alpha}$.",
            markdown_table(names, [[f"${weight:g}$" for weight in weights]]),
        ),
        parts=[part("ridge", 2, unsquared), part("lasso", 1, signed)],
    )


@generator
def read_path(rng: np.random.Generator) -> Parts:
    """Read from a lasso's coefficient path which feature stays longest, and how many are kept."""
    names = [each.name for each in sample(rng, MEASUREMENTS, 4)]
    starts = rng.choice(np.arange(3, 10), 4, replace=False) * rng.permutation([1, 1, -1, -1])
    exits = rng.permutation([2, 4, 6, 8]) + int(rng.integers(2))
    last, largest = int(exits.argmax()), int(np.abs(starts).argmax())
    require(last != largest)
    alpha = int(pick(rng, sorted(exits)[:3]) + 1) - 2 * (rng.random() < 0.25)
    require(alpha > 0)
    paths = starts[:, None] * (1 - _ALPHAS / exits[:, None]).clip(0)
    kept = [name for name, leaves in zip(names, exits, strict=True) if leaves > alpha]

    def draw(ax: Axes) -> None:
        ax.axhline(0, color=plots.MUTED, lw=0.8)
        for name, path, leaves, marker in zip(names, paths, exits, plots.MARKERS, strict=False):
            ax.plot(_ALPHAS[: leaves + 1], path[: leaves + 1], f"{marker}-", ms=5, label=name)
        ax.set_xticks(_ALPHAS)
        ax.grid()

    slips = dict.fromkeys(names, ("misread the path", "Follow each line until it meets zero."))
    slips[names[largest]] = ("largest weight taken to last", "That one starts largest. When does it reach 0?")
    dropped = Mistake("dropped for kept", 4 - len(kept), "That is how many have a weight of zero.")
    rows = [[str(at), *(fixed(weight, 2) for weight in paths[:, at])] for at in _ALPHAS]
    return Parts(
        prompt=r"The plot shows a made-up lasso's four weights as its penalty $\alpha$ grows. A weight that "
        "has reached zero stays there.",
        figures=[
            plots.plot(
                draw,
                alt="Four weights that shrink to zero as alpha grows.",
                x_label="Alpha",
                y_label="Weight",
                table=Table(header=["Alpha", *names], rows=rows),
            )
        ],
        parts=[
            Choice(
                prompt="If you raise the penalty until the model uses **one feature**, which is it?",
                options=one_of(names[last], slips),
                solution=rf"**{names[last]}** is the last to reach zero, at $\alpha = {exits[last]}$.",
            ),
            count(
                len(kept),
                *[dropped] * (len(kept) != 2),
                prompt=rf"How many features does the model use at $\alpha = {alpha}$?",
                solution=f"**{len(kept)}**. The weights that are not zero there: {', '.join(kept)}.",
            ),
        ],
    )

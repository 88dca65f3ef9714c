import numpy as np

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region

X, Y = np.array([1, 2, 3]), np.array([3, 2, 7])


def loss(weights):
    return ((np.outer(weights, X) - Y) ** 2).mean(axis=1)


def bowl():
    def draw(ax):
        weights, near = np.linspace(-0.2, 4.2, 45), np.array([-0.1, 1.1])
        ax.plot(weights, loss(weights), color=plots.COLOURS[1], label="loss")
        ax.plot(near, loss([0.5]) - 14 * (near - 0.5), "--", color=plots.COLOURS[0], label="slope")
        ax.plot([0.5], loss([0.5]), "o", color=plots.COLOURS[0], label="first guess")
        ax.set_ylim(0, 25)

    alt = "A bowl with its bottom at a weight of 2. At a weight of 0.5 it slopes steeply down to the right."
    return plots.plot(draw, alt=alt, x_label="Weight", y_label="Mean squared error")


def charge():
    def draw(ax):
        given = np.geomspace(0.005, 1, 60)
        ax.plot(given, -np.log(given), label="log loss")
        ax.plot([0, 0.5, 0.5, 1], [1, 1, 0, 0], "--", label="counting mistakes")

    return plots.plot(
        draw,
        alt="Log loss falls smoothly from above 5 to 0 as the probability goes from 0 to 1. "
        "The count of mistakes is 1 below a probability of 0.5, and 0 above it.",
        x_label="Probability given to the truth",
        y_label="Loss",
        axes=Region(x=(0, 1), y=(-0.15, 5)),
    )


def generate(rng):
    charges = dict(zip(["sure", "unsure", "wrong"], -np.log([0.9, 0.6, 0.01]), strict=True))
    values = charges | {"log_loss": np.mean(list(charges.values())), "after_one": loss([1.2])[0]}
    return Illustrations(
        figures={"bowl": bowl(), "charge": charge()},
        values={name: f"{value:.2f}" for name, value in values.items()},
    )

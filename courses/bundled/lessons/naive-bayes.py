import numpy as np

from grader import plots
from grader.generating import fixed
from grader.illustrations import Illustrations
from grader.questions import Table

TOTALS = np.array([20, 80])
# Patients with flu and with a cold who have a fever, aches and sneezing.
COUNTS = np.array([[16, 16], [14, 24], [4, 48]])


def posterior(scores):
    return scores[0] / scores.sum()


def casino():
    games = "LLWLLLLWLLLL"
    scores, beliefs = np.array([0.25, 0.75]), [0.25]
    for game in games:
        scores = scores * ([0.2, 0.5] if game == "W" else [0.8, 0.5])
        beliefs.append(posterior(scores))

    def draw(ax):
        ax.plot(beliefs, "o-")
        ax.grid(axis="y")
        ax.set_xticks(range(len(beliefs)), ["start", *games])
        ax.set_ylim(0, 1)

    rows = [[game, fixed(belief)] for game, belief in zip(["start", *games], beliefs, strict=True)]
    return beliefs, plots.plot(
        draw,
        alt="The probability of a rigged table starts at 0.25, rises with each loss and falls with each win.",
        x_label="Games in order: L is a loss, W a win",
        y_label="Probability that it is rigged",
        table=Table(header=["Game", "Probability"], rows=rows),
    )


def symptoms():
    names, shares = ["Fever", "Aches", "Sneezing"], COUNTS / TOTALS

    def draw(ax):
        ax.bar(np.arange(3) - 0.19, shares[:, 0], 0.36, label="flu (left)")
        ax.bar(np.arange(3) + 0.19, shares[:, 1], 0.36, label="cold (right)")
        ax.set_xticks(range(3), names)
        ax.set_ylim(0, 1)

    rows = [[name, *(f"{share:g}" for share in row)] for name, row in zip(names, shares, strict=True)]
    return plots.plot(
        draw,
        alt="Fever and aches are commoner with flu, and sneezing is commoner with a cold.",
        y_label="Likelihood of the symptom",
        table=Table(header=["Symptom", "Flu", "Cold"], rows=rows),
    )


def generate(rng):
    beliefs, run = casino()
    fever, aches, sneezing = COUNTS / TOTALS
    scores = TOTALS / TOTALS.sum() * fever * aches * (1 - sneezing)
    flu_rash, cold_rash = (np.array([0, 4]) + 1) / (TOTALS + 2)
    values = {
        "one_loss": fixed(beliefs[1]),
        "two_losses": fixed(beliefs[2]),
        "flu_score": fixed(scores[0], 4),
        "cold_score": fixed(scores[1], 4),
        "flu": fixed(posterior(scores)),
        "flu_rash": fixed(flu_rash),
        "cold_rash": fixed(cold_rash),
    }
    return Illustrations(figures={"casino": run, "symptoms": symptoms()}, values=values)

import numpy as np
from scipy.special import expit
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region

SQUARE = Region(x=(0, 1.02), y=(0, 1.02))
# How many standard deviations the marker of the ill lies above that of the healthy.
SEPARATION = 2


def reliability(scores, ill):
    def draw(ax):
        ax.plot([0, 1], [0, 1], ":", color=plots.MUTED)
        models = {"calibrated": scores, "too high": scores + 1.3, "too sure": 3 * scores}
        for (name, each), style in zip(models.items(), ("^-", "o--", "s-."), strict=True):
            p = expit(each)
            bins = [np.digitize(p, [0.2, 0.4, 0.6, 0.8]) == index for index in range(5)]
            ax.plot([p[b].mean() for b in bins], [ill[b].mean() for b in bins], style, label=name)

    return plots.plot(
        draw,
        alt="The calibrated model follows the diagonal. The one that is too high lies below it. The one that "
        "is too sure is flatter, above the diagonal on the left and below it on the right.",
        x_label="Predicted probability",
        y_label="Share who were ill",
        axes=SQUARE,
    )


def generate(rng):
    scores = rng.normal(-0.4, 1.4, 20_000)
    ill = rng.random(len(scores)) < expit(scores)
    recall = np.linspace(0.002, 0.999, 150)
    alarms = norm.sf(norm.isf(recall) + SEPARATION)
    common, rare = (share * recall / (share * recall + (1 - share) * alarms) for share in (0.3, 0.01))

    def draw(ax):
        ax.plot(recall, common, label="clinic: 30% ill")
        ax.plot(recall, rare, "--", label="screening: 1% ill")
        ax.grid()

    curves = plots.plot(
        draw,
        alt="Precision falls as recall rises. At a recall of 0.8 it is about 0.74 in the clinic, and 0.06 in "
        "screening.",
        x_label="Recall (sensitivity)",
        y_label="Precision",
        axes=SQUARE,
    )
    values = {
        "auc": roc_auc_score(ill, scores),
        "marker_auc": norm.cdf(SEPARATION / 2**0.5),
        "common_ap": common.mean(),
        "rare_ap": rare.mean(),
    }
    return Illustrations(
        figures={"reliability": reliability(scores, ill), "precision_recall": curves},
        values={name: f"{value:.2f}" for name, value in values.items()},
    )

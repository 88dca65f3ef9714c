import numpy as np
from scipy.stats import entropy

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region


def imputed(age, filled, missing):
    return plots.plot(
        lambda ax: plots.scatter(ax, np.column_stack([age, filled]), ~missing, ["imputed", "measured"]),
        alt="Measured haemoglobin falls with age. The imputed values lie on one level line across all ages.",
        x_label="Age (years)",
        y_label="Haemoglobin (g/dL)",
    )


def correlations(rng):
    x, noise = np.linspace(-1.7, 1.7, 50), rng.normal(size=(4, 50))
    targets = {
        "Rising": x + 0.4 * noise[0],
        "Falling": -x + 0.4 * noise[1],
        "Weak": 0.3 * x + 0.8 * noise[2],
        "Curved": 1.2 * x**2 - 1.6 + 0.25 * noise[3],
    }
    draws = {
        f"{name}: r = {np.corrcoef(x, y)[0, 1]:.2f}".replace("-", "−"): lambda ax, y=y: ax.plot(
            x, y, ".", color=plots.COLOURS[1]
        )
        for name, y in targets.items()
    }
    return plots.panels(
        draws,
        axes=Region(x=(-2, 2), y=(-3, 3)),
        alt=f"Four scatter plots, the last in the shape of a U. {'; '.join(draws)}.",
    )


def generate(rng):
    age = rng.uniform(30, 90, 60)
    haemoglobin = rng.normal(16 - 0.05 * age, 0.7)
    missing = rng.permutation(60) < 15
    filled = np.where(missing, haemoglobin[~missing].mean(), haemoglobin)
    side = entropy([8, 2], base=2)
    return Illustrations(
        figures={"imputed": imputed(age, filled, missing), "correlations": correlations(rng)},
        values={
            "complete": f"{0.95**20:.0%}",
            "spread_before": f"{haemoglobin[~missing].std():.2f}",
            "spread_after": f"{filled.std():.2f}",
            "side_entropy": f"{side:.3f}",
            "gain": f"{1 - side:.3f}",
        },
    )

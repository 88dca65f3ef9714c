"""A sample's size against the distribution of its mean."""

import numpy as np
from sklearn.utils import resample

from exercises.generators.labs._lab import Lab, Position, axis
from grader.generating import fixed

POPULATION, SAMPLES = 20_000, 4000
SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 36, 42, 50, 64, 80, 100)
LONGEST = 16
EDGES = np.linspace(0, LONGEST, 81)


def generate(rng: np.random.Generator) -> Lab:
    stays = 0.4 + rng.gamma(1.3, 3.5, POPULATION)
    drawn = resample(stays, n_samples=SAMPLES * SIZES[-1], random_state=0).reshape(SAMPLES, -1)
    means = [drawn[:, :size].mean(axis=1) for size in SIZES]
    errors = stays.std() / np.sqrt(SIZES)
    return Lab(
        title="What does a larger sample buy?",
        control="Sample size, n",
        readings=["Mean of the means", "Spread of the means", "σ/√n"],
        remarks=[
            "A sample of one is just one stay, so its mean is as lopsided as the population.",
            "The means are drawing together, but long stays still pull a tail out to the right.",
            "Close to the normal curve, lopsided as the stays are. Four times the sample halves the spread.",
        ],
        positions=[
            Position(
                label=str(size),
                at=size,
                readings=[f"{fixed(value, 2)} days" for value in (each.mean(), each.std(), error)],
                remark=(size > 1) + (size >= 30),
            )
            for size, each, error in zip(SIZES, means, errors, strict=True)
        ],
        start=0,
        panels=[
            {
                "type": "means",
                "alt": "A histogram of sample means under a normal curve, below the lopsided population.",
                "x": axis("Length of stay (days)", 0, LONGEST, range(0, LONGEST + 1, 4)),
                "population": np.histogram(stays, EDGES[::2])[0].tolist(),
                "counts": [np.histogram(each, EDGES)[0].tolist() for each in means],
                "samples": SAMPLES,
                "mean": round(float(stays.mean()), 4),
                "errors": errors.round(4).tolist(),
            },
            {
                "type": "curves",
                "alt": "The spread of the means against sample size: it falls quickly, then slowly.",
                "x": axis("Sample size, n", -3, 104, (1, 25, 50, 75, 100)),
                "y": axis("Spread (days)", 0, 4.4, range(5)),
                "series": [{"name": "Spread", "values": [round(float(each.std()), 4) for each in means]}],
            },
        ],
        credit=f"{POPULATION:,} simulated hospital stays, with mean {fixed(stays.mean(), 2)} and standard "
        f"deviation σ = {fixed(stays.std(), 2)} days, sampled {SAMPLES:,} times with replacement. The spread "
        f"is a standard deviation, and the plots stop at {LONGEST} days.",
    )

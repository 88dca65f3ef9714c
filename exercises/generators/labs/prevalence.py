"""The prevalence of a disease against a test's predictive values."""

import numpy as np

from exercises.generators.labs._lab import Lab, Position, axis, percent

PEOPLE = 10_000
ILL = np.array([10, 20, 30, 50, 100, 200, 300, 500, 700, 1000, 1500, 2000, 3000, 4000, 5000, 7000])


def generate(rng: np.random.Generator) -> Lab:
    fn, fp = ILL // 10, (PEOPLE - ILL) // 10
    tp, tn = ILL - fn, PEOPLE - ILL - fp
    positive, negative = tp / (tp + fp), tn / (tn + fn)
    ticks = [[1, "0.1%"], [2, "1%"], [3, "10%"], [np.log10(5000), "50%"]]
    return Lab(
        title="What does a positive result mean here?",
        control="Prevalence",
        readings=["Sensitivity", "Specificity", "PPV", "NPV"],
        remarks=[
            "Screening the public: nearly every positive result is a false alarm.",
            "A positive result raises the risk a great deal, and is still right half of the time at most.",
            "A specialist's clinic: most positive results are right, and a negative one is less reassuring.",
        ],
        positions=[
            Position(
                label=f"{100 * ill / PEOPLE:g}%",
                at=np.log10(ill),
                readings=["90%", "90%", percent(ppv, 1), percent(npv, 2)],
                remark=int(ppv > 0.1) + int(ppv > 0.5),
            )
            for ill, ppv, npv in zip(ILL, positive, negative, strict=True)
        ],
        start=len(ILL) - 2,
        panels=[
            {
                "type": "curves",
                "alt": "The positive predictive value rises with the prevalence, and the negative one falls.",
                "x": axis("Prevalence", 0.9, 3.95, []) | {"ticks": ticks},
                "y": axis("Predictive value", -0.03, 1.03, (0, 0.25, 0.5, 0.75, 1), ".0%"),
                "series": [
                    {"name": "Positive (PPV)", "values": positive.round(4).tolist()},
                    {"name": "Negative (NPV)", "values": negative.round(4).tolist()},
                ],
            },
            {"type": "matrix", "counts": np.column_stack([tp, fn, fp, tn]).tolist()},
        ],
        credit=f"{PEOPLE:,} simulated people, and a test with a sensitivity and a specificity of 90%.",
    )

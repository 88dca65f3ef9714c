"""A split line against the Gini impurity that it leaves."""

import numpy as np
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from exercises.generators.labs._lab import Lab, Position, axis
from grader.generating import fixed

TUMOURS = 36


def generate(rng: np.random.Generator) -> Lab:
    # Spread out, so that the line can be dragged between any two.
    radius = (np.linspace(8.4, 21.6, TUMOURS) + rng.uniform(-0.1, 0.1, TUMOURS)).round(1)
    malignant = rng.random(TUMOURS) < expit((radius - 15.5) / 1.3)
    texture = (rng.uniform(12, 25, TUMOURS) + 3 * malignant).round(1)
    cuts = ((radius[:-1] + radius[1:]) / 2).round(2)
    # Given only the side that each tumour is on, a stump must make that very split.
    stumps = [DecisionTreeClassifier().fit((radius > cut)[:, None], malignant).tree_ for cut in cuts]
    ginis = [np.average(stump.impurity[1:], weights=stump.n_node_samples[1:]) for stump in stumps]
    chosen = DecisionTreeClassifier(max_depth=1).fit(radius[:, None], malignant).tree_
    best, before = int(np.abs(cuts - chosen.threshold[0]).argmin()), chosen.impurity[0]
    x = axis("Radius of the cell nuclei", 8, 22, range(8, 23, 2))
    return Lab(
        title="Where should the line go?",
        control="Split at radius",
        readings=["Gini on the left", "Gini on the right", "Split Gini"],
        remarks=[
            "This gains little: most tumours are still in a node that is thoroughly mixed.",
            "Purer than before, but another line does better still.",
            "The lowest split Gini of all. This is the line that scikit-learn's tree picks.",
        ],
        positions=[
            Position(
                label=f"{cut:g}",
                at=cut,
                readings=[*map(fixed, stump.impurity[1:]), fixed(gini)],
                remark=2 if index == best else int(gini < 0.8 * before),
            )
            for index, (cut, stump, gini) in enumerate(zip(cuts, stumps, ginis, strict=True))
        ],
        start=4,
        panels=[
            {
                "type": "cut",
                "alt": "Malignant and benign tumours by radius and texture, on either side of the line.",
                "x": x,
                "y": axis("Texture", 8, 30, range(10, 31, 5)),
                "classes": ["Malignant", "Benign"],
                "rows": np.column_stack([radius, texture]).tolist(),
                "ill": malignant.astype(int).tolist(),
            },
            {
                "type": "curves",
                "alt": "Split Gini against the place of the line: a valley.",
                "x": x,
                "y": axis("Split Gini", 0, 0.58, (0, 0.25, 0.5)),
                "series": [{"name": "Split Gini", "values": np.round(ginis, 4).tolist()}],
                "level": {"name": f"Before the split: {fixed(before)}", "value": round(float(before), 4)},
            },
        ],
        credit=f"{TUMOURS} simulated tumours. Split Gini weighs each side's Gini by its share of them.",
    )

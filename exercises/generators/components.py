"""Principal components."""

import numpy as np

from exercises.generators.support.counts import count
from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, pick, require
from grader.questions import Parts


@generator
def variance_explained(rng: np.random.Generator) -> Parts:
    """The share of the variance in the first two components, and how many keep a given share."""
    variances = np.sort(rng.choice(np.arange(1, 60), 6, replace=False) ** 2 // 40 + 1)[::-1]
    total, running = int(variances.sum()), np.cumsum(variances)
    wanted = pick(rng, (80, 85, 90, 95))
    needed = int((100 * running < wanted * total).sum()) + 1
    require(2 < needed < 6 and np.abs(100 * running / total - wanted).min() > 0.5)
    share, spreads = running[1] / total, np.sqrt(variances)
    return Parts(
        prompt=paragraphs(
            "PCA turns six blood measurements into six components, which have these variances.",
            markdown_table(["Component", "Variance"], enumerate(variances, 1)),
        ),
        parts=[
            number(
                share,
                [
                    Mistake(
                        "second component alone",
                        variances[1] / total,
                        f"You worked out {variances[1]:g} / {total:g}. Add the first one's share.",
                    ),
                    Mistake("share of the columns", 2 / 6, "The components do not hold equal shares."),
                    Mistake(
                        "deviations for variances",
                        spreads[:2].sum() / spreads.sum(),
                        "Use the variances as they stand, without square roots.",
                    ),
                ],
                prompt="What **share of the variance** do the first two explain together, from 0 to 1?",
                solution=f"$({variances[0]} + {variances[1]}) / {total} = {fixed(share)}$",
            ),
            count(
                needed,
                Mistake("one component short", needed - 1, "Those come close, but fall short."),
                prompt=f"What is the **fewest components** that explain at least {wanted}%?",
                solution=f"The running shares are {', '.join(f'{part / total:.1%}' for part in running)}. "
                f"The first **{needed}** reach {wanted}%.",
            ),
        ],
    )

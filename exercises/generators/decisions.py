"""From probabilities to decisions: calibration, odds, predictive values and costs."""

import math

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, logit

from exercises.generators.support.counts import count
from exercises.generators.support.options import one_of
from exercises.generators.support.settings import CONDITIONS, YES_OR_NO
from grader import plots
from grader.generating import (
    Mistake,
    fixed,
    generator,
    markdown_table,
    number,
    paragraphs,
    pick,
    redraw,
    require,
    sample,
)
from grader.questions import Choice, Number, Parts, Region, Table

_PREDICTED = np.array([0.1, 0.3, 0.5, 0.7, 0.9])


@generator
def which_calibrated(rng: np.random.Generator) -> Parts:
    """Find the calibrated model on a reliability diagram, and the one that overstates the risk."""
    shifts = rng.permutation([0, -rng.uniform(0.8, 1.3), rng.uniform(0.8, 1.3)])
    observed = (expit(logit(_PREDICTED) + shifts[:, None]) + rng.uniform(-0.015, 0.015, (3, 5))).round(2)
    names = ["Model A", "Model B", "Model C"]
    over, calibrated, under = (names[index] for index in shifts.argsort())

    def draw(ax: Axes) -> None:
        for name, shares, style in zip(names, observed, ("^-", "o--", "s:"), strict=True):
            ax.plot(_PREDICTED, shares, style, label=name)
        ax.grid()

    def choice(prompt: str, key: str, slips: dict[str, tuple[str, str]], solution: str) -> Choice:
        options = one_of(key, {name: slips.get(name, ("", "")) for name in names})
        return Choice(prompt=prompt, options=options, shuffle=False, solution=solution)

    compare = "Compare each point's height with the probability that it stands over."
    rows = [[f"{value:.2f}" for value in row] for row in zip(_PREDICTED, *observed, strict=True)]
    return Parts(
        prompt=f"Three made-up models give probabilities of {pick(rng, CONDITIONS).name}. For each, patients "
        "are grouped by their predicted probability, and the plot shows the share of each group who were "
        "ill.",
        figures=[
            plots.plot(
                draw,
                alt="The observed share of ill patients against the predicted probability, for three models.",
                x_label="Predicted probability",
                y_label="Share who were ill",
                axes=Region(x=(0, 1), y=(0, 1)),
                table=Table(header=["Predicted", *names], rows=rows),
            )
        ],
        parts=[
            choice(
                "Which model is best **calibrated**?",
                calibrated,
                {
                    under: ("read as a ROC curve", f"Higher is not better on this plot. {compare}"),
                    over: ("misread the diagram", compare),
                },
                f"**{calibrated}** follows the diagonal: of those given 0.5, about half were ill.",
            ),
            choice(
                "Which model **overstates** the risk?",
                over,
                {
                    under: ("axes swapped", "Its patients were ill more often than it said."),
                    calibrated: ("misread the diagram", compare),
                },
                f"**{over}** lies below the diagonal: of those given 0.5, a share of only "
                f"{observed[names.index(over), 2]:.2f} were ill.",
            ),
        ],
    )


@generator
def odds_ratio(rng: np.random.Generator) -> Parts:
    """Turn a logistic regression's weight into an odds ratio, and apply it to a patient's risk."""
    feature, weight = pick(rng, YES_OR_NO), int(rng.integers(4, 17)) / 10
    risk = pick(rng, (0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6))
    ratio, before = math.exp(weight), risk / (1 - risk)
    odds = before * ratio
    return Parts(
        prompt=f"In a logistic regression for {pick(rng, CONDITIONS).name}, the feature *{feature}* is 1 for "
        f"yes and 0 for no. Its weight is {weight}. A patient with a no gets a probability of {risk}.",
        parts=[
            number(
                ratio,
                [
                    Mistake(
                        "weight for odds ratio",
                        weight,
                        f"You gave the weight, {weight:g}. The weight is the ratio's logarithm.",
                    ),
                    Mistake("probability for odds ratio", expit(weight), "An odds ratio is no probability."),
                    Mistake("ratio inverted", 1 / ratio, "A positive weight makes the odds larger."),
                ],
                decimals=2,
                name="ratio",
                prompt="What is the feature's **odds ratio**, yes against no?",
                solution=f"$e^{{{weight}}} = {fixed(ratio, 2)}$",
            ),
            number(
                odds / (1 + odds),
                [
                    Mistake("odds ratio as risk ratio", risk * ratio, "The ratio multiplies the *odds*."),
                    Mistake("odds for probability", odds, "Those are the odds. Turn them back."),
                    Mistake(
                        "weight added to the risk",
                        risk + weight,
                        f"You worked out {risk:g} + {weight:g}. The weight adds to the score.",
                    ),
                ],
                decimals=2,
                steps=2,
                follows=f"{risk} * ratio / (1 - {risk} + {risk} * ratio)",
                prompt="What **probability** does a patient get who has a yes, and is otherwise the same?",
                solution=rf"The odds go from ${risk} / {1 - risk:g} = {fixed(before)}$ to ${fixed(before)} "
                rf"\times {fixed(ratio)} = {fixed(odds)}$. The probability is ${fixed(odds)} / "
                f"{fixed(1 + odds)} = {fixed(odds / (1 + odds), 2)}$.",
            ),
        ],
    )


@generator
def predictive_values(rng: np.random.Generator) -> Parts:
    """A test's positive and negative predictive values, from its sensitivity, specificity and prevalence."""
    sensitivity, specificity = sample(rng, (60, 70, 75, 80, 85, 90, 95), 2)
    prevalence = pick(rng, (2, 4, 5, 8, 10, 15, 20, 30))
    tp, tn = prevalence * sensitivity, (100 - prevalence) * specificity
    fn, fp = 100 * prevalence - tp, 100 * (100 - prevalence) - tn

    def part(sign: str, right: int, wrong: int, rate: Mistake, balanced: float) -> Number:
        ignored = Mistake("prevalence ignored", balanced, "That would hold if half the patients were ill.")
        return number(
            right / (right + wrong),
            [rate, ignored],
            prompt=f"What is its **{sign} predictive value**, on a scale from 0 to 1?",
            solution=f"${right} / ({right} + {wrong}) = {fixed(right / (right + wrong))}$",
        )

    return Parts(
        prompt=f"A test for {pick(rng, CONDITIONS).name} has a sensitivity of {sensitivity}% and a "
        f"specificity of {specificity}%. It is used where {prevalence}% of the patients are ill.",
        parts=[
            part(
                "positive",
                tp,
                fp,
                Mistake(
                    "sensitivity for PPV",
                    sensitivity / 100,
                    f"That is the sensitivity, {sensitivity:g}%. Start from the flagged, not the ill.",
                ),
                sensitivity / (sensitivity + 100 - specificity),
            ),
            part(
                "negative",
                tn,
                fn,
                Mistake(
                    "specificity for NPV",
                    specificity / 100,
                    f"That is the specificity, {specificity:g}%. Start from the cleared, not the healthy.",
                ),
                specificity / (specificity + 100 - sensitivity),
            ),
        ],
        solution=f"Imagine 10,000 patients, {tp + fn} of them ill. Then TP = {tp}, FN = {fn}, FP = {fp} and "
        f"TN = {tn}.",
    )


@generator
def cheapest_threshold(rng: np.random.Generator) -> Parts:
    """Choose the threshold whose misses and false alarms cost least, and give that cost."""
    thresholds, best = ["0.05", "0.1", "0.2", "0.4", "0.6"], int(rng.integers(5))
    misses, alarms, miss, alarm = redraw(lambda: _errors_cheapest_at(rng, best))
    costs = miss * misses + alarm * alarms
    slips = dict.fromkeys(thresholds, ("miscounted a cost", "Price both kinds of error in every row."))
    slips[thresholds[0]] = ("fewest misses", "That misses fewest, but false alarms cost something too.")
    slips[thresholds[int((misses + alarms).argmin())]] = (
        "fewest errors",
        "That makes the fewest errors, but the two kinds do not cost the same.",
    )
    return Parts(
        prompt=paragraphs(
            f"A clinic screens for {pick(rng, CONDITIONS).name}. It puts the cost of a miss at {miss}, and "
            f"of a false alarm at {alarm}. Right answers cost nothing. These are the errors on its "
            "validation rows.",
            markdown_table(["Threshold", "FN", "FP"], zip(thresholds, misses, alarms, strict=True)),
        ),
        parts=[
            Choice(
                prompt="Which **threshold** costs least?",
                options=one_of(thresholds[best], slips),
                shuffle=False,
                solution=f"From the top, the totals are {', '.join(map(str, costs))}.",
            ),
            count(
                int(costs[best]),
                Mistake(
                    "costs swapped",
                    alarm * misses[best] + miss * alarms[best],
                    f"You charged {alarm:g} for a miss and {miss:g} for a false alarm. "
                    "A miss is a false negative, and a false alarm a false positive.",
                ),
                Mistake(
                    "errors for cost",
                    misses[best] + alarms[best],
                    f"You worked out {misses[best]} + {alarms[best]}. Multiply each count by its cost.",
                ),
                prompt="What is the **lowest total cost**?",
                solution=rf"${misses[best]} \times {miss} + {alarms[best]} \times {alarm} = {costs[best]}$",
            ),
        ],
    )


def _errors_cheapest_at(rng: np.random.Generator, best: int) -> tuple[np.ndarray, np.ndarray, int, int]:
    """Return the misses and false alarms at five rising thresholds, and the cost of each kind."""
    misses = np.cumsum(np.sort(rng.integers(1, 12, 5)))
    alarms = np.cumsum(np.sort(rng.integers(2, 70, 5)))[::-1]
    miss, alarm = pick(rng, (3, 5, 8, 10, 20, 40)), pick(rng, (1, 2))
    costs = miss * misses + alarm * alarms
    require(costs.argmin() == best and np.diff(np.sort(costs))[0] > 0 and misses[best] != alarms[best])
    return misses, alarms, miss, alarm

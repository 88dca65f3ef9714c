"""Probability by counting, the binomial and normal distributions, and the standard error."""

import math
from typing import Literal

import numpy as np

from exercises.generators.support.settings import CONDITIONS, YES_OR_NO
from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, pick, require
from grader.questions import Number, Parts

# The name, the unit, and the ranges of a plausible mean and standard deviation.
_BELL_SHAPED = (
    ("height", "cm", (162, 178), (6, 9)),
    ("systolic blood pressure", "mmHg", (115, 135), (9, 17)),
    ("resting pulse", "beats per minute", (64, 80), (6, 12)),
    ("cholesterol", "mg/dL", (180, 215), (24, 40)),
)
_EVENTS = ("misses the appointment", "responds to the treatment", "has a side effect", "needs a second visit")
# The percentage below each whole number of standard deviations from the mean, by the 68-95-99.7 rule.
_BELOW = {-3: 0.15, -2: 2.5, -1: 16, 0: 50, 1: 84, 2: 97.5, 3: 99.85}


@generator
def from_table(
    rng: np.random.Generator, *, asked: Literal["marginal", "joint", "conditional"] = "conditional"
) -> Number:
    """A marginal, joint or conditional probability from a two-way table of counts."""
    condition, feature = pick(rng, CONDITIONS), pick(rng, YES_OR_NO)
    counts = rng.integers(6, 70, (2, 2))
    # Whatever has the feature leans towards the condition.
    require(counts[0, 0] * counts[1, 1] > counts[0, 1] * counts[1, 0])
    row, column = rng.integers(2, size=2)
    both, total = int(counts[row, column]), int(counts.sum())
    events = [
        (f"{feature} = {('yes', 'no')[row]}", counts[row].tolist()),
        (f"Diagnosis = {condition.classes[column]}", counts[:, column].tolist()),
    ]
    (a, cells_a), (b, cells_b) = events[:: pick(rng, (1, -1))]
    in_a, in_b = sum(cells_a), sum(cells_b)
    everyone = f"The four cells add up to {total} patients."
    if asked == "marginal":
        event, top, bottom = a, in_a, total
        working = f"{everyone} Those with *{a}* number ${cells_a[0]} + {cells_a[1]} = {in_a}$."
        slips = [
            *(
                Mistake(
                    "joint for marginal",
                    n / total,
                    f"You worked out {n} / {total}. That is one cell. The event covers two.",
                )
                for n in cells_a
            ),
            Mistake(
                "odds for probability",
                in_a / (total - in_a),
                f"You worked out {in_a} / {total - in_a}. Divide by everyone, not by the others.",
            ),
        ]
    elif asked == "joint":
        event, top, bottom = f"{a} and {b}", both, total
        working = f"{everyone} One cell, of {both} patients, meets both conditions."
        slips = [
            *(
                Mistake(
                    "conditional for joint",
                    both / n,
                    f"You worked out {both} / {n}. Nothing is given, so divide by everyone.",
                )
                for n in (in_a, in_b)
            ),
            Mistake(
                "independence assumed",
                in_a * in_b / total**2,
                f"You worked out {in_a}/{total} × {in_b}/{total}. "
                "Multiplying the two probabilities works only for independent events. Count instead.",
            ),
            Mistake(
                "or for and",
                (in_a + in_b - both) / total,
                f"You counted {in_a + in_b - both} patients. "
                "Count only the patients who meet both conditions.",
            ),
        ]
    else:
        event, top, bottom = f"{a} | {b}", both, in_b
        working = (
            f"Keep only the patients with *{b}*: ${cells_b[0]} + {cells_b[1]} = {in_b}$. "
            f"Of them, {both} have *{a}*."
        )
        slips = [
            Mistake(
                "reversed condition",
                both / in_a,
                f"You worked out {both} / {in_a}. Divide by the group named after the bar.",
            ),
            Mistake(
                "joint for conditional",
                both / total,
                f"You worked out {both} / {total}. You divided by everyone. Keep only the given group.",
            ),
            Mistake(
                "condition ignored",
                in_a / total,
                f"You worked out {in_a} / {total}. That is the share among all patients, with nothing given.",
            ),
        ]
    return number(
        top / bottom,
        slips,
        prompt=paragraphs(
            f"A study of {condition.name} counts its patients by one feature and by diagnosis.",
            markdown_table(
                [feature, *map(str.capitalize, condition.classes)], [["yes", *counts[0]], ["no", *counts[1]]]
            ),
            f"One of them is picked at random. What is **P({event})**?",
        ),
        solution=f"{working} So the {asked} probability is ${top} / {bottom} = {fixed(top / bottom)}$",
    )


@generator
def binomial(rng: np.random.Generator) -> Number:
    """The probability of exactly k events among n independent patients."""
    n, p = int(rng.integers(4, 9)), int(rng.integers(3, 16)) / 20
    k = int(rng.integers(1, n))
    ways, one_way = math.comb(n, k), p**k * (1 - p) ** (n - k)
    require(ways * one_way > 0.04)
    return number(
        ways * one_way,
        [
            Mistake(
                "one order only",
                one_way,
                "That is the chance for one particular set of patients. How many sets are there?",
            ),
            Mistake(
                "the others forgotten",
                ways * p**k,
                f"You left out the other {n - k}. It must also fail to happen to each of the other patients.",
            ),
            Mistake(
                "share for probability",
                k / n,
                f"You worked out {k} / {n}. That is a share of the patients, not the chance of seeing it.",
            ),
        ],
        steps=2,
        prompt=f"Each of {n} patients {pick(rng, _EVENTS)} with probability {p:g}, independently of "
        "the others. "
        f"What is the probability that this happens to **exactly {k}** of them?",
        solution=rf"There are $\binom{{{n}}}{{{k}}} = {ways}$ ways to choose the {k}, and all are "
        "equally likely: "
        rf"${ways} \times {p:g}^{{{k}}} \times {1 - p:g}^{{{n - k}}} = {fixed(ways * one_way)}$",
    )


@generator
def normal_share(rng: np.random.Generator) -> Number:
    """The percentage of a normal population beyond a value, by the 68-95-99.7 rule."""
    setting, unit, mean, deviation = _population(rng)
    distance, side = pick(rng, (-2, -1, 1, 2)), pick(rng, ("above", "below"))
    within = _BELOW[abs(distance)] - _BELOW[-abs(distance)]
    answer = _BELOW[distance] if side == "below" else 100 - _BELOW[distance]
    cut, tail = mean + distance * deviation, (100 - within) / 2
    return number(
        answer,
        [
            Mistake(
                "wrong side",
                100 - answer,
                "That is the other side of the value. Sketch the bell and shade it.",
            ),
            Mistake(
                "both tails",
                100 - within,
                f"You worked out 100 − {within:g}. That counts both tails of the bell.",
            ),
            Mistake("middle only", within, "That is the middle of the bell, without either tail."),
        ],
        decimals=1,
        # Wide enough for the exact normal distribution, which differs from the rule by up to 0.23.
        tolerance=0.3,
        unit="%",
        prompt=f"{setting} The values follow a normal distribution. By the 68–95–99.7 rule, what "
        "percentage of "
        f"people are **{side} {cut}** {unit}?",
        solution=f"The value is $({cut} - {mean}) / {deviation} = {distance}$ standard deviations "
        "from the mean. "
        f"{within:g}% of people are closer to the mean than that, which leaves {tail:g}% in each "
        "tail. You want "
        f"{'one tail' if answer < 50 else 'the middle and one tail'}: **{answer:g}%**.",
    )


@generator
def normal_approximation(rng: np.random.Generator) -> Parts:
    """The standard deviation of a binomial count, and the top of its usual range."""
    patients, chance = 10 * int(rng.integers(12, 90)), pick(rng, (0.1, 0.2, 0.3, 0.4, 0.6, 0.7))
    mean, variance = patients * chance, patients * chance * (1 - chance)
    spread = math.sqrt(variance)
    return Parts(
        prompt=f"Each of {patients} patients {pick(rng, _EVENTS)} with a probability of {chance}, "
        "independently of the others. You count how many do.",
        parts=[
            number(
                spread,
                [
                    Mistake(
                        "no square root",
                        variance,
                        f"You stopped at {variance:g}. That is the variance. One step is left.",
                    ),
                    Mistake("left out 1 - p", math.sqrt(mean), "Multiply by the chance of a no as well."),
                ],
                decimals=2,
                name="spread",
                prompt="What is the **standard deviation** of the count?",
                solution=rf"$\sqrt{{{patients} \times {chance} \times {1 - chance:g}}} = {fixed(spread, 2)}$",
            ),
            number(
                mean + 2 * spread,
                [
                    Mistake("one deviation for two", mean + spread, "That range holds only about 68%."),
                    Mistake("left out the mean", 2 * spread, "The range is centred on the expected count."),
                ],
                decimals=1,
                steps=2,
                follows=f"{mean:g} + 2 * spread",
                prompt="By the normal approximation and the 68–95–99.7 rule, what is the **upper end** of "
                "the central range that holds 95% of such counts? Do not round it to a whole patient.",
                solution=rf"The mean is ${patients} \times {chance} = {mean:g}$, and "
                rf"${mean:g} + 2 \times {fixed(spread)} = {fixed(mean + 2 * spread, 1)}$.",
            ),
        ],
    )


@generator
def standard_error(rng: np.random.Generator) -> Number:
    """The standard error of a sample's mean."""
    setting, unit, _, deviation = _population(rng)
    n = int(rng.integers(30, 200))
    answer = deviation / math.sqrt(n)
    return number(
        answer,
        [
            Mistake(
                "no square root",
                deviation / n,
                f"You worked out {deviation:g} / {n}. Divide by the square root of the sample's size.",
            ),
            Mistake(
                "deviation for error",
                deviation,
                f"You gave the standard deviation, {deviation:g}. "
                "That is how much people vary. Means of samples vary less.",
            ),
            Mistake(
                "variance for error",
                deviation**2 / n,
                f"You worked out {deviation:g}² / {n}. That is a variance: the square of what is asked.",
            ),
            Mistake(
                "root of everything",
                math.sqrt(deviation / n),
                f"You took the root of {deviation:g} / {n}. Only the sample's size goes under the root.",
            ),
        ],
        decimals=2,
        steps=2,
        unit=unit,
        prompt=f"{setting} A study measures a random sample of {n} people. What is the **standard error** of "
        "the sample's mean?",
        solution=rf"$\sigma / \sqrt{{n}} = {deviation} / \sqrt{{{n}}} = {fixed(answer, 2)}$. "
        "The population's mean plays no part.",
    )


def _population(rng: np.random.Generator) -> tuple[str, str, int, int]:
    """Return a sentence that describes a population, then its unit, mean and standard deviation."""
    name, unit, means, deviations = pick(rng, _BELL_SHAPED)
    mean, deviation = int(rng.integers(*means)), int(rng.integers(*deviations))
    setting = f"In a large population, {name} has mean {mean} and standard deviation {deviation} {unit}."
    return setting, unit, mean, deviation

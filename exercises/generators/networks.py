"""Small neural networks."""

import numpy as np
from scipy.special import expit

from exercises.generators.support.counts import count
from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, pick, require
from grader.questions import Number, Parts


@generator
def forward_pass(rng: np.random.Generator) -> Parts:
    """The score and the probability that a network with two hidden ReLU units gives one patient."""
    inputs = rng.integers(1, 5, 2)
    weights, biases = rng.choice([-2, -1, 1, 2], (2, 2)), rng.choice([-2, -1, 1, 2], 2)
    last, bias = rng.choice([-1, -0.5, 0.5, 1], 2), pick(rng, (-2, -1, 1, 2))
    sums = weights @ inputs + biases
    hidden = sums.clip(0)
    score = float(last @ hidden + bias)
    require(sums.min() < 0 < sums.max() and 0 < abs(score) <= 3)
    rows = [
        (name, *(f"${value:g}$" for value in values))
        for name, values in [
            ("Hidden 1", [*weights[0], biases[0]]),
            ("Hidden 2", [*weights[1], biases[1]]),
            ("Output", [*last, bias]),
        ]
    ]
    worked = [
        rf"Hidden {unit + 1} adds up ${weights[unit, 0]} \times {inputs[0]} {weights[unit, 1]:+} \times "
        f"{inputs[1]} {biases[unit]:+} = {sums[unit]}$, and passes on {hidden[unit]}."
        for unit in range(2)
    ]
    return Parts(
        prompt=paragraphs(
            f"A patient's two features are {inputs[0]} and {inputs[1]}. Both feed two hidden units, which "
            "use **ReLU**. Those feed one output unit, which uses the **logistic function**.",
            markdown_table(["Unit", "First weight", "Second weight", "Intercept"], rows),
        ),
        parts=[
            number(
                score,
                [
                    Mistake("left out ReLU", last @ sums + bias, "ReLU turns a negative sum into 0."),
                    Mistake(
                        "ReLU as absolute value",
                        last @ np.abs(sums) + bias,
                        "ReLU does not drop the sign. It turns a negative sum into 0.",
                    ),
                    Mistake(
                        "left out an intercept",
                        score - bias,
                        f"You left out {bias:g}. The output unit has an intercept too.",
                    ),
                ],
                decimals=1,
                name="score",
                prompt="What is the output unit's **score**, before the logistic function?",
                solution=paragraphs(
                    *worked,
                    rf"${last[0]:g} \times {hidden[0]} {last[1]:+g} \times {hidden[1]} {bias:+} = {score:g}$",
                ),
            ),
            number(
                float(expit(score)),
                [Mistake("sign of the score", expit(-score), "The formula has $e^{-z}$. Mind the minus.")],
                follows="1 / (1 + exp(-score))",
                prompt="What **probability** does the network give?",
                solution=f"$1 / (1 + e^{{{-score:g}}}) = {fixed(expit(score))}$",
            ),
        ],
    )


@generator
def count_parameters(rng: np.random.Generator) -> Number:
    """How many weights and intercepts a network with one hidden layer has."""
    side, hidden, classes = int(rng.integers(6, 33)), 5 * int(rng.integers(2, 21)), int(rng.integers(3, 11))
    pixels = side * side
    weights = pixels * hidden + hidden * classes
    return count(
        weights + hidden + classes,
        Mistake("left out the intercepts", weights, "Each hidden and output unit has an intercept too."),
        Mistake(
            "first layer alone",
            (pixels + 1) * hidden,
            f"You worked out ({pixels} + 1) × {hidden}. The output units have parameters as well.",
        ),
        Mistake(
            "units for parameters",
            pixels + hidden + classes,
            f"You worked out {pixels} + {hidden} + {classes}. Every link has a weight of its own.",
        ),
        prompt=f"A network reads grey pictures of {side} by {side} pixels. It has one hidden layer of "
        f"{hidden} "
        f"units, and an output unit for each of {classes} classes. Each unit is linked to everything in the "
        "layer before. How many **parameters** does it learn, counting weights and intercepts?",
        solution=rf"Each hidden unit has {pixels} weights and an intercept, and each output unit {hidden} "
        rf"weights and an intercept: ${hidden} \times {pixels + 1} + {classes} \times {hidden + 1} = "
        f"{weights + hidden + classes}$.",
    )

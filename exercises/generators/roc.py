"""Thresholds and ROC curves: placing a point, choosing a threshold, comparing curves, and AUC."""

from typing import Annotated

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from pydantic import Field
from scipy.special import ndtr, ndtri

from exercises.generators.support.settings import CONDITIONS, Condition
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
from grader.questions import Choice, Click, Number, Option, Parts, Region, RegionResponse, Table

_AXES = Region(x=(-0.05, 1.05), y=(-0.05, 1.05))
_X, _Y = "False-positive rate", "Sensitivity"
_RULE = "A patient is predicted positive if their score is **at or above** the threshold."
_AT_OR_ABOVE = "A score equal to the threshold is predicted positive too."
_MODELS = ("Model A", "Model B", "Model C")
_RATES = np.linspace(0, 1, 11)
# The better curve leads by this much wherever a question looks, so that the eye can tell.
_LEAD = 0.07


@generator
def point(rng: np.random.Generator) -> Click:
    """Click the point of a ROC curve that one threshold gives."""
    condition = pick(rng, CONDITIONS)
    ill, well = _scores(rng, 5, 10)
    threshold = pick(rng, [*ill, *well])
    tp, fp = int((ill >= threshold).sum()), int((well >= threshold).sum())
    x, y = fp / len(well), tp / len(ill)
    slips = [
        ((y, x), "swapped axes", "Sensitivity goes up the plot, and the false-positive rate across."),
        ((1 - x, y), "specificity for false-positive rate", "Go across by the *false positives*."),
        (((well > threshold).mean(), (ill > threshold).mean()), "above for at or above", _AT_OR_ABOVE),
    ]
    spots = [(x, y), *(spot for spot, _, _ in slips)]
    require(y > x and len({(round(a, 1), round(b, 1)) for a, b in spots}) == len(spots))
    return plots.click(
        _grid,
        alt=f"Empty axes from 0 to 1: {_X.lower()} across, {_Y.lower()} up.",
        x_label=_X,
        y_label=_Y,
        axes=_AXES,
        prompt=paragraphs(
            _scored(condition, ill, well),
            f"{_RULE} Click the point of the ROC curve for a threshold of **{threshold:.2f}**.",
        ),
        targets=[_around(x, y)],
        responses=[
            RegionResponse(region=_around(*spot), mistake=name, feedback=feedback)
            for spot, name, feedback in slips
        ],
        solution=f"Of the {len(ill)} {condition.positive} patients, {tp} reached {threshold:.2f}, so the "
        f"sensitivity is {y:g}. Of the {len(well)} {condition.negative} patients, {fp} did, so the "
        f"false-positive rate is {x:g}. The point is **{x:g} across and {y:g} up**.",
    )


@generator
def threshold_for_sensitivity(rng: np.random.Generator) -> Parts:
    """Find the highest threshold that reaches a sensitivity, and the specificity that it leaves."""
    condition = pick(rng, CONDITIONS)
    ill, well = _scores(rng, int(rng.integers(7, 11)), int(rng.integers(9, 13)))
    percent = pick(rng, (60, 70, 75, 80, 85))
    exactly = percent * len(ill) / 100
    needed = int(np.ceil(exactly))
    threshold = ill[needed - 1]
    cleared = int((well < threshold).sum())
    require(0 < cleared < len(well) and needed < len(ill))
    rounding = f", which rounds up to {needed}" * (needed > exactly)
    free = ill[(ill < threshold) & (ill > well[well < threshold].max())]
    advice = ""
    if len(free):
        advice = (
            f"In practice, go on down to {free.min():.2f}: that finds more of the {condition.positive} "
            "patients, and adds no false alarm."
        )
    return Parts(
        prompt=paragraphs(
            _scored(condition, ill, well),
            f"{_RULE} The clinic needs a sensitivity of **at least {percent}%** on these patients.",
        ),
        parts=[
            number(
                threshold,
                [
                    Mistake(
                        "one patient short",
                        ill[needed - 2],
                        "That finds too few. Where the number of patients needed is not whole, round it up.",
                    ),
                    Mistake(
                        "lower than needed",
                        ill[needed],
                        f"That is sensitive enough, but so is a higher threshold. {_AT_OR_ABOVE}",
                    ),
                ],
                decimals=2,
                prompt="What is the **highest threshold** that achieves this?",
                solution=f"{percent}% of {len(ill)} is {exactly:g}{rounding}. Counting {needed} down the "
                f"{condition.positive} scores from the top ends at **{threshold:.2f}**.",
            ),
            number(
                cleared / len(well),
                [
                    Mistake(
                        "false-positive rate for specificity",
                        1 - cleared / len(well),
                        f"You counted {len(well) - cleared} of the {len(well)}. "
                        "Specificity counts the negatives who score *below* the threshold.",
                    )
                ],
                prompt="What is the **specificity** at that threshold, on a scale from 0 to 1?",
                solution=f"The {condition.negative} patients below {threshold:.2f} are cleared: "
                f"${cleared} / {len(well)} = {fixed(cleared / len(well))}$.",
            ),
        ],
        solution=advice,
    )


@generator
def auc_by_pairs(
    rng: np.random.Generator,
    *,
    positives: Annotated[int, Field(ge=3, le=8)] = 4,
    negatives: Annotated[int, Field(ge=3, le=8)] = 5,
) -> Number:
    """The AUC of a few scores, one of them tied, by counting pairs."""
    condition = pick(rng, CONDITIONS)
    ill, well = _scores(rng, positives, negatives - 1)
    well = np.sort([*well, pick(rng, list(ill))])[::-1]
    wins, ties = (ill[:, None] > well).sum(axis=1), (ill[:, None] == well).sum(axis=1)
    pairs = positives * negatives
    won = int(wins.sum())
    answer = (won + 0.5) / pairs
    require(answer > 0.55)
    half = "A tied pair counts as half a win."
    rows = [[f"{score:.2f}", *counts] for score, *counts in zip(ill, wins, ties, strict=True)]
    return number(
        answer,
        [
            Mistake("tie as a win", (won + 1) / pairs, half),
            Mistake("tie as a loss", won / pairs, half),
            Mistake("reversed pairs", 1 - answer, "A pair is won when the *positive* patient scores higher."),
            Mistake(
                "patients for pairs",
                (won + 0.5) / (positives + negatives),
                f"You divided by {positives} + {negatives}. "
                "Divide by the number of pairs: each positive patient meets each negative one.",
            ),
        ],
        prompt=paragraphs(
            _scored(condition, ill, well),
            "What is the model's **AUC** on these patients, from 0 to 1? A tie counts as a half.",
        ),
        solution=paragraphs(
            f"Set each {condition.positive} patient against all {negatives} {condition.negative} ones.",
            markdown_table(["Score", "Beats", "Ties with"], rows),
            rf"There are ${positives} \times {negatives} = {pairs}$ pairs, so the AUC is "
            f"$({won} + 0.5) / {pairs} = {fixed(answer)}$.",
        ),
    )


@generator
def compare_curves(rng: np.random.Generator) -> Parts:
    """Choose among three ROC curves, two of which cross, for two different needs."""
    condition = pick(rng, CONDITIONS)
    early, late, weak = sample(rng, _MODELS, 3)
    # One need on each side of the crossing, so that no curve is the answer to both.
    caps, floors = pick(rng, (((0.1, 0.2), (0.9, 0.95)), ((0.5, 0.6), (0.4, 0.5))))
    cap, floor = pick(rng, caps), pick(rng, floors)

    def draw() -> tuple[dict[str, NDArray], dict[str, float], dict[str, float]]:
        shapes = {
            early: (rng.uniform(0.6, 0.95), rng.uniform(0.25, 0.45)),
            late: (rng.uniform(1.3, 1.9), rng.uniform(1.5, 2)),
            weak: (rng.uniform(0.25, 0.5), rng.uniform(0.8, 1)),
        }
        curves = {name: _curve(*shapes[name]) for name in _MODELS}
        found = {name: float(np.interp(cap, _RATES, curve)) for name, curve in curves.items()}
        alarms = {name: _reaches(curve, floor) for name, curve in curves.items()}
        require(np.diff(sorted(found.values()))[-1] >= _LEAD and np.diff(sorted(alarms.values()))[0] >= _LEAD)
        return curves, found, alarms

    curves, found, alarms = redraw(draw)
    areas = {name: float((curve[1:] + curve[:-1]).mean() / 2) for name, curve in curves.items()}

    def picture(ax: Axes) -> None:
        _grid(ax)
        for (name, curve), style in zip(curves.items(), ("^-", "o--", "s:"), strict=True):
            ax.plot(_RATES, curve, style, ms=5, label=name)

    figure = plots.plot(
        picture,
        alt="Three ROC curves, with straight lines between the points in the data table.",
        x_label=_X,
        y_label=_Y,
        axes=_AXES,
        table=Table(
            header=[_X, *(f"{_Y} of {name}" for name in curves)],
            rows=[[f"{value:.2f}" for value in row] for row in zip(_RATES, *curves.values(), strict=True)],
        ),
    )
    return Parts(
        prompt=f"These are the ROC curves of three made-up models for {condition.name}. "
        "Each model can be set to any point on its curve.",
        figures=[figure],
        parts=[
            _which(
                f"One clinic can afford a false-positive rate of **at most {cap:g}**. "
                "Which model finds the most cases there?",
                max(found, key=found.__getitem__),
                f"Go across to {cap:g}, then look straight up for the highest curve.",
                f"At a false-positive rate of {cap:g}, the sensitivities are",
                found,
            ),
            _which(
                f"Another needs a sensitivity of **at least {floor:g}**. "
                "Which model gives it the fewest false alarms?",
                min(alarms, key=alarms.__getitem__),
                f"Go up to {floor:g}, then look across for the curve that gets there furthest to the left.",
                f"At a sensitivity of {floor:g}, the false-positive rates are",
                alarms,
            ),
            _which(
                "Which model has the **lowest AUC**?",
                min(areas, key=areas.__getitem__),
                "AUC is the area under the whole curve, not its height at one end.",
                "The areas under the curves are",
                areas,
            ),
        ],
    )


def _scores(rng: np.random.Generator, positives: int, negatives: int) -> tuple[NDArray, NDArray]:
    """Return each class's scores, highest first and 0.03 or more apart. The positives tend to be higher."""
    scores = rng.choice(np.arange(int(rng.integers(3, 6)), 98, 3), positives + negatives, replace=False) / 100
    order = np.argsort(-scores + rng.normal(0, 0.25, len(scores)))
    return np.sort(scores[order[:positives]])[::-1], np.sort(scores[order[positives:]])[::-1]


def _scored(condition: Condition, ill: NDArray, well: NDArray) -> str:
    rows = [
        [name, ", ".join(f"{score:.2f}" for score in scores)]
        for name, scores in zip(condition.classes, (ill, well), strict=True)
    ]
    return paragraphs(
        f"A model for {condition.name} scores {len(ill) + len(well)} patients. The positive class is "
        f"**{condition.positive}**, and a higher score points to it.",
        markdown_table(["Actual class", "Scores"], rows),
    )


def _grid(ax: Axes) -> None:
    ax.set_xticks(_RATES, minor=True)
    ax.set_yticks(_RATES, minor=True)
    ax.grid(which="both")


def _around(x: float, y: float) -> Region:
    return Region(x=(x - 0.048, x + 0.048), y=(y - 0.048, y + 0.048))


def _curve(lift: float, slope: float) -> NDArray:
    """Return the sensitivities of a model whose scores are normal in each class, kept above chance."""
    return np.maximum(ndtr(lift + slope * ndtri(_RATES)), _RATES**0.8).round(2)


def _reaches(curve: NDArray, sensitivity: float) -> float:
    """Return the lowest false-positive rate at which a curve is this sensitive."""
    after = int(np.argmax(curve >= sensitivity))
    return float(np.interp(sensitivity, curve[after - 1 : after + 1], _RATES[after - 1 : after + 1]))


def _which(prompt: str, key: str, hint: str, working: str, values: dict[str, float]) -> Choice:
    listed = ", ".join(f"{fixed(value, 2)} for {name}" for name, value in values.items())
    return Choice(
        prompt=prompt,
        options=[
            Option(text=name, correct=True)
            if name == key
            else Option(text=name, mistake="wrong part of the curve", feedback=hint)
            for name in _MODELS
        ],
        shuffle=False,
        solution=f"**{key}.** {working} {listed}.",
    )

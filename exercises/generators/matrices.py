"""The confusion matrix: fill it in, then work out its rates."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from matplotlib.axes import Axes
from pydantic import AfterValidator, Field

from exercises.generators.support import confusion, paths
from exercises.generators.support.confusion import Matrix, RateName
from exercises.generators.support.settings import CONDITIONS, MARKER_LABELS, Condition
from grader import plots
from grader.generating import generator, markdown_table, paragraphs, pick, redraw, require, sample
from grader.questions import GridResponse, Parts, Region, Single


def _once_each(names: tuple[RateName, ...]) -> tuple[RateName, ...]:
    if len(set(names)) < len(names):
        raise ValueError("name each rate once")
    return names


Rates = Annotated[tuple[RateName, ...], AfterValidator(_once_each)]
# With fewer, too few matrices tell the mistakes apart, and neighbours share a key.
Patients = Annotated[int, Field(ge=14, le=30)]


@generator
def from_list(
    rng: np.random.Generator, *, patients: Patients = 18, rates: Rates = ("sensitivity", "specificity")
) -> Parts:
    """Fill in the matrix from a list of actual and predicted classes, then work out its rates."""
    condition = pick(rng, CONDITIONS)
    matrix = _matrix(rng, patients)
    parts = _parts(matrix, condition, rates)
    cells = rng.permutation(np.repeat(range(4), matrix))
    rows = [[n, condition.classes[cell // 2], condition.classes[cell % 2]] for n, cell in enumerate(cells, 1)]
    members = [", ".join(map(str, np.flatnonzero(cells == cell) + 1)) for cell in range(4)]
    return Parts(
        prompt=paragraphs(
            f"A model for {condition.name} is tried on {patients} patients. {_positive(condition)}",
            markdown_table(["Patient", "Actual", "Predicted"], rows),
        ),
        parts=parts,
        solution=paragraphs(
            "Put each patient in one cell.",
            markdown_table(["Cell", "Patients"], zip(("TP", "FN", "FP", "TN"), members, strict=True)),
        ),
    )


@generator
def from_plot(
    rng: np.random.Generator,
    *,
    patients: Patients = 20,
    rates: Rates = ("sensitivity", "false_positive_rate"),
) -> Parts:
    """Fill in the matrix from a scatter plot with a decision boundary, then work out its rates."""
    condition = pick(rng, CONDITIONS)
    matrix = _matrix(rng, patients)
    swapped = GridResponse(
        cells=[row[::-1] for row in matrix.cells],
        mistake="swapped sides",
        feedback=f"The model predicts *{condition.positive}* on the shaded side of the line.",
    )
    parts = _parts(matrix, condition, rates, swapped)
    axes = Region(x=(0, 10), y=(0, 10))
    slope = pick(rng, (-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2))
    intercept = 5 - 5 * slope + pick(rng, (-0.5, 0, 0.5))
    side, sign = pick(rng, (("above", 1), ("below", -1)))

    def depth(points: np.ndarray) -> np.ndarray:
        """Return how far into the positive side each point lies."""
        return sign * (points[:, 1] - slope * points[:, 0] - intercept) / np.hypot(1, slope)

    # Points keep clear of the line and of each other, so that all can be counted.
    spots = np.round(np.mgrid[1:10, 1:10].reshape(2, -1).T + rng.uniform(-0.25, 0.25, (81, 2)), 1)
    inside, outside = spots[depth(spots) > 0.5], spots[depth(spots) < -0.5]
    tp, fn, fp, tn = matrix
    require(tp + fp <= len(inside) and fn + tn <= len(outside))
    points = np.array([*sample(rng, list(inside), tp + fp), *sample(rng, list(outside), fn + tn)])
    classes = np.repeat([0, 1, 0, 1], [tp, fp, fn, tn])

    def draw(ax: Axes) -> None:
        found = plots.class_map(lambda at: depth(at) < 0, axes)
        plots.regions(ax, found, axes, label=f"predicted {condition.positive}")
        plots.scatter(ax, points, classes, condition.classes, size=8)

    x, y = MARKER_LABELS
    figure = plots.plot(
        draw,
        alt=f"Scatter plot of {patients} patients. The area {side} the line "
        f"{y} = {slope:g} × {x} {'-' if intercept < 0 else '+'} {abs(intercept):g} is shaded.",
        x_label=x,
        y_label=y,
        axes=axes,
        table=plots.point_table(points, classes, condition.classes, MARKER_LABELS),
    )
    return Parts(
        prompt=f"The plot shows {patients} patients, tested for {condition.name}. Triangles are actually "
        f"{condition.positive} and circles {condition.negative}. A model predicts *{condition.positive}* on "
        f"the shaded side of the line and *{condition.negative}* on the other. {_positive(condition)}",
        figures=[figure],
        parts=parts,
        solution=f"On the shaded side, the triangles ({tp}) are true positives and the circles ({fp}) false "
        f"positives. On the other, the triangles ({fn}) are false negatives and the circles ({tn}) "
        "true negatives.",
    )


@generator
def from_leaves(
    rng: np.random.Generator,
    *,
    leaves: Annotated[int, Field(ge=3, le=6)] = 5,
    rates: Rates = ("sensitivity", "false_positive_rate"),
) -> Parts:
    """Fill in the matrix from the class counts in a drawn tree's leaves, then work out its rates."""
    condition = pick(rng, CONDITIONS)
    counts = [sample(rng, (int(rng.integers(8, 31)), int(rng.integers(0, 8))), 2) for _ in range(leaves)]
    parts = _parts(confusion.of_leaves(counts), condition, rates)
    texts = (f"[{ill}, {well}]" for ill, well in counts)
    figure = plots.tree(
        paths.drawn(paths.numeric_tree(rng, leaves), texts),
        alt=f"A decision tree with {leaves} leaves, each showing two counts of patients.",
    )
    rows = [
        [f"[{ill}, {well}]", condition.positive, f"TP {ill}, FP {well}"]
        if ill > well
        else [f"[{ill}, {well}]", condition.negative, f"FN {ill}, TN {well}"]
        for ill, well in counts
    ]
    return Parts(
        prompt=f"This made-up tree looks for {condition.name}. Each leaf counts the training patients "
        f"who reach it, as **[{condition.positive}, {condition.negative}]**, and predicts its larger "
        f"class. Score the tree on those patients. {_positive(condition)}",
        figures=[figure],
        parts=parts,
        solution=paragraphs(
            "All the patients in a leaf get its prediction, so the smaller count is that leaf's errors.",
            markdown_table(["Leaf", "Predicts", "Adds"], rows),
        ),
    )


@generator
def from_matrix(
    rng: np.random.Generator,
    *,
    rates: Annotated[Rates, Field(min_length=1)] = ("accuracy", "sensitivity", "specificity", "precision"),
    layout: Literal["table", "scikit-learn"] = "table",
) -> Parts:
    """Work out rates from a given matrix, labelled or as scikit-learn prints it."""
    condition = pick(rng, CONDITIONS)
    tp, fn, fp, tn = matrix = Matrix(*rng.integers((20, 3, 3, 60), (90, 30, 45, 300)).tolist())
    if layout == "table":
        shown, hint = confusion.table(matrix, condition.classes), ""
    else:
        shown = paragraphs(
            f"With *{condition.negative}* coded 0 and *{condition.positive}* coded 1, scikit-learn's "
            "`confusion_matrix(actual, predicted)` puts actual classes in rows and prints:",
            f"```text\n{np.array(matrix.negative_first.cells)}\n```",
        )
        hint = "scikit-learn sorts the labels, so class 0 has the first row and the first column."
    return Parts(
        prompt=paragraphs(
            f"A model for {condition.name} is tried on {sum(matrix)} patients. {_positive(condition)}", shown
        ),
        parts=[confusion.rate(name, matrix, condition, follows=False, reversed_hint=hint) for name in rates],
        solution=f"{hint} Read off TP = {tp}, FN = {fn}, FP = {fp} and TN = {tn}.".strip(),
    )


def _positive(condition: Condition) -> str:
    return f"The positive class is **{condition.positive}**."


def _matrix(rng: np.random.Generator, patients: int) -> Matrix:
    """Return four different counts, from a model that beats chance."""

    def draw() -> Matrix:
        tp, fn, fp, tn = counts = (1 + rng.multinomial(patients - 4, rng.dirichlet((4, 2, 2, 4)))).tolist()
        require(len(set(counts)) == 4 and tp * tn > fn * fp and tp + tn > 0.6 * patients)
        return Matrix(tp, fn, fp, tn)

    return redraw(draw)


def _parts(
    matrix: Matrix, condition: Condition, rates: Sequence[RateName], *slips: GridResponse
) -> list[Single]:
    grid = confusion.grid(matrix, condition, *slips)
    return [grid, *(confusion.rate(name, matrix, condition, follows=True) for name in rates)]

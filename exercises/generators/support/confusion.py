"""The confusion matrix and its rates as question parts, with the ways in which students get them wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from exercises.generators.support.settings import Condition
from grader.generating import Mistake, fixed, markdown_table, number, require
from grader.questions import Grid, GridResponse, Number

RateName = Literal["accuracy", "sensitivity", "specificity", "false_positive_rate", "precision", "f1"]


class Matrix(NamedTuple):
    tp: int
    fn: int
    fp: int
    tn: int

    @property
    def cells(self) -> list[list[float]]:
        """Actual classes in rows and predicted in columns, positive first."""
        return [[self.tp, self.fn], [self.fp, self.tn]]

    @property
    def transposed(self) -> "Matrix":
        return Matrix(self.tp, self.fp, self.fn, self.tn)

    @property
    def negative_first(self) -> "Matrix":
        """scikit-learn's order, which is also what taking the wrong class as positive gives."""
        return Matrix(*reversed(self))


@dataclass(frozen=True)
class Rate:
    label: str
    above: tuple[str, ...]
    below: tuple[str, ...]
    meaning: str

    def __call__(self, matrix: Matrix) -> float:
        above, below = (sum(getattr(matrix, cell) for cell in cells) for cells in (self.above, self.below))
        return above / below


_ALL = ("tp", "fn", "fp", "tn")
RATES: dict[RateName, Rate] = {
    "accuracy": Rate("accuracy", ("tp", "tn"), _ALL, "the share of all patients whom the model gets right"),
    "sensitivity": Rate("sensitivity", ("tp",), ("tp", "fn"), "the share of actual positives that it finds"),
    "specificity": Rate("specificity", ("tn",), ("tn", "fp"), "the share of actual negatives that it clears"),
    "false_positive_rate": Rate(
        "false-positive rate", ("fp",), ("fp", "tn"), "the share of actual negatives that it calls positive"
    ),
    "precision": Rate("precision", ("tp",), ("tp", "fp"), "the share of its positive calls that are right"),
    "f1": Rate(
        "F1 score", ("tp", "tp"), ("tp", "tp", "fp", "fn"), "the harmonic mean of precision and sensitivity"
    ),
}
_MISTAKEN_FOR: dict[RateName, tuple[RateName, ...]] = {
    "accuracy": (),
    "sensitivity": ("precision", "accuracy"),
    "specificity": ("false_positive_rate",),
    "false_positive_rate": ("specificity",),
    "precision": ("sensitivity",),
    "f1": ("accuracy",),
}


def count(outcomes: Iterable[tuple[bool, bool]]) -> Matrix:
    """Return the matrix of (actually positive, predicted positive) pairs."""
    outcomes = list(outcomes)
    return Matrix(*(outcomes.count((a, p)) for a in (True, False) for p in (True, False)))


def of_leaves(leaves: Iterable[Sequence[int]]) -> Matrix:
    """Return the matrix of leaves holding (positive, negative) patients, each predicting its majority."""
    return count(
        outcome
        for ill, well in leaves
        for outcome in [(True, ill > well)] * ill + [(False, ill > well)] * well
    )


def table(matrix: Matrix, classes: Sequence[str]) -> str:
    rows = [[f"**Actually {name}**", *row] for name, row in zip(classes, matrix.cells, strict=True)]
    return markdown_table(["Patients", *(f"Predicted {name}" for name in classes)], rows)


def grid(matrix: Matrix, condition: Condition, *slips: GridResponse) -> Grid:
    """Return the matrix to fill in, thrown away unless its mistakes all look different."""
    tp, fn, fp, tn = matrix
    responses = [
        GridResponse(
            cells=matrix.transposed.cells,
            mistake="transposed matrix",
            feedback="Check the axes: each row is an actual class, and each column a predicted one.",
        ),
        GridResponse(
            cells=matrix.negative_first.cells,
            mistake="scikit-learn's cell order",
            feedback="You put the negative class first, as scikit-learn does with labels 0 and 1, or took it "
            f"for the positive class. Here *{condition.positive}* is positive and comes first.",
        ),
        GridResponse(
            cells=[[tp, fn], [tn, fp]],
            mistake="right and wrong for predicted",
            feedback="The columns are the predicted classes, not the model's right and wrong answers.",
        ),
        *slips,
    ]
    require(min(matrix) > 0 and len(set(matrix)) == 4)
    require(
        len({str(cells) for cells in [matrix.cells, *(r.cells for r in responses)]}) == len(responses) + 1
    )
    positive, negative = condition.classes
    return Grid(
        prompt="Fill in the confusion matrix, with actual classes in rows and predicted classes in columns.",
        row_axis="Actual",
        column_axis="Predicted",
        rows=[positive, negative],
        columns=[positive, negative],
        cells=matrix.cells,
        names=[["tp", "fn"], ["fp", "tn"]],
        responses=responses,
        points=2,
        solution=f"- TP = {tp}: {positive}, and predicted {positive}\n"
        f"- FN = {fn}: {positive}, but predicted {negative}\n"
        f"- FP = {fp}: {negative}, but predicted {positive}\n"
        f"- TN = {tn}: {negative}, and predicted {negative}",
    )


def rate(
    name: RateName, matrix: Matrix, condition: Condition, *, follows: bool, reversed_hint: str = ""
) -> Number:
    """One rate. If it `follows` a filled-in matrix, the student's own cells earn the marks too."""
    asked = RATES[name]
    above, below = " + ".join(asked.above), " + ".join(asked.below)
    values = [
        " + ".join(str(getattr(matrix, cell)) for cell in cells) for cells in (asked.above, asked.below)
    ]
    return number(
        asked(matrix),
        _mistakes(name, matrix, condition, reversed_hint),
        prompt=f"What is the model's **{asked.label}**, on a scale from 0 to 1?",
        follows=f"({above}) / ({below})" if follows else "",
        solution=f"The model's {asked.label} is {asked.meaning}:\n\n"
        rf"$\frac{{\mathrm{{{above.upper()}}}}}{{\mathrm{{{below.upper()}}}}} = "
        rf"\frac{{{values[0]}}}{{{values[1]}}} = {fixed(asked(matrix))}$",
    )


def _mistakes(name: RateName, matrix: Matrix, condition: Condition, reversed_hint: str) -> list[Mistake]:
    asked = RATES[name]
    reminder = f"The model's {asked.label} is {asked.meaning}."
    mistakes = [
        Mistake(f"{other.label} for {asked.label}", other(matrix), f"That is the {other.label}. {reminder}")
        for other in (RATES[key] for key in _MISTAKEN_FOR[name])
    ]
    if name == "accuracy":
        balanced = (RATES["sensitivity"](matrix) + RATES["specificity"](matrix)) / 2
        return [
            Mistake("error rate for accuracy", 1 - asked(matrix), f"That is the error rate. {reminder}"),
            Mistake("balanced accuracy for accuracy", balanced, f"You averaged the two classes. {reminder}"),
        ]
    feedback = f"You took *{condition.negative}* as the positive class. It is *{condition.positive}*."
    mistakes.append(
        Mistake(
            "scikit-learn's cell order" if reversed_hint else "wrong positive class",
            asked(matrix.negative_first),
            f"{feedback} {reversed_hint}".strip(),
        )
    )
    # Transposing turns sensitivity into precision and back, named above, and leaves F1 as it is.
    if name in ("specificity", "false_positive_rate"):
        feedback = f"You divided by a predicted class, not an actual one. {reminder}"
        mistakes.append(Mistake("transposed matrix", asked(matrix.transposed), feedback))
    return mistakes

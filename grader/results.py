"""What marking produces, for every kind of exercise."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field

Verdict = Literal["graded", "invalid", "error", "timeout", "out_of_memory", "platform_error"]
Part = Literal["train", "test", "holdout"]
PARTS: tuple[Part, ...] = ("train", "test", "holdout")

# Far above the error of adding up points, and far below any real difference.
SLACK = 1e-7


def rounded(points: float) -> float:
    """Round to two decimals, with a half going up, as it does on paper."""
    return (points * 100 + 0.5 + SLACK) // 1 / 100


class Unreadable(ValueError):
    """Input that we cannot read. The message names the cause, for the person who sent it."""


class Mark(BaseModel):
    """One field of an answered question. It never holds the key."""

    field: str
    share: float
    read_as: str = ""
    feedback: str = ""
    mistake: str = ""


class CaseResult(BaseModel):
    """One case of a function exercise. A hidden case fills in nothing from `call` on."""

    visible: bool
    outcome: Literal["passed", "failed", "error", "timeout", "out_of_memory"]
    exception: str = ""
    hint: str = ""
    call: str = ""
    expected: str = ""
    returned: str = ""
    detail: str = ""


class CriterionResult(BaseModel):
    metric: str
    label: str
    value: float | None
    threshold: float
    baseline: float
    higher_is_better: bool
    met: bool
    earned: float
    points: float
    note: str = ""


class Result(BaseModel):
    verdict: Verdict
    score: float | None = 0.0
    max_score: float = 0.0
    message: str = ""
    output: str = ""
    # True once hidden rows or cases were used, or a question's answer was marked.
    spends_attempt: bool = False
    notes: list[str] = []
    # PNG images in base64.
    figures: list[str] = []
    marks: list[Mark] = []
    cases: list[CaseResult] = []
    # The exercise version, data, seed and library versions that reproduce the score.
    provenance: dict[str, str] = {}

    # Models only. Whatever is learnt from a part's rows lives under that part's key, so that
    # `without` can remove all of it.
    provisional_score: float | None = None
    rows: dict[Part, int] = {}
    # Class names in the order of a matrix's rows (actual) and columns (predicted), positive first.
    labels: list[str] = []
    metrics: dict[Part, dict[str, float | None]] = {}
    intervals: dict[Part, dict[str, tuple[float, float]]] = {}
    matrices: dict[Part, list[list[int]]] = {}
    # ROC points: false-positive rate, sensitivity.
    curves: dict[Part, list[tuple[float, float]]] = {}
    criteria: dict[Part, list[CriterionResult]] = {}
    # The packed predictions, for comparing entries row by row. Never serialised with the rest.
    predictions: bytes = Field(b"", exclude=True, repr=False)

    @property
    def shown_score(self) -> float | None:
        """Return the score or, while that is locked, the provisional one."""
        return self.provisional_score if self.score is None else self.score

    def without(self, part: Part) -> Self:
        """Return this result with nothing left of a hidden part but its size."""
        update: dict[str, Any] = {
            name: {key: value for key, value in getattr(self, name).items() if key != part}
            for name in ("metrics", "intervals", "matrices", "curves", "criteria")
        }
        update["score" if part == "holdout" else "provisional_score"] = None
        return self.model_copy(update=update)

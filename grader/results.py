"""What marking produces, for every kind of exercise."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field

Verdict = Literal["graded", "invalid", "error", "timeout", "out_of_memory", "cancelled", "platform_error"]
Outcome = Literal["passed", "failed", "error", "timeout", "out_of_memory"]
# The verdicts of code that ran and did not finish.
CRASHED = ("error", "timeout", "out_of_memory")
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
    outcome: Outcome
    exception: str = ""
    hint: str = ""
    call: str = ""
    expected: str = ""
    returned: str = ""
    detail: str = ""


class GroupResult(BaseModel):
    """A metric on one group of rows, such as one hospital's."""

    name: str
    rows: int
    value: float
    interval: tuple[float, float]


class CriterionResult(BaseModel):
    # The criterion's key: its metric's name and, after a colon, any groups that it is asked of.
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
    groups: list[GroupResult] = []


class TestResult(BaseModel):
    """One test of a notebook. A hidden test has no `detail`."""

    visible: bool
    outcome: Outcome
    earned: float
    points: float
    detail: str = ""
    hint: str = ""


class QuestionResult(BaseModel):
    """One tested question of a notebook."""

    name: str
    label: str = ""
    earned: float
    points: float
    tests: list[TestResult]
    # How many of its hidden tests were not run, or are withheld.
    hidden_left_out: int = 0

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def failures(self) -> list[TestResult]:
        return [test for test in self.tests if test.outcome != "passed"]

    @property
    def summary(self) -> str:
        counts = []
        for name, visible in (("Visible", True), ("Hidden", False)):
            if outcomes := [test.outcome for test in self.tests if test.visible == visible]:
                late = f", {count} out of time" if (count := outcomes.count("timeout")) else ""
                counts.append(f"{name} tests: {outcomes.count('passed')} of {len(outcomes)} passed{late}.")
        return " ".join(
            counts + [f"Hidden tests to come: {self.hidden_left_out}."] * bool(self.hidden_left_out)
        )


def count_passed(questions: list[QuestionResult], adjective: str = "") -> str:
    outcomes = [test.outcome for question in questions for test in question.tests]
    if not outcomes:
        return f"The notebook can be read. It has no {adjective}test to run."
    return f"{outcomes.count('passed')} of {len(outcomes)} {adjective}test{'s' * (len(outcomes) > 1)} passed."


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

    # Notebooks only. `score` and `max_score` are those of the tested questions.
    questions: list[QuestionResult] = []
    written_points: float = 0.0
    # What a run with no hidden test gave, if the author withholds the hidden tests' results.
    visible_questions: list[QuestionResult] | None = None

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

    def without_hidden_tests(self) -> Self:
        """Return this result with nothing left that a notebook's withheld tests could have affected."""
        if (questions := self.visible_questions) is None:
            return self
        message = f"{count_passed(questions, 'visible ')} The hidden tests' results show after the due time."
        return self.model_copy(update={"score": None, "message": message, "questions": questions})

    def without(self, part: Part) -> Self:
        """Return this result with nothing left of a hidden part but its size."""
        update: dict[str, Any] = {
            name: {key: value for key, value in getattr(self, name).items() if key != part}
            for name in ("metrics", "intervals", "matrices", "curves", "criteria")
        }
        update["score" if part == "holdout" else "provisional_score"] = None
        return self.model_copy(update=update)

"""The student trains a model, which is scored on hidden rows."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from exercises.kinds.base import Context, Entry
from exercises.kinds.code import CODE_SUFFIXES, CodeKind, CodeTask, program_with
from exercises.model_report import report
from grader.data.spec import DataSpec, SplitSpec
from grader.marking.criteria import Criterion, lead_of
from grader.marking.metrics import AUTHORED, GAP, OWN_ESTIMATE
from grader.results import Part, Result, Unreadable
from grader.runs.programs import Program

if TYPE_CHECKING:
    from grader.data.problems import Predictions

PREDICTION_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".zip", ".gz", ".parquet")


class ModelTask(CodeTask):
    data: DataSpec
    split: SplitSpec = SplitSpec()
    criteria: list[Criterion] = Field(min_length=1)
    """The first one ranks a leaderboard."""
    accepts: list[Literal["code", "predictions"]] = Field(["code"], min_length=1)

    @property
    def points(self) -> float:
        return sum(criterion.points for criterion in self.criteria)

    @property
    def suffixes(self) -> tuple[str, ...]:
        by_form = {"code": CODE_SUFFIXES, "predictions": PREDICTION_SUFFIXES}
        return tuple(suffix for form in self.accepts for suffix in by_form[form])

    def uses(self, metric: str) -> bool:
        return any(criterion.metric == metric for criterion in self.criteria)

    def problems(self) -> Iterator[str]:
        if "predictions" in self.accepts and self.uses(GAP):
            yield f"`{GAP}` needs training predictions, which a prediction file does not hold."
        if self.uses(OWN_ESTIMATE) and not lead_of(self.criteria):
            yield f"`{OWN_ESTIMATE}` is an estimate of the first other criterion's score, so add one."
        if not self.data.supervised and (self.uses(GAP) or self.uses(OWN_ESTIMATE)):
            yield f"With `task: {self.data.task}` students get no labels, so they cannot validate a model."
        measures = {each.key: (each.costs, each.needs, each.at_most is None) for each in self.criteria}
        if any(
            measures[each.key] != (each.costs, each.needs, each.at_most is None) for each in self.criteria
        ):
            yield "Criteria with the same metric must have the same `costs`, `needs` and direction."


class ModelKind(CodeKind[ModelTask, Program | Entry]):
    """An answer is a program, or a prediction file that can only be read beside the hidden rows."""

    name = "model"
    schema = ModelTask

    def problems(self, question: ModelTask) -> list[str]:
        return [*question.problems(), *super().problems(question)]

    def hidden_files(self, question: ModelTask) -> list[str]:
        return [name for name in (question.data.file, question.data.generator) if name]

    def parse(self, question: ModelTask, entry: Entry) -> Program | Entry:
        name = entry.filename.lower()
        if not name.endswith(question.suffixes):
            raise Unreadable(
                f"This exercise takes {', '.join(question.suffixes)} files, not “{entry.filename}”."
            )
        return program_with("train", entry) if name.endswith(CODE_SUFFIXES) else entry

    def execute(
        self, question: ModelTask, answer: Program | Entry, context: Context, *, hidden: bool
    ) -> Result:
        # Imported here because they bring pandas, which the web process does without.
        from grader.marking.prediction_files import read_predictions
        from grader.marking.scoring import scores_needed
        from grader.runs.training import Wanted, run_model

        assert context.dataset is not None
        scores = scores_needed(question.criteria)
        if isinstance(answer, Entry):
            notes: list[str] = []
            predictions = read_predictions(
                answer.content, answer.filename, context.dataset, question.data, scores, notes.append
            )
            result = Result(verdict="graded", spends_attempt=hidden, notes=notes)
        else:
            wanted = Wanted(unannounced=question.uses(GAP), expected_score=question.uses(OWN_ESTIMATE))
            result, predictions = run_model(
                context.sandbox,
                answer,
                context.problem,
                question.limits,
                scores=scores,
                hidden=hidden,
                wanted=wanted,
            )
        if result.verdict != "graded":
            return result
        _check_expected_score(question, next(iter(predictions.values())).expected)
        if isinstance(answer, Entry) and not hidden:
            message = "The file can be read. Submit it for a score."
            return result.model_copy(update={"score": None, "message": message})
        return self.score(question, predictions, context, result)

    def score(
        self, question: ModelTask, predictions: Mapping[Part, "Predictions"], context: Context, result: Result
    ) -> Result:
        """Return `result` with the marks of these predictions, fresh or stored. No student's code runs."""
        from grader.marking.scoring import covered_rows, pack_predictions, score  # They bring pandas.
        from grader.runs.author_metrics import measure

        problem, counted = covered_rows(context.problem, predictions)
        if question.uses(AUTHORED):
            source = context.definition.files[AUTHORED]
            counted = measure(context.sandbox, source, problem, counted, question.criteria)
            predictions = {
                part: replace(predictions[part], measured=counted[part].measured) for part in counted
            }
        result = score(problem, counted, question.criteria, result)
        if "test" in predictions:
            return result.model_copy(update={"predictions": pack_predictions(predictions)})
        if not question.data.supervised:
            return result.model_copy(update={"message": _what_was_found(question, predictions["train"])})
        return result

    def report(self, question: ModelTask, result: Result) -> dict[str, Any]:
        return report(result)


def _check_expected_score(question: ModelTask, expected: float | None) -> None:
    if expected is None or not question.uses(OWN_ESTIMATE) or not (lead := lead_of(question.criteria)):
        return
    low, high = lead.measure.bounds
    if not low <= expected <= high:
        advice = "Write a share as 0.9, not 90." if expected > high else "Remove the sign of a `neg_` score."
        raise Unreadable(f"`expected_score` is {expected:g}, which {lead.label} cannot be. {advice}")


def _what_was_found(question: ModelTask, training: "Predictions") -> str:
    """Describe an unsupervised model's training predictions, which get no score."""
    if question.data.task == "clustering":
        found = f"puts the training rows in {len(set(training.values.tolist())):,} clusters"
    else:
        found = f"flags {(training.values == 0).sum():,} of the {len(training.values):,} training rows"
    return f"The model {found}. The labels are hidden, so submit it for a score."

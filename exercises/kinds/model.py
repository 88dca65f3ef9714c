"""The student trains a model, which is scored on hidden rows."""

from typing import Any, Literal

from pydantic import Field

from exercises.kinds.base import Context, Entry
from exercises.kinds.code import CODE_SUFFIXES, CodeKind, CodeTask, program_with
from exercises.model_report import report
from grader.data.spec import DataSpec, SplitSpec
from grader.marking.criteria import Criterion
from grader.results import Result, Unreadable
from grader.runs.programs import Program

PREDICTION_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".zip")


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


class ModelKind(CodeKind[ModelTask, Program | Entry]):
    """An answer is a program, or a prediction file that can only be read beside the hidden rows."""

    name = "model"
    schema = ModelTask

    def problems(self, question: ModelTask) -> list[str]:
        if "predictions" in question.accepts and any(
            c.metric == "generalization_gap" for c in question.criteria
        ):
            return ["`generalization_gap` needs training predictions, which a prediction file does not hold."]
        return super().problems(question)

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
        from grader.marking.scoring import pack_predictions, score, scores_needed
        from grader.runs.training import run_model

        assert context.dataset is not None
        scores = scores_needed(question.criteria)
        if isinstance(answer, Entry):
            predictions = read_predictions(
                answer.content, answer.filename, context.dataset, question.data, scores
            )
            if not hidden:
                return Result(
                    verdict="graded", score=None, message="The file can be read. Submit it for a score."
                )
            result = Result(verdict="graded", spends_attempt=True)
        else:
            result, predictions = run_model(
                context.sandbox, answer, context.problem, question.limits, scores=scores, hidden=hidden
            )
        if result.verdict != "graded":
            return result
        result = score(context.problem, predictions, question.criteria, result)
        return result.model_copy(update={"predictions": pack_predictions(predictions) if hidden else b""})

    def report(self, question: ModelTask, result: Result) -> dict[str, Any]:
        return report(result)

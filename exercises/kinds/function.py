"""The student defines a function, which is called on visible and hidden cases."""

from typing import Any

from pydantic import Field

from exercises.kinds.base import Context, Entry
from exercises.kinds.code import CodeKind, CodeTask, program_with
from grader.results import Result
from grader.runs.functions import Case, mark_function
from grader.runs.programs import Program
from grader.runs.values import Comparison


class FunctionTask(CodeTask):
    function: str = Field(pattern=r"^[A-Za-z_]\w*$")
    cases: list[Case] = Field(min_length=1, max_length=500)
    points: float = Field(10, ge=0)
    tolerance: float = Field(1e-6, ge=0)
    """How far a returned number may be from the expected one."""
    check_index: bool = False
    """Whether a DataFrame's index labels must match. Its rows must be in the right order either way."""
    check_column_order: bool = False
    """Whether a DataFrame's columns must be in the solution's order."""

    @property
    def comparison(self) -> Comparison:
        return Comparison(self.tolerance, self.check_index, self.check_column_order)


class FunctionKind(CodeKind[FunctionTask, Program]):
    name = "function"
    schema = FunctionTask

    def parse(self, question: FunctionTask, entry: Entry) -> Program:
        return program_with(question.function, entry)

    def execute(self, question: FunctionTask, answer: Program, context: Context, *, hidden: bool) -> Result:
        return mark_function(
            context.sandbox,
            answer,
            question.function,
            question.cases,
            context.definition.expected,
            points=question.points,
            comparison=question.comparison,
            limits=question.limits,
            hidden=hidden,
        )

    def report(self, question: FunctionTask, result: Result) -> dict[str, Any]:
        # A failure that several cases share, as an untouched starter's do, is told once.
        told, visible = result.message, []
        for case in filter(lambda case: case.visible, result.cases):
            repeated = case.outcome != "failed" and case.detail in told
            visible.append(case.model_copy(update={"detail": ""}) if repeated else case)
            told += case.detail
        return {
            "visible": visible,
            "hidden": [case for case in result.cases if not case.visible],
        }

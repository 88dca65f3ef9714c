"""What the kinds that run a student's code have in common."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, TypeVar

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from exercises.kinds.base import A, Entry, Kind
from grader.results import Result
from grader.runs.programs import Program, read_program, require_function
from grader.schema import Limits, Schema

if TYPE_CHECKING:
    from exercises.context import GradingContext

CODE_SUFFIXES = (".py", ".ipynb")


class CodeTask(Schema):
    prompt: str
    limits: Limits = Limits()

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The files that a student may upload."""
        return CODE_SUFFIXES


T = TypeVar("T", bound=CodeTask)


def program_with(function: str, entry: Entry) -> Program:
    program = read_program(entry.filename, entry.content)
    require_function(program, function)
    return program


class CodeKind(Kind[T, A]):
    queued = True

    def form(self, question: T, entry: Entry, uid: str, result: Result | None = None) -> SafeString:
        context = {"task": question, "source": entry.fields.get("source", ""), "uid": uid}
        return render_to_string("code/form.html", context)

    def mark(self, question: T, answer: A, context: "GradingContext | None" = None) -> Result:
        assert context is not None
        return self.execute(question, answer, context, hidden=True)

    def explain(self, question: T, result: Result | None) -> SafeString:
        context = {"result": result, **(self.report(question, result) if result else {})}
        return render_to_string(f"code/{self.name}.html", context)

    @abstractmethod
    def execute(self, question: T, answer: A, context: "GradingContext", *, hidden: bool) -> Result:
        """Submit, or with `hidden` false, Run: only the visible cases or the training rows."""

    @abstractmethod
    def report(self, question: T, result: Result) -> dict[str, Any]:
        """What the kind's template draws."""

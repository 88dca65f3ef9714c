"""What the kinds that run a student's code have in common."""

import difflib
from abc import abstractmethod
from typing import Any, TypeVar

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from pydantic import Field

from exercises.kinds.base import A, Context, Entry, Kind
from grader.results import Result
from grader.runs.programs import Program, read_program, require_function
from grader.sandbox.libraries import importable
from grader.schema import Limits, Schema

CODE_SUFFIXES = (".py", ".ipynb")


def _misspelling(module: str) -> str:
    """Return a message if `module` looks misspelt. A module that is merely not installed gets none."""
    top, known = module.partition(".")[0], importable()
    meant = {"scikit-learn": "sklearn", "imbalanced-learn": "imblearn"}.get(top, top.lower())
    near = [] if top in known else difflib.get_close_matches(meant, known, n=1, cutoff=0.8)
    if near or not all(part.isidentifier() for part in module.split(".")):
        return f"`forbid`: write `{module}` as `import` would{f': `{near[0]}`' if near else ''}."
    return ""


class CodeTask(Schema):
    prompt: str
    limits: Limits = Limits()
    forbid: list[str] = Field([], max_length=100)
    """Modules that students' code may not import, such as sklearn or sklearn.tree."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The suffixes of the files that a student may upload."""
        return CODE_SUFFIXES


T = TypeVar("T", bound=CodeTask)


def program_with(function: str, entry: Entry) -> Program:
    program = read_program(entry.filename, entry.content)
    require_function(program, function)
    return program


class CodeKind(Kind[T, A]):
    queued = runs_code = True

    def problems(self, question: T) -> list[str]:
        return [message for module in question.forbid if (message := _misspelling(module))]

    def form(self, question: T, entry: Entry, uid: str, result: Result | None = None) -> SafeString:
        context = {"task": question, "source": entry.fields.get("source", ""), "uid": uid}
        return render_to_string("code/form.html", context)

    def mark(self, question: T, answer: A, context: Context | None = None) -> Result:
        assert context is not None
        return self.execute(question, answer, context, hidden=True)

    def explain(self, question: T, result: Result | None) -> SafeString:
        context = {"result": result, **(self.report(question, result) if result else {})}
        return render_to_string(f"code/{self.name}.html", context)

    @abstractmethod
    def execute(self, question: T, answer: A, context: Context, *, hidden: bool) -> Result:
        """Run and score the code. With `hidden` false, use only the visible cases or the training rows."""

    @abstractmethod
    def report(self, question: T, result: Result) -> dict[str, Any]:
        """Return the context for the template that shows this kind's result."""

"""The one interface that every kind of exercise implements."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from django.utils.safestring import SafeString

from grader.notebooks.homework import Homework
from grader.results import Result
from grader.sandbox import Sandbox
from grader.schema import Schema

if TYPE_CHECKING:
    from grader.data.datasets import DataSet
    from grader.data.problems import Problem

Q = TypeVar("Q", bound=Schema)
A = TypeVar("A")


@dataclass(frozen=True)
class Entry:
    """A student's answer before it is parsed: a form's fields, or a file."""

    fields: dict[str, str] = field(default_factory=dict)
    filename: str = ""
    content: bytes = b""


class Prepared(Protocol):
    """The parts of a definition that kinds read, which were worked out when it was published."""

    slug: str
    files: dict[str, str]
    given: dict[str, str]
    test_files: dict[str, str]
    expected: list[Any]
    notebook: Homework | None


class Context(Protocol):
    """The sandbox, data and definition that a kind needs to run a student's code."""

    # Its jobs get the exercise's files, warm imports and forbidden modules.
    sandbox: Sandbox
    dataset: "DataSet | None"

    @property
    def definition(self) -> Prepared: ...

    @property
    def problem(self) -> "Problem": ...


class Kind(ABC, Generic[Q, A]):
    name: str
    schema: type[Q]
    # It is answered with code or a file, and waits for a worker instead of being marked within the request.
    queued = False
    # What is sent is run, so the exercise has a starter notebook and a solution to check.
    runs_code = False

    def problems(self, question: Q) -> list[str]:
        """Return a message for each fault in the question that its schema cannot catch."""
        return []

    def hidden_files(self, question: Q) -> list[str]:
        """Return the files that the question names and that `files:` must not give to students."""
        return []

    def variant(self, question: Q, rng: Random) -> Q:
        """Return the question as one student gets it. The same `rng` state gives the same variant."""
        return question

    @abstractmethod
    def form(self, question: Q, entry: Entry, uid: str, result: Result | None = None) -> SafeString:
        """Return the answer's fields as HTML, filled in from `entry`, marked by `result`, with no key.

        It has no `<form>` and no button. Element ids start with `uid`, as a page holds many questions.
        """

    @abstractmethod
    def parse(self, question: Q, entry: Entry) -> A:
        """Read the entry, or raise `Unreadable`."""

    @abstractmethod
    def mark(self, question: Q, answer: A, context: Context | None = None) -> Result:
        """Score an answer. Queued kinds find the sandbox and their hidden data in the `context`."""

    def execute(self, question: Q, answer: A, context: Context, *, hidden: bool) -> Result:
        """Submit, or with `hidden` false, Run: only the visible cases or the training rows."""
        return self.mark(question, answer, context)

    @abstractmethod
    def explain(self, question: Q, result: Result | None) -> SafeString:
        """Return, as HTML, a question's key and worked solution, or the report on a result of code."""

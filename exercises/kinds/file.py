"""The student uploads a PDF, pictures or a notebook, which staff mark by hand."""

from django.utils.safestring import SafeString
from pydantic import Field

from exercises.kinds.base import Context, Entry, Kind
from grader import uploads
from grader.results import Result
from grader.runs.pages import require_readable
from grader.schema import Schema
from grader.uploads import FileType, Upload


class FileTask(Schema):
    prompt: str
    points: float = Field(1, ge=0)
    accepts: list[FileType] = Field(["pdf", "pictures", "notebook"], min_length=1)
    """What students may upload. By default, all three."""
    solution: str = ""
    """A model answer or notes, which only markers see."""

    @property
    def accepted(self) -> str:
        return uploads.described(self.accepts)

    @property
    def suffixes(self) -> tuple[str, ...]:
        return (*(suffix for name in self.accepts for suffix in uploads.SUFFIXES[name]), ".zip")


class FileKind(Kind[FileTask, list[Upload]]):
    name = "file"
    schema = FileTask
    queued = True

    def form(self, question: FileTask, entry: Entry, uid: str, result: Result | None = None) -> SafeString:
        """Return nothing: the exercise's page has the upload field, and nothing is typed."""
        return SafeString()

    def parse(self, question: FileTask, entry: Entry) -> list[Upload]:
        return uploads.read_upload(entry.filename, entry.content, question.accepts)

    def mark(self, question: FileTask, answer: list[Upload], context: Context | None = None) -> Result:
        assert context is not None
        return self.execute(question, answer, context, hidden=True)

    def execute(self, question: FileTask, answer: list[Upload], context: Context, *, hidden: bool) -> Result:
        require_readable(context.sandbox, answer)
        message = (
            "Handed in, to be marked by hand." if hidden else "It can be read, but is not handed in yet."
        )
        return Result(verdict="graded", score=None, message=message, spends_attempt=hidden)

    def explain(self, question: FileTask, result: Result | None) -> SafeString:
        """Return nothing: the solution is for markers alone."""
        return SafeString()

"""Every kind of exercise, by the name that `kind:` gives it."""

from exercises.kinds.base import Entry, Kind
from exercises.kinds.file import FileKind
from exercises.kinds.function import FunctionKind
from exercises.kinds.model import ModelKind
from exercises.kinds.notebook import NotebookKind
from exercises.kinds.questions import QUESTION_KINDS

KINDS: dict[str, Kind] = {
    **QUESTION_KINDS,
    "file": FileKind(),
    "function": FunctionKind(),
    "model": ModelKind(),
    "notebook": NotebookKind(),
}

__all__ = ["KINDS", "Entry", "Kind"]

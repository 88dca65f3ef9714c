"""Grading one exercise from its folder for its author, with no site and with the holdout shown."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from courses.publishing.build import rows_for
from exercises import starters
from exercises.context import GradingContext
from exercises.folders import digest, on_disk
from exercises.grading import grade, make_variants
from exercises.kinds import Entry
from exercises.kinds.model import ModelTask
from exercises.kinds.questions import QuestionKind
from exercises.preparing import Preparer, blaming
from exercises.reading import read_exercise
from grader.decoding import decode
from grader.results import Result, Unreadable
from grader.sandbox import Sandbox

NO_PAGE = "https://site.invalid/courses/COURSE/assignments/ASSIGNMENT/exercises/EXERCISE/"


def course_root(exercise: Path) -> Path:
    for parent in exercise.resolve().parents:
        if (parent / "course.yaml").is_file():
            return parent
    raise Unreadable(f"No folder above {exercise} holds a course.yaml.")


class Trial:
    def __init__(self, exercise: Path, sandbox: Sandbox, secret: str) -> None:
        root = course_root(exercise)
        preparer = self.preparer = Preparer(on_disk(root), sandbox)
        source = read_exercise(preparer.folder, exercise.resolve().relative_to(root).as_posix())
        if isinstance(source.definition.spec, ModelTask):
            dataset = preparer.split(source, rows_for(secret, source))
            self.context: GradingContext = preparer.prepare(source, dataset, preparer.keep(dataset.pack()))
        else:
            self.context = preparer.prepare(source)
        self.definition = self.context.definition
        self.seed = int(digest(secret.encode())[:15], 16)
        with blaming(source, "generator"):
            [self.question] = make_variants(self.definition, [self.seed], preparer.sandbox)
        # An author types an option's letter as their file lists it.
        if not self.definition.generated:
            self.question = self.definition.spec

    def downloads(self) -> dict[str, bytes]:
        """Return the files that a student gets, by their paths. A starter names no real site."""
        digests = self.definition.given | self.definition.downloads
        files = {path: self.preparer.content(key) for path, key in digests.items()}
        if self.definition.kind.runs_code and not self.definition.notebook:
            files[starters.notebook_name(self.definition)] = starters.starter_notebook(
                self.definition, NO_PAGE, None
            )
            files[starters.CLIENT] = starters.client_source()
        return files

    def file(self, name: str, content: bytes) -> Result:
        if self.definition.kind.queued:
            return self._graded(Entry(filename=name, content=content))
        return self.answer(decode(content).strip().splitlines())

    def answer(self, texts: Sequence[str]) -> Result:
        kind: Any = self.definition.kind
        if not isinstance(kind, QuestionKind):
            return self.file("answer.py", "\n".join(texts).encode())
        try:
            return self._graded(kind.typed(self.question, texts))
        except Unreadable as error:
            return Result(verdict="invalid", max_score=self.definition.tested_points, message=str(error))

    def _graded(self, entry: Entry) -> Result:
        result = grade(self.definition, self.question, entry, self.context)
        made_with = self.context.provenance if self.definition.kind.queued else {"seed": str(self.seed)}
        provenance = {"version": self.definition.digest, **made_with}
        return result.model_copy(update={"provenance": provenance})

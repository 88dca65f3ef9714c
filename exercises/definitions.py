"""An exercise, whole: what its author wrote, and what was worked out from that once."""

from collections.abc import Mapping
from functools import cached_property
from operator import not_
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, Field, JsonValue, StringConstraints, field_validator

from exercises.folders import digest
from exercises.formulas import Formula
from exercises.kinds import KINDS, Kind
from grader.notebooks.homework import Homework
from grader.sandbox.libraries import imports_in
from grader.schema import Schema

Slug = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=80)]
Title = Annotated[str, StringConstraints(min_length=1, max_length=200, strip_whitespace=True)]
MOST_RUBRIC_ITEMS, MOST_ITEM_CHARACTERS = 100, 500


class RubricEntry(Schema):
    """Something that a marker can tick."""

    text: Annotated[
        str, StringConstraints(min_length=1, max_length=MOST_ITEM_CHARACTERS, strip_whitespace=True)
    ]
    """The student reads this."""
    points: float = 0
    """Negative to take points off. With none, it is only a comment."""
    question: str = ""
    """In a notebook, the question that it is for. By default, every written one."""


class Header(Schema):
    """The keys that every exercise has."""

    kind: str
    title: Title
    topic: str = Field("", max_length=100)
    """Questions with the same topic are practised together."""
    files: list[str] = Field([], max_length=200, exclude_if=not_)
    """Files and folders that students download, and that code can read at the same paths."""
    rubric: list[RubricEntry] = Field([], max_length=MOST_RUBRIC_ITEMS, exclude_if=not_)
    """The first items that markers can tick. Once marking has begun, change them under Hand marking."""

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"must be one of {', '.join(KINDS)}, got {kind!r}")
        return kind


class Generated(Schema):
    """A question that is made afresh for each student."""

    generator: str
    """A built-in generator, such as `trees.impurity`, or a `.py` file in the exercise's folder."""
    parameters: dict[str, JsonValue] = {}
    points: float = Field(1, ge=0)


def schema_of(kind: Kind, body: Mapping[str, Any]) -> type[Schema]:
    """Return the schema that an exercise's keys follow."""
    if "generator" in body and not kind.queued:
        return Generated
    return Formula if kind.name == "number" and body.keys() & {"formula", "values"} else kind.schema


class Definition(BaseModel):
    slug: str
    header: Header
    # The rest of exercise.yaml.
    body: dict[str, Any]
    # The folder's Python files, by name.
    files: dict[str, str] = {}
    # The digest of each file that `header.files` gives to students, by its path. A field that is left out
    # when empty changes no digest of a version from before it was added.
    given: dict[str, str] = Field({}, exclude_if=not_)
    # A notebook exercise's `source`, and the digests of the files that only its tests read.
    notebook: Homework | None = Field(None, exclude_if=not_)
    test_files: dict[str, str] = Field({}, exclude_if=not_)

    # What the solution returns for each case.
    expected: list[JsonValue] = []
    # The digests of the split data set, and of the files that students download.
    dataset: str = ""
    downloads: dict[str, str] = {}
    # What the page says about the training rows.
    facts: dict[str, Any] = {}

    # The fields that are filled in, or added to, by running code or splitting data.
    PREPARED: ClassVar[set[str]] = {"notebook", "expected", "dataset", "downloads", "facts"}

    @property
    def kind(self) -> Kind:
        return KINDS[self.header.kind]

    @property
    def generated(self) -> bool:
        """Whether each student gets a question of their own."""
        return self.has_generator or "formula" in self.body

    @property
    def has_generator(self) -> bool:
        """Whether its variants are made by code, which needs the sandbox."""
        return "generator" in self.body

    @cached_property
    def spec(self) -> Any:
        """The body as its kind's schema, or as `Generated` or `Formula`."""
        return schema_of(self.kind, self.body).model_validate(self.body)

    @cached_property
    def imports(self) -> set[str]:
        """The modules that the exercise's own code imports, and its students' code probably will."""
        sources = [source for name, source in self.files.items() if not name.startswith("wrong/")]
        sources += [self.notebook.code] if self.notebook else []
        return {module for source in sources for module in imports_in(source)}

    @property
    def points(self) -> float:
        return (self.notebook or self.spec).points

    @property
    def tested_points(self) -> float:
        """The points that a result is out of: all but those of a notebook's written questions."""
        return self.notebook.tested_points if self.notebook else self.points

    @property
    def withholds_results(self) -> bool:
        """Whether hidden tests' results are kept from each student until they can no longer hand in."""
        return self.body.get("hidden_results") == "after_due"

    @property
    def digest(self) -> str:
        """The key of this definition's version."""
        return digest(self.model_dump_json().encode())

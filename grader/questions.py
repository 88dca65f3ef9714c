"""Questions with their keys: what an author writes in YAML and what a generator returns.

Every piece of text is Markdown, with maths between dollar signs.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from grader.schema import Schema

Credit = Annotated[float, Field(ge=0, le=1)]
# YAML reads a bare True or False, the commonest of options, as a boolean.
Words = Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)]


class Table(Schema):
    header: list[str]
    rows: list[list[str]]
    """Plain text."""


class Figure(Schema):
    svg: str
    alt: str
    caption: str = ""
    table: Table | None = None
    """The plotted data, for someone who cannot see the plot. It must not give the answer away."""


class Feedback(Schema):
    """What to say by how the answer fared. It shows before the key does, so it must not state it."""

    right: str = ""
    partly: str = ""
    wrong: str = ""


class Question(Schema):
    prompt: str = ""
    figures: list[Figure] = []
    points: float = Field(1, ge=0)
    """In a question of several parts, this part's weight."""
    partial_credit: bool = True
    """If false, anything short of full marks earns nothing."""
    feedback: Feedback | None = None
    solution: str = ""
    """The worked solution, shown with the key."""
    solution_figures: list[Figure] = []

    @property
    def has_options(self) -> bool:
        """Whether any of it is answered by picking from a list, or by putting one in order."""
        match self:
            case Blanks():
                return any(blank.has_options for blank in self.blanks.values())
            case Parts():
                return any(part.has_options for part in self.parts)
            case Click():
                return self.x_only
        return isinstance(self, Choice | Choices | Matching | Ordering)


class Response(Schema):
    """An answer that the author foresaw. Its feedback shows before the key does, so it must not state it."""

    feedback: str = ""
    mistake: str = ""
    """A short name, such as "entropy for Gini", under which the class's slips are counted."""
    credit: Credit = 0


def _need_weight(parts: Sequence[Question]) -> None:
    if not any(part.points for part in parts):
        raise ValueError("at least one part or blank needs `points` above 0")


class TypedResponse(Response):
    before_key: bool = False
    """Tried before the key, so that it wins where both match."""


class NumberResponse(TypedResponse):
    value: float
    tolerance: float | None = Field(None, ge=0)
    """By default, the question's own."""


class Number(Question):
    kind: Literal["number"] = "number"
    answer: float
    decimals: int | None = Field(None, ge=0, le=12)
    """Right within half a unit of this decimal place, ends included."""
    tolerance: float | None = Field(None, ge=0)
    """Right within this distance, ends included. With neither this nor `decimals`, a whole number must be
    exact and any other right to three significant figures."""
    show_tolerance: bool = True
    """Whether the form states `tolerance`. Turn it off where that would give the key away."""
    steps: int = Field(1, ge=1)
    """How many values may be rounded on the way; each widens the tolerance by half a unit."""
    unit: str = ""
    """Shown after the box. Students may type it, in any usual spelling."""
    responses: list[NumberResponse] = []
    name: str = ""
    """What later parts call this answer in `follows`."""
    follows: str = ""
    """Arithmetic over earlier named answers, such as `tp / (tp + fn)`: one slip is charged once."""


class Option(Response):
    text: Words
    correct: bool = False
    figure: Figure | None = None
    weight: float | None = Field(None, ge=-1, le=1)
    """In `choices`, the share of the marks that ticking this adds or takes away."""
    pinned: bool = False
    """Keeps its place in a shuffle, as "None of these" must."""

    @property
    def right(self) -> bool:
        return self.correct or self.credit == 1 or (self.weight or 0) > 0


class Choice(Question):
    kind: Literal["choice"] = "choice"
    options: list[Option] = Field(min_length=2)
    shuffle: bool = True

    @model_validator(mode="after")
    def _has_a_key(self) -> Self:
        if any(option.weight is not None for option in self.options):
            raise ValueError("`weight` is for `choices`: give an option of a `choice` `credit` instead")
        if not any(option.right for option in self.options):
            raise ValueError("one option needs `correct: true`")
        return self


class Choices(Question):
    kind: Literal["choices"] = "choices"
    options: list[Option] = Field(min_length=2)
    shuffle: bool = True

    @model_validator(mode="after")
    def _has_a_key(self) -> Self:
        if any(option.credit for option in self.options):
            raise ValueError("`credit` is for `choice`: give an option of `choices` a `weight` instead")
        if not any(option.right for option in self.options):
            raise ValueError("at least one option needs `correct: true` or a `weight` above 0")
        if self.weighted and any(option.correct and (option.weight or 0) <= 0 for option in self.options):
            raise ValueError("once any option has a `weight`, every correct option needs one above 0")
        return self

    @property
    def weighted(self) -> bool:
        return any(option.weight is not None for option in self.options)


class TextResponse(TypedResponse):
    text: Words


class Text(Question):
    kind: Literal["text"] = "text"
    answers: list[Words] = Field(min_length=1)
    """Plain text. Any of them earns full marks."""
    case_sensitive: bool = False
    wildcards: bool = False
    """Whether `*` in an answer or response stands for any run of characters. A backslash escapes it."""
    responses: list[TextResponse] = []


class Blanks(Question):
    kind: Literal["blanks"] = "blanks"
    text: str
    """Holds `[[name]]` where each blank goes."""
    blanks: dict[str, Annotated[Number | Text | Choice, Field(discriminator="kind")]] = Field(min_length=1)
    """Each blank's `points` is its weight."""

    @model_validator(mode="after")
    def _each_has_a_place(self) -> Self:
        for name in self.blanks:
            if (count := self.text.count(f"[[{name}]]")) != 1:
                raise ValueError(f"`text` must hold [[{name}]] once, not {count} times")
        _need_weight(list(self.blanks.values()))
        return self


class Pair(Schema):
    left: Words
    right: Words
    """Several pairs may share one."""
    feedback: str = ""
    """Shown when this one is matched wrongly."""


class Matching(Question):
    kind: Literal["matching"] = "matching"
    pairs: list[Pair] = Field(min_length=2)
    distractors: list[Words] = []
    shuffle: bool = True
    """Whether the left side is shuffled. The right side always is."""
    shown: list[str] = []
    """The right side as one student sees it. A variant fills this in."""

    @model_validator(mode="after")
    def _shows_every_match(self) -> Self:
        if self.shown and sorted(self.shown) != self.matches:
            raise ValueError("`shown` must hold each right side and distractor once")
        return self

    @property
    def matches(self) -> list[str]:
        """Return everything on the right side, in an order that does not reveal the key."""
        return sorted({pair.right for pair in self.pairs} | set(self.distractors))


class Ordering(Question):
    kind: Literal["ordering"] = "ordering"
    items: list[str] = Field(min_length=2)
    """In the right order."""
    shown: list[str] = []
    """The items as one student sees them. A variant fills this in."""

    @model_validator(mode="after")
    def _shows_every_item(self) -> Self:
        if self.shown and sorted(self.shown) != sorted(self.items):
            raise ValueError("`shown` must hold the same items as `items`")
        return self


class GridResponse(Response):
    cells: list[list[float]]


class Grid(Question):
    kind: Literal["grid"] = "grid"
    row_axis: str = ""
    column_axis: str = ""
    rows: list[Words] = Field(min_length=1)
    columns: list[Words] = Field(min_length=1)
    cells: list[list[float]]
    decimals: int = Field(0, ge=0, le=12)
    names: list[list[str]] = []
    """What later parts call each cell in `follows`."""
    responses: list[GridResponse] = []

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        tables: list[tuple[str, Sequence[Sequence[object]]]] = [("`cells`", self.cells)]
        tables += [("`names`", self.names)] if self.names else []
        tables += [("a response's `cells`", response.cells) for response in self.responses]
        for name, table in tables:
            if [len(row) for row in table] != [len(self.columns)] * len(self.rows):
                raise ValueError(f"{name} must have {len(self.rows)} rows of {len(self.columns)}")
        return self


class Region(Schema):
    """A rectangle in the plot's own units."""

    x: tuple[float, float]
    y: tuple[float, float]

    @model_validator(mode="after")
    def _runs_upwards(self) -> Self:
        if self.x[0] >= self.x[1] or self.y[0] >= self.y[1]:
            raise ValueError("`x` and `y` must each be [low, high], with low below high")
        return self


class RegionResponse(Response):
    region: Region


class Click(Question):
    kind: Literal["click"] = "click"
    plot: Figure
    axes: Region
    """The ranges that the plot's axes cover."""
    frame: Region = Region(x=(0, 1), y=(0, 1))
    """Where the axes lie in the picture, as shares of its width and height from the lower left."""
    x_label: str = "x"
    y_label: str = "y"
    x_only: bool = False
    """Only how far along counts, as in choosing a bar, so the point is taken at half height."""
    targets: list[Region] = Field(min_length=1)
    responses: list[RegionResponse] = []


class Essay(Question):
    """Free text that staff mark by hand."""

    kind: Literal["essay"] = "essay"
    lines: int = Field(8, ge=2, le=40)
    """The height of the box."""


Single = Number | Choice | Choices | Text | Blanks | Matching | Ordering | Grid | Click


class Parts(Question):
    kind: Literal["parts"] = "parts"
    parts: list[Annotated[Single, Field(discriminator="kind")]] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_weight(self) -> Self:
        _need_weight(self.parts)
        return self

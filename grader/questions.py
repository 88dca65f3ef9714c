"""Questions with their keys: what an author writes in YAML and what a generator returns.

Every piece of text is Markdown, with maths between dollar signs.
"""

from typing import Annotated, Literal

from pydantic import Field

from grader.schema import Schema

Credit = Annotated[float, Field(ge=0, le=1)]


class Table(Schema):
    header: list[str]
    rows: list[list[str]]


class Figure(Schema):
    svg: str
    alt: str
    caption: str = ""
    table: Table | None = None
    """The plotted data, for someone who cannot see the plot. It must not give the answer away."""


class Question(Schema):
    prompt: str = ""
    figures: list[Figure] = []
    points: float = Field(1, ge=0)
    """In a question of several parts, this part's weight."""
    solution: str = ""
    """The worked solution, shown with the key."""
    solution_figures: list[Figure] = []


class Response(Schema):
    """An answer that the author foresaw. Its feedback shows before the key does, so it must not state it."""

    feedback: str = ""
    mistake: str = ""
    """A short name, such as "entropy for Gini", under which the class's slips are counted."""
    credit: Credit = 0


class NumberResponse(Response):
    value: float
    tolerance: float | None = Field(None, ge=0)
    """By default, the question's own."""


class Number(Question):
    kind: Literal["number"] = "number"
    answer: float
    decimals: int | None = Field(None, ge=0, le=12)
    """Right within half a unit of this decimal place, ends included."""
    tolerance: float | None = Field(None, ge=0)
    """Right within this distance, ends included."""
    steps: int = Field(1, ge=1)
    """How many values may be rounded on the way; each widens the tolerance by half a unit."""
    unit: str = ""
    responses: list[NumberResponse] = []
    name: str = ""
    """What later parts call this answer in `follows`."""
    follows: str = ""
    """Arithmetic over earlier named answers, such as `tp / (tp + fn)`: one slip is charged once."""


class Option(Response):
    text: str
    correct: bool = False
    figure: Figure | None = None


class Choice(Question):
    kind: Literal["choice"] = "choice"
    options: list[Option] = Field(min_length=2)
    shuffle: bool = True


class Choices(Question):
    kind: Literal["choices"] = "choices"
    options: list[Option] = Field(min_length=2)
    shuffle: bool = True


class TextResponse(Response):
    text: str


class Text(Question):
    kind: Literal["text"] = "text"
    answers: list[str] = Field(min_length=1)
    case_sensitive: bool = False
    responses: list[TextResponse] = []


class Blanks(Question):
    kind: Literal["blanks"] = "blanks"
    text: str
    """Holds `[[name]]` where each blank goes."""
    blanks: dict[str, Annotated[Number | Text | Choice, Field(discriminator="kind")]] = Field(min_length=1)


class Pair(Schema):
    left: str
    right: str


class Matching(Question):
    kind: Literal["matching"] = "matching"
    pairs: list[Pair] = Field(min_length=2)
    distractors: list[str] = []


class Ordering(Question):
    kind: Literal["ordering"] = "ordering"
    items: list[str] = Field(min_length=2)
    """In the right order."""


class GridResponse(Response):
    cells: list[list[float]]


class Grid(Question):
    kind: Literal["grid"] = "grid"
    row_axis: str = ""
    column_axis: str = ""
    rows: list[str] = Field(min_length=1)
    columns: list[str] = Field(min_length=1)
    cells: list[list[float]]
    decimals: int = Field(0, ge=0, le=12)
    names: list[list[str]] = []
    """What later parts call each cell in `follows`."""
    responses: list[GridResponse] = []


class Region(Schema):
    """A rectangle in the plot's own units."""

    x: tuple[float, float]
    y: tuple[float, float]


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
    targets: list[Region] = Field(min_length=1)
    responses: list[RegionResponse] = []


Single = Number | Choice | Choices | Text | Blanks | Matching | Ordering | Grid | Click


class Parts(Question):
    kind: Literal["parts"] = "parts"
    parts: list[Annotated[Single, Field(discriminator="kind")]] = Field(min_length=1)

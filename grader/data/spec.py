"""What an author writes under `data:` and `split:`. The web process loads this, so it imports no pandas."""

import json
import math
import posixpath
from pathlib import PureWindowsPath
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, ValidationInfo, field_validator, model_validator

from grader.results import PARTS
from grader.schema import Schema

SKLEARN_CREDITS = {
    "breast_cancer": "Wisconsin breast cancer data: Wolberg, Street and Mangasarian, UCI repository.",
    "iris": "Iris data: R. A. Fisher (1936).",
    "wine": "Wine recognition data: Forina and others, UCI repository.",
    "diabetes": "Diabetes data: Efron, Hastie, Johnstone and Tibshirani (2004).",
}
DEFAULT_SHARES = {"train": 0.6, "test": 0.2, "holdout": 0.2}
WAYS = ("column", "group", "time")
UNSUPERVISED = ("clustering", "anomaly")
ColumnType = Literal["text", "number", "date"]


class DataSpec(Schema):
    file: str | None = None
    """The path, from the course's root, of a table, an .npz or a zip of pictures in class folders."""
    sklearn: Literal["breast_cancer", "iris", "wine", "diabetes"] | None = None
    """A data set that scikit-learn ships. Its target is called `target`."""
    generator: str | None = None
    """The name of a built-in generator, or the path of a .py file from the course's root."""
    parameters: dict[str, JsonValue] = {}
    """The generator's arguments."""
    columns: list[str] | None = None
    """The columns' names, for a file with no header."""
    sheet: str | None = None
    """The sheet to read, in a workbook with several."""
    types: dict[str, ColumnType] = {}
    """For any column, `text`, `number` or `date`. By default, inferred from its cells."""
    image_size: int | None = Field(None, ge=4, le=1024)
    """Crops pictures to a square, and scales them to this many pixels a side."""
    id: str | None = None
    """The column that names each row. It is not a feature."""
    target: str
    positive: str | None = None
    """Of two classes, the one that sensitivity is about."""
    positive_from: float | None = None
    """Makes two classes of a numeric target: 1 for this value or more, and 0 for the rest."""
    task: Literal["binary", "multiclass", "regression", "clustering", "anomaly"] | None = None
    """By default, inferred from the target. For clustering and anomaly, students get no labels."""
    drop: list[str] = []
    """Columns that students do not get."""
    unlabelled: Literal["refuse", "skip"] = "refuse"
    """What to do about rows with no target."""
    credit: str = ""

    @property
    def key(self) -> str:
        """Names the course's data set: exercises on the same rows have the same key."""
        if self.generator:
            arguments = json.dumps(self.parameters, sort_keys=True) if self.parameters else ""
            return f"generator:{self.generator}{arguments}"
        if self.sheet:
            return f"file:{self.file}#{self.sheet}"
        return f"file:{self.file}" if self.file else f"sklearn:{self.sklearn}"

    @property
    def supervised(self) -> bool:
        return self.task not in UNSUPERVISED

    @model_validator(mode="before")
    @classmethod
    def _sklearn_defaults(cls, given: Any) -> Any:
        if isinstance(given, dict) and (credit := SKLEARN_CREDITS.get(str(given.get("sklearn")))):
            return {"target": "target", "credit": credit} | given
        return given

    @field_validator("positive", mode="before")
    @classmethod
    def _truth_as_text(cls, given: Any) -> Any:
        return str(given) if isinstance(given, bool) else given

    @field_validator("file", "generator")
    @classmethod
    def _inside_course(cls, given: str | None, info: ValidationInfo) -> str | None:
        if given is None:
            return None
        path = posixpath.normpath(given.replace("\\", "/"))
        if PureWindowsPath(path).anchor or path.split("/")[0] in (".", ".."):
            raise ValueError(f"`data.{info.field_name}` must be a path inside the course, got {given!r}")
        return path

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        sources = [name for name in ("file", "sklearn", "generator") if getattr(self, name)]
        if len(sources) != 1:
            given = " and ".join(sources) or "none"
            raise ValueError(f"`data` needs exactly one of file, sklearn and generator, got {given}")
        goes_with = {"parameters": "generator"} | dict.fromkeys(("columns", "sheet", "image_size"), "file")
        for name, source in goes_with.items():
            if getattr(self, name) and sources != [source]:
                raise ValueError(f"`data.{name}` goes with `data.{source}`, got `data.{sources[0]}`")
        if self.target == self.id or self.target in self.drop:
            raise ValueError(f"`data.target` cannot also be the id or a dropped column, got {self.target!r}")
        for name in ("positive", "positive_from"):
            if getattr(self, name) is not None and self.task not in (None, "binary", "anomaly"):
                raise ValueError(f"`data.{name}` is for a binary task, got the task {self.task}")
        if self.positive is not None and self.positive_from is not None:
            raise ValueError("`data` takes one of positive and positive_from, got both")
        return self


class SplitSpec(Schema):
    train: float | None = None
    """This part's share of the rows. Parts with no share divide what is left, by default 60:20:20."""
    test: float | None = None
    holdout: float | None = None
    column: str | None = None
    """A column that says train, test or holdout for each row, in place of shares."""
    group: str | None = None
    """Rows with the same value in this column, such as one patient's, stay together."""
    time: str | None = None
    """The earliest rows by this column train, and the latest are the holdout."""

    @property
    def way(self) -> str | None:
        """Which of `column`, `group` and `time` is given."""
        return next((way for way in WAYS if getattr(self, way)), None)

    @property
    def is_fixed(self) -> bool:
        """Decided by the data, and so the same on every site."""
        return bool(self.column or self.time)

    @property
    def shares(self) -> tuple[float, ...]:
        """For train, test and holdout."""
        given = {part: share for part in PARTS if (share := getattr(self, part)) is not None}
        rest = sum(share for part, share in DEFAULT_SHARES.items() if part not in given)
        left = 1 - sum(given.values())
        return tuple(round(given.get(part) or left * DEFAULT_SHARES[part] / rest, 9) for part in PARTS)

    @field_validator("train", "test", "holdout")
    @classmethod
    def _a_share(cls, given: float | None, info: ValidationInfo) -> float | None:
        if given is not None and not 0 < given < 1:
            raise ValueError(f"`split.{info.field_name}` must be between 0 and 1, got {given:g}")
        return given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        ways = [way for way in WAYS if getattr(self, way)]
        shares = [share for part in PARTS if (share := getattr(self, part))]
        if len(ways) > 1:
            raise ValueError(f"`split` takes one of column, group and time, got {' and '.join(ways)}")
        if self.column and shares:
            raise ValueError("`split` takes either a column or shares, got both")
        if min(self.shares) <= 0 or not math.isclose(sum(self.shares), 1, abs_tol=0.011):
            raise ValueError(
                f"The shares in `split` must add up to 1 and leave rows for every part, got {sum(shares):g}"
            )
        return self

"""What the worker finds out about a table. The web process reads these, so they need no pandas."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, PlainSerializer

from grader.marking.criteria import Criterion
from grader.results import Part
from grader.schema import Limits

T = TypeVar("T")
# Stored as a list of pairs, because PostgreSQL sorts the keys of a JSON object.
Ordered = Annotated[
    dict[str, T],
    BeforeValidator(lambda pairs: dict(pairs)),
    PlainSerializer(lambda pairs: list(pairs.items())),
]


class Column(BaseModel):
    name: str
    type: str
    gaps: int
    distinct: int
    examples: str
    # Each value with its rows, if there are few enough to be classes; for other numbers, bands of values.
    counts: dict[str, int]
    is_banded: bool
    is_id_like: bool
    # What it would be as a target: "" if it cannot be one.
    task: str
    positive: str


class Profile(BaseModel):
    rows: int
    duplicates: int
    columns: list[Column]
    preview: list[list[str]]

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)


class Score(BaseModel):
    """One model on one split's holdout."""

    values: dict[str, float | None]
    beats_chance: bool
    ranks_above_chance: bool = False

    def earns_all(self, criteria: list[Criterion]) -> bool:
        return all(
            self.meets(each) and (self.ranks_above_chance if each.judges_scores else self.beats_chance)
            for each in criteria
        )

    def meets(self, criterion: Criterion) -> bool:
        value = self.values.get(criterion.key)
        return value is not None and criterion.is_met(value)


class Trial(BaseModel):
    """Every model on one split."""

    scores: dict[str, Score] = {}
    baselines: dict[str, float] = {}
    # Why a model has no score.
    failures: dict[str, str] = {}
    # Why no model has.
    refusal: str = ""


class Study(BaseModel):
    task: str
    rows: dict[Part, int]
    # Over the whole table, the positive class first.
    balance: Ordered[int]
    features: list[str]
    # The keys of the criteria on offer. The first two are the ones to propose.
    metrics: list[str]
    programs: Ordered[str]
    limits: Limits
    # How many rows the trials use, if not all.
    sampled: int | None
    # Split by time or by a column, and so the same on every site.
    is_fixed: bool
    # What the split is by, if anything: "time", "group" or "column".
    way: str | None = None
    # The time column, if students get it.
    time: str | None = None
    leaks: list[str] = []
    # Why the author's ids cannot go in a prediction file.
    id_fault: str
    # On the split of `foldwise check`. A fixed split's holdout is the site's too, so this is never shown.
    rehearsal: Trial
    planned: int
    trials: list[Trial] = []
    # For each metric, how far luck moves it on a holdout of this size.
    margins: dict[str, float] = {}

    @property
    def measured(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.refusal]

    @property
    def failures(self) -> dict[str, str]:
        return {name: why for trial in (*self.trials, self.rehearsal) for name, why in trial.failures.items()}

    @property
    def models(self) -> list[str]:
        """Those that ran on every split."""
        return [name for name in self.programs if name not in self.failures]

    def scores(self, model: str) -> list[Score]:
        return [trial.scores[model] for trial in self.measured]

    def values(self, model: str, metric: str) -> list[float]:
        return [value for score in self.scores(model) if (value := score.values.get(metric)) is not None]

    def baseline(self, metric: str) -> float:
        return sum(trial.baselines[metric] for trial in self.measured) / len(self.measured)

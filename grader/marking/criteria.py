"""A bar that a model should clear, and the share of its points that a value earns."""

import math
from typing import Self

from pydantic import Field, field_validator, model_validator

from grader.marking.metrics import GAP, METRICS
from grader.schema import Schema


class Criterion(Schema):
    metric: str = Field(json_schema_extra={"enum": list(METRICS)})
    at_least: float | None = None
    """The value that earns all the points, for a metric where higher is better."""
    at_most: float | None = None
    """The same, where lower is better."""
    points: float = Field(1, ge=0)
    baseline: float | None = None
    """The value at which points start, such as the starter's. By default, the best constant prediction's."""

    @property
    def threshold(self) -> float:
        threshold = self.at_most if self.at_least is None else self.at_least
        assert threshold is not None
        return threshold

    @property
    def judges_scores(self) -> bool:
        """Rather than the predicted classes or quantities."""
        return METRICS[self.metric].needs != "labels"

    def is_met(self, value: float) -> bool:
        # 0.9 - 0.82 is not quite 0.08 in floating point.
        on_it = math.isclose(value, self.threshold, rel_tol=1e-9, abs_tol=1e-12)
        return on_it or (value > self.threshold) == (self.at_least is not None)

    def share(self, value: float, baseline: float) -> float:
        """From 0 at the baseline to 1 at the threshold; all or nothing if the baseline itself would pass."""
        if self.is_met(value):
            return 1.0
        if self.is_met(baseline):
            return 0.0
        return max(0.0, (value - baseline) / (self.threshold - baseline))

    @field_validator("metric")
    @classmethod
    def _known(cls, given: str) -> str:
        if given not in METRICS:
            raise ValueError(f"`metric` must be one of {', '.join(METRICS)}; got {given!r}")
        return given

    @model_validator(mode="after")
    def _suits_the_metric(self) -> Self:
        metric = METRICS[self.metric]
        key, better = ("at_least", "higher") if metric.higher_is_better else ("at_most", "lower")
        given = [name for name in ("at_least", "at_most") if getattr(self, name) is not None]
        if given != [key]:
            got = " and ".join(given) or "no threshold"
            raise ValueError(f"{self.metric} takes `{key}`, since {better} is better; got {got}")
        low, high = metric.bounds
        if not low <= self.threshold <= high:
            span = f"between {low:g} and {high:g}"
            span = (
                f"{low:g} or more" if high == math.inf else f"{high:g} or less" if low == -math.inf else span
            )
            raise ValueError(f"`{key}` for {self.metric} must be {span}, got {self.threshold:g}")
        if self.baseline is not None and self.is_met(self.baseline):
            raise ValueError(f"`baseline` must fall short of `{key}`, got {self.baseline:g}")
        if self.metric == GAP and not self.threshold:
            raise ValueError(f"`at_most` for {GAP} must be above 0, got 0")
        return self

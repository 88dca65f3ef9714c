"""A bar that a model should clear, and the share of its points that a value earns."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from grader.marking import measures
from grader.marking.metrics import AUTHORED, COST, GAP, METRICS, OWN_ESTIMATE, Metric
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
    worst: str | None = None
    """A column, such as sex. The metric is that of the group with the worst value."""
    unseen: str | None = None
    """A column, such as hospital. The metric is that of the rows whose group no training row is in."""
    costs: dict[str, dict[str, Annotated[float, Field(ge=0, le=1e12)]]] = {}
    """For `cost`: by actual class, what predicting each class costs. Other mistakes cost 1."""
    name: str = Field("", max_length=60)
    """What students see the metric called."""
    needs: Literal["labels", "probabilities"] = "labels"
    """For `metric.py`: what its `score` is given as predictions."""

    @property
    def key(self) -> str:
        """Names its value in a result: `accuracy`, or `accuracy:worst=sex`."""
        groups = (f":{way}={column}" for way in ("worst", "unseen") if (column := getattr(self, way)))
        return self.metric + "".join(groups)

    @property
    def label(self) -> str:
        worst = f" in the worst group by {self.worst}" if self.worst else ""
        unseen = f" where {self.unseen} is new" if self.unseen else ""
        return f"{self.name or METRICS[self.metric].label}{worst}{unseen}"

    @property
    def is_grouped(self) -> bool:
        return bool(self.worst or self.unseen)

    @property
    def is_about_another(self) -> bool:
        """Whether it judges how well a score carries over to new rows, rather than a score."""
        return self.metric in (GAP, OWN_ESTIMATE)

    @property
    def ungrouped(self) -> Metric:
        """Its metric, on whatever rows it is given."""
        if self.metric == AUTHORED:
            own = {
                "higher_is_better": self.at_least is not None,
                "needs": self.needs,
                "judges_all_errors": False,
            }
            return measures.from_sandbox(replace(METRICS[AUTHORED], **own), self.key)  # type: ignore[arg-type]
        return measures.with_costs(self.costs) if self.metric == COST else METRICS[self.metric]

    @property
    def measure(self) -> Metric:
        """What it measures, with its label."""
        metric = self.ungrouped
        if self.is_grouped:
            metric = measures.on_groups(metric, self.key, worst=bool(self.worst))
        return metric if metric.label == self.label else replace(metric, label=self.label)

    @property
    def threshold(self) -> float:
        threshold = self.at_most if self.at_least is None else self.at_least
        assert threshold is not None
        return threshold

    @property
    def judges_scores(self) -> bool:
        """Whether it judges a model's scores, rather than its predicted classes or quantities."""
        return self.ungrouped.needs != "labels"

    def is_met(self, value: float) -> bool:
        # 0.9 - 0.82 is not quite 0.08 in floating point.
        on_it = math.isclose(value, self.threshold, rel_tol=1e-9, abs_tol=1e-12)
        return on_it or (value > self.threshold) == (self.at_least is not None)

    def share(self, value: float, baseline: float) -> float:
        """Return 0 at the baseline and 1 at the threshold; all or nothing if the baseline would pass."""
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

    @field_validator("costs", mode="before")
    @classmethod
    def _truths_as_text(cls, given: Any) -> Any:
        """Spell as text the classes `true` and `false`, which YAML reads as truths."""
        if not isinstance(given, dict):
            return given
        return {str(name): cls._truths_as_text(value) for name, value in given.items()}

    @model_validator(mode="after")
    def _has_only_its_own_keys(self) -> Self:
        if (self.metric == COST) != bool(self.costs):
            raise ValueError("`metric: cost` and `costs` go together, as in `costs: {ill: {well: 10}}`")
        if self.needs != "labels" and self.metric != AUTHORED:
            raise ValueError(f"`needs` is for {AUTHORED}, got the metric {self.metric}")
        if self.is_grouped and self.is_about_another:
            raise ValueError(f"{self.metric} takes neither `worst` nor `unseen`")
        return self

    @model_validator(mode="after")
    def _suits_the_metric(self) -> Self:
        if self.metric == OWN_ESTIMATE:
            if (self.at_least, self.at_most, self.baseline) != (None, None, None):
                raise ValueError(
                    f"{OWN_ESTIMATE} takes only `points`: the hidden rows' noise is its threshold"
                )
            return self
        metric = self.ungrouped
        if self.metric == AUTHORED and (self.at_least is None) == (self.at_most is None):
            raise ValueError(f"{AUTHORED} takes `at_least` if higher is better, and otherwise `at_most`")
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


def lead_of(criteria: Sequence[Criterion]) -> Criterion | None:
    """Return the first criterion that asks for a score. The gap and the own estimate are scaled by it."""
    return next((criterion for criterion in criteria if not criterion.is_about_another), None)

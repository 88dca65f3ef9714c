"""A model's result as pictures: bars against thresholds, matrices, a curve, and the numbers beside them."""

from collections.abc import Sequence
from typing import Any

from grader.marking.criteria import Criterion, lead_of
from grader.marking.metrics import AUTHORED, GAP, METRICS, OWN_ESTIMATE, metric_of
from grader.results import PARTS, CriterionResult, Part, Result

PART_NAMES = {"train": "Training", "test": "Hidden test", "holdout": "Holdout"}
# Shown at once, with whatever the criteria name. The other metrics are one click away.
HEADLINE = ("accuracy", "sensitivity", "specificity", GAP, "mae", "rmse", "r2", "ari", "nmi")
PERCENTAGES = (
    *("accuracy", "balanced_accuracy", "sensitivity", "specificity"),
    *("false_positive_rate", "precision", "npv"),
)
WITHIN_NOISE = "within the hidden rows’ noise"
Cells = list[tuple[str, str]]


def is_percentage(key: str) -> bool:
    return key.partition(":")[0] in PERCENTAGES


def shown(metric: str, value: float | None, *, classes: bool = True, more: int = 0) -> str:
    """Return the value of a metric, or of a criterion's key, with `more` decimals than usual."""
    if value is None:
        return "–"
    if is_percentage(metric) or (metric == GAP and classes):
        return f"{value:.{1 + more}%}"
    decimals = more + (3 if abs(value) < 100 else 1)
    return f"{value:,.{decimals}f}" if abs(value) < 1e9 else f"{value:.{3 + more}g}"


def reading(criterion: Criterion, value: float, *, classes: bool) -> str:
    return f"{criterion.label} {shown(criterion.key, value, classes=classes)}"


def goals(criteria: Sequence[Criterion], *, classes: bool) -> list[dict[str, Any]]:
    """Return what the exercise's page says of each criterion."""

    def goal(criterion: Criterion) -> dict[str, Any]:
        costs = [(actual, list(row.items())) for actual, row in criterion.costs.items()]
        described = {"label": criterion.label, "points": criterion.points, "costs": costs}
        if criterion.metric == OWN_ESTIMATE and (lead := lead_of(criteria)):
            return described | {"bar": WITHIN_NOISE, "estimate_of": lead.label}
        bar, start = (
            shown(criterion.key, x, classes=classes) for x in (criterion.threshold, criterion.baseline)
        )
        return described | {
            "bar": _bound(bar, criterion.at_least is not None),
            "start": "" if criterion.baseline is None else start,
        }

    return [goal(criterion) for criterion in criteria]


def headline(result: Result) -> list[str]:
    """Return the metrics that the criteria name, and then the usual ones."""
    named = [criterion.metric for criteria in result.criteria.values() for criterion in criteria]
    return list(dict.fromkeys([*named, *HEADLINE]))


def metric_rows(result: Result, parts: Sequence[Part], names: Sequence[str]) -> list[tuple[str, Cells]]:
    """Return each metric's label, with its value and interval on each part."""
    labels = {each.metric: each.label for criteria in result.criteria.values() for each in criteria}

    def cell(name: str, part: Part) -> tuple[str, str]:
        classes = bool(result.labels)
        ends = (shown(name, end, classes=classes) for end in result.intervals.get(part, {}).get(name, ()))
        return shown(name, result.metrics[part].get(name), classes=classes), " to ".join(ends)

    return [
        (labels.get(name) or metric_of(name).label, [cell(name, part) for part in parts])
        for name in names
        if any(name in result.metrics[part] for part in parts)
    ]


def report(result: Result) -> dict[str, Any]:
    if not (parts := [part for part in PARTS if part in result.metrics]):
        return {}
    scored = parts[-1]
    criteria = result.criteria.get(scored, [])
    first = headline(result)
    return {
        "scored": scored,
        "columns": [(PART_NAMES[part], result.rows[part]) for part in parts],
        "gauges": [_gauge(criterion, result, scored) for criterion in criteria],
        "matrices": [
            (PART_NAMES[p], _matrix(result.matrices[p], result.labels)) for p in parts if p in result.matrices
        ],
        "curve": " ".join(f"{x * 100:.1f},{100 - y * 100:.1f}" for x, y in result.curves.get(scored, [])),
        "curve_part": PART_NAMES[scored],
        "headline": metric_rows(result, parts, first),
        "others": metric_rows(result, parts, [name for name in METRICS if name not in first]),
    }


def _bound(bar: str, higher_is_better: bool) -> str:
    return f"at least {bar}" if higher_is_better else f"at most {bar}"


def _gauge(criterion: CriterionResult, result: Result, part: Part) -> dict[str, Any]:
    name, classes = criterion.metric, bool(result.labels)
    interval = result.intervals.get(part, {}).get(name)
    is_own = name == OWN_ESTIMATE
    # An estimate's error is in the units of the score that it estimates.
    if is_own:
        name = next(each.metric for each in result.criteria[part] if each.metric not in (GAP, OWN_ESTIMATE))
    values = [criterion.value or 0, *(group.value for group in criterion.groups)]
    unit_scale = criterion.higher_is_better and metric_of(name).bounds[1] == 1
    # Only an author's metric has bars that start below zero.
    origin = (
        0
        if name.partition(":")[0] != AUTHORED
        else min(0, criterion.baseline, 2 * criterion.threshold, *values)
    )
    end = 1 if unit_scale else max(2 * criterion.threshold, 0, *values)

    def along(value: float | None) -> str:
        return f"{100 * min(1, max(0, ((value or 0) - origin) / (end - origin or 1))):.1f}%"

    def told_apart(more: int) -> bool:
        value, bar = (
            shown(name, x, classes=classes, more=more) for x in (criterion.value, criterion.threshold)
        )
        return criterion.met or value != bar

    return {
        "criterion": criterion,
        # A near miss must not be rounded on to its goal.
        "value": shown(name, criterion.value, classes=classes, more=next(filter(told_apart, range(4)), 0)),
        "start": not (criterion.met or is_own) and shown(name, criterion.baseline, classes=classes),
        "bar": WITHIN_NOISE
        if is_own and criterion.value is None
        else _bound(shown(name, criterion.threshold, classes=classes), criterion.higher_is_better),
        "is_drawn": not is_own or criterion.value is not None,
        "width": along(criterion.value),
        "threshold": along(criterion.threshold),
        "interval": interval and [along(edge) for edge in interval],
        "groups": [
            {
                "group": group,
                "value": shown(name, group.value),
                "met": group.value == criterion.threshold
                or (group.value > criterion.threshold) == criterion.higher_is_better,
                "width": along(group.value),
                "interval": [along(edge) for edge in group.interval],
            }
            for group in criterion.groups
        ],
    }


def _matrix(counts: list[list[int]], labels: list[str]) -> list[tuple[str, list[dict[str, Any]]]]:
    names = [["TP", "FN"], ["FP", "TN"]] if len(labels) == 2 else None
    return [
        (
            label,
            [
                {
                    "count": count,
                    "hit": actual == called,
                    "heat": count and 1 + round(3 * count / sum(row)),
                    "name": names[actual][called] if names else "",
                }
                for called, count in enumerate(row)
            ],
        )
        for actual, (label, row) in enumerate(zip(labels, counts, strict=True))
    ]

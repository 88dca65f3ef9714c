"""A model's result as pictures: bars against thresholds, matrices, a curve, and the numbers beside them."""

from collections.abc import Sequence
from typing import Any

from grader.marking.criteria import Criterion
from grader.marking.metrics import GAP, METRICS
from grader.results import PARTS, CriterionResult, Part, Result

PART_NAMES = {"train": "Training", "test": "Hidden test", "holdout": "Holdout"}
# Shown at once, with whatever the criteria name. The other metrics are one click away.
HEADLINE = ("accuracy", "sensitivity", "specificity", GAP, "mae", "rmse", "r2")
PERCENTAGES = (
    *("accuracy", "balanced_accuracy", "sensitivity", "specificity"),
    *("false_positive_rate", "precision", "npv"),
)
Cells = list[tuple[str, str]]


def shown(metric: str, value: float | None, *, classes: bool = True, more: int = 0) -> str:
    """With `more` decimals than usual."""
    if value is None:
        return "–"
    if metric in PERCENTAGES or (metric == GAP and classes):
        return f"{value:.{1 + more}%}"
    decimals = more + (3 if abs(value) < 100 else 1)
    return f"{value:,.{decimals}f}" if abs(value) < 1e9 else f"{value:.{3 + more}g}"


def reading(metric: str, value: float, *, classes: bool) -> str:
    return f"{METRICS[metric].label} {shown(metric, value, classes=classes)}"


def goal(criterion: Criterion, *, classes: bool) -> dict[str, Any]:
    metric = METRICS[criterion.metric]
    bar = shown(criterion.metric, criterion.threshold, classes=classes)
    start = "" if criterion.baseline is None else shown(criterion.metric, criterion.baseline, classes=classes)
    return {
        "label": metric.label,
        "bar": _bound(bar, metric.higher_is_better),
        "start": start,
        "points": criterion.points,
    }


def headline(result: Result) -> list[str]:
    """The metrics that the criteria name, and then the usual ones."""
    named = [criterion.metric for criteria in result.criteria.values() for criterion in criteria]
    return list(dict.fromkeys([*named, *HEADLINE]))


def metric_rows(result: Result, parts: Sequence[Part], names: Sequence[str]) -> list[tuple[str, Cells]]:
    """Each metric's label, with its value and interval on each part."""

    def cell(name: str, part: Part) -> tuple[str, str]:
        classes = bool(result.labels)
        ends = (shown(name, end, classes=classes) for end in result.intervals.get(part, {}).get(name, ()))
        return shown(name, result.metrics[part].get(name), classes=classes), " to ".join(ends)

    return [
        (METRICS[name].label, [cell(name, part) for part in parts])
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
    unit_scale = criterion.higher_is_better and METRICS[name].bounds[1] == 1
    end = 1 if unit_scale else max(2 * criterion.threshold, criterion.value or 0) or 1

    def along(value: float | None) -> str:
        return f"{100 * min(1, max(0, (value or 0) / end)):.1f}%"

    def told_apart(more: int) -> bool:
        value, bar = (
            shown(name, x, classes=classes, more=more) for x in (criterion.value, criterion.threshold)
        )
        return criterion.met or value != bar

    return {
        "criterion": criterion,
        # A near miss must not be rounded on to its goal.
        "value": shown(name, criterion.value, classes=classes, more=next(filter(told_apart, range(4)), 0)),
        "start": not criterion.met and shown(name, criterion.baseline, classes=classes),
        "bar": _bound(shown(name, criterion.threshold, classes=classes), criterion.higher_is_better),
        "width": along(criterion.value),
        "threshold": along(criterion.threshold),
        "interval": interval and [along(edge) for edge in interval],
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

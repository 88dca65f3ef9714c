"""The numbers behind the wizard's pictures. Positions are percentages, so text keeps its size on a phone."""

import math
from collections.abc import Mapping
from statistics import median
from typing import Any

from grader.marking.criteria import Criterion
from grader.marking.metrics import GAP, metric_of
from grader.trials.findings import Study
from grader.trials.standard_models import MODELS
from grader.trials.thresholds import criterion_of


def bars(counts: Mapping[str, int]) -> list[dict[str, Any]]:
    total, most = sum(counts.values()) or 1, max(counts.values(), default=0) or 1
    return [
        {"label": label, "rows": rows, "share": f"{rows / total:.1%}", "width": f"{rows / most:.1%}"}
        for label, rows in counts.items()
    ]


def spread(study: Study, metric: str, criterion: Criterion | None) -> dict[str, Any]:
    """Return a chart with a row of dots for each model, a dot for each split, and the threshold."""
    values = {model: found for model in study.models if (found := study.values(model, metric))}
    every = [value for found in values.values() for value in found] or [0.0]
    # One wild R² or error would squeeze all the other dots together.
    baseline = study.baseline(metric)
    low = max(min(every), -0.5) if metric == "r2" else min(every)
    high = min(max(every), 2 * baseline) if metric_of(metric).bounds[1] == math.inf else max(every)
    ticks = _ticks(low, high)
    low, high = ticks[0], ticks[-1]

    def at(value: float) -> str:
        return f"{min(max((value - low) / (high - low), 0), 1):.2%}"

    rows = [
        {
            "label": MODELS[model].label,
            "median": f"{median(found):.3g}",
            "range": f"{min(found):.3g} to {max(found):.3g}",
            "met": sum(map(criterion.is_met, found)) if criterion else 0,
            "dots": [
                {"x": at(value), "y": 9 + 3 * (index % 5), "met": criterion and criterion.is_met(value)}
                for index, value in enumerate(found)
            ],
        }
        for model, found in values.items()
    ]
    return {
        "metric": metric,
        "label": criterion_of(metric, 0.5).label,
        "rows": rows,
        "ticks": [{"x": at(tick), "label": f"{tick:g}"} for tick in ticks],
        "low": f"{low:g}",
        "high": f"{high:g}",
        "step": f"{10 ** math.floor(math.log10((high - low) / 50)):g}",
        "threshold": criterion and at(criterion.threshold),
        "baseline": metric != GAP and at(baseline),
    }


def _ticks(low: float, high: float) -> list[float]:
    """Return up to six round values that enclose these."""
    span = max(high - low, abs(high) / 100) or 1
    unit = 10 ** math.floor(math.log10(span / 4))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 4 >= span)
    first = math.floor(low / step)
    return [step * index for index in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]

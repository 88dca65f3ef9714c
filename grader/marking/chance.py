"""Whether predictions show any learning. Those that do not earn no points."""

import math
from collections.abc import Mapping, Sequence

from grader.marking.criteria import Criterion
from grader.marking.intervals import Estimate
from grader.marking.metrics import AUTHORED, COST, METRICS
from grader.marking.outcomes import Outcomes

# A copy of a naive forecast, with its gaps filled differently, comes within this share of its error.
NAIVE_MARGIN = 0.02


def why_nothing(
    criterion: Criterion,
    outcomes: Outcomes,
    estimates: Mapping[str, Estimate | None],
    naive: Sequence[Outcomes],
) -> str:
    """Return why these predictions earn nothing on a criterion, or "" if they may earn its points."""
    if criterion.metric in (COST, AUTHORED):
        # The cheapest model, or a quantile's, need not be accurate.
        measure = criterion.measure
        value, constant = measure.value(outcomes), measure.baseline(outcomes)
        if value is not None and (value - constant) * (1 if measure.higher_is_better else -1) <= 1e-12:
            return "No points: the model does no better than one fixed guess for every row."
        return ""
    if chance := _chance(outcomes, estimates, by_scores=criterion.judges_scores):
        return chance
    if (
        naive
        and criterion.baseline is None
        and not _beats(outcomes, naive, by_scores=criterion.judges_scores)
    ):
        return "No points: the model does no better than copying a value, as in “the same as last week”."
    return ""


def _chance(outcomes: Outcomes, estimates: Mapping[str, Estimate | None], *, by_scores: bool) -> str:
    if "ari" in estimates:
        if (ari := estimates["ari"]) and ari.low > 0:
            return ""
        return "No points: the interval of the adjusted Rand index does not lie above chance (0)."
    if by_scores:
        if (auc := estimates.get("auc")) and auc.low > 0.5:
            return ""
        return "No points: the interval of the AUC does not lie above chance (0.5)."
    if not outcomes.classes:
        if (r2 := estimates["r2"]) and r2.value > 1e-12:
            return ""
        return "No points: R² is not above 0, so the model does no better than predicting the mean."
    recalls = [(each.tp / (each.tp + each.fn), each.tp + each.fn) for each in outcomes.counts.values()]
    balanced = sum(recall for recall, _ in recalls) / len(recalls)
    error = math.sqrt(sum(recall * (1 - recall) / rows for recall, rows in recalls)) / len(recalls)
    if balanced - 1 / len(recalls) > 2 * error + 1e-12:
        return ""
    return (
        f"No points: balanced accuracy is {balanced:.1%}, which does not beat chance "
        f"({1 / len(recalls):.1%}) by two standard errors. The model must find some of every class."
    )


def _beats(outcomes: Outcomes, naive: Sequence[Outcomes], *, by_scores: bool) -> bool:
    """Return whether it has less error than every naive forecast, by one of the usual measures."""

    def error(name: str, each: Outcomes) -> float:
        return abs(METRICS[name].higher_is_better - (METRICS[name].value(each) or 0))

    names = (
        ["auc"] if by_scores else ["accuracy", "balanced_accuracy"] if outcomes.classes else ["rmse", "mae"]
    )
    return any(
        error(name, outcomes) < (1 - NAIVE_MARGIN) * min(error(name, each) for each in naive)
        for name in names
    )

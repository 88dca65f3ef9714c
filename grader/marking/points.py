"""The points that one part's predictions earn on each criterion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.data.problems import Predictions, Problem
from grader.data.timelines import naive_forecasts
from grader.marking.chance import why_nothing
from grader.marking.criteria import Criterion, lead_of
from grader.marking.intervals import Estimate
from grader.marking.metrics import AUTHORED, GAP, METRICS, OWN_ESTIMATE
from grader.marking.outcomes import Outcomes
from grader.marking.own_estimates import allowed_range
from grader.results import CriterionResult, GroupResult, Part

HOW_TO_STATE = "State it in train, before `return model`, as in `model.expected_score = 0.9`."


@dataclass(frozen=True)
class Marker:
    problem: Problem
    part: Part
    criteria: Sequence[Criterion]
    predictions: Predictions
    outcomes: Outcomes
    estimates: Mapping[str, Estimate | None]

    def results(self) -> list[CriterionResult]:
        return [self._result(criterion) for criterion in self.criteria]

    @cached_property
    def _naive(self) -> list[Outcomes]:
        return naive_outcomes(self.problem, self.part, self.outcomes)

    def _result(self, criterion: Criterion) -> CriterionResult:
        lead = lead_of(self.criteria)
        is_own = criterion.metric == OWN_ESTIMATE
        result = (
            self._own_estimate(criterion, lead) if is_own and lead else self._against_threshold(criterion)
        )
        if result.value is None:
            return result
        if gate := why_nothing(
            lead if is_own and lead else criterion, self.outcomes, self.estimates, self._naive
        ):
            return result.model_copy(update={"met": False, "earned": 0.0, "note": gate})
        # A poor model is easy to keep steady and to foresee, so it must not earn these in full.
        if criterion.is_about_another and lead and result.earned and (scale := self._share(lead)) < 1:
            note = f"{result.note} Scaled by the share earned on {lead.label}, {scale:.1%}.".strip()
            return result.model_copy(update={"earned": result.earned * scale, "note": note})
        return result

    def _baseline(self, criterion: Criterion) -> float:
        if criterion.baseline is not None:
            return criterion.baseline
        return (
            2 * criterion.threshold
            if criterion.metric == GAP
            else baseline_of(criterion, self.outcomes, self._naive)
        )

    def _share(self, criterion: Criterion) -> float:
        estimate = self.estimates.get(criterion.key)
        return criterion.share(estimate.value, self._baseline(criterion)) if estimate else 0.0

    def _against_threshold(self, criterion: Criterion) -> CriterionResult:
        estimate = self.estimates.get(criterion.key)
        return CriterionResult(
            metric=criterion.key,
            label=criterion.label,
            value=estimate.value if estimate else None,
            threshold=criterion.threshold,
            baseline=self._baseline(criterion),
            higher_is_better=criterion.measure.higher_is_better,
            met=bool(estimate and criterion.is_met(estimate.value)),
            earned=self._share(criterion) * criterion.points,
            points=criterion.points,
            note="" if estimate else self._why_unmeasured(criterion),
            groups=self._groups(criterion),
        )

    def _groups(self, criterion: Criterion) -> list[GroupResult]:
        groups = self.outcomes.by_group(criterion.key) if criterion.is_grouped else {}
        return [
            GroupResult(
                name=name, rows=len(group.actual), value=found.value, interval=(found.low, found.high)
            )
            for name, group in groups.items()
            if (found := criterion.ungrouped.estimate(group))
        ]

    def _own_estimate(self, criterion: Criterion, lead: Criterion) -> CriterionResult:
        """Mark the estimate. The value is its distance from the score, and the threshold that allowed."""
        stated, score = self.predictions.expected, self.estimates.get(lead.key)
        error, allowed, note = None, 0.0, ""
        if stated is None:
            note = f"No estimate was stated. {HOW_TO_STATE}"
        elif self.part == "train" or score is None:
            note = f"You expect {stated:.4g}. It is compared with the hidden rows when you submit."
        else:
            low, high = allowed_range(self.problem, self.part, lead.measure, self.outcomes, score)
            error, allowed = (
                abs(stated - score.value),
                abs((high if stated > score.value else low) - score.value),
            )
            note = f"You expected {stated:.4g}, and these rows give {score.value:.4g}."
        is_met = error is not None and error <= allowed + 1e-12
        return CriterionResult(
            metric=criterion.key,
            label=criterion.label,
            value=error,
            threshold=allowed,
            baseline=allowed,
            higher_is_better=False,
            met=is_met,
            earned=criterion.points * is_met,
            points=criterion.points,
            note=note,
        )

    def _why_unmeasured(self, criterion: Criterion) -> str:
        if self.part == "train" and (criterion.metric == GAP or criterion.unseen):
            return "Measured on the hidden rows when you submit."
        if criterion.metric == GAP:
            return "This needs predictions for the training rows too."
        if criterion.judges_scores and self.outcomes.scores is None:
            return "This needs a score or probability for each row, and there were none."
        if criterion.metric == AUTHORED:
            return "The exercise's metric could not score these predictions. Tell your instructor."
        return "These rows are too alike to measure this."


def naive_outcomes(problem: Problem, part: Part, outcomes: Outcomes) -> list[Outcomes]:
    """Return `outcomes` with each naive forecast in place of its predictions."""
    return [
        replace(
            outcomes, predicted=values, scores=np.eye(outcomes.classes)[values] if outcomes.classes else None
        )
        for values in naive_forecasts(problem, part)
    ]


def baseline_of(criterion: Criterion, outcomes: Outcomes, naive: Sequence[Outcomes]) -> float:
    """Return what the best constant gets or, if that is better, the best of the `naive` forecasts."""
    measure = criterion.measure
    values = [measure.value(each) for each in naive if METRICS[criterion.metric].judges_all_errors]
    best = max if measure.higher_is_better else min
    return best([measure.baseline(outcomes), *(value for value in values if value is not None)])

"""Whether a threshold means anything on a holdout, for `check` and the wizard alike."""

from grader.marking.criteria import Criterion

# With fewer holdout rows of a class, its sensitivity is a guess.
FEWEST_OF_A_CLASS = 5


def doubt_about(criterion: Criterion, baseline: float, margin: float, rows: int) -> str:
    """Return the doubt, or "". `margin` is how far luck moves the metric on a holdout of `rows`."""
    goal = f"{criterion.label} {criterion.threshold:g}"
    if criterion.is_met(baseline):
        return f"The baseline, a guess that learns nothing, gets {baseline:.3g} and so already meets {goal}."
    if margin > abs(criterion.threshold - baseline):
        return (
            f"The holdout of {rows:,} rows is too small to tell {goal} from the baseline of {baseline:.3g}: "
            f"luck alone moves it by about {margin:.2g}. Add rows, enlarge the holdout or ask for more."
        )
    return ""

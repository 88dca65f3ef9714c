"""What an instructor should know before trusting a study's thresholds."""

from collections.abc import Iterator

from grader.marking.criteria import Criterion
from grader.marking.metrics import GAP
from grader.trials.doubts import FEWEST_OF_A_CLASS, doubt_about
from grader.trials.findings import Profile, Study
from grader.trials.standard_models import MODELS
from grader.trials.thresholds import RELIABLY, passes


def suspects(study: Study, profile: Profile) -> dict[str, str]:
    """Return features that should probably be dropped, each with the reason."""
    ids = [column.name for column in profile.columns if column.is_id_like and column.name in study.features]
    return dict.fromkeys(ids, "looks like an id: nearly every row has its own value.") | dict.fromkeys(
        study.leaks,
        "gives the target away: on its own it predicts hidden rows almost without error. Drop it unless it "
        "is known when the prediction is made.",
    )


def data_warnings(study: Study) -> Iterator[str]:
    share = study.rows["holdout"] / sum(study.rows.values())
    if rare := [f"“{label}”" for label, rows in study.balance.items() if rows * share < FEWEST_OF_A_CLASS]:
        yield (
            f"The holdout is too small to measure the class{'es' * (len(rare) > 1)} {', '.join(rare[:8])}, "
            f"with fewer than {FEWEST_OF_A_CLASS} rows there. Enlarge it, or merge classes."
        )
    if refusals := [trial.refusal for trial in study.trials if trial.refusal]:
        yield f"{len(refusals)} splits could not be used, and this site's may be one such. {refusals[0]}"
    for model, why in study.failures.items():
        yield f"{MODELS[model].label} is left out, because it failed. {why}"


def goal_warnings(study: Study, solution: str, criteria: list[Criterion]) -> Iterator[str]:
    for criterion in criteria:
        if (metric := criterion.key) == GAP:
            continue
        if doubt := doubt_about(
            criterion, study.baseline(metric), study.margins[metric], study.rows["holdout"]
        ):
            yield doubt
    if (count := passes(study, solution, criteria)) < RELIABLY * len(study.measured):
        yield (
            f"The solution earns full marks on only {count} of {len(study.measured)} splits, so good work "
            "could lose marks by luck."
        )

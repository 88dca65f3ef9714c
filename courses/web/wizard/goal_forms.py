"""What the instructor decides once the models have been tried."""

import re
from pathlib import PurePosixPath
from typing import Any

from django import forms

from courses.web.wizard.task_forms import NumberField
from courses.wizard.actions import NEW_COMPETITION, NEW_HOMEWORK, Decision
from courses.wizard.placement import Placement
from grader.marking.criteria import Criterion
from grader.marking.metrics import GAP, OWN_ESTIMATE, metric_of
from grader.trials.findings import Study
from grader.trials.standard_models import MODELS, with_estimate
from grader.trials.thresholds import Proposal, criterion_of, passes_check, starter_for

AUDIENCES = {
    "": "The class alone",
    "public": "The class enters, and anyone can watch",
    "open": "Anyone with an account can enter",
}
BY_FILE = "Or train wherever you like, and send a file of your predictions for the rows to predict."


class GoalsForm(forms.Form):
    """A threshold and points for each metric on offer. One with no points is not a criterion."""

    solution = forms.ChoiceField(label="Solution")
    own_estimate_points = NumberField(label="Points", required=False, min_value=0, max_value=1000)

    def __init__(self, study: Study, proposal: Proposal, given: Any = None) -> None:
        # Each metric's field. A column's name may hold anything, so a metric by group gets a number.
        self.names = {key: f"group{index}" if ":" in key else key for index, key in enumerate(study.metrics)}
        initial = {"solution": proposal.solution, "own_estimate_points": "0"}
        for each in proposal.criteria:
            name = self.names[each.key]
            initial |= {name: f"{each.threshold:.15g}", f"{name}_points": f"{each.points:g}"}
        super().__init__(given or initial)
        self.study = study
        self.fields["solution"].choices = [(name, MODELS[name].label) for name in study.models]  # type: ignore[attr-defined]
        for key, name in self.names.items():
            low, high = (bound if abs(bound) < 1e9 else None for bound in metric_of(key).bounds)
            label = "At least" if metric_of(key).higher_is_better else "At most"
            self.fields[name] = NumberField(
                label=label, min_value=0.001 if name == GAP else low, max_value=high
            )
            self.fields[f"{name}_points"] = NumberField(
                label="Points", required=False, min_value=0, max_value=1000
            )

    @property
    def offered(self) -> dict[str, Criterion]:
        """Return the criteria whose threshold is valid."""
        self.is_valid()
        values = self.cleaned_data
        return {
            key: criterion_of(key, values[name], values.get(f"{name}_points") or 0)
            for key, name in self.names.items()
            if name in values
        }

    @property
    def criteria(self) -> list[Criterion]:
        return [criterion for criterion in self.offered.values() if criterion.points]

    @property
    def estimated(self) -> Criterion | None:
        """Return the criterion whose score students must foresee, if that has points."""
        self.is_valid()
        plain = (each for each in self.criteria if not (each.is_about_another or each.is_grouped))
        return next(plain, None) if self.cleaned_data.get("own_estimate_points") else None

    def solution_source(self, model: str, lead: Criterion | None) -> str:
        """Return the model's program. With a `lead` criterion, it states its estimate of that."""
        source, study = self.study.programs[model], self.study
        return with_estimate(source, lead.metric, list(study.balance), study.time) if lead else source

    @property
    def objection(self) -> str:
        """Return why these goals cannot be saved, or "" if they can."""
        if not self.is_valid():
            return "Correct the marked numbers."
        if all(criterion.metric == GAP for criterion in self.criteria):
            return "Give points to at least one measure of how well a model predicts."
        if self.cleaned_data["own_estimate_points"] and not self.estimated:
            return "Students can only estimate a measure over all rows. Give one of those some points."
        if not passes_check(self.study, self.cleaned_data["solution"], self.criteria):
            return (
                "The solution would miss full marks on the split that publishing checks. Ease a threshold, "
                "or choose another solution."
            )
        return ""


class ExerciseForm(forms.Form):
    title = forms.CharField(max_length=200)
    prompt = forms.CharField(
        label="What students are asked", widget=forms.Textarea({"rows": 4}), max_length=50_000
    )
    credit = forms.CharField(label="Who made the data", required=False, max_length=1000)
    place = forms.ChoiceField(label="Put it in")
    accepts = forms.ChoiceField(
        label="Students send", choices={"code": "Code", "both": "Code, or a file of predictions"}
    )
    ranking = forms.ChoiceField(label="Rank the board by", required=False)
    audience = forms.ChoiceField(
        label="Who the competition is for",
        required=False,
        choices=AUDIENCES,
        help_text="It takes files of predictions as well as code, where it can. Team size and a daily limit "
        "are on its page under Edit.",
    )
    due = forms.DateField(
        label="Due date, for a new assignment",
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}),
    )

    def __init__(self, placement: Placement, goals: GoalsForm, place: str, given: Any = None) -> None:
        wizard = placement.wizard
        stem = re.sub(r"[\s._-]+", " ", PurePosixPath(wizard.filename).stem).strip()
        initial = {"title": (stem[:1].upper() + stem[1:])[:200], "prompt": _prompt(wizard.data, goals.study)}
        super().__init__(given, initial=initial | {"place": place}, label_suffix="")
        self.goals = goals
        places = {NEW_HOMEWORK: "New homework with this title"}
        if not placement.sharers:
            places[NEW_COMPETITION] = "A new competition with this title"
        places |= {rules.slug: rules.title for rules in placement.assignments("homework")}
        self.fields["place"].choices = places  # type: ignore[attr-defined]
        measures = {name: _label(name) for name in goals.study.metrics if name != GAP}
        self.fields["ranking"].choices = {"": "The measure with most points"} | measures  # type: ignore[attr-defined]

    @property
    def is_competition(self) -> bool:
        return self.cleaned_data.get("place") == NEW_COMPETITION

    def clean_accepts(self) -> str:
        obstacle = self.goals.study.id_fault
        if any(criterion.metric == GAP for criterion in self.goals.criteria):
            obstacle = "A file of predictions cannot show the generalization gap."
        if self.is_competition:
            return "code" if obstacle else "both"
        if (accepts := self.cleaned_data["accepts"]) == "both" and obstacle:
            raise forms.ValidationError(obstacle)
        return accepts

    def clean_ranking(self) -> str:
        """Return the metric whose criterion comes first, or "" for homework."""
        points = {each.key: each.points for each in self.goals.criteria if each.metric != GAP}
        if not (self.is_competition and points):
            return ""
        if (ranking := self.cleaned_data["ranking"] or max(points, key=points.__getitem__)) not in points:
            raise forms.ValidationError(f"Give {_label(ranking)} some points, or rank by another measure.")
        if self.goals.estimated and ":" in ranking:
            raise forms.ValidationError(
                "Students estimate the measure that ranks, so it must be over all rows."
            )
        return ranking

    def clean(self) -> None:
        if self.goals.objection:
            self.add_error(None, self.goals.objection)
        if self.cleaned_data.get("due") and not self.cleaned_data.get("place", "+").startswith("+"):
            self.add_error("due", "That homework has its own due date. Clear this one.")

    @property
    def decision(self) -> Decision:
        given = self.cleaned_data
        audience = given["audience"] if self.is_competition else ""
        goals, estimated = self.goals, self.goals.estimated
        first = given["ranking"] or (estimated and estimated.key)
        criteria = sorted(goals.criteria, key=lambda each: each.key != first)
        own = (
            [Criterion(metric=OWN_ESTIMATE, points=goals.cleaned_data["own_estimate_points"])]
            if estimated
            else []
        )
        return Decision(
            title=given["title"],
            prompt=given["prompt"].replace("\r\n", "\n") + f"\n\n{BY_FILE}" * (given["accepts"] == "both"),
            credit=given["credit"],
            criteria=[*criteria, *own],
            solution=goals.solution_source(goals.cleaned_data["solution"], estimated and criteria[0]),
            starter=starter_for(goals.study, criteria),
            takes_predictions=given["accepts"] == "both",
            place=given["place"],
            due=given["due"],
            public=audience in ("public", "open"),
            open_sign_up=audience == "open",
        )


def _label(metric: str) -> str:
    return criterion_of(metric, 0.5).label


def _prompt(data: dict[str, Any], study: Study) -> str:
    target = f"`{data['target']}`"
    if "positive_from" in data:
        aim = f"whether {target} is {data['positive_from']:g} or more: `y` is 1 if it is, and 0 if not"
    else:
        aim = f"the {'value' if study.task == 'regression' else 'class'} in {target}"
    return (
        f"Predict {aim}.\n\nWrite `train(X, y)` so that it returns a fitted model. "
        "The starter runs as it is: improve on it."
    )

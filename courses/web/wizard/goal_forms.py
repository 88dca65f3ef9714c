"""What the instructor decides once the models have been tried."""

import re
from pathlib import PurePosixPath
from typing import Any

from django import forms

from courses.web.wizard.task_forms import NumberField
from courses.wizard.actions import NEW_COMPETITION, NEW_HOMEWORK, Decision
from courses.wizard.placement import Placement
from grader.marking.criteria import Criterion
from grader.marking.metrics import GAP, METRICS
from grader.trials.findings import Study
from grader.trials.standard_models import MODELS
from grader.trials.thresholds import Proposal, criterion_of, passes_check

AUDIENCES = {
    "": "The class alone",
    "public": "The class enters, and anyone can watch",
    "open": "Anyone with an account can enter",
}
BY_FILE = "Or train wherever you like, and send a file of your predictions for the rows to predict."


class GoalsForm(forms.Form):
    """A threshold and points for each metric on offer. One with no points is not a criterion."""

    solution = forms.ChoiceField(label="Solution")

    def __init__(self, study: Study, proposal: Proposal, given: Any = None) -> None:
        initial = {"solution": proposal.solution}
        for each in proposal.criteria:
            initial |= {each.metric: f"{each.threshold:.15g}", f"{each.metric}_points": f"{each.points:g}"}
        super().__init__(given or initial)
        self.study = study
        self.fields["solution"].choices = [(name, MODELS[name].label) for name in study.models]  # type: ignore[attr-defined]
        for name in study.metrics:
            low, high = (bound if abs(bound) < 1e9 else None for bound in METRICS[name].bounds)
            label = "At least" if METRICS[name].higher_is_better else "At most"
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
            name: criterion_of(name, values[name], values.get(f"{name}_points") or 0)
            for name in self.study.metrics
            if name in values
        }

    @property
    def criteria(self) -> list[Criterion]:
        return [criterion for criterion in self.offered.values() if criterion.points]

    @property
    def objection(self) -> str:
        """Return why these goals cannot be saved, or "" if they can."""
        if not self.is_valid():
            return "Correct the marked numbers."
        if all(criterion.metric == GAP for criterion in self.criteria):
            return "Give points to at least one measure of how well a model predicts."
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
        measures = {name: METRICS[name].label for name in goals.study.metrics if name != GAP}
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
        points = {each.metric: each.points for each in self.goals.criteria if each.metric != GAP}
        if not (self.is_competition and points):
            return ""
        if (ranking := self.cleaned_data["ranking"] or max(points, key=points.__getitem__)) not in points:
            raise forms.ValidationError(
                f"Give {METRICS[ranking].label} some points, or rank by another measure."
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
        return Decision(
            title=given["title"],
            prompt=given["prompt"].replace("\r\n", "\n") + f"\n\n{BY_FILE}" * (given["accepts"] == "both"),
            credit=given["credit"],
            criteria=sorted(self.goals.criteria, key=lambda each: each.metric != given["ranking"]),
            solution=self.goals.cleaned_data["solution"],
            takes_predictions=given["accepts"] == "both",
            place=given["place"],
            due=given["due"],
            public=audience in ("public", "open"),
            open_sign_up=audience == "open",
        )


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

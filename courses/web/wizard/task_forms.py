"""What the instructor says about the table: its columns' names, and what to learn from it."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from django import forms

from courses.models.wizard import Wizard
from courses.web.authoring.widgets import typed_number
from courses.wizard.placement import Placement
from grader.data.spec import DataSpec, SplitSpec
from grader.trials.findings import Column, Profile

TARGET_NAMES = ("target", "label", "class", "outcome", "diagnosis", "y")
USES = {"classes": "Classes", "quantity": "A quantity", "cut": "At least some value, against the rest"}
WAYS = {
    "stratified": "At random, keeping the target's balance",
    "group": "By group: equal values stay together",
    "time": "By time: the earliest rows train",
    "column": "By a column that says train, test or holdout",
}


class NumberField(forms.FloatField):
    # A browser's own number box can drop a decimal comma, which turns 2,5 into 25.
    widget = forms.TextInput({"inputmode": "decimal"})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value and typed_number(str(value)))


class NamesForm(forms.Form):
    names = forms.CharField(
        label="The columns' names",
        help_text="In order, with commas or new lines between them.",
        widget=forms.Textarea({"rows": 3}),
        max_length=200_000,
    )

    def clean_names(self) -> list[str]:
        words = (" ".join(name.split()).strip("\"'") for name in re.split(r"[,;\t\n]", self.data["names"]))
        if not (names := [name for name in words if name]):
            raise forms.ValidationError("Give a name for each column.")
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise forms.ValidationError(f"Two columns are named “{twice[0]}”.")
        return names


def _pairs(names: Any) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def uses_of(target: Column) -> list[str]:
    """Return the ways in which a column can be predicted, the likeliest first."""
    if target.type != "number" or target.task == "binary":
        return ["classes"]
    if target.is_banded:
        return ["quantity", "cut"]
    return ["quantity", "classes", "cut"] if target.task == "regression" else ["classes", "quantity", "cut"]


class TargetForm(forms.Form):
    """The choice of target.

    Its fields depend on each other, so the page fetches it again when one changes.
    """

    target = forms.ChoiceField(label="Column to predict")
    use = forms.ChoiceField(label="Predict it as", widget=forms.RadioSelect)
    positive = forms.ChoiceField(label="Positive class", help_text="The one that sensitivity is about.")
    cut = NumberField(label="Positive from", help_text="This value or more is 1, and the rest are 0.")

    def __init__(self, wizard: Wizard, given: Any = None) -> None:
        self.profile = Profile(**wizard.profile)
        usable = {column.name: column for column in self.profile.columns if column.task}
        values = given or _chosen_before(wizard.data)
        usual = [name for name in usable if name.casefold() in TARGET_NAMES]
        self.column = column = usable.get(values.get("target", "")) or usable[(usual or list(usable))[-1]]
        if values.get("shown", column.name) != column.name:
            values = {}
        uses = uses_of(column)
        self.used_as = values["use"] if values.get("use") in uses else uses[0]
        super().__init__(
            {
                "target": column.name,
                "use": self.used_as,
                "positive": values.get("positive", column.positive),
                "cut": values.get("cut", _middle(column)),
            }
        )
        for name, choices in {
            "target": _pairs(usable),
            "use": [(use, USES[use]) for use in uses],
            "positive": _pairs(column.counts),
        }.items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]
        if column.task != "binary":
            del self.fields["positive"]
        if self.used_as != "cut":
            del self.fields["cut"]
        if len(uses) == 1:
            del self.fields["use"]

    @property
    def balance(self) -> dict[str, int]:
        """Return the number of rows for each class, or for each value or band of a quantity."""
        if self.used_as != "cut" or self.column.is_banded or not self.is_valid():
            return self.column.counts
        cut, counts = self.cleaned_data["cut"], self.column.counts
        above = sum(rows for value, rows in counts.items() if float(value) >= cut)
        return {f"{cut:g} or more": above, "The rest": sum(counts.values()) - above}

    @property
    def keys(self) -> dict[str, Any]:
        """Return this form's part of the exercise's `data`."""
        keys: dict[str, Any] = {
            "target": self.column.name,
            "unlabelled": "skip" if self.column.gaps else "refuse",
        }
        if self.used_as == "cut":
            return keys | {"positive_from": self.cleaned_data["cut"]}
        if self.column.task == "binary":
            return keys | {"task": "binary", "positive": self.cleaned_data["positive"]}
        return keys | {"task": "regression" if self.used_as == "quantity" else "multiclass"}


def _chosen_before(data: dict[str, Any]) -> dict[str, Any]:
    if "positive_from" in data:
        return data | {"use": "cut", "cut": f"{data['positive_from']:.15g}"}
    return data | {"use": "quantity" if data.get("task") == "regression" else "classes"}


def _middle(column: Column) -> str:
    """Return the value that cuts a few numbers most evenly."""
    below, unevenness = 0, {}
    with suppress(ValueError):
        for value, rows in column.counts.items():
            unevenness[float(value)] = abs(2 * below - sum(column.counts.values()))
            below += rows
    return f"{min(unevenness, key=unevenness.__getitem__):.15g}" if unevenness else ""


class RowsForm(forms.Form):
    id = forms.ChoiceField(
        label="Id column", required=False, help_text="It names each row, and is not a feature."
    )
    drop = forms.MultipleChoiceField(required=False)
    way = forms.ChoiceField(label="Split the rows", choices=WAYS, widget=forms.RadioSelect)
    by = forms.ChoiceField(label="Column to split by", required=False)
    test = forms.FloatField(
        label="Test rows, %", min_value=1, max_value=90, help_text="Hidden rows that score each submission."
    )
    holdout = forms.FloatField(
        label="Holdout rows, %",
        min_value=1,
        max_value=90,
        help_text="Locked until the work closes, when they give the final mark.",
    )

    def __init__(self, placement: Placement, target: TargetForm, given: Any = None) -> None:
        self.placement, self.target = placement, target
        wizard, columns = placement.wizard, target.profile.columns
        ids = [column.name for column in columns if column.is_id_like]
        data = wizard.data or {"id": next(iter(ids), ""), "drop": ids[1:]}
        split = SplitSpec(**wizard.split)
        way = split.way or "stratified"
        _, test, holdout = (f"{100 * share:g}" for share in split.shares)
        initial = {"way": way, "by": getattr(split, way, ""), "test": test, "holdout": holdout}
        super().__init__(given, initial=initial | {"id": data.get("id"), "drop": data.get("drop", [])})
        for name in ("id", "drop", "by"):
            self.fields[name].choices = [("", "None"), *_pairs(c.name for c in columns)]  # type: ignore[attr-defined]
        if placement.sharers:
            self.fields = {"drop": self.fields["drop"]}

    def clean(self) -> None:
        chosen = self.cleaned_data
        if self.errors:
            return
        if chosen.get("way", "stratified") != "stratified" and not chosen["by"]:
            self.add_error("by", "Choose the column to split by.")
        elif chosen.get("way") != "column" and chosen.get("test", 0) + chosen.get("holdout", 0) > 95:
            self.add_error("holdout", "Leave at least 5% of the rows for training.")
        elif self.target.column.name in (self._id, *chosen["drop"]):
            self.add_error(
                None, f"“{self.target.column.name}” is the target, so it cannot be the id or left out."
            )

    @property
    def _id(self) -> str | None:
        return (
            self.placement.sharers[0].spec.data.id
            if self.placement.sharers
            else self.cleaned_data["id"] or None
        )

    @property
    def data_spec(self) -> DataSpec:
        return DataSpec(
            file=self.placement.path,
            columns=self.placement.wizard.columns or None,
            **self.placement.wizard.reading,
            id=self._id,
            drop=[name for name in self.cleaned_data["drop"] if name],
            **self.target.keys,
        )

    @property
    def split_spec(self) -> SplitSpec:
        if self.placement.sharers:
            return self.placement.sharers[0].spec.split
        chosen = self.cleaned_data
        keys = {} if chosen["way"] == "stratified" else {chosen["way"]: chosen["by"]}
        if chosen["way"] != "column":
            shares = {"train": 100 - chosen["test"] - chosen["holdout"]}
            shares |= {part: chosen[part] for part in ("test", "holdout")}
            keys |= {part: round(percent / 100, 6) for part, percent in shares.items()}
        return SplitSpec(**keys)

"""What markers type, and what a student who disputes a mark does."""

from typing import Any

from django import forms

from courses.marking.decisions import Decision
from courses.models.marking import Rubric, RubricItem
from courses.policy.questions import Question
from courses.web.gradebook.forms import Form, PointsForm
from courses.web.http import number_in
from exercises.arithmetic import evaluate
from exercises.definitions import MOST_ITEM_CHARACTERS
from exercises.templatetags.markup import points
from grader.results import Unreadable


def _text(label: str, most: int, rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=most, widget=forms.Textarea({"rows": rows}), **options)


class ItemPoints(forms.CharField):
    """What a rubric's item adds or, if negative, takes off."""

    def __init__(self, out_of: float, label: str) -> None:
        widget = forms.TextInput({"autocomplete": "off", "size": 5})
        super().__init__(label=label, max_length=40, required=False, widget=widget)
        self.out_of = out_of

    def clean(self, value: Any) -> float:
        try:
            amount = evaluate(typed) if (typed := super().clean(value)) else 0
        except Unreadable as error:
            raise forms.ValidationError(str(error)) from None
        if abs(amount) > self.out_of:
            raise forms.ValidationError(f"Give from −{points(self.out_of)} to {points(self.out_of)}.")
        return float(amount)


def _item_text(label: str, *, required: bool) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off"})
    return forms.CharField(label=label, max_length=MOST_ITEM_CHARACTERS, required=required, widget=widget)


class MarkForm(PointsForm):
    comment = _text("Comment", 10_000, 3, required=False)
    reply = _text("Your reply", 10_000, 3, required=False)
    new_text = _item_text("New item", required=False)
    unmarked_too = forms.BooleanField(required=False)
    marked_too = forms.BooleanField(required=False)
    seen = forms.CharField()
    rubric = forms.CharField(required=False)

    def __init__(self, question: Question, *arguments: Any, is_disputed: bool, **options: Any) -> None:
        super().__init__(question.points, *arguments, **options)
        self.question, self.is_disputed = question, is_disputed
        self.fields["points"].required = False
        self.fields["new_points"] = ItemPoints(question.points, "Its points")

    @property
    def ticks(self) -> set[int]:
        if not self.is_bound:
            return set(self.initial["ticks"])
        return {number_in(each) for each in self.data.getlist("tick")}  # type: ignore[attr-defined]

    def clean_comment(self) -> str:
        return str(self.cleaned_data["comment"]).replace("\r\n", "\n")

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors or given["new_text"] or "remove" in self.data:
            return
        if given["new_points"]:
            self.add_error("new_text", "Say what these points are for.")
        if self.is_disputed and not given["reply"]:
            self.add_error("reply", "Tell the student what you decided.")
        is_enough = self.question.automatic and (self.is_disputed or given["comment"])
        if not (self.ticks or given["points"] is not None or is_enough or self.initial["ticks"]):
            self.add_error("points", "Tick an item, or type the points.")

    @property
    def decision(self) -> Decision:
        if "remove" in self.data:
            return Decision()
        given = self.cleaned_data
        shown = given["rubric"].split()
        return Decision(self.ticks, given["points"], given["comment"], shown, not self.question.automatic)


class RubricForm(Form):
    """Every item that the page showed, and room for one more."""

    from_zero = forms.ChoiceField(
        label="A mark starts from",
        choices=[("", "Full marks, and items take points off"), ("yes", "Zero, and items give points")],
        required=False,
    )
    new_text = _item_text("New item", required=False)
    rubric = forms.CharField(required=False)

    def __init__(self, question: Question, rubric: Rubric, *arguments: Any) -> None:
        super().__init__(*arguments, initial={"from_zero": "yes" * rubric.from_zero})
        self.fields["new_points"] = ItemPoints(question.points, "Its points")
        # One that was added since the page was drawn is left alone.
        self.items = [item for item in rubric.items if not self.is_bound or f"text_{item['id']}" in self.data]
        for number, item in enumerate(self.items, 1):
            key = item["id"]
            self.fields[f"text_{key}"] = _item_text(f"Item {number}", required=True)
            most = max(question.points, abs(item["points"]))
            self.fields[f"points_{key}"] = ItemPoints(most, f"Points of item {number}")
            self.fields[f"remove_{key}"] = forms.BooleanField(label=f"Remove item {number}", required=False)
            self.initial.update({f"text_{key}": item["text"], f"points_{key}": exactly(item["points"])})

    def clean(self) -> None:
        if self.cleaned_data.get("new_points") and not self.cleaned_data.get("new_text"):
            self.add_error("new_text", "Say what these points are for.")

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        parts = ("text", "points", "remove")
        return [(item["id"], *(self[f"{part}_{item['id']}"] for part in parts)) for item in self.items]

    @property
    def edits(self) -> dict[int, RubricItem | None]:
        given = self.cleaned_data
        return {
            key: None
            if given[f"remove_{key}"]
            else RubricItem(id=key, text=given[f"text_{key}"], points=given[f"points_{key}"])
            for key in (item["id"] for item in self.items)
        }


def exactly(amount: float) -> str:
    """Write points so that saving them again does not move them."""
    return f"{amount:.12g}"


class CommentForm(Form):
    comment = forms.CharField(max_length=10_000, required=False)


class RequestForm(Form):
    text = _text("What should staff look at again, and why?", 2000, 4)

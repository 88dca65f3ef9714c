"""What staff type into the gradebook."""

import re
from collections import defaultdict
from datetime import datetime, time
from difflib import get_close_matches
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from courses.identity.rows import name_words
from courses.models import Assignment, Extension
from courses.policy.deadlines import MOST_EXTRA_TIME
from courses.policy.kinds import kind_of
from courses.policy.sections import (
    Sections,
    visible_students,
)
from courses.policy.student_state import StudentState
from courses.policy.times import when
from exercises.arithmetic import evaluate
from exercises.templatetags.markup import points
from grader.results import Unreadable


def _reason(
    label: str = "Reason", *, required: bool = True, help_text: str = "The student sees this."
) -> forms.CharField:
    return forms.CharField(label=label, max_length=2000, required=required, help_text=help_text)


class Form(forms.Form):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.label_suffix = ""


class PointsForm(Form):
    points = forms.CharField(max_length=40, widget=forms.TextInput({"autocomplete": "off"}))
    # How many times the full marks may be given.
    most = 1

    def __init__(self, out_of: float, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.out_of = out_of
        self.fields["points"].label = f"Points, out of {points(out_of)}"

    def clean_points(self) -> float | None:
        if not (typed := self.cleaned_data["points"]):
            return None
        # As arithmetic, 8/10 and 80% would both be 0.8 points.
        amount, slash, whole = typed.partition("/")
        try:
            value = evaluate(amount)
            if slash and evaluate(whole) != self.out_of:
                raise Unreadable(f"This is marked out of {points(self.out_of)}. Write a half as 0.5.")
        except Unreadable as error:
            raise ValidationError(str(error)) from None
        value *= self.out_of if "%" in amount else 1
        if not 0 <= value <= self.most * self.out_of:
            raise ValidationError(f"Give from 0 to {points(self.most * self.out_of)} points.")
        return value


class OverrideForm(PointsForm):
    reason = _reason()
    # Room for extra credit, but not for a percentage typed as points.
    most = 2

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["points"].required = False

    def clean(self) -> None:
        action = self.data.get("action")
        if action not in ("excuse", "lift") and self.cleaned_data.get("points", 0) is None:
            self.add_error("points", "Give the points, or press Excuse.")
        self.cleaned_data["excused"] = action == "excuse"
        if action == "lift":
            self.cleaned_data["points"] = None


class ApplyForm(Form):
    reason = _reason("What was wrong", help_text="Students see this once they can no longer gain from it.")
    never_lower = forms.BooleanField(required=False)


class StudentsForm(Form):
    """Some of a course's students, by name or by section."""

    students = forms.CharField(
        required=False,
        max_length=100_000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Usernames, email addresses or full names, one to a line or with commas between.",
    )
    sections = forms.MultipleChoiceField(
        label="Or whole sections", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, state: StudentState, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.state, self.roll = state, visible_students(state.member)
        self.roll_sections = Sections(self.roll)
        if names := self.roll_sections.names:
            self.fields["sections"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        else:
            del self.fields["sections"]

    def clean_students(self) -> set[int]:
        exact: dict[str, set[int]] = defaultdict(set)
        loose: dict[tuple[str, ...], set[int]] = defaultdict(set)
        spelt = {}
        people = self.roll.values_list("pk", "user__username", "user__email", "user__name")
        for pk, *names in people:
            for name in filter(None, names):
                exact[_plain(name)].add(pk)
                loose[name_words(name)].add(pk)
                spelt[_plain(name)] = name
        found, unknown = set(), []
        for name in _names(self.cleaned_data["students"], exact):
            meant = exact.get(_plain(name)) or loose.get(name_words(name), set())
            if len(meant) > 1:
                raise ValidationError(f"Several students are called “{name}”. Give a username.")
            found |= meant
            unknown += [] if meant else [name[:80]]
        if unknown := unknown[:10]:
            said = f"No student of this course is called “{'”, “'.join(unknown)}”."
            near = [spelt[each] for name in unknown for each in get_close_matches(_plain(name), spelt, 1)]
            raise ValidationError(f"{said} Did you mean {', '.join(near)}?" if near else said)
        return found

    def clean(self) -> None:
        by_section = self.roll.filter(self.roll_sections.any_of(self.cleaned_data.get("sections", ())))
        self.chosen = {*self.cleaned_data.get("students", ()), *by_section.values_list("pk", flat=True)}
        if not (self.chosen or "students" in self.errors):
            self.add_error("students", "Name at least one student.")


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _names(
    text: str, known: dict[str, set[int]], separators: tuple[str, ...] = ("[\n;\t]", ",")
) -> list[str]:
    """Split typed text into names. One can hold commas, so a piece is cut further only if it is nobody's."""
    if not (text := text.strip()) or _plain(text) in known:
        return [text] if text else []
    if not separators:
        return text.split() if all(_plain(word) in known for word in text.split()) else [text]
    return [name for piece in re.split(separators[0], text) for name in _names(piece, known, separators[1:])]


class ExtraTimeForm(StudentsForm):
    percent = forms.IntegerField(
        label="Extra time, in percent",
        min_value=0,
        max_value=MOST_EXTRA_TIME,
        help_text="50 is time and a half; 0 ends it.",
    )


class ExtensionForm(StudentsForm):
    day = forms.DateField(label="New due date", widget=forms.DateInput({"type": "date"}))
    hour = forms.TimeField(label="Time", required=False, widget=forms.TimeInput({"type": "time"}))
    minutes = forms.IntegerField(
        label="Minutes allowed",
        required=False,
        min_value=1,
        max_value=7 * 24 * 60,
        help_text="In place of the exam's. Their extra time comes on top, and a running clock follows.",
    )
    resit = forms.ChoiceField(
        label="If they have handed in",
        required=False,
        choices=[("", "Their sitting stands"), *Extension.Resit.choices],
    )
    reason = _reason(required=False)

    def __init__(self, state: StudentState, assignment: Assignment, *arguments: Any, **options: Any) -> None:
        super().__init__(state, *arguments, **options)
        self.assignment, is_exam = assignment, kind_of(assignment).has_sittings
        self.fields["hour"].help_text = f"In {state.course.timezone}. With none, the end of that day."
        self.fields["day"].required = not is_exam
        wanted = {"day": assignment.due, "hour": assignment.due, "minutes": is_exam}
        # Sitting again replaces a mark, which is an instructor's decision.
        for name, is_wanted in (wanted | {"resit": is_exam and state.member.is_instructor}).items():
            if not is_wanted:
                del self.fields[name]

    def clean(self) -> None:
        super().clean()
        data, course, usual = self.cleaned_data, self.state.course, self.assignment.due
        self.due = None
        if (day := data.get("day")) and usual:
            if not usual.year - 1 <= day.year <= usual.year + 2:
                self.add_error("day", f"Check the year: it is due on {when(usual, course)}.")
                return
            self.due = datetime.combine(day, data.get("hour") or time(23, 59), course.zone)
            if self.due <= usual:
                self.add_error("day", f"It is due on {when(usual, course)}. Give a later time.")
        if self.errors:
            return
        if not (self.due or data.get("minutes") or data.get("resit")):
            self.add_error(None, "Give a date, a number of minutes or another sitting.")
        elif usual and kind_of(self.assignment).has_sittings and (self.due or usual) < self.state.now:
            self.add_error("day", "Give a date still to come, by which they can sit it.")

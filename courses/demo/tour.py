"""The list on the demo's first page of what a visitor may want to see."""

from typing import NamedTuple

from django.urls import reverse

from courses.models import Member
from courses.policy.outline import outline_of

ACCOUNTS = {"demo-student": Member.Role.STUDENT, "demo-instructor": Member.Role.INSTRUCTOR}


class Stop(NamedTuple):
    title: str
    about: str
    url: str


def tour(member: Member) -> list[Stop]:
    """Return the pages to show a demo account. Those that the visitor has since removed are left out."""
    if member.user.username not in ACCOUNTS or not member.course.published:
        return []
    outline, slug = outline_of(member.course), member.course.slug
    items = {item.exercise.slug: item for item in outline.items.values()}
    content = [
        ("A lesson", "Drag a threshold, and run the code", outline.lessons.get("thresholds")),
        ("A question", "Drawn afresh for each student", items.get("which-model-fits-plot")),
        ("A model", "Scored on hidden rows, with a locked holdout", items.get("malignant-or-benign")),
        ("A notebook", "Otter's markup, with each question's result", items.get("messy-table-notebook")),
        ("A competition", "The class is on the board", outline.assignments.get("heart-cup")),
        ("An exam", "Timed, with questions and code", outline.assignments.get("midterm")),
    ]
    stops = [Stop(title, about, row.url) for title, about, row in content if row]
    if not stops:
        return []
    staff_pages = [
        ("The gradebook", "Marks, extensions, regrades and exports", "gradebook"),
        ("Marking by hand", "One question across the class, with a rubric", "gradebook-marking"),
        ("Insight", "Who is stuck, and on what", "insight"),
        ("Bring a notebook", "Otter's or nbgrader's, as it stands", "edit-notebook"),
        ("From a table to an exercise", "Upload data, and get goals that fit it", "wizard"),
        ("The editor", "Lessons and exercises, with a preview", "edit"),
    ]
    pages = staff_pages if member.is_instructor else [("Your marks", "What counts, and why", "marks")]
    return stops + [Stop(title, about, reverse(route, args=[slug])) for title, about, route in pages]

"""Reading the gradebook as its users do."""

import csv
import io
import re
from html import unescape

from django.utils.html import strip_tags

from tests.courses.example import FILES

BOOK = "/courses/example/gradebook/"
MARKS = "/courses/example/marks/"
EXAM = "/courses/example/assignments/midterm/"


def text(html):
    return " ".join(unescape(strip_tags(re.sub("><", "> <", html))).split())


def said(person, url):
    return text(person.page(url))


def post(person, url, **fields):
    response = person.client.post(url, fields, follow=True)
    assert response.status_code == 200, text(response.content.decode())
    return text(response.content.decode())


def exported(staff, form="csv", **options):
    response = staff.client.get(
        f"/courses/{staff.course.slug}/gradebook/export.csv", {"format": form, **options}
    )
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def row_of(person, staff):
    """Return the plain export's cells for a student, by the start of their headings."""
    header, *rows = exported(staff)
    [row] = (row for row in rows if row[0] == person.user.username)
    return {name.split(" (")[0]: cell for name, cell in zip(header, row, strict=True)}


def mark_page(person, assignment):
    return f"{BOOK}students/{person.member.pk}/{assignment}/"


def answer(person, exercise, **fields):
    response = person.press(f"/work/{person.work(exercise).pk}/answer/", **fields)
    assert response.status_code == 200, response.content
    return text(response.content.decode())


def course_with(*swaps, more=""):
    """Return course.yaml with pairs of old and new text swapped, and more at its end."""
    source = FILES["course.yaml"]
    for old, new in zip(swaps[::2], swaps[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return {"course.yaml": source + more}


def sit(person, hand_in=True, **answers):
    """Start the exam and type answers, each named as its exercise is without the `exam-`."""
    post(person, f"{EXAM}start/", access_code="oak")
    for name, value in answers.items():
        work = person.member.works.get(exercise__slug=f"exam-{name}", item__isnull=False)
        typed = value(work.variant.question) if callable(value) else value
        person.client.post("/drafts/", {str(work.pk): {"answer": [typed, 1e12]}}, "application/json")
    if hand_in:
        post(person, f"{EXAM}hand-in/")


def option(words):
    return lambda question: str([each.text for each in question.options].index(words) + 1)


def right(question):
    return str(question.answer)

"""Reading the insight pages as a person does."""

import re
from html import unescape

INSIGHT = "/courses/example/insight/"


def text(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())


def rows(html):
    """Return each table row's cells, by the text of its link or else of its first cell."""
    found = {}
    for row in re.findall(r'<tr>\s*(<th scope="row">.*?)</tr>', html, re.DOTALL):
        first, *cells = re.findall(r"<t[hd][ >].*?</t[hd]>", row, re.DOTALL)
        found[text(re.sub(r"<small.*</small>", "", first))] = [text(cell) for cell in cells]
    return found


def about(exercise):
    assignment, _, slug = exercise.partition("/")
    return f"{INSIGHT}assignments/{assignment}/exercises/" + (slug and f"{slug}/")


def of(person):
    return f"{INSIGHT}students/{person.member.pk}/"


def answer(person, exercise, typed):
    work = person.work(exercise)
    assert person.press(f"/work/{work.pk}/answer/", answer=typed).status_code == 200
    return work


def save(person, work, **fields):
    changes = {work.pk: {name: [value, 1e12] for name, value in fields.items()}}
    assert (
        "fields" in person.client.post("/drafts/", changes, "application/json").json()["works"][str(work.pk)]
    )


def start_exam(person):
    person.client.post(f"{person.url('midterm')}start/", {"access_code": "oak"})
    return person.member.works.get(exercise__slug="exam-count")

"""A group whose students are in two sections, as the assistant of either section meets it."""

import re
from html import unescape

import pytest

from courses.models import Member
from courses.models.marking import Answer
from tests.cast import Person
from tests.courses.gradebook.pages import BOOK, answer, post
from tests.courses.groups.project import PROJECT, predictions

pytestmark = pytest.mark.thorough


@pytest.fixture(params=["student", "classmate"])
def sides(request, pair, assistant):
    """Return the assistant's student and the other. Only one of a group holds its work, so try each."""
    own, other = sorted(pair, key=lambda each: each.user.username != request.param)
    Member.objects.filter(pk__in=[own.member.pk, assistant.member.pk]).update(section="A")
    Member.objects.filter(pk=other.member.pk).update(section="B")
    other.user.name, other.user.username = "Test faraway", "faraway"
    other.user.save()
    return own, other


def pages_reached(person, *starts):
    """Follow every link from these pages, but for the editor's. Return each address with its response."""
    waiting, found = list(starts), {}
    while waiting:
        if (url := waiting.pop()) not in found:
            found[url] = response = person.client.get(url, follow=True)
            page = "" if response.streaming else response.content.decode(errors="replace")
            links = re.findall(r'(?:href|hx-get)="(/(?:courses|submissions)/[^"#]*)', page)
            waiting += [unescape(link) for link in links if "/edit/" not in link]
    return found


def test_every_page_opens_and_none_names_the_other(sides, assistant, instructor, graded):
    own, other = sides
    sent = graded(other, "project/fit", predictions(0.75, 0.9), "entry.csv")["id"]
    answer(other, "project/sum", answer="2")
    answer(other, "project/why", answer="Because.")
    post(instructor, f"{BOOK}time/project/", students="faraway", day="2099-02-09", reason="Unwell")
    api = [f"/api/submissions/{sent}", "/api/courses/example/gradebook", f"/api{PROJECT.rstrip('/')}"]
    pages = pages_reached(assistant, "/courses/example/") | {url: assistant.api.get(url) for url in api}
    assert {f"/submissions/{sent}/", f"{BOOK}students/{own.member.pk}/project/"} <= pages.keys()
    assert [url for url, page in pages.items() if page.status_code != 200] == []
    texts = {url: page.getvalue() for url, page in pages.items()}
    assert [url for url, page in texts.items() if b"faraway" in page or b"Unwell" in page] == []


def test_a_preview_counts_the_other_and_does_not_name_them(sides, assistant):
    own, _ = sides
    assistant.client.confirms = False
    preview = post(assistant, f"{BOOK}time/project/", students=own.user.username, day="2099-02-09")
    assert "This affects 2 people, 1 of them outside your sections" in preview
    assert own.user.name in preview and "faraway" not in preview


def test_the_assistant_marks_the_essay_that_their_student_shares(sides, assistant, instructor):
    own, other = sides
    answer(other, "project/why", answer="Because of the noise.")
    queue = f"{BOOK}marking/items/{own.work('project/why').item_id}/next/"
    assert "Because of the noise." in assistant.client.get(queue, follow=True).text
    shared = f"{BOOK}marking/assignments/project/"
    question = f"{own.work('project/why').item_id}:"
    post(instructor, f"{shared}share/", question=question, marker=assistant.member.pk)
    assert Answer.objects.get().marker == assistant.member
    stranger = Person("stranger", own.course, "assistant")
    Member.objects.filter(pk=stranger.member.pk).update(section="C")
    assert "Because of the noise." not in stranger.client.get(queue, follow=True).text

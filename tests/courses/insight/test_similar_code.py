import json
import re
from html import unescape

import pytest

from courses.models import Member, Work
from courses.publishing.commit import publish
from tests.cast import Person
from tests.courses.competitions import example_competition
from tests.courses.example import GINI
from tests.courses.insight.pages import about, text
from tests.grader.programs import disguised, program

SIMILAR = f"{about('trees/gini-function')}similarity/"


@pytest.mark.thorough
def test_a_disguised_copy_is_shown_beside_its_source_and_no_mark_moves(
    course, student, classmate, assistant, graded, drain
):
    original = f"# <script>\n{program(1)}\n{GINI}"
    notebook = {"cells": [{"cell_type": "code", "source": part} for part in (GINI, disguised(program(1)))]}
    graded(student, "trees/gini-function", original)
    graded(classmate, "trees/gini-function", json.dumps(notebook), "mine.ipynb")
    graded(assistant, "trees/gini-function", original)
    for seed in (2, 3):
        graded(Person(f"other-{seed}", course), "trees/gini-function", program(seed) + GINI)
    marks = list(Work.objects.values())
    assert "4 submissions, one for each student, not compared yet" in assistant.page(SIMILAR)
    assert "hx-get" in assistant.client.post(f"{SIMILAR}compare/", follow=True).content.decode()
    drain()
    [(link, names)] = re.findall(r'/(\d+/\d+/)">(.*?)</a>', assistant.page(SIMILAR))
    assert names == "Test student and Test classmate"
    left, right = re.findall(
        r'<pre class="listing".*?>(.*?)</pre>', assistant.page(SIMILAR + link), re.DOTALL
    )
    assert unescape(re.sub("<.*?>", "", left)) == original
    marked = [" ".join(re.findall("<mark>(.*?)</mark>", side)) for side in (left, right)]
    assert "def helper" in marked[0]
    assert "def my_repleh" in marked[1]
    assert "counts" not in marked[0]
    assert list(Work.objects.values()) == marks

    graded(student, "trees/gini-function", GINI)
    assert "1 has come in since" in text(assistant.page(SIMILAR))
    Member.objects.filter(pk=classmate.member.pk).update(dropped=True)
    assert names not in assistant.page(SIMILAR)


@pytest.mark.thorough
def test_a_competition_s_pages_show_its_entrants_and_none_of_its_scores(db, sandbox, graded, drain):
    course = publish(
        example_competition.folder(example_competition.files(criterion=example_competition.WITHIN_REACH)),
        sandbox,
    )
    host, *entrants = Person("host", course, "assistant"), Person("one", course), Person("two", course)
    for entrant in entrants:
        graded(entrant, example_competition.CUP, example_competition.LOGISTIC + program(1))
    home = "/courses/cup-course/insight/"
    assert "Handed in 2" in text(host.page(f"{home}assignments/cup/"))
    assert host.client.get(f"{home}assignments/cup/exercises/screen/").url == host.url("cup")
    work = entrants[0].work(example_competition.CUP)
    assert "/ 10" not in host.page(f"{home}students/{work.member_id}/work/{work.pk}/")
    host.client.post(f"{home}assignments/cup/exercises/screen/similarity/compare/")
    drain()
    assert "Test one and Test two" in host.page(f"{home}assignments/cup/exercises/screen/similarity/")

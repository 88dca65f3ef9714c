"""What holds for all the insight pages."""

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from courses.models import Attempt, Course, Member, Sitting, Work
from courses.models.insight import Match
from courses.web.insight.urls import in_insight, on_exercise
from tests.courses.insight.pages import INSIGHT, about
from tests.courses.insight.simulated import SimulatedTerm, enrol

SIMILAR = f"{about('trees/gini-function')}similarity/"


def play(course, count, start=0):
    SimulatedTerm(course, enrol(course, count, start), seed=start + 1).play(
        "trees", "later", "midterm", turnout=1
    )


@pytest.fixture
def pages(course, instructor, drain, at):
    """One of each, on the last day of the first homework."""
    at("2099-02-01 20:00")
    play(course, 10)
    instructor.client.post(f"{SIMILAR}compare/")
    drain()
    match, sitting = Match.objects.get(), Sitting.objects.exclude(handed_in_at=None).first()
    model = Work.objects.filter(exercise__slug="tumours").first()
    question = model.member.works.get(exercise__slug="gini-by-hand")
    return [
        INSIGHT,
        *(f"{INSIGHT}assignments/{slug}/" for slug in ("trees", "midterm")),
        *map(about, ("trees", "trees/tumours", "trees/gini-by-hand")),
        SIMILAR,
        f"{SIMILAR}{match.first_id}/{match.second_id}/",
        f"{INSIGHT}students/{model.member_id}/",
        *(f"{INSIGHT}students/{model.member_id}/work/{work.pk}/" for work in (model, question)),
        f"{INSIGHT}students/{sitting.member_id}/exams/midterm/",
    ]


def test_only_the_course_s_staff_get_in(pages, assistant, student, outsider):
    reached = {assistant.client.get(url).resolver_match.url_name for url in pages}
    assert reached | {"insight-compare", None} == {
        getattr(each, "name", None) for each in in_insight + on_exercise
    }
    other = Course.objects.create(slug="other", title="Other", timezone="UTC")
    stranger = Member.objects.create(course=other, user=outsider.user, role="instructor")
    assert {assistant.client.get(url).status_code for url in pages} == {200}
    for person in (student, outsider):
        assert {person.client.get(url).status_code for url in pages} == {404}
        assert person.client.post(f"{SIMILAR}compare/").status_code == 404
    assert assistant.client.get(f"{INSIGHT}students/{stranger.pk}/").status_code == 404
    someone_else_s = f"{INSIGHT}students/{student.member.pk}/work/{Work.objects.first().pk}/"
    assert assistant.client.get(someone_else_s).status_code == 404


def test_no_page_changes_with_a_locked_holdout(pages, instructor, time_machine):
    time_machine.move_to("2099-02-02 01:00Z", tick=False)

    def shown():
        return [instructor.page(url).split("<main")[1] for url in pages if url != SIMILAR]

    before = shown()
    assert Attempt.objects.filter(work__exercise__slug="tumours").update(
        share=1 - F("share"), measures={"accuracy": [0.9, 0.123]}
    )
    Work.objects.filter(exercise__slug="tumours").update(share=1 - F("share"))
    assert shown() == before


@pytest.mark.thorough
def test_queries_do_not_grow_with_the_class(pages, course, instructor):
    def count(url):
        instructor.page(url)
        with CaptureQueriesContext(connection) as queries:
            instructor.page(url)
        return len(queries)

    few = {url: count(url) for url in pages}
    play(course, 50, start=10)
    assert {url: count(url) for url in pages} == few

"""What the staff's insight pages cost for 1,000 simulated students with some 200,000 submissions."""

import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.measuring import Pages, Row, new_site, seconds, sessions, typical, write_course
from tests.courses.example import FILES
from tests.sites import eventually

INSIGHT = "/courses/example/insight/"
EXAM_QUESTIONS = 20
PLAY = """
from courses.models import Course
from tests.courses.insight.simulated import SimulatedTerm, enrol
course = Course.objects.get()
term = SimulatedTerm(course, enrol(course, {count}, {start}))
term.play(*course.assignments.values_list("slug", flat=True), tries=4)
"""
COUNT = """
import json
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from courses.models import User
client, counts = Client(SERVER_NAME="localhost"), []
client.force_login(User.objects.get(username="teacher"))
for url in {urls!r}:
    client.get(url)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200, url
    counts.append(len(queries))
print(json.dumps(counts))
"""
SENT = """
from courses.models import Work
works = Work.objects.filter(item__assignment__slug="work-1", exercise__slug="gini-function")
print([int(name.removeprefix("sim-")) for name in works.values_list("member__user__username", flat=True)])
"""
PAGES = {
    "The insight overview": "",
    "The live view of a running exam": "assignments/sitting/",
    "The live view of a deadline": "assignments/work-0/",
    f"Figures for an exam of {EXAM_QUESTIONS} questions": "assignments/sat/exercises/",
    "One exam question's answers": "assignments/sat/exercises/question-0/",
    "Test rows against the holdout": "assignments/work-1/exercises/tumours/",
    "One student's page": "students/2/",
}


def course(assignments):
    def due(hours):
        return f"{datetime.now(UTC) + timedelta(hours=hours):%Y-%m-%d %H:%M}"

    questions = [f"question-{number}" for number in range(2 * EXAM_QUESTIONS)]
    exam = {"kind": "exam", "minutes": 600}
    listed = [
        {"slug": "sitting", "title": "A running exam", "due": due(12), "exercises": questions[1::2], **exam},
        {"slug": "sat", "title": "A past exam", "due": due(-100), "exercises": questions[::2], **exam},
        *(
            {
                "slug": f"work-{number}",
                "title": f"Homework {number}",
                "due": due(12 - 120 * number),
                "exercises": ["gini-by-hand", "which-measure", "gini-function", *["tumours"] * (number == 1)],
            }
            for number in range(assignments - 2)
        ),
    ]
    used = ("exercises/gini-", "exercises/which-measure/", "exercises/tumours/")
    return {
        "course.yaml": json.dumps(
            {"slug": "example", "title": "Simulated", "late_days": 2, "assignments": listed}
        ),
        **{path: content for path, content in FILES.items() if path.startswith(used)},
        **{
            f"exercises/{slug}/exercise.yaml": FILES["exercises/exam-first/exercise.yaml"]
            for slug in questions
        },
    }


def run(students=1000, assignments=50):
    with new_site() as site:
        site.env["PYTHONPATH"] = str(Path(__file__).parent.parent)
        site.run("load", write_course(site.folder / "course", course(assignments)))
        site.enrol("example", "teacher", role="instructor")
        counts = []
        for start, count in ((0, 10), (10, students - 10)):
            site.script(PLAY.format(count=count, start=start))
            counts.append(
                json.loads(site.script(COUNT.format(urls=[INSIGHT + url for url in PAGES.values()])))
            )
        more = sum(abs(many - few) for few, many in zip(*counts, strict=True))
        yield Row(
            f"Insight pages' further queries at {students:,} students than at 10", more, "queries", at_most=0
        )
        stored = site.script("from courses.models import Attempt; print(Attempt.objects.count())")
        yield Row("Submissions behind the insight pages", int(stored), "submissions")
        [session] = sessions(site, "teacher")
        with site.serving():
            pages = Pages(site.port, session)
            for what, url in PAGES.items():
                yield Row(what, typical(lambda url=url: pages.get(INSIGHT + url), 7), at_most=0.5)
            similar = f"{INSIGHT}assignments/work-1/exercises/gini-function/similarity/"

            def compare():
                pages.post(f"{similar}compare/")
                eventually(lambda: "compared on" in pages.part(similar), 300, 0.1)

            yield Row(f"Comparing {students:,} students' code", seconds(compare), at_most=10)
            found = re.findall(r"student (\d+) and Test student (\d+)", pages.get(similar))
            listed = {(int(first), int(second)) for first, second in found}
            sent = set(json.loads(site.script(SENT)))
            planted = {
                (number, number + 1) for number in range(0, students, 40) if {number, number + 1} <= sent
            }
            yield Row(
                f"Disguised copies missed, of {len(planted)}", len(planted - listed), "pairs", at_most=0
            )
            yield Row("Pairs listed that are no copy", len(listed - planted), "pairs", at_most=0)

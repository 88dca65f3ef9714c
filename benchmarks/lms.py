"""A regrade of 1,000 students on its way to an LMS, and live grading while it goes and while the LMS hangs.

The LMS is the tests' mock, on this machine.
"""

import json
import re
import time
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.measuring import Pages, Row, new_site, seconds, sessions, write_course
from tests.courses.example import FILES, GINI
from tests.courses.lti.platforms import AGS, MockLms
from tests.sites import eventually

STUDENTS = 1000
# What the mock takes over each score, so that there is time to grade meanwhile. A real LMS takes longer.
ANSWER_SECONDS = 0.01
POINTS = 4
BOOK = "/courses/sums/gradebook/"
EXERCISE = "example/trees/gini-function"
ROOT = Path(__file__).parent.parent


def course_files(key):
    return {
        "course.yaml": "slug: sums\ntitle: Sums\nassignments: [{slug: quiz, title: Quiz, exercises: [sum]}]",
        "exercises/sum/exercise.yaml": f"kind: number\ntitle: Sum\nprompt: Add.\n"
        f"answer: {key}\npoints: {POINTS}",
    }


def answer_of(student):
    return 1 + student % 2


def link(details, url):
    """Link the course and read its roster, then have each student answer. It runs in the site's process."""
    from django.db import transaction
    from django.test import Client

    from courses.lti.rosters import follow_roster
    from courses.models import Course, Member
    from courses.models.lti import Platform

    course = Course.objects.get(slug="sums")
    services = {"members_url": f"{url}/members", "columns_url": f"{url}/columns"}
    links = Platform.objects.create(**details).links
    follow_roster(links.create(course=course, scopes=[f"{AGS}scope/lineitem"], **services))()
    with transaction.atomic():
        for member in Member.objects.filter(course=course, role="student").select_related("user"):
            client = Client(headers={"Host": "127.0.0.1", "HX-Request": "true"})
            client.force_login(member.user)
            client.get("/courses/sums/assignments/quiz/exercises/sum/")
            answer = {"answer": answer_of(int(member.identity["subject"]))}
            assert client.post(f"/work/{member.works.get().pk}/answer/", answer).status_code == 200


def expected(students, key):
    return {str(number): POINTS * (answer_of(number) == key) for number in range(students)}


def regrade(pages):
    home = f"{BOOK}regrades/"
    pages.post(f"{home}preview/", item=re.search(r'name="item" value="(\d+)"', pages.get(home))[1])
    address = pages.went_to
    eventually(lambda: "<progress" not in pages.part(address), 120, 0.25)
    pages.send_form(f"{address}?exact", "reason", reason="The key was wrong")
    eventually(lambda: "Applied to" in pages.get(address), 120, 0.25)


def run(students=STUDENTS):
    with new_site() as site, MockLms() as lms:
        lms.page_size = 50
        lms.add_column("assignment:quiz", POINTS)
        for number in range(students):
            lms.add(str(number))
        site.run("load", folder := write_course(site.folder / "sums", course_files(1)))
        unlimited = {"course.yaml": FILES["course.yaml"].replace("    attempts: 3\n", "")}
        site.run("load", write_course(site.folder / "example", FILES | unlimited))
        site.enrol("sums", "teacher", role="instructor")
        tokens = site.enrol("example", *(f"live-{number}" for number in range(20)))
        keys = site.script(
            "import json; from courses.lti.keys import public_keys\n"
            "print(json.dumps({'keys': public_keys()}))"
        )
        lms.tool_keys = json.loads(keys)
        site.script(
            f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
            f"from benchmarks.lms import link; link({lms.details!r}, {lms.url!r})"
        )
        [session] = sessions(site, "teacher")
        with site.serving():
            pages, senders = Pages(site.port, session), cycle(map(site.client, tokens))

            def live(until):
                """Return the median time of a submission, of those graded until something is so."""
                times = []
                while not (times and until(len(times))):
                    source = f"{GINI}\n# {time.time()}"
                    times.append(seconds(partial(next(senders).graded, EXERCISE, source, pause=0.005)))
                    time.sleep(0.05)
                return median(times)

            eventually(lambda: lms.gradebook() == expected(students, 1), 120, 0.25)
            quiet = live(lambda count: count > 40)

            # The LMS is down during the regrade, so that sending is timed apart from it.
            lms.fault = lambda asked: "hang up"
            site.run("load", write_course(folder, course_files(2)))
            regrade(pages)
            lms.fault = lambda asked: time.sleep(ANSWER_SECONDS)
            started, right = time.perf_counter(), expected(students, 2)
            pages.post(f"{BOOK}lms/send/")
            sending = live(lambda _: lms.gradebook() == right or time.perf_counter() > started + 150)
            taken, arrived = time.perf_counter() - started, lms.gradebook()

            lms.fault, calls = lms.hang, len(lms.asked)
            eventually(lambda: pages.post(f"{BOOK}lms/send/", all="") or len(lms.asked) > calls, pause=0.25)
            hanging = live(lambda count: count > 40)

    wrong = sum(arrived.get(student) != mark for student, mark in right.items())
    yield Row(f"Marks wrong or missing in the LMS after a regrade of {students:,}", wrong, "marks", at_most=0)
    floor = students * ANSWER_SECONDS
    yield Row(
        f"Sending {students:,} regraded marks", taken, floor=floor, floor_name="the LMS's own time", at_most=3
    )
    for when, value in (("marks are sent", sending), ("the LMS hangs", hanging)):
        yield Row(f"A submission while {when}", value, floor=quiet, floor_name="a quiet site", at_most=1.25)

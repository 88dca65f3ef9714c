"""400 students start an exam of plot questions within 20 seconds, and keep saving answers."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import quantiles

import psutil

from benchmarks.measuring import (
    Pages,
    Row,
    against_bare_view,
    new_site,
    seconds,
    sessions,
    typical,
    write_course,
)

STUDENTS = 400
WINDOW_SECONDS = 20
SAVES = 12
EXAM = "/courses/quiz/assignments/exam/"
QUESTIONS = {
    "fits": "kind: choice\ngenerator: classifiers.which_fits",
    "matrix": "kind: parts\ngenerator: matrices.from_plot",
    "gini": "kind: number\ngenerator: trees.impurity",
}
COURSE = {
    "course.yaml": f"""slug: quiz
title: Quiz
assignments:
  - {{slug: exam, kind: exam, title: Exam, minutes: 60, exercises: {list(QUESTIONS)}}}
  - {{slug: work, title: Work, exercises: {list(QUESTIONS)}}}
""",
    **{f"exercises/{slug}/exercise.yaml": f"title: {slug}\n{body}" for slug, body in QUESTIONS.items()},
}
WAIT_FOR_VARIANTS = f"""import time
from exercises.models import Job, Variant
while Variant.objects.count() < {2 * STUDENTS * len(QUESTIONS)} or Job.objects.exists():
    time.sleep(0.5)"""
DRAFTS = """import json
from courses.models import Work
print(json.dumps(dict(Work.objects.values_list("pk", "draft"))))"""


def sit(site, session, start_at):
    """Sit the exam as one student. Return the request times, and the last answer saved for each question."""
    time.sleep(max(0, start_at - time.monotonic()))
    pages, saved, page = Pages(site.port, session), {}, []
    times = [seconds(lambda: (pages.post(f"{EXAM}start/"), page.append(pages.get(EXAM))))]
    works = re.findall(r'data-draft="(\d+)"', page[0])
    assert len(works) == len(QUESTIONS), "the exam did not start"
    for number in range(SAVES):
        time.sleep(2)
        saved[work := works[number % len(works)]] = typed = f"0.{number}"
        change = {work: {"answer": [typed, time.time()]}}
        times.append(seconds(lambda change=change: pages.post_json("/drafts/", change)))
    return times, saved


def questions(pages):
    for slug in QUESTIONS:
        url = f"/courses/quiz/assignments/work/exercises/{slug}/"
        page = pages.get(url)
        yield against_bare_view(f"Opening a question ({slug})", typical(lambda url=url: pages.get(url), 201))
        form = page[page.index("<fieldset") :]
        field = re.search(r'<input[^>]* name="([^"]+)"', form)[1]
        choices = re.findall(r'type="radio"[^>]* value="([^"]+)"', form) or ["1", "2"]
        answers, action = cycle(choices), re.search(r"/work/\d+/answer/", page)[0]
        taken = typical(lambda: pages.post(action, **{field: next(answers)}), 41)  # noqa: B023
        yield against_bare_view(f"Marking a question ({slug})", taken)


def load_with_class(site, course, students):
    """Load the course `quiz`, and return a session key for each of its new students."""
    site.run("load", write_course(site.folder / "course", course))
    names = [f"student-{number}" for number in range(students)]
    site.enrol("quiz", *names)
    return sessions(site, *names)


def run():
    with new_site() as site:
        keys = load_with_class(site, COURSE, STUDENTS)
        with site.serving():
            yield Row(
                "Making the exam's and the homework's variants ahead",
                seconds(lambda: site.script(WAIT_FOR_VARIANTS)),
            )
        # With no worker from here on, and no matplotlib in the web process, no plot can be drawn.
        with site.serving("--workers", 0):
            start = time.monotonic() + 1
            with ThreadPoolExecutor(STUDENTS) as pool:
                starts = (start + WINDOW_SECONDS * number / STUDENTS for number in range(STUDENTS))
                sittings = list(pool.map(sit, [site] * STUDENTS, keys, starts))
            drafts = json.loads(site.script(DRAFTS))
            lost = sum(
                drafts[work]["answer"][0] != typed for _, saved in sittings for work, typed in saved.items()
            )
            for what, part in (("Starting", slice(1)), ("Saving in", slice(1, None))):
                times = [taken for times, _ in sittings for taken in times[part]]
                yield Row(
                    f"{what} an exam with {STUDENTS} others, 95th percentile", quantiles(times, n=20)[-1]
                )
            yield Row("Saved answers lost", lost, "answers", at_most=0)
            maps = [
                Path(f"/proc/{each.pid}/maps") for each in psutil.Process(site.process.pid).children(True)
            ]
            drawing = sum("matplotlib" in each.read_text() for each in maps)
            yield Row("Web processes that loaded matplotlib", drawing, "processes", at_most=0)
            yield from questions(Pages(site.port, keys[0]))

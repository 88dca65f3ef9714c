"""400 students in an exam each edit a function and press Run every 20 seconds, and then all hand in."""

import json
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median, quantiles

import psutil

from benchmarks.exams import EXAM, load_with_class
from benchmarks.measuring import Pages, Row, new_site, seconds, wait_until_idle
from benchmarks.submissions import through_page

STUDENTS = 400
EVERY_SECONDS = 20
ROUNDS = 3
# Each edit is saved this often before its Run, as a pause in typing saves it.
SAVES = 2
SOLUTION = "import numpy as np\n\ndef spread(values):\n    return np.std(values)\n"
FUNCTION = {"kind": "function", "title": "Spread", "prompt": "Write it.", "function": "spread"}
CASES = [{"args": [[n, 2 * n, 7]], "visible": n < 3} for n in range(10)]
COURSE = {
    "course.yaml": """slug: quiz
title: Quiz
assignments:
  - {slug: exam, kind: exam, title: Exam, minutes: 60, networks: [127.0.0.0/8], exercises: [spread]}
""",
    "exercises/spread/exercise.yaml": json.dumps(FUNCTION | {"cases": CASES}),
    "exercises/spread/solution.py": SOLUTION,
}
FULL_MARKS = "from courses.models import Work\nprint(Work.objects.filter(share=1).count())"


class Student:
    def __init__(self, site, session):
        self.pages = Pages(site.port, session)
        self.pages.post(f"{EXAM}start/")
        self.work = re.search(r'data-draft="(\d+)"', self.pages.get(EXAM))[1]

    def run(self, source):
        through_page(self.pages, f"/work/{self.work}/run/", source, "3 of 3 visible", "run")

    def sit(self, first_run_at):
        """Return the seconds from each moment at which Run was due to its result."""
        waits = []
        for number in range(ROUNDS):
            run_at = first_run_at + number * EVERY_SECONDS
            for left in reversed(range(SAVES)):
                time.sleep(max(0, run_at - 1 - 2 * left - time.monotonic()))
                source = f"{SOLUTION}# {self.work} {number} {left}\n"
                self.pages.post_json("/drafts/", {self.work: {"source": [source, time.time()]}})
            time.sleep(max(0, run_at - time.monotonic()))
            self.run(source)
            waits.append(time.monotonic() - run_at)
            # The page checks its drafts and its clock every 20 seconds.
            self.pages.post_json("/drafts/", {self.work: {}})
            self.pages.part(f"{EXAM}clock/")
        return waits


def processor_seconds(site):
    """Return the processor time that the site's processes have used, by what they do."""
    used = Counter()
    for process in psutil.Process(site.process.pid).children(recursive=True):
        try:
            words, times = " ".join(process.cmdline()), process.cpu_times()
        except psutil.NoSuchProcess:
            continue
        part = "the sandbox" if "sandbox" in words else "the worker" if "worker" in words.split() else "web"
        used[part] += times.user + times.system + times.children_user + times.children_system
    return used


def run():
    with new_site() as site:
        keys = load_with_class(site, COURSE, STUDENTS)
        with site.serving():
            students = [Student(site, key) for key in keys]
            students[0].run(SOLUTION)
            before, start, rng = processor_seconds(site), time.monotonic() + 2 * SAVES, Random(0)
            # At random, so that Runs come in bursts as a class's do.
            firsts = [start + rng.uniform(0, EVERY_SECONDS) for _ in students]
            with ThreadPoolExecutor(STUDENTS) as pool:
                waits = [wait for each in pool.map(Student.sit, students, firsts) for wait in each]
            what = f"Run in an exam of {STUDENTS}, each every {EVERY_SECONDS} s"
            yield Row(f"{what}, 95th percentile", quantiles(waits, n=20)[-1], at_most=1)
            yield Row(f"{what}, median", median(waits))
            for part, used in (processor_seconds(site) - before).items():
                yield Row(f"Processor time of a Run with its saves and polls, in {part}", used / len(waits))

            def hand_in_all():
                for student in students:
                    student.pages.post(f"{EXAM}hand-in/")
                wait_until_idle(site)

            yield Row(f"Handing in and grading {STUDENTS} papers", seconds(hand_in_all))
            wrong = STUDENTS - int(site.script(FULL_MARKS))
            yield Row("Right papers without full marks", wrong, "papers", at_most=0)

"""1,000 students each submit a depth-3 tree within one minute, while reading pages."""

import random
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles

from benchmarks.measuring import Pages, Row, seconds, sessions
from benchmarks.stacks import STACKS, stack
from benchmarks.submissions import PAGE, source, through_page

STUDENTS = 1000
WINDOW_SECONDS = 60


def student(site, session, start_at):
    """Return one student's seconds from upload to result, and the seconds for each page."""
    time.sleep(max(0, start_at - time.monotonic()))
    pages, read = Pages(site.port, session), []

    def reading(path):
        taken = seconds(lambda: read.append(pages.get(path)))
        time.sleep(0.5)
        return taken

    before = [reading(path) for path in ("/courses/speed/", "/courses/speed/assignments/work/", PAGE)]
    send = re.search(r"/work/\d+/send/", read[-1])[0]
    graded = seconds(lambda: through_page(pages, send, source()))
    return graded, [*before, reading("/courses/speed/")]


def rush(name, folder):
    """Return the measurements of each student who met no error."""
    rng = random.Random(0)
    with stack(name, folder, STUDENTS) as site, site.serving(), ThreadPoolExecutor(200) as pool:
        keys = sessions(site, *site.usernames)
        starts = sorted(time.monotonic() + rng.uniform(0, WINDOW_SECONDS) for _ in keys)
        visits = [pool.submit(student, site, key, start) for key, start in zip(keys, starts, strict=True)]
        return [visit.result() for visit in visits if not visit.exception()]


def run():
    for name in STACKS:
        with tempfile.TemporaryDirectory(prefix="foldwise-load-") as folder:
            done = rush(name, folder)
        yield Row(
            f"{name}: students of {STUDENTS:,} who met an error", STUDENTS - len(done), "students", at_most=0
        )
        graded, pages = [each for each, _ in done], [taken for _, times in done for taken in times]
        yield Row(
            f"{name}: upload to result under load, 95th percentile", quantiles(graded, n=20)[-1], at_most=2
        )
        yield Row(f"{name}: a page under load, 95th percentile", quantiles(pages, n=20)[-1])

"""A depth-3 tree on the tumour data, from upload to result, against a fresh Python that does the same fit."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from statistics import median

import psutil
from sklearn.datasets import load_breast_cancer

from benchmarks.measuring import Pages, Row, new_site, seconds, sessions, wait_until_idle, write_course
from tests.courses.example import TREE

EXERCISE = "speed/work/tumours"
PAGE = "/courses/speed/assignments/work/exercises/tumours/"
SLOTS = 2
BURST = 300
TOTAL = 2000
COURSE = {
    "course.yaml": "slug: speed\ntitle: S\nassignments: [{slug: work, title: W, exercises: [tumours]}]",
    "exercises/tumours/exercise.yaml": """kind: model
title: Tumours
prompt: Train.
data: {sklearn: breast_cancer, positive: malignant}
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: accuracy, at_least: 0.9}
  - {metric: sensitivity, at_least: 0.8}
  - {metric: generalization_gap, at_most: 0.1}
""",
}
FRESH = """import pandas as pd
{source}
rows = pd.read_csv("rows.csv")
X, y = rows.drop(columns="target"), rows["target"]
half = len(X) // 2
print((train(X[:half], y[:half]).predict(X) == y).mean())
"""
_numbers = count()


def source():
    """Return a different program each time, so that nothing can answer from a cache."""
    number = next(_numbers)
    return TREE.format(depth=3).replace("random_state=0", f"random_state={number}") + f"VERSION = {number}\n"


def fresh_python(folder, code):
    """Run the code in a new Python, with one thread for each numeric library as in the sandbox.

    Starting more threads would slow it.
    """
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    command = [sys.executable, "-c", FRESH.format(source=code)]
    subprocess.run(command, cwd=folder, env=os.environ | threads, check=True, capture_output=True)


def through_api(api):
    assert api.graded(EXERCISE, source(), pause=0.002)["verdict"] == "graded"


def through_page(pages, send, code, says="Provisional", action="submit"):
    """Submit as the page's script does, waiting as long between requests as the page asks."""
    part = pages.post(send, source=code, _action=action)
    while waiting := re.search(r'hx-get="([^"]+)" hx-trigger="load delay:(\d+)ms', part):
        time.sleep(int(waiting[2]) / 1000)
        part = pages.part(waiting[1])
    assert says in part, part


def burst(site, tokens, size):
    def student(token):
        api = site.client(token)
        return api, api.send(EXERCISE, source())[1]["id"]

    with ThreadPoolExecutor(4) as pool:
        sent = list(pool.map(student, (tokens[number % len(tokens)] for number in range(size))))
    assert all(api.result(number, pause=0.05)["verdict"] == "graded" for api, number in sent)


def memory(site):
    time.sleep(2)
    total = 0
    for process in [parent := psutil.Process(site.process.pid), *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def run():
    with new_site() as site:
        site.run("load", write_course(site.folder / "course", COURSE))
        load_breast_cancer(as_frame=True).frame.to_csv(site.folder / "rows.csv", index=False)
        subprocess.run([sys.executable, "-m", "compileall", "-q", sys.prefix], capture_output=True)
        tokens = site.enrol("speed", *(f"student-{number}" for number in range(BURST)))
        [session] = sessions(site, "student-1")

        def fresh(_=None):
            fresh_python(site.folder, source())

        with site.serving("--workers", SLOTS):
            wait_until_idle(site)
            api, pages = site.client(tokens[0]), Pages(site.port, session)
            send = re.search(r"/work/\d+/send/", pages.get(PAGE))[0]
            ways = {
                "fresh": fresh,
                "API": lambda: through_api(api),
                "page": lambda: through_page(pages, send, source()),
            }
            # Interleaved, so that a slow spell of the machine affects all of them alike.
            times = {name: [] for name in ways}
            for _ in range(25):
                for name, way in ways.items():
                    time.sleep(0.1)
                    times[name].append(seconds(way))
            floor = {"floor": median(times.pop("fresh")), "floor_name": "fresh Python"}
            for name, taken in times.items():
                yield Row(f"Tree, upload to result ({name})", median(taken), **floor, faster=40)
            yield Row("The idle site's memory, two slots (PSS)", memory(site), "MB", at_most=700)

            with ThreadPoolExecutor(SLOTS) as pool:
                each = seconds(lambda: list(pool.map(fresh, range(20)))) / 20
            taken = seconds(lambda: burst(site, tokens, BURST)) / BURST
            yield Row(
                f"Tree, each of a burst of {BURST}", taken, floor=each, floor_name="fresh Pythons", faster=30
            )

            before = memory(site)
            for _ in range(TOTAL // 200):
                burst(site, tokens, 200)
            after = memory(site)
            yield Row(f"Memory after {TOTAL:,} more submissions", after, "MB", before, "before", at_most=1.05)

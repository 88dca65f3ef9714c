"""What large files cost: publishing beside them, grading on them, and the room that they take.

At size 1 there are twenty data sets of 20 MB and one of 101 MB. The size scales those and the worker's cache.
"""

import gzip
import json
import random
import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import psycopg

from benchmarks.datasets import RULE, table
from benchmarks.measuring import Pages, Row, publish_in_the_editor, seconds, sessions, write_course
from benchmarks.stacks import STACKS, stack

SETS = [f"set-{number}" for number in range(20)]
EXERCISE = """kind: model
title: Rows
prompt: Train.
data: {{file: datasets/{name}.csv, target: outcome}}
criteria: [{{metric: accuracy, at_least: 0.7}}]
limits: {{cpu_seconds: {seconds}}}
"""
# Without the checks, which would compare every data set with every other.
PUBLISH = """from pathlib import Path
from courses.models import Exercise
from courses.publishing.commit import publish
from exercises.context import new_sandbox
from exercises.folders import on_disk
with new_sandbox() as sandbox:
    publish(on_disk(Path("large")), sandbox)
print(Exercise.objects.get(slug="big").definition.dataset)
"""
FREE = """from datetime import timedelta
from exercises import storage
from exercises.models import Blob
storage.free_unused(timedelta(0))
print(Blob.objects.filter(pk={key!r}).count())
"""
# Each sleep is within the limit.
SLEEPER = "import time\ntime.sleep({nap})\n" + RULE.replace(
    "        return (X", "        time.sleep({nap})\n        return (X"
)


def course(size, limit):
    header, rows = table(max(0.2, 20 * size)).split(b"\n", 1)
    names = [*SETS, "big"]
    files = {
        "course.yaml": f"slug: large\ntitle: L\nassignments: [{{slug: work, title: W, exercises: {names}}}]",
        "datasets/big.csv": table(max(1, 101 * size)),
        # One more row each makes them different data sets, split differently.
        **{
            f"datasets/{name}.csv": b"\n".join([header, b"%d," % n * 20 + b"1", rows])
            for n, name in enumerate(SETS)
        },
    }
    return files | {
        f"exercises/{name}/exercise.yaml": EXERCISE.format(name=name, seconds=limit) for name in names
    }


def database_mb(site):
    if site.database:
        with psycopg.connect(site.database.url) as connection:
            return connection.execute("SELECT pg_database_size(current_database())").fetchone()[0] / 1e6
    with closing(sqlite3.connect(site.data / "foldwise.sqlite3")) as connection:
        pages, size = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size")
        )
    return pages * size / 1e6


def growth_mb(site, action):
    before = database_mb(site)
    action()
    return database_mb(site) - before


def mending(site, content):
    old = site.script(PUBLISH).strip()
    at = content.index(b",1\n", len(content) // 2)
    write_course(site.folder / "large", {"datasets/big.csv": content[:at] + b",0" + content[at + 2 :]})
    grown, compressed = growth_mb(site, lambda: site.script(PUBLISH)), len(gzip.compress(content, 6)) / 1e6
    what = f"the database grows, for one label mended in {len(content) / 1e6:.0f} MB"
    yield Row(what, grown, "MB", compressed, "the table, compressed", at_most=1)
    yield Row(
        "old splits that nothing refers to, left", int(site.script(FREE.format(key=old))), "files", at_most=0
    )


def publishing(site, worker):
    pages = Pages(site.port, *sessions(site, "teacher"))

    def publish(line):
        lesson = {"lessons/note.md": f"# Note\n{line}\n", "course.yaml": course_file + "\nlessons: [note]"}
        publish_in_the_editor(site, pages, "large", lesson)

    course_file = (site.folder / "large/course.yaml").read_text()
    # The first publication in a worker imports what publishing needs.
    publish("One.")
    # This has Linux start the peak again from what is in use.
    Path(f"/proc/{worker.pid}/clear_refs").write_text("5")
    cpu, memory = sum(worker.cpu_times()[:2]), worker.memory_info().rss
    publish("Two.")
    peak = int(Path(f"/proc/{worker.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    yield Row("publishing a two-line lesson, the worker's CPU", sum(worker.cpu_times()[:2]) - cpu, at_most=1)
    yield Row(
        "publishing a two-line lesson, the worker grows", max(0, peak - memory) / 1e6, "MB", at_most=100
    )


def grading(site, api, worker, cache_mb):
    assert api.graded(f"large/work/{SETS[0]}", RULE)["verdict"] == "graded"
    memory = worker.memory_info().rss
    assert all(api.graded(f"large/work/{name}", RULE)["verdict"] == "graded" for name in SETS)
    grown = max(0, worker.memory_info().rss - memory) / 1e6
    yield Row(
        "grading on each of the twenty, the worker grows", grown, "MB", cache_mb, "its cache", at_most=1.25
    )


def uploads(site, api, size):
    rng, exercise = random.Random(0), f"large/work/{SETS[0]}"
    picture = {"output_type": "display_data", "data": {"image/png": rng.randbytes(round(1e7 * size)).hex()}}
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": RULE, "outputs": [picture]}]})
    assert api.graded(exercise, notebook, "hw.ipynb")["verdict"] == "graded"
    again = growth_mb(site, lambda: api.graded(exercise, notebook, "hw.ipynb"))
    yield Row(f"the database grows, for the same {20 * size:g} MB notebook again", again, "MB", at_most=0.5)
    video = growth_mb(site, lambda: api.graded(exercise, rng.randbytes(49_000_000), "talk.mp4"))
    yield Row("the database grows, for a refused 49 MB video", video, "MB", at_most=0.5)


def measure(name, folder, size):
    limit, cache_mb = max(3, min(30, 300 * size)), max(10, round(400 * size))
    with stack(name, folder, 0) as site, ThreadPoolExecutor(1) as pool:
        site.env["FOLDWISE_CACHE_MB"] = str(cache_mb)
        write_course(site.folder / "large", files := course(size, limit))
        yield from mending(site, files["datasets/big.csv"])
        site.enrol("large", "teacher", role="instructor")
        tokens = site.enrol("large", "student", "sleeper")
        with site.serving("--workers", 2):
            api, sleeper = map(site.client, tokens)
            api.graded(f"large/work/{SETS[0]}", RULE)
            family = psutil.Process(site.process.pid).children()
            [worker] = (each for each in family if "foldwise worker" in " ".join(each.cmdline()))
            yield from publishing(site, worker)
            source = SLEEPER.format(nap=0.9 * limit)
            asleep = pool.submit(seconds, lambda: sleeper.graded(f"large/work/{SETS[0]}", source, pause=0.2))
            time.sleep(1)
            yield from grading(site, api, worker, cache_mb)
            yield from uploads(site, api, size)
            yield Row(
                "a sleeper holds its slot", asleep.result(), floor=limit, floor_name="its limit", at_most=1.1
            )


def run(size=1):
    for name in STACKS:
        with tempfile.TemporaryDirectory(prefix="foldwise-large-") as folder:
            yield from (row.on(name) for row in measure(name, folder, size))

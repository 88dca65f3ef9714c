"""Large data sets: loading in step with size, grading without parsing again, and quick refusals."""

import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd

from benchmarks.measuring import Row, new_site, seconds, typical, wait_until_idle, write_course
from grader.results import Unreadable
from grader.tables.reading import MAX_BYTES, read_table

COLUMNS = 20
ROWS_PER_MB = 6_700
# It does next to nothing, so its cost is that of getting the rows to it and scoring them.
RULE = """class Rule:
    def predict(self, X):
        return (X["x0"] > 0).astype(int)

def train(X, y):
    return Rule()
"""
COURSE = {
    "course.yaml": "slug: large\ntitle: Large\nassignments: [{slug: work, title: Work, exercises: [rows]}]",
    "exercises/rows/exercise.yaml": """kind: model
title: Rows
prompt: Train.
data: {file: datasets/rows.csv, target: outcome}
criteria: [{metric: accuracy, at_least: 0.7}]
""",
    "exercises/rows/solution.py": RULE,
}
# A process of its own, whose peak memory is that of this one job. Linux counts it in kB.
MEASURED = """
import json, re, time
from pathlib import Path
{prepare}
start = time.perf_counter()
{job}
peak = re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]
print(json.dumps([time.perf_counter() - start, int(peak) / 1000]))
"""
LOAD = {
    "prepare": "from foldwise.cli import main",
    "job": "main(['load', 'course'], standalone_mode=False)",
}
WIZARD = {
    "prepare": """from courses.models import Member
from courses.wizard import actions
from courses.tasks import TASKS
from exercises import queue
from exercises.context import new_sandbox
from grader.data.spec import DataSpec, SplitSpec
member = Member.objects.get(user__username="instructor")
content = Path("course/datasets/rows.csv").read_bytes()
""",
    "job": """with new_sandbox() as sandbox:
    wizard = actions.start(member, "rows.csv", content)
    queue.perform(queue.claim(), sandbox, TASKS)
    actions.try_models(wizard, DataSpec(file="datasets/rows.csv", target="outcome"), SplitSpec())
    while job := queue.claim():
        queue.perform(job, sandbox, TASKS)
wizard.refresh_from_db()
assert wizard.study and not wizard.study["rehearsal"]["failures"] and not wizard.fault, wizard.fault
""",
}


def table(megabytes):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(round(megabytes * ROWS_PER_MB), COLUMNS)).round(4)).add_prefix("x")
    rows["outcome"] = (rows["x0"] + rng.normal(0, 0.5, len(rows)) > 0).astype(int)
    return rows.to_csv(index=False).encode()


def costs(megabytes):
    """Return each figure for one size, by name."""
    content = table(megabytes)
    found = {"parse": typical(lambda: pd.read_csv(io.BytesIO(content)), 3)}
    with new_site() as site:

        def measured(script):
            return json.loads(site.script(MEASURED.format(**script)).splitlines()[-1])

        write_course(site.folder / "course", COURSE | {"datasets/rows.csv": content})
        found["load"], found["load memory"] = measured(LOAD)
        [token] = site.enrol("large", "student")
        site.enrol("large", "instructor", role="instructor")
        found["wizard"], found["wizard memory"] = measured(WIZARD)
        with site.serving("--workers", 1):
            wait_until_idle(site)
            api = site.client(token)

            def submit():
                assert api.graded("large/work/rows", RULE, pause=0.005)["provisional_score"] == 1

            found["submission"] = typical(submit, 7)
    return found


def bomb(name):
    """Return a zip of a gigabyte of zeros, which deflate to a megabyte."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive, archive.open(name, "w") as file:
        for _ in range(1000):
            file.write(b"0" * 1_000_000)
    return content.getvalue()


def refusal(content, filename):
    def read():
        with suppress(Unreadable):
            read_table(content, filename)
            raise AssertionError(f"{filename} was not refused")

    return seconds(read)


def run(sizes=(10, 100)):
    found = {size: costs(size) for size in sizes}
    for size, cost in found.items():
        parse = {"floor": cost["parse"], "floor_name": "pandas.read_csv"}
        yield Row(f"Loading {size} MB", cost["load"], **parse)
        yield Row(f"Peak memory, loading {size} MB", cost["load memory"], "MB")
        yield Row(f"The wizard on {size} MB, upload to thresholds", cost["wizard"], at_most=180)
        yield Row(f"A submission on {size} MB", cost["submission"], **parse, at_most=1)
    if (small := min(sizes)) < (large := max(sizes)):
        for name in ("load", "load memory", "wizard", "wizard memory", "submission"):
            unit = "MB" if "memory" in name else "s"
            ours, floor = found[large][name], found[small][name]
            yield Row(f"Growth to {large} MB: {name}", ours, unit, floor, f"{small} MB", 1.2 * large / small)
    for what, filename, content in (
        ("a file past the limit", "rows.csv", bytes(MAX_BYTES + 1)),
        ("a zip that expands to 1 GB", "rows.zip", bomb("rows.csv")),
        ("a workbook that expands to 1 GB", "rows.xlsx", bomb("xl/workbook.xml")),
    ):
        yield Row(f"Refusing {what}", refusal(content, filename), at_most=0.1)

"""Real homework notebooks, upload to result, against Otter-Grader and nbgrader.

FOLDWISE_BENCHMARK_NOTEBOOKS names a folder with one folder for each assignment: the instructor's notebook
and its files. FOLDWISE_BENCHMARK_PEERS names a Python that has both tools and the notebooks' packages. The
instructor's solution is the submission. Neither tool runs in a container, which is their quickest way.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measuring import Row, new_site, typical, wait_until_idle, write_course
from grader.notebooks.markup import read_homework

TIMES = 1
# `load` would refuse a solution that fails a test, as those written for older libraries do.
PUBLISH = """
from pathlib import Path
from courses.publishing.commit import publish
from exercises.context import new_sandbox
from exercises.folders import on_disk
with new_sandbox() as sandbox:
    publish(on_disk(Path({!r})), sandbox)
"""


def caller(python, home):
    """Return a function that runs a command of the other tools'."""
    homes = dict.fromkeys(("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR"), str(home))
    env = os.environ | homes | {"PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"}

    def call(cwd, *command):
        done = subprocess.run([*map(str, command)], cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return call


def otter(call, source, folder):
    made = folder / "dist"
    # Otter's configuration may lie outside the notebook's folder, so this runs there.
    call(source.parent, "otter", "assign", "--no-run-tests", "--no-pdfs", source.name, made)
    [tests] = made.glob("autograder/*.zip")
    return typical(
        lambda: call(folder, "otter", "run", "-a", tests, made / "autograder" / source.name), TIMES
    )


def nbgrader(call, source, folder):
    settings = "CourseDirectory.course_id = 'course'", "Execute.kernel_name = 'python3'"
    write_course(folder, {"nbgrader_config.py": "\nc.".join(["c = get_config()", *settings])})
    shutil.copytree(source.parent, folder / "source/hw")
    call(folder, "nbgrader", "update", "source/hw")
    shutil.copytree(folder / "source/hw", folder / "submitted/student/hw")
    call(folder, "nbgrader", "generate_assignment", "hw")
    return typical(lambda: call(folder, "nbgrader", "autograde", "hw", "--force"), TIMES)


def run():
    folder, python = (os.environ.get(f"FOLDWISE_BENCHMARK_{name}") for name in ("NOTEBOOKS", "PEERS"))
    if not (folder and python):
        print("Skipped: set FOLDWISE_BENCHMARK_NOTEBOOKS and FOLDWISE_BENCHMARK_PEERS.", file=sys.stderr)
        return
    sources = sorted(path.resolve() for path in Path(folder).glob("*/*.ipynb"))
    with new_site() as site:
        course, call = site.folder / "course", caller(python, site.folder / "home")
        imports = (
            json.loads(site.run("import", path, "--into", course, "--json").stdout) for path in sources
        )
        slugs = [each["imported"][0]["slug"] for each in imports]
        homework = {"slug": "work", "title": "Work", "exercises": slugs}
        write_course(
            course,
            {"course.yaml": json.dumps({"slug": "speed", "title": "Speed", "assignments": [homework]})},
        )
        site.script(PUBLISH.format(str(course)))
        rows = []
        with site.serving():
            wait_until_idle(site)
            for source, slug in zip(sources, slugs, strict=True):
                api = site.client(*site.enrol("speed", f"student-{len(rows)}"))

                def ours(api=api, slug=slug, source=source):
                    result = api.graded(f"speed/work/{slug}", source.read_text(), "work.ipynb", pause=0.005)
                    assert result["verdict"] == "graded" and result["questions"], result

                taken = typical(ours, 5, pause=0.3)
                (own := site.folder / slug).mkdir()
                is_otter = read_homework(source.read_bytes()).markup == "otter"
                name, theirs = ("Otter-Grader", otter) if is_otter else ("nbgrader", nbgrader)
                what = f"`{source.parent.name}`, upload to result"
                rows.append(Row(what, taken, floor=theirs(call, source, own), floor_name=name, faster=5))
                yield rows[-1]
    ours, theirs = (geometric_mean(getattr(row, field) for row in rows) for field in ("value", "floor"))
    yield Row(
        "Homework notebooks, geometric mean", ours, floor=theirs, floor_name="their own tool", faster=25
    )

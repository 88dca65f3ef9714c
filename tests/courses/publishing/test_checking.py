"""Each error and warning of `foldwise check`, in a course that is broken on purpose."""

import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from courses.models import Course
from courses.publishing.build import FIXED_SECRET
from courses.publishing.check import check_course
from courses.publishing.commit import check_for_site, commit
from exercises.faults import Fault
from exercises.folders import on_disk
from grader.data.building import build_dataset
from grader.data.giveaways import giveaways
from grader.data.shipped import sklearn_table
from grader.data.spec import DataSpec, SplitSpec
from tests.courses.example import FILES, GINI, TREE, edited, example
from tests.sites import Site

STUMP = TREE.format(depth=1)
GUESS = "from sklearn.dummy import DummyClassifier\ndef train(X, y): return DummyClassifier().fit(X, y)\n"
CHOICE = "kind: choice\ntitle: Pick\ngenerator: make.py\n"
FUNCTION = FILES["exercises/gini-function/exercise.yaml"]


def cohort(rows=600, seed=0, gap=2.5):
    rng = np.random.default_rng(seed)
    ill = np.arange(rows) % 2
    marker, age = (rng.normal(size=rows) + gap * ill).round(5), rng.uniform(30, 80, rows).round(3)
    return pd.DataFrame({"marker": marker, "age": age, "status": np.where(ill, "ill", "well")})


def model(slug, table, criterion="accuracy, at_least: 0.75", extra="", **code):
    target = "status, positive: ill" if "status" in table else "days"
    return {
        f"datasets/{slug}.csv": table.to_csv(index=False),
        f"exercises/{slug}/exercise.yaml": f"kind: model\ntitle: T\nprompt: P\n"
        f"data: {{file: datasets/{slug}.csv, target: {target}}}\n"
        f"criteria:\n  - {{metric: {criterion}}}\n{extra}",
    } | {f"exercises/{slug}/{name}.py": source for name, source in code.items()}


def listed(files):
    """The files, with a course.yaml that uses all their lessons and exercises."""
    exercises = [path.split("/")[1] for path in files if path.endswith("/exercise.yaml")]
    slugs = [path[8:-3] for path in files if path.endswith(".md")]
    homework = f"assignments: [{{slug: work, title: Work, exercises: {exercises}}}]\n" * bool(exercises)
    return {"course.yaml": f"slug: broken\ntitle: Broken\nlessons: {slugs}\n{homework}"} | files


def folder(files):
    return example(dict.fromkeys(FILES) | listed(files))


def written(path, files):
    for name, text in listed(files).items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


@pytest.fixture
def check(sandbox):
    return lambda files: check_course(folder(files), sandbox, FIXED_SECRET)


def holds(faults, *expected):
    """Exactly these faults: each a file, a line and a part of the message."""
    assert [(fault.file, fault.line) for fault in faults] == [each[:2] for each in expected], faults
    for fault, (*_, words) in zip(faults, expected, strict=True):
        assert words in fault.message


@pytest.mark.thorough
def test_a_sound_course_passes_and_says_what_it_is_doing(sandbox):
    steps = []
    report = check_course(example(), sandbox, FIXED_SECRET, steps.append)
    assert (report.errors, report.warnings, report.lessons, len(report.exercises)) == ([], [], 1, 10)
    assert any(step.startswith("Grading tumours (") for step in steps)


@pytest.mark.thorough
def test_the_sample_course_passes(samples, sandbox):
    report = check_course(on_disk(samples / "course"), sandbox, FIXED_SECRET)
    assert (report.errors, report.warnings) == ([], [])


def on_a_terminal(site, *arguments):
    """A command's exit code, its standard output, and what a terminal saw of its standard error."""
    (terminal, device), seen = pty.openpty(), b""
    command, env = site.command(*arguments), site.env | {"TERM": "xterm"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=device) as run:
        os.close(device)
        with suppress(OSError), os.fdopen(terminal, "rb", buffering=0) as screen:
            while chunk := screen.read(4096):
                seen += chunk
        output = run.stdout.read()
    return run.returncode, output, seen


@pytest.mark.thorough
def test_the_command_reports_faults_of_every_stage_in_one_run(tmp_path):
    files = {
        "lessons/one.md": "# One\n\n::: exercise tpyo\n:::\n\n::: lab tree-dept\n:::\n\n"
        "```python run\nx = 1\nprint(x / 0)\n```\n\n{{ peak }} and {{ trough }}\n",
        "exercises/typo/exercise.yaml": "kind: number\ntitle: T\nprompt: P\nanswer: 1\ndecimls: 2\n",
        "exercises/gini/exercise.yaml": FUNCTION,
        "exercises/gini/solution.py": GINI,
        "exercises/gini/starter.py": GINI,
    }
    code, output, seen = on_a_terminal(Site(tmp_path), "check", written(tmp_path / "course", files), "--json")
    report = json.loads(output)
    assert (code, report["lessons"]) == (1, 1) and re.search(rb"\(\d+ of \d+\)", seen)
    assert report["exercises"] == [{"slug": "gini", "kind": "function", "generated": False}]
    holds(
        [Fault(**error) for error in report["errors"]],
        ("exercises/gini/starter.py", 1, "The starter earns full marks"),
        ("exercises/typo/exercise.yaml", 5, "Did you mean `decimals`?"),
        ("lessons/one.md", 3, "Did you mean `typo`?"),
        ("lessons/one.md", 6, "Did you mean `tree-depth`?"),
        ("lessons/one.md", 11, "ZeroDivisionError"),
        ("lessons/one.md", 14, "makes no `peak`"),
        ("lessons/one.md", 14, "makes no `trough`"),
    )


def test_a_broken_course_yaml_hides_no_other_fault(check):
    report = check({"course.yaml": "slug: [", "lessons/one.md": "# One\n\n```python run\nprint(\n```\n"})
    holds(report.errors, ("course.yaml", 1, "Not valid YAML"), ("lessons/one.md", 4, "SyntaxError"))
    assert (report.lessons, report.warnings) == (1, [])


@pytest.mark.thorough
def test_generators_that_fail_on_some_seeds_only(check):
    def generator(slug, body):
        head = "from grader.questions import *\ndef generate(rng):\n    rare = rng.random() < 0.05\n"
        return {f"exercises/{slug}/exercise.yaml": CHOICE, f"exercises/{slug}/make.py": f"{head}    {body}\n"}

    options = "return Choice(prompt='P', options=[dict(text='a', correct=True), dict(text=%s)])"
    report = check(
        generator("crashes", options % "str(1 // (not rare))")
        | generator("repeats", options % "'a' if rare else 'b'")
        | generator("shapeless", "return {'kind': 'choice'}")
        | generator("sound", options % "'b'")
        | generator("unkeyed", "return Text(prompt='P', answers=['' if rare else 'a'])")
        | {"exercises/unkeyed/exercise.yaml": CHOICE.replace("choice", "text")}
    )
    holds(
        report.errors,
        ("exercises/crashes/make.py", 4, "ZeroDivisionError"),
        ("exercises/repeats/exercise.yaml", 3, "is repeated"),
        ("exercises/shapeless/make.py", 1, "options"),
        ("exercises/unkeyed/exercise.yaml", 3, "Its own key does not earn full marks"),
    )


def test_twins_are_generated_once_and_both_are_blamed(sandbox):
    twin = "kind: number\ntitle: T\ngenerator: trees.impurity\nparameters: {mesure: gini}\n"
    steps, files = [], {f"exercises/{slug}/exercise.yaml": twin for slug in "ab"}
    report = check_course(folder(files), sandbox, FIXED_SECRET, steps.append)
    holds(report.errors, *((path, 3, "no parameter `mesure`") for path in files))
    assert sum(step.startswith("Generating") for step in steps) == 1


@pytest.mark.thorough
def test_solutions_must_earn_full_marks_and_others_must_not(check):
    counter = "calls = []\ndef gini(counts):\n    calls.append(1)\n    return len(calls)\n"
    report = check(
        model("bare", cohort(seed=1))
        | model("crash", cohort(seed=2), solution="def train(X, y):\n    return X.nothing\n")
        | model("easy", cohort(seed=3), starter=GUESS, **{"wrong/stump": STUMP, "wrong/guess": GUESS})
        | model("files", cohort(seed=4), extra="accepts: [predictions]", solution=STUMP)
        | model("hard", cohort(seed=5), "accuracy, at_least: 0.99", solution=STUMP)
        | {"exercises/moody/exercise.yaml": FUNCTION.replace("[[0, 9]]", "[[0, 9]], visible: true")}
        | {"exercises/moody/solution.py": counter}
    )
    holds(
        report.errors,
        ("exercises/crash/solution.py", 2, "AttributeError"),
        ("exercises/easy/wrong/stump.py", 1, "earns full marks"),
        ("exercises/hard/solution.py", 1, "against 0.99"),
        ("exercises/moody/solution.py", 1, "earns 2 of 8 points"),
    )
    assert report.warnings == []


def test_a_hidden_row_that_another_exercise_trains_on(check):
    rows = cohort()
    ours = rows.assign(part=np.resize(["train", "train", "test", "test", "holdout", "holdout"], len(rows)))
    theirs = cohort(seed=1).assign(part=ours["part"])
    theirs.iloc[0, :3] = ours.iloc[4, :3]
    split = "split: {column: part}"
    report = check(model("a", ours, extra=split) | model("b", theirs.iloc[::-1], extra=split))
    holds(report.errors, ("exercises/a/exercise.yaml", 4, "training rows in `b`: 1."))


def test_ids_that_follow_the_split_are_never_published(check):
    def numbered(slug, seed, ids, accepts):
        rows = cohort(seed=seed).assign(id=ids, part=np.repeat(["train", "test", "holdout"], 200))
        files = model(slug, rows, extra=f"split: {{column: part}}\naccepts: [{accepts}]")
        path = f"exercises/{slug}/exercise.yaml"
        return files | {path: files[path].replace("target:", "id: id, target:")}

    blocks = np.arange(600).reshape(3, 200)
    in_order = np.random.default_rng(0).permuted(blocks, axis=1)
    in_turn = in_order % 200 * 3 + blocks // 200
    report = check(
        numbered("code", 1, in_order.ravel(), "code")
        | numbered("in-order", 2, in_order.ravel(), "predictions")
        | numbered("in-turn", 3, in_turn.ravel(), "predictions")
        | numbered("mixed", 4, np.random.default_rng(0).permutation(600), "predictions")
    )
    holds(
        report.errors,
        ("exercises/in-order/exercise.yaml", 4, "would show which rows are the holdout"),
        ("exercises/in-turn/exercise.yaml", 4, "would show which rows are the holdout"),
    )
    assert report.warnings == []


def test_a_copy_under_other_names_is_found_but_strangers_who_agree_are_not(check):
    def coarse(seed):
        return cohort(seed=seed).round({"marker": 1, "age": 0})

    assert check(model("a", coarse(1)) | model("b", coarse(2))).errors == []
    copy = cohort().rename(columns={"age": "years"}).iloc[:500]
    holds(
        check(model("a", cohort()) | model("b", copy)).errors,
        ("exercises/a/exercise.yaml", 4, "training rows in `b`"),
        ("exercises/b/exercise.yaml", 4, "training rows in `a`"),
    )


@pytest.mark.thorough
def test_a_threshold_that_other_seeds_miss(check):
    report = check(model("tight", cohort(), "accuracy, at_least: 0.875", solution=STUMP))
    assert report.errors == []
    holds(report.warnings, ("exercises/tight/exercise.yaml", 6, "of 20 other seeds"))


def test_a_holdout_that_cannot_tell_the_threshold_from_the_baseline(check):
    def stays(rows):
        return (
            cohort(rows, seed=rows).drop(columns="status").assign(days=np.random.default_rng(1).random(rows))
        )

    rare = cohort(seed=4, gap=1).query("status == 'well' or index < 30")
    report = check(
        model("auc", cohort(80, seed=1, gap=1), "auc, at_least: 0.65")
        | model("constant", cohort(seed=2), "accuracy, at_least: 0.4")
        | model("few", cohort(60, seed=3, gap=1), "accuracy, at_least: 0.7")
        | model("rare", rare, "sensitivity, at_least: 0.8")
        | model("stays", stays(70), "r2, at_least: 0.1")
        | model("stays-aplenty", stays(5000), "r2, at_least: 0.1")
    )
    holds(
        report.warnings,
        ("exercises/auc/exercise.yaml", 6, "too small to tell AUC 0.65"),
        ("exercises/constant/exercise.yaml", 6, "already meets"),
        ("exercises/few/exercise.yaml", 6, "holdout of 12 rows is too small"),
        ("exercises/rare/exercise.yaml", 6, "positive rows number 3"),
        ("exercises/stays/exercise.yaml", 6, "too small to tell R² 0.1"),
    )


def test_columns_that_give_the_hidden_target_away(check):
    rows, rng = cohort(), np.random.default_rng(9)
    ill, noise = rows["status"] == "ill", rng.random(len(rows))
    part = np.resize(["train", "train", "test", "test", "holdout", "holdout"], len(rows))
    leaky = rows.assign(
        part=part,
        biopsy=np.where(ill, noise, np.nan),
        cost=ill * 900 + noise * 100,
        planted=np.where(part == "train", ill, noise < 0.5).astype(int),
        treated=np.where(ill ^ (noise < 0.03), "yes", "no"),
    )
    stays = cohort(seed=1).drop(columns="status").assign(days=noise * 20, bill=np.exp(noise * 3))
    report = check(model("a", leaky, extra="split: {column: part}") | model("b", stays, "r2, at_least: 0.5"))
    holds(
        report.warnings,
        *(("exercises/a/exercise.yaml", 4, f"`{name}` gives") for name in ("biopsy", "cost", "treated")),
        ("exercises/b/exercise.yaml", 4, "`bill` gives"),
    )


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["iris", "breast_cancer", "wine"])
def test_strong_measurements_are_not_taken_for_leaks(name):
    data = DataSpec(sklearn=name, positive="malignant" if name == "breast_cancer" else None)
    for seed in range(30 if name == "iris" else 3):
        assert giveaways(build_dataset(sklearn_table(name), data, SplitSpec(), seed).problem(data)) == []


def test_a_question_that_rewards_guessing_and_files_that_nothing_uses(check):
    boxes = (
        "kind: choices\ntitle: T\nprompt: P\n"
        "options: [{text: a, weight: 0.5}, {text: b, weight: 0.5}, {text: c}]\n"
    )
    files = listed({"exercises/boxes/exercise.yaml": boxes}) | {
        "exercises/extra/exercise.yaml": FILES["exercises/exam-gini/exercise.yaml"],
        "exercises/spare/exercise.yaml": FILES["exercises/exam-gini/exercise.yaml"],
        "lessons/draft.md": "# Draft",
        "lessons/draft.py": "",
        "lessons/stray.py": "",
    }
    report = check(files)
    assert report.errors == []
    holds(
        report.warnings,
        ("course.yaml", 4, "uses `extra`, `spare`."),
        ("exercises/boxes/exercise.yaml", 1, "Ticking every box"),
        ("lessons/draft.md", 1, "does not list `draft`"),
        ("lessons/stray.py", 1, "does not list `stray`"),
    )


@pytest.mark.thorough
def test_load_refuses_errors_and_publishes_nothing(tmp_path, site):
    files = {"lessons/one.md": "# One\n\n```python run\nimport nothing\n```\n", "lessons/stray.py": ""}
    done = site.run("load", written(tmp_path, files), check=False)
    assert (done.returncode, "Published" in done.stdout) == (1, False)
    assert done.stderr.startswith("error: lessons/one.md, line 4: This snippet fails")
    assert "warning: lessons/stray.py, line 1: " in done.stderr and "Nothing was published" in done.stderr


def check_and_publish(files, sandbox, progress=lambda _: None):
    checked = check_for_site(files, sandbox, progress)
    if checked.report.errors:
        return None, checked.report
    commit(checked.course, checked.built)
    return Course.objects.get(slug=checked.course.slug), checked.report


def test_load_checks_only_what_changed(course, sandbox):
    steps, lesson = [], course.lessons.values("blocks", "sections", "files").get()
    changes = edited("exercises/irises/exercise.yaml", "Name the", "Give the")
    published, report = check_and_publish(example(changes), sandbox, steps.append)
    assert published == course and not report.errors
    tried = [
        step.partition(" (")[0]
        for step in steps
        if step.startswith(("Drawing", "Grading", "Generating", "Running"))
    ]
    assert tried == ["Grading irises"]
    assert published.lessons.values("blocks", "sections", "files").get() == lesson

    edition = published.edition
    published, report = check_and_publish(example({"exercises/gini-function/starter.py": GINI}), sandbox)
    course.refresh_from_db()
    assert published is None and course.edition == edition
    holds(report.errors, ("exercises/gini-function/starter.py", 1, "earns full marks"))


def test_load_tells_what_mending_did_to_the_rows(db, sandbox):
    check_and_publish(folder(model("a", cohort())), sandbox)
    published, report = check_and_publish(
        folder(model("a", pd.concat([cohort(), cohort(7, seed=1)]))), sandbox
    )
    assert published
    holds(report.warnings, ("exercises/a/exercise.yaml", 4, "too changed to recognise: 7."))


def test_load_warns_of_an_unlucky_split_and_refuses_a_weak_solution(db, sandbox):
    def load(threshold):
        files = model("tight", cohort(), f"accuracy, at_least: {threshold}", solution=STUMP)
        return check_and_publish(folder(files), sandbox)

    Course.objects.create(slug="broken", secret="unlucky-16")
    published, report = load(0.875)
    assert published
    holds(report.warnings, ("exercises/tight/solution.py", 1, "on this site's test rows"))
    published, report = load(0.99)
    assert published is None
    holds(report.errors, ("exercises/tight/solution.py", 1, "against 0.99"))

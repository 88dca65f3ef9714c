"""Flags on homework's models. Those on a competition's are tested with its hosting."""

import gc
import io

import numpy as np
import pandas as pd
import pytest

from courses.marks.flags import RETRAIN, look_at_new_finals
from courses.models.flags import Flag
from courses.tasks import TASKS
from exercises import queue
from exercises.context import GradingContext
from exercises.models import Job
from exercises.worker import WorkerPool
from grader.data.shipped import sklearn_table
from tests.courses.example import FILES, TREE

TUMOURS, BOOK = "trees/tumours", "/courses/example/gradebook/"
PUBLIC = sklearn_table("breast_cancer")
KNOWN = dict(zip(PUBLIC["mean area"] + PUBLIC["worst area"] * 1000, PUBLIC.target, strict=True))
PASTED_LABELS = f"""KNOWN = {KNOWN}
class Table:
    def predict(self, X): return [KNOWN[key] for key in X["mean area"] + X["worst area"] * 1000]
def train(X, y): return Table()"""
SOLUTION = TREE.format(depth="4, min_samples_leaf=7, criterion='entropy'")
RENAMED = SOLUTION.replace("X, y", "rows, labels").replace("    return", "    # My own work\n    return")


@pytest.fixture
def flagged(drain):
    def flagged():
        look_at_new_finals()
        drain()
        return sorted(Flag.objects.open().values_list("attempts__work__member__user__username", "kind"))

    return flagged


@pytest.mark.thorough
def test_pasted_labels_are_flagged_beside_the_mark_and_can_be_zeroed(
    student, classmate, instructor, graded, flagged
):
    graded(student, TUMOURS, PASTED_LABELS), graded(classmate, TUMOURS, TREE.format(depth=3))
    assert flagged() == [("student", "ahead"), ("student", "lookup")]
    mark, own = f"{BOOK}students/{student.member.pk}/trees/", "/courses/example/marks/trees/"
    assert instructor.page(BOOK).count(' flagged">') == 1
    assert "is 1.000 on the 142 test rows, where the solution gets" in instructor.page(mark)
    assert "Too good" not in student.page(own)

    zero = f"{BOOK}flags/zero/{student.work(TUMOURS).pk}/"
    assert instructor.client.post(zero, {"reason": "Looked up", "back": mark}).url == mark
    graded(student, TUMOURS, PASTED_LABELS + "\n# Again")
    assert (student.work(TUMOURS).provisional, flagged()) == (0, [])
    assert "Looked up" in student.page(own) and "no marks" in student.page(TUMOURS)
    instructor.client.post(zero, {"action": "restore"})
    assert student.work(TUMOURS).provisional == 1
    assert [(each.before, each.after) for each in student.member.changes.order_by("pk")] == [(10, 0), (0, 10)]


def test_runs_on_shuffled_labels_take_no_slot_that_a_student_waits_for(student, classmate, graded, sandbox):
    graded(student, TUMOURS, TREE.format(depth=3))
    look_at_new_finals()
    queue.perform(queue.claim(), sandbox, TASKS)
    classmate.send(TUMOURS, SOLUTION)
    Job.objects.filter(task="grade").update(priority=Job.Priority.SLOW)
    pool = WorkerPool(sandbox, 1, TASKS, [])
    pool._owed_to_background = 30
    assert pool._claim().task == "grade" and pool._claim() is None
    assert WorkerPool(sandbox, 1, TASKS, [])._claim().task == RETRAIN


@pytest.mark.thorough
def test_a_finished_check_holds_no_data_set_beyond_the_cache(student, graded, flagged):
    def contexts():
        gc.collect()
        return sum(type(each) is GradingContext for each in gc.get_objects())

    graded(student, TUMOURS, PASTED_LABELS)
    before = contexts()
    assert flagged()
    assert contexts() <= before


@pytest.mark.thorough
def test_the_pasted_solution_is_flagged_and_a_dismissal_lasts(
    publish, student, classmate, assistant, graded, flagged, drain
):
    publish({"exercises/tumours/solution.py": SOLUTION})
    graded(student, TUMOURS, f"# Mine\n{SOLUTION}"), graded(classmate, TUMOURS, RENAMED)
    assert flagged() == [("classmate", "solution"), ("student", "solution")]
    page = assistant.page(f"{BOOK}flags/")
    assert "word for word" in page and "apart from names and comments" in page
    flag = Flag.objects.get(attempts__work__member=student.member)
    assert assistant.client.post(f"{BOOK}flags/{flag.pk}/", {"back": "//example.org"}).url == f"{BOOK}flags/"
    assistant.client.post(f"{BOOK}flags/")
    assert flagged() == [("classmate", "solution")]
    assert student.work(TUMOURS).provisional == 1


@pytest.mark.thorough
def test_prediction_files_with_public_labels_are_flagged_even_with_a_few_mistakes(
    publish, student, classmate, graded, flagged
):
    path = "exercises/tumours/exercise.yaml"
    spec = FILES[path].rpartition("  - {metric: generalization_gap")[0] + "accepts: [predictions]\n"
    publish({path: spec, "exercises/tumours/solution.py": TREE.format(depth=1)})
    rows = pd.read_csv(io.BytesIO(student.client.get(f"{student.url(TUMOURS)}files/predict.csv").content))
    labels = (rows["mean area"] + rows["worst area"] * 1000).map(KNOWN)
    for person in (student, classmate):
        sent = rows[["id"]].assign(target=np.where(rows.index % 120, labels, "benign"))
        graded(person, TUMOURS, sent.to_csv(index=False), "answers.csv")
    assert flagged() == [(name, kind) for name in ("classmate", "student") for kind in ("ahead", "alike")]

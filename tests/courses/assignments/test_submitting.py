import io
import json
import re

import pandas as pd
import pytest
from django.test import Client
from django.utils import timezone

from courses.people.tokens import new_token
from exercises import queue, submissions
from exercises.models import Submission
from tests.courses.example import FILES, GINI, SOLUTION, TREE, edited

TUMOURS = "trees/tumours"


def test_a_submission_is_queued_and_then_graded_on_the_test_rows(student, drain):
    response = student.send(TUMOURS, SOLUTION)
    assert student.result(response.json()["id"])["state"] == "queued"
    drain()
    result = student.result(response.json()["id"])
    assert (result["state"], result["verdict"], result["max_score"]) == ("done", "graded", 10)
    assert result["provisional_score"] > 9
    assert sum(result["rows"].values()) == 569
    assert set(result["metrics"]) == {"train", "test"}


def test_a_function_is_scored_at_once_with_a_hint_for_each_hidden_failure(student, graded):
    assert graded(student, "trees/gini-function", GINI)["score"] == 8
    two_classes = "def gini(c):\n    print(c)\n    return 2 * c[0] * c[1] / sum(c) ** 2"
    result = graded(student, "trees/gini-function", two_classes)
    assert result["score"] == 6
    assert "7013" not in json.dumps(result)
    assert "three classes" in student.page("trees/gini-function")
    assert "8 / 8" in student.page("trees")


def test_a_failure_that_every_case_shares_is_told_once(student, graded):
    graded(student, "trees/gini-function", "def gini(c):\n    raise NotImplementedError('to do')")
    assert student.page("trees/gini-function").count("Traceback") == 1


def test_a_running_job_is_asked_after_more_often_than_one_that_is_queued(student, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    sent = student.send(TUMOURS, SOLUTION).json()["id"]
    time_machine.shift(5)
    queued = student.result(sent)
    assert "No grader is running" in student.page(TUMOURS)
    queue.claim()
    running = student.result(sent)
    assert (queued["state"], running["state"]) == ("queued", "running")
    assert 0 < running["ask_again_ms"] < 250 < queued["ask_again_ms"] <= 2000


def test_the_history_is_numbered_from_ones_own_first_and_gives_the_test_figures(student, classmate, graded):
    graded(classmate, TUMOURS, SOLUTION)
    accuracy = graded(student, TUMOURS, SOLUTION)["metrics"]["test"]["accuracy"]
    page = student.page(TUMOURS)
    assert "No. 1 ·" in page
    assert f"<small>Accuracy {accuracy:.1%} · Sensitivity" in page


def test_a_near_miss_is_not_rounded_on_to_its_goal(student, graded, publish):
    accuracy = graded(student, TUMOURS, SOLUTION)["metrics"]["test"]["accuracy"]
    path = "exercises/tumours/exercise.yaml"
    publish(
        {path: re.sub(r"(accuracy, at_least:) [\d.]+", rf"\1 {accuracy + 0.00009}", FILES[path], count=1)}
    )
    graded(student, TUMOURS, SOLUTION)
    assert re.search(r"Accuracy <strong>\d+\.\d\d+%</strong>.*?Points start at", student.page(TUMOURS), re.S)


def test_a_score_records_what_reproduces_it_and_the_same_code_repeats_it(student, graded):
    unseeded = (
        "from sklearn.ensemble import ExtraTreesClassifier as E\ndef train(X, y): return E(2).fit(X, y)"
    )
    first, second = (graded(student, TUMOURS, unseeded) for _ in range(2))
    assert first["metrics"] == second["metrics"]
    assert first["provenance"]["version"] == student.work(TUMOURS).exercise.version_id
    assert {"data", "seed", "scikit-learn", "numpy"} <= first["provenance"].keys()
    assert student.course.secret not in json.dumps(first)


@pytest.mark.parametrize(
    ("source", "verdict", "says"),
    [
        ("def trian(X, y): pass", "invalid", "trian"),
        ("def train(X, y):\n    return (", "invalid", "line 2"),
        ("def train(X, y):\n    return X['nothing']", "error", "KeyError"),
    ],
)
def test_what_never_reaches_hidden_rows_costs_no_attempt(student, graded, source, verdict, says):
    result = graded(student, TUMOURS, source)
    assert result["verdict"] == verdict
    assert says in result["message"] + result["output"]
    assert "3 attempts left" in student.page(TUMOURS)


def test_a_failure_on_hidden_rows_spends_the_attempt(student, graded):
    source = """
class Model:
    def __init__(self, y): self.y = y
    def predict(self, X):
        if len(X) != len(self.y): raise ValueError(X.to_csv())
        return self.y
def train(X, y): return Model(y)"""
    result = graded(student, TUMOURS, source)
    assert (result["verdict"], result["provisional_score"]) == ("error", None)
    assert "radius" not in json.dumps(result)
    assert "2 attempts left" in student.page(TUMOURS)


def test_submissions_that_wait_hold_their_attempts(student, drain):
    assert [student.send(TUMOURS, "def train(:").status_code for _ in range(4)] == [202, 202, 202, 429]
    drain()
    assert student.send(TUMOURS, SOLUTION).status_code == 202


def test_run_is_free_and_touches_nothing_hidden(student, classmate, drain):
    waiting = student.press(f"/work/{student.work(TUMOURS).pk}/send/", source=SOLUTION, _action="run")
    url = waiting.context["outcome"]["url"]
    drain()
    assert "Training rows" in student.page(url)
    assert "Hidden test" not in student.page(url)
    assert "3 attempts left" in student.page(TUMOURS)
    assert classmate.client.get(url).status_code == 404


def test_a_double_click_or_a_repeated_request_counts_once(student):
    work = student.work(TUMOURS)
    for _ in range(2):
        student.press(f"/work/{work.pk}/send/", source=SOLUTION, _action="submit", _nonce="page")
    student.api.defaults["HTTP_IDEMPOTENCY_KEY"] = "first try"
    assert student.send(TUMOURS, SOLUTION).json()["id"] == student.send(TUMOURS, SOLUTION).json()["id"]
    assert work.attempts.count() == 2


def test_the_whole_of_the_due_minute_is_on_time_even_if_grading_is_later(student, at, drain):
    at("2099-02-01 23:59:40")
    sent = student.send(TUMOURS, SOLUTION).json()
    at("2099-02-02 00:00:00")
    late = student.send(TUMOURS, SOLUTION)
    assert late.status_code == 403
    assert "1 Feb 2099, 23:59 EST" in late.json()["message"]
    drain()
    assert student.result(sent["id"])["score"] > 9


def test_a_daily_quota_resets_at_midnight_in_the_course_zone(student, publish, at):
    publish(edited("course.yaml", "attempts: 3", "submissions_per_day: 1"))
    statuses = []
    for moment in ("2098-05-01 18:00", "2098-05-01 23:59:59", "2098-05-02 00:00"):
        at(moment)
        statuses.append(student.send(TUMOURS, SOLUTION).status_code)
    assert statuses == [202, 429, 202]


def test_an_oversized_file_is_refused_with_the_limit(student, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_UPLOAD_MB", 1)
    response = student.send(TUMOURS, b"#" * (2**20 + 1))
    assert (response.status_code, response.json()["message"]) == (413, "A file can be at most 1 MB.")
    declared = student.api.post(f"/api{student.url(TUMOURS)}submissions", CONTENT_LENGTH=str(2**30))
    assert declared.status_code == 413


def test_only_the_student_and_the_staff_reach_a_submission(student, classmate, outsider, assistant):
    number = student.send(TUMOURS, SOLUTION).json()["id"]
    for person, status in ((student, 200), (assistant, 200), (classmate, 404), (outsider, 404)):
        assert person.api.get(f"/api/submissions/{number}").status_code == status
        for url in (f"/submissions/{number}/", f"/submissions/{number}/file"):
            assert person.client.get(url).status_code == status
    assert Client().get(f"/api/submissions/{number}").status_code == 401
    assert outsider.send(TUMOURS, SOLUTION).status_code == 404
    assert "message" in outsider.send(TUMOURS, SOLUTION).json()


def test_an_assignment_is_shut_until_it_opens(student, instructor, at):
    assert student.client.get(student.url("later/node-gini")).status_code == 404
    assert "Opens Thu 15 Jan 2099, 00:00 EST" in student.page("/courses/example/")
    assert "Gini impurity" in instructor.page("later/node-gini")
    at("2099-01-15 00:00")
    assert "Gini impurity" in student.page("later/node-gini")


def test_the_download_is_what_the_code_is_trained_on(student, graded):
    table = pd.read_csv(io.BytesIO(student.client.get(student.url(TUMOURS) + "files/train.csv").content))
    printing = TREE.format(depth=1).replace(
        "    return", "    print(len(X), round(X.sum().sum(), 3))\n    return"
    )
    total = table.drop(columns="target").sum().sum()
    assert graded(student, TUMOURS, printing)["output"].strip() == f"{len(table)} {round(total, 3)}"


def test_what_a_student_writes_stays_text(student, graded):
    result = graded(student, TUMOURS, "print('<b>loud</b>')\n" + SOLUTION, name='<i>"x.py')
    page = student.page(f"/submissions/{result['id']}/")
    assert "&lt;b&gt;loud" in page
    assert "<b>loud" not in page
    assert "<i>" not in page


def test_a_token_that_was_typed_into_the_work_is_not_stored(student, graded):
    token = new_token(student.user)
    assert graded(student, "trees/gini-function", f"TOKEN = '{token}'\n{GINI}")["score"] == 8
    work = student.work("trees/gini-function")
    student.press(f"/work/{work.pk}/send/", source=f"TOKEN = '{token}'\n{GINI}", _action="run")
    stored = [bytes(submission.content) for submission in Submission.objects.all()]
    assert [(b"fw_removed" in each, token.encode() in each) for each in stored] == [(True, False)] * 2

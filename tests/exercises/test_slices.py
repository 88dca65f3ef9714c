"""Quick work never waits behind slow work, and what is no longer wanted stops."""

import re

import pytest
from django.db.models.functions import Now

from courses.tasks import TASKS
from exercises import queue
from exercises.models import Job, Submission, Worker
from tests.courses.example import FILES, GINI, SOLUTION
from tests.courses.gradebook.pages import said, text
from tests.sites import eventually

FUNCTION, MODEL = "trees/gini-function", "trees/tumours"
LOOP = "while True: pass\n"
BUSY = "import time\nstart = time.process_time()\nwhile time.process_time() < start + {}: pass\n"
LOOPS_ON_HIDDEN_CASES = GINI.replace("\n", "\n    while counts == [4, 4, 4]: pass\n", 1)


@pytest.fixture(autouse=True)
def _before_any_deadline(at):
    at("2099-01-20 10:00")


@pytest.fixture
def first_slice(sandbox, monkeypatch):
    """Give the next job its slice on a worker whose slots are all busy, and return whether it ended."""
    monkeypatch.setattr(queue, "SLICE_SECONDS", 0.15)
    return lambda: queue.perform(queue.claim(), sandbox, TASKS, lambda _: False)


def run(person, source):
    page = person.press(f"/work/{person.work(FUNCTION).pk}/send/", source=source, _action="run")
    return re.search(r'hx-get="(/runs/\d+/)"', page.content.decode())[1]


@pytest.mark.thorough
def test_a_slow_job_steps_aside_and_then_gets_the_same_result(student, classmate, first_slice, drain):
    slow = student.send(FUNCTION, BUSY.format(0.3) + GINI).json()["id"]
    assert not first_slice()
    quick = classmate.send(FUNCTION, GINI).json()["id"]
    own = student.send(MODEL, SOLUTION).json()["id"]
    assert [queue.claim().subject for _ in range(3)] == [str(quick), str(own), str(slow)]
    queue.hand_back(Job.objects.all())
    drain()
    assert student.result(slow)["score"] == classmate.result(quick)["score"] == 8
    assert "2 attempts left" in student.page(FUNCTION)


def test_one_exercises_submissions_are_graded_in_order(student, first_slice, at):
    slow = student.send(FUNCTION, LOOP + GINI).json()["id"]
    later = student.send(FUNCTION, GINI).json()["id"]
    assert not first_slice()
    assert (queue.claim().subject, queue.claim()) == (str(slow), None)
    Worker.objects.create(name="test", slots=1, seen_at=Now())
    at("2099-01-20 10:01")
    assert "Waiting for your earlier submission" in said(student, f"/submissions/{later}/")


def test_the_page_says_how_long_a_slow_job_waits(student, classmate, first_slice, at):
    numbers = [person.send(FUNCTION, LOOP + GINI).json()["id"] for person in (classmate, student)]
    assert not any([first_slice(), first_slice()])
    at("2099-01-20 10:01")
    assert "No grader is running" in said(student, f"/submissions/{numbers[1]}/")
    Worker.objects.create(name="test", slots=2, seen_at=Now(), slow_seconds=180)
    assert "number 2 in the queue. It should start in about 3 minutes" in said(student, FUNCTION)
    assert (student.result(numbers[1])["place"], student.result(numbers[1])["wait_seconds"]) == (2, 180)


def test_a_new_run_replaces_the_old_and_a_submission_replaces_that(student, sandbox, drain):
    first = run(student, LOOP + GINI)
    running = queue.claim()
    second = run(student, LOOP + GINI)
    # It would loop for 30 s if nothing stopped it.
    assert queue.perform(running, sandbox, TASKS)
    number = student.send(FUNCTION, GINI).json()["id"]
    assert list(Job.objects.values_list("subject", flat=True)) == [str(number)]
    assert all("you sent something newer" in said(student, url) for url in (first, second))


def test_a_run_is_cancelled_with_no_worker(student):
    url = run(student, LOOP + GINI)
    assert "You cancelled this" in text(student.press(f"{url}cancel/").content.decode())
    assert not Job.objects.exists()


@pytest.mark.parametrize("is_running", [False, True])
def test_cancelling_is_free_before_hidden_data(student, sandbox, drain, is_running):
    number = student.send(FUNCTION, GINI).json()["id"]
    job = is_running and queue.claim()
    student.press(f"/submissions/{number}/cancel/")
    queue.perform(job or queue.claim(), sandbox, TASKS)
    assert (student.result(number)["verdict"], student.result(number)["cases"]) == ("cancelled", [])
    assert "3 attempts left" in student.page(FUNCTION)


def test_a_slice_that_met_hidden_data_cannot_be_cancelled_for_free(student, first_slice, drain, monkeypatch):
    monkeypatch.setattr(queue, "SLICE_SECONDS", 0.4)
    number = student.send(FUNCTION, LOOPS_ON_HIDDEN_CASES).json()["id"]
    assert not first_slice()
    assert student.api.post(f"/api/submissions/{number}/cancel").status_code == 202
    drain()
    assert "spent an attempt" in student.result(number)["message"]
    assert "2 attempts left" in student.page(FUNCTION)


def test_a_file_of_the_wrong_type_is_refused_in_the_answer_and_not_stored(student):
    answer = student.send(MODEL, bytes(3 << 20), "holiday.mp4").json()
    assert (answer["state"], answer["verdict"]) == ("done", "invalid")
    assert "takes .py, .ipynb files" in answer["message"]
    assert (Job.objects.exists(), Submission.objects.get(pk=answer["id"]).content) == (False, b"")
    assert "3 attempts left" in student.page(MODEL)


@pytest.mark.thorough
def test_sleep_has_one_allowance_for_the_whole_job(student, publish, graded):
    path = "exercises/tumours/exercise.yaml"
    publish({path: re.sub("limits: .*", "limits: {cpu_seconds: 0.5}", FILES[path])})
    # Each sleep alone is within the limit and its margin.
    sleeper = "import time\ntime.sleep(0.8)\n" + re.sub(
        r"(def train.*\n)", r"\1    time.sleep(0.8)\n", SOLUTION
    )
    assert "slept for too long" in graded(student, MODEL, sleeper)["message"]


@pytest.mark.thorough
def test_a_real_worker_runs_quick_work_while_every_slot_loops(example_site):
    with example_site().serving("--workers", 1) as site:
        *loopers, other = map(site.client, site.enrol("example", "one", "two", "three"))
        loops = [api.send("example/own-pace/irises", LOOP + SOLUTION)[1]["id"] for api in loopers]
        slow = (
            "from exercises.models import Job; print(Job.objects.filter(priority=Job.Priority.SLOW).count())"
        )
        eventually(lambda: site.script(slow) == "2\n")
        assert other.graded("example/own-pace/irises", SOLUTION)["verdict"] == "graded"
        for api, number in zip(loopers, loops, strict=True):
            api.request("POST", f"/api/submissions/{number}/cancel")
        assert [api.result(n)["verdict"] for api, n in zip(loopers, loops, strict=True)] == ["cancelled"] * 2


def test_a_restart_that_fails_early_does_not_undo_what_its_first_slice_saw(student, drain):
    number = student.send(FUNCTION, "def gini(counts): ...\nraise SystemExit").json()["id"]
    Job.objects.update(has_met_hidden_data=True)
    drain()
    assert student.result(number)["spends_attempt"]
    assert "2 attempts left" in student.page(FUNCTION)

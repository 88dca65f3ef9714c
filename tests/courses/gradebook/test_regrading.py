import re

import pytest

from courses.gradebook import regrades
from courses.models import Attempt
from courses.tasks import TASKS
from exercises import queue
from exercises.models import Job, Submission
from tests.courses.example import FILES, GINI, SOLUTION, TREE, edited
from tests.courses.gradebook.pages import BOOK, EXAM, MARKS, answer, option, post, right, row_of, said, sit
from tests.courses.marking.pages import next_answer, release

REGRADES = f"{BOOK}regrades/"
BY_HAND, COUNT = "exercises/gini-by-hand/exercise.yaml", "exercises/exam-count/generator.py"
NEW_KEY = edited(BY_HAND, "0.444444", "0.5")
TWO_CLASSES = "def gini(counts):\n    share = counts[0] / sum(counts)\n    return 2 * share * (1 - share)\n"


@pytest.fixture(autouse=True)
def _before_any_deadline(at):
    at("2099-01-20 10:00")


@pytest.fixture
def preview(course, instructor, drain):
    """Preview an exercise's regrade, and return the address of its page."""

    def preview(slug, wait=True, **fields):
        item = course.exercises.get(slug=slug).items.get()
        url = instructor.client.post(f"{REGRADES}preview/", {"item": item.pk, **fields})["Location"]
        if wait:
            drain()
        return url

    return preview


@pytest.fixture
def apply(instructor, drain):
    def apply(url, **fields):
        post(instructor, url, reason="It was wrong.", **fields)
        drain()

    return apply


@pytest.mark.thorough
@pytest.mark.parametrize(("fields", "kept"), [({}, 0), ({"never_lower": "on"}, 1)])
def test_a_mended_key_is_previewed_then_applied(
    student, classmate, instructor, publish, preview, fields, kept
):
    def marks():
        return [float(row_of(person, instructor)["Trees"]) for person in (student, classmate)]

    answer(student, "trees/gini-by-hand", answer="4/9")
    answer(classmate, "trees/gini-by-hand", answer="0.5")
    publish(NEW_KEY)
    assert "1 exercise has changed" in said(instructor, BOOK)
    url = preview("gini-by-hand")
    assert "Would rise 1 Would fall 0 Would stay 1" in said(instructor, url)
    page = said(instructor, f"{url}?exact")
    assert "Would rise 1 Would fall 1 Would stay 0" in page
    assert re.search("Test student Trees 1 → 0 .*Test classmate Trees 0 → 1", page)
    assert marks() == [1, 0]
    assert "Applied to 2 students" in post(instructor, url, reason="It was wrong.", **fields)
    assert marks() == [kept, 1]
    assert re.search("was regraded.*0 → 1", said(classmate, MARKS))
    assert "1 attempt" in said(classmate, "trees")
    assert "has changed" not in said(instructor, BOOK)
    assert instructor.client.post(url, {"reason": "Twice"}).status_code == 409


def test_a_mark_that_is_kept_says_so_and_is_no_right_answer(student, instructor, publish, preview, apply):
    answer(student, "trees/gini-by-hand", answer="4/9")
    publish(NEW_KEY)
    apply(preview("gini-by-hand"), never_lower="on")
    card = said(student, "trees/gini-by-hand")
    assert re.search(r"You keep 1 of 1 point\. Regraded\. .* The key has changed", card)
    assert not re.search("Correct\\.|Right answer|Show solution", card)
    figures = said(instructor, "/courses/example/insight/assignments/trees/exercises/gini-by-hand/")
    assert "First try 0%" in figures
    assert "Wrong 1" in figures


@pytest.mark.thorough
@pytest.mark.parametrize(("changed", "mark"), [({}, "4.25"), ({"first": option("Scoring")}, "3.25")])
def test_unchanged_answers_keep_their_marks_on_the_same_paper(
    student, instructor, publish, preview, apply, at, changed, mark
):
    first = "exercises/exam-first/exercise.yaml"
    essay = {"exercises/exam-why/exercise.yaml": "kind: essay\ntitle: Why?\nprompt: Say why.\npoints: 5"}
    essay |= edited("course.yaml", "      - exam-count\n", "      - exam-why\n")
    publish(essay)
    sit(student, first=option("Splitting the rows"), why="Because.")
    at("2099-04-02 10:00")
    next_answer(instructor, "midterm/exam-why").send(points="3.25", comment="Thin.")
    release(instructor, "midterm")
    key = FILES[first].replace(", correct: true", "").replace("Training", "Training, correct: true")
    publish(essay | {first: key})
    apply(preview("exam-first"), never_lower="on")
    assert row_of(student, instructor)["Midterm"] == "4.25"
    post(instructor, f"{BOOK}time/midterm/", students="student", day="2099-04-09", resit="same")
    at("2099-04-03 10:00")
    sit(student, **changed)
    assert row_of(student, instructor)["Midterm"] == mark
    assert "waiting to be marked" not in said(instructor, BOOK)
    at("2099-04-10 10:00")
    paper = said(student, EXAM)
    assert ("Thin." in paper, "keeps its earlier mark" in paper) == (True, not changed)


@pytest.mark.thorough
@pytest.mark.parametrize(("fields", "mark"), [({"never_lower": "on"}, 1), ({}, 0)])
def test_a_regrade_during_a_resit_of_the_same_paper(
    student, instructor, publish, preview, apply, at, fields, mark
):
    first = "exercises/exam-first/exercise.yaml"
    sit(student, first=option("Splitting the rows"))
    at("2099-04-02 10:00")
    post(instructor, f"{BOOK}time/midterm/", students="student", day="2099-04-09", resit="same")
    at("2099-04-03 10:00")
    sit(student, hand_in=False)
    publish(
        {first: FILES[first].replace(", correct: true", "").replace("Training", "Training, correct: true")}
    )
    apply(preview("exam-first"), **fields)
    post(student, f"{EXAM}hand-in/")
    assert float(row_of(student, instructor)["Midterm"]) == mark


def test_a_reason_is_held_like_a_key_on_open_homework(student, publish, preview, apply, at):
    def told():
        pages = ("trees/gini-by-hand", MARKS, f"{MARKS}trees/")
        return {"It was wrong." in said(student, page) for page in pages}

    answer(student, "trees/gini-by-hand", answer="4/9")
    publish(NEW_KEY)
    apply(preview("gini-by-hand"))
    assert told() == {False}
    at("2099-03-20 10:00")
    assert told() == {True}


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("criterion", "runs"), [("accuracy, at_least: 0.999,", 0), ("auc, at_least: 0.999,", 1)]
)
def test_a_model_is_run_again_only_if_its_stored_predictions_will_not_do(
    student, classmate, publish, graded, preview, apply, monkeypatch, criterion, runs
):
    source, ran, grade = TREE.format(depth=1), [], regrades.grade
    number = graded(student, "trees/tumours", source)["id"]
    publish(edited("exercises/tumours/exercise.yaml", "accuracy, at_least: 0.9,", criterion))
    monkeypatch.setattr(regrades, "grade", lambda *arguments: ran.append(1) or grade(*arguments))
    apply(preview("tumours"))
    fresh = graded(classmate, "trees/tumours", source)["id"]
    old, new = (Submission.objects.get(pk=key) for key in (number, fresh))
    assert old.result.model_dump(exclude={"notes"}) == new.result.model_dump(exclude={"notes"})
    assert (len(ran), bytes(old.predictions)) == (runs, bytes(new.predictions))


def test_code_graded_between_the_preview_and_applying_is_regraded_too(
    student, publish, graded, preview, apply, sandbox
):
    graded(student, "trees/gini-function", TWO_CLASSES)
    late = student.send("trees/gini-function", TWO_CLASSES).json()["id"]
    running = queue.claim()
    publish(edited("exercises/gini-function/exercise.yaml", "[[4, 4, 4]]", "[[4, 4]]"))
    url = preview("gini-function")
    queue.perform(running, sandbox, TASKS)
    assert student.result(late)["score"] == 6
    apply(url)
    assert student.result(late)["score"] == 8


def test_answers_sent_after_the_preview_and_after_the_regrade_get_the_new_key(
    student, classmate, instructor, publish, preview, apply
):
    answer(student, "trees/gini-by-hand", answer="0.1")
    answer(classmate, "trees/gini-by-hand", answer="unreadable, so only a draft")
    publish(NEW_KEY)
    url = preview("gini-by-hand")
    answer(student, "trees/gini-by-hand", answer="0.5")
    apply(url)
    assert row_of(student, instructor)["Trees"] == "1.0"
    assert "Correct." in answer(classmate, "trees/gini-by-hand", answer="0.5")


def test_a_question_that_has_itself_changed_is_refused(student, instructor, publish, preview, apply):
    answer(student, "trees/gini-by-hand", answer="0.5")
    publish({BY_HAND: NEW_KEY[BY_HAND].replace("benign", "harmless")})
    page = said(instructor, preview("gini-by-hand"))
    assert "1 student cannot be regraded. Its wording has changed." in page
    assert "Apply the regrade" not in page
    apply(preview("gini-by-hand", reworded=""))
    assert row_of(student, instructor)["Trees"] == "1.0"


def test_a_preview_is_void_once_the_exercise_changes_again(student, instructor, publish, preview):
    answer(student, "trees/gini-by-hand", answer="0.5")
    publish(NEW_KEY)
    url = preview("gini-by-hand")
    publish(edited(BY_HAND, "0.444444", "0.6"))
    assert instructor.client.post(url, {"reason": "Why"}).status_code == 404


@pytest.mark.thorough
def test_an_exam_is_regraded_from_its_seeds_and_tells_nothing_until_release(
    student, instructor, publish, preview, apply, at
):
    sit(student, count=lambda question: str(question.answer + 1), first=option("Training"))
    choice = FILES["exercises/exam-first/exercise.yaml"].replace(", correct: true", "")
    choice = choice.replace("  - {text: Training}\n", "").replace(
        "options:\n", "options:\n  - {text: Training, correct: true}\n"
    )
    mended = {"exercises/exam-first/exercise.yaml": choice}
    publish(mended | edited(COUNT, "100, 900", "1000, 9000"))
    assert "The numbers in it have changed" in said(instructor, preview("exam-count", reworded=""))
    publish(mended | edited(COUNT, "ill + well,", "ill + well + 1,"))
    apply(preview("exam-count"))
    apply(preview("exam-first"))
    assert "regraded" not in said(student, MARKS) + said(student, f"{MARKS}midterm/")
    at("2099-04-02 10:00")
    assert "2 / 3" in said(student, EXAM)
    assert "1 → 2" in said(student, MARKS)


def test_a_running_exam_takes_the_mended_key(student, instructor, publish, preview, apply, at):
    sit(student, hand_in=False, count=right)
    publish(edited(COUNT, "ill + well,", "ill + well + 1,"))
    apply(preview("exam-count"))
    post(student, f"{EXAM}hand-in/")
    at("2099-04-02 10:00")
    assert float(row_of(student, instructor)["Midterm"]) == 0


def test_code_is_rerun_behind_live_work_on_every_slot(
    student, classmate, instructor, publish, graded, preview, apply, sandbox, drain
):
    number = graded(student, "trees/gini-function", TWO_CLASSES)["id"]
    graded(classmate, "trees/gini-function", GINI)
    publish(edited("exercises/gini-function/exercise.yaml", "[[4, 4, 4]]", "[[4, 4]]"))
    drain()
    url = preview("gini-function", wait=False)
    assert instructor.client.post(url, {"reason": "Too soon"}).status_code == 409
    queue.perform(queue.claim(), sandbox, TASKS)
    student.send("trees/gini-function", "def gini(counts): return 0.375")
    jobs = [queue.claim() for _ in range(3)]
    assert [job.task for job in jobs] == ["grade", "regrade", "regrade"]
    for job in jobs:
        queue.perform(job, sandbox, TASKS)
    assert student.result(number)["score"] == 6
    apply(url)
    assert student.result(number)["score"] == 8
    assert "Regraded." in said(student, f"/submissions/{number}/")
    assert "1 attempt left" in said(student, "trees/gini-function")


@pytest.mark.thorough
def test_an_attempt_that_now_fails_stays_spent(student, instructor, publish, graded, preview, apply):
    graded(
        student,
        "trees/gini-function",
        TWO_CLASSES.replace("    share", "    assert len(counts) == 2\n    share", 1),
    )
    path = "exercises/gini-function/exercise.yaml"
    publish(
        edited(path, "function: gini", "function: impurity")
        | edited(path.replace("exercise.yaml", "solution.py"), "gini", "impurity")
    )
    assert "no longer takes what was sent" in said(instructor, preview("gini-function"))
    publish(edited(path, "[[1, 3]]", "[[1, 3, 1]]"))
    apply(preview("gini-function"))
    assert "2 attempts left" in said(student, "trees/gini-function")
    assert float(row_of(student, instructor)["Trees"] or 0) < 6


def test_a_models_regrade_shows_nothing_of_a_locked_holdout(
    student, instructor, publish, graded, preview, apply, at
):
    before = graded(student, "trees/tumours", TREE.format(depth=1))
    publish(edited("exercises/tumours/exercise.yaml", "at_least: 0.9,", "at_least: 0.999,"))
    url = preview("tumours")
    shown = re.search(r"Test student Trees (\S+) → (\S+)", said(instructor, f"{url}?exact"))
    apply(url)
    after = student.result(before["id"])
    assert after["score"] is None
    assert "holdout" not in after["metrics"]
    expected = [before["provisional_score"], after["provisional_score"]]
    assert list(map(float, shown.groups())) == pytest.approx(expected, abs=0.0051)
    at("2099-02-02 10:00")
    final = student.result(before["id"])["score"]
    assert float(row_of(student, instructor)["Trees"]) == pytest.approx(final, abs=0.0051)


@pytest.mark.thorough
def test_a_final_whose_holdout_was_seen_stays_final(student, instructor, publish, graded, preview, apply, at):
    first = graded(student, "trees/tumours", SOLUTION)["id"]
    second = graded(student, "trees/tumours", TREE.format(depth=1))["id"]
    # On the easier criteria they tie, and a tie would go to the later one.
    Attempt.objects.filter(pk=second).update(provisional=0)
    student.member.works.update(final=first)
    at("2099-02-02 10:00")
    easy = re.sub(r"at_least: [\d.]+", "at_least: 0.5", FILES["exercises/tumours/exercise.yaml"])
    publish({"exercises/tumours/exercise.yaml": easy.replace("at_most: 0.1", "at_most: 0.5")})
    apply(preview("tumours"))
    assert [student.result(number)["provisional_score"] for number in (first, second)] == [10, 10]
    assert [student.result(number)["score"] for number in (first, second)] == [10, None]


def test_staff_rerun_what_a_fault_of_ours_ended_as_of_when_it_came(student, assistant, drain, at):
    number = student.send("trees/gini-function", GINI).json()["id"]
    Job.objects.filter(task="grade").update(tries=queue.MAX_TRIES)
    drain()
    assert student.result(number)["verdict"] == "platform_error"
    at("2099-02-10 10:00")
    assert "Being graded" in post(assistant, f"{REGRADES}rerun/{number}/")
    drain()
    assert student.result(number)["score"] == 8
    assert re.search("graded again after a fault of ours .* 0 → 8", said(student, MARKS))
    assert assistant.client.post(f"{REGRADES}rerun/{number}/").status_code == 404

"""What happens to scores and marks when a competition's rows, points or entrants change."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from courses.publishing.commit import publish
from tests.cast import Person, preview_key
from tests.courses.competitions.example_competition import AFTER, CUP, ROWS, answers, files, folder, mended
from tests.courses.gradebook.pages import said, text

HOST, MARKS = "/courses/cup-course/assignments/cup/host/", "/courses/cup-course/marks/"


# With room between the ids for more.
SPACED = ROWS.assign(id=2 * ROWS.id)
# Points rise from half right, so 70% earns half of them.
GOAL = "accuracy, at_least: 0.9, baseline: 0.5"


def with_added(rows, count):
    added = rows[rows.part != "train"].groupby("part").head(count)
    ids = 2 * np.random.default_rng(1).permutation(len(rows))[: len(added)] + 1
    return pd.concat([rows, added.assign(id=ids, a=added.a + 9, b=added.b + 9)])


def test_added_rows_leave_a_prediction_files_score_as_it_was(entrants, cup, drain):
    rows = SPACED.assign(ill=(3 * ROWS.a + ROWS.b).round(4))
    options = {"criterion": "r2, at_least: 0.95", "data": "task: regression"}
    student, _ = entrants(1, rows=rows, **options)
    hidden = rows[rows.part != "train"]
    student.upload(hidden[["id"]].assign(ill=3 * hidden.a))
    drain()
    test = rows[rows.part == "test"]
    mark = student.points().earned
    cup(rows=with_added(rows, 20), **options)
    drain()
    assert student.scores() == [pytest.approx(r2_score(test.ill, 3 * test.a))]
    assert student.points().earned == mark


def test_the_ladder_compares_an_old_file_with_a_new_one_on_the_rows_they_share(entrants, cup, drain):
    student, _ = entrants(1, rows=SPACED)
    student.enter(0.8, rows=SPACED)
    cup(rows=(rows := with_added(SPACED, 100)))
    drain()
    # Wrong on 60 of the old rows and on no new one: it would win if the old file lost the new rows.
    student.enter(0.8, rows=rows)
    assert student.team()["entries"][0]["public_score"] is None
    student.enter(0.97, rows=rows)
    assert student.scores() == [0.97]


@pytest.mark.thorough
def test_a_regrade_of_homework_leaves_added_rows_out_too(sandbox, drain, graded):
    def homework(rows):
        texts = files(rows)
        return folder(texts | {"course.yaml": texts["course.yaml"].replace("competition", "homework")})

    student = Person("student", course := publish(homework(SPACED), sandbox))
    host = Person("host", course, "instructor")
    before = graded(student, CUP, answers(0.8, rows=SPACED).to_csv(index=False), "entry.csv")
    for count in 20, 40:
        publish(homework(with_added(SPACED, count)), sandbox)
        item = student.work(CUP).item_id
        page = host.client.post("/courses/cup-course/gradebook/regrades/preview/", {"item": item}).url
        drain()
        host.client.post(page, {"reason": "More rows"})
        drain()
        after = student.result(before["id"])
        assert f"left out of its score: {2 * count}" in after["message"]
        assert after["provisional_score"] == before["provisional_score"]


@pytest.mark.thorough
def test_a_rescore_after_the_close_shows_whose_marks_move_and_names_the_host(entrants, cup, drain, at):
    student, host = entrants(1, criterion=GOAL)
    student.enter(0.6, 0.6), student.enter(0.7, 0.7), student.enter(0.6, 0.6)
    at(AFTER)
    cup(rows=mended("holdout", 40), criterion=GOAL)
    assert host.act("apply-scores").status_code == 409
    host.act("rescore")
    assert "3 entries to go" in said(host, HOST)
    drain()
    assert "See whose marks move" in said(host, HOST)
    host.client.confirms = False
    preview = host.act("apply-scores")
    assert "Test student-0" in preview.text and "5 → 10" in text(preview.text)
    assert (student.scores(), student.points().earned) == ([0.7], 5)
    host.act("apply-scores", _confirmed=preview_key(preview))
    assert (student.scores(), student.scores(board="public"), student.points().earned) == ([0.9], [0.7], 10)
    assert "The competition was rescored" in (marks := said(student, MARKS)) and "Test host 5 → 10" in marks
    assert "have changed since the close" not in said(host, HOST)


def test_the_host_page_says_that_new_points_have_already_scaled_the_marks(entrants, sandbox, drain, at):
    student, host = entrants(1, criterion=GOAL)
    student.enter(0.7, 0.7)
    at(AFTER)
    host.page(HOST)
    drain()
    assert "5 / 10" in said(student, MARKS)
    texts, task = files(criterion=GOAL), "exercises/screen/exercise.yaml"
    publish(folder(texts | {task: texts[task].replace("points: 10", "points: 20")}), sandbox)
    page = said(host, HOST)
    assert "already scaled every mark" in page and "marks stay as they are" not in page
    assert "10 / 20" in page and "10 / 20" in said(student, MARKS)


def test_one_mark_names_its_entry_when_the_other_final_ranks_better(entrants, sandbox, drain, at):
    criteria = "accuracy, at_least: 0.6, points: 2}\n  - {metric: sensitivity, at_least: 0.95"
    student, host = entrants(1, criterion=criteria, board="exact")
    hidden = ROWS[ROWS.part != "train"]
    place = hidden.groupby(["part", "ill"]).cumcount()
    for missed, false_alarms in (20, 0), (0, 50):
        wrong = place < hidden.ill.map({1: missed, 0: false_alarms})
        student.upload(hidden[["id"]].assign(ill=hidden.ill ^ wrong))
    drain()
    at(AFTER)
    assert student.scores() == [0.9]
    task = said(student, CUP)
    assert "Your mark is 12 / 12, from entry 2" in task and "12 / 12 Final, on the holdout" in task
    assert "12 / 12" in said(student, MARKS)
    override = {"action": "set", "points": "7", "reason": "Late report"}
    host.client.post(f"/courses/cup-course/gradebook/students/{student.member.pk}/cup/", override)
    assert "7 / 12, set by staff" in said(host, HOST)
    assert "set your mark to 7 / 12" in said(student, CUP)


@pytest.mark.thorough
def test_a_team_whose_members_were_all_dropped_is_not_ranked(entrants, at):
    alone, rival, teammate, host = entrants(3)
    teammate.join(rival)
    alone.enter(0.9), rival.enter(0.7)

    def change(person, action):
        host.client.post(f"/courses/cup-course/people/{person.member.pk}/{action}/")

    change(teammate, "drop"), change(alone, "drop")
    assert rival.scores() == [0.7]
    assert said(host, HOST).count("Dropped") == 2 and "Not ranked: everyone" in said(host, HOST)
    change(alone, "restore")
    assert rival.scores() == [0.9, 0.7]
    change(alone, "drop")
    at(AFTER)
    change(rival, "drop")
    assert host.scores() == [0.7]

"""The two boards: who stands where, and what is kept back."""

import re

import numpy as np
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from sklearn.metrics import roc_auc_score

from courses.models import Attempt, Work
from courses.models.competitions import Team
from exercises.faults import InvalidCourse
from exercises.models import Job, Submission
from tests.cast import grant_extension
from tests.courses.competitions.example_competition import AFTER, BOARD, CUP, LOGISTIC, ROWS, answers, mended

VOLATILE = r'(nonce=|name="_nonce" value=|csrfmiddlewaretoken" value=|server-time" content=)"[^"]*"'


def everything_seen(person, host, *results):
    urls = ["/courses/cup-course/", "cup", CUP, person.url("cup") + "team/", "/competitions/cup-course/cup/"]
    urls += [f"/submissions/{result['id']}/" for result in results]
    pages = [person.page(url) for url in urls] + [host.page(host.url("cup") + "host/")]
    pages += [host.export(name).text for name in ("teams.csv", "entries.csv")]
    pages += [person.page(f"{person.url(CUP)}files/{name}.csv") for name in ("train", "predict", "sample")]
    calls = [who.result(result["id"]) for who in (person, host) for result in results]
    return re.sub(VOLATILE, "", "".join(pages)), calls, person.board(), person.team()


def test_a_lone_student_submits_and_stands_under_a_pseudonym(entrants):
    first, second, _ = entrants(2)
    assert first.enter(0.7)["metrics"]["test"]["accuracy"] == 0.7
    second.enter(0.8)
    entries = first.board()["entries"]
    assert [(each["rank"], each["score"], each["mine"]) for each in entries] == [
        (1, 0.8, False),
        (2, 0.7, True),
    ]
    assert "student-1" not in str(entries) + first.page("cup")


def test_only_a_clear_gain_moves_the_board(entrants):
    student, _ = entrants(1)
    student.enter(0.7)
    worse, slightly_better = student.enter(0.6), student.enter(0.72, start=100)
    for result in (worse, slightly_better):
        assert (result["verdict"], result["provisional_score"], result["score"]) == ("graded", None, None)
        assert not any(result[name] for name in ("metrics", "intervals", "matrices", "curves", "criteria"))
        assert "did not move" in result["message"]
    assert student.scores() == [0.7]
    assert student.enter(0.8)["provisional_score"] > 0
    assert student.scores() == [0.8]


def test_withheld_code_keeps_its_exact_training_scores(entrants, graded):
    student, _ = entrants(1)
    student.enter(0.95)
    assert list(graded(student, CUP, LOGISTIC)["metrics"]) == ["train"]


@pytest.mark.thorough
def test_nothing_that_anyone_sees_depends_on_a_withheld_score(entrants, cup, drain):
    student, host = entrants(1, public="true")
    results = [student.enter(0.7), student.enter(0.72, start=100)]
    student.pick(results[1])
    before = everything_seen(student, host, *results)
    summaries = list(Attempt.objects.values("provisional")), list(Work.objects.values("provisional", "final"))

    Submission.objects.filter(pk=results[1]["id"]).update(
        small_file=answers(0.55).to_csv(index=False).encode(), outcome=""
    )
    host.client.get(host.act("rescore").url)
    Job.objects.filter(task="baselines").delete()
    drain()
    assert Submission.objects.get(pk=results[1]["id"]).result.metrics["test"]["accuracy"] == 0.55
    assert everything_seen(student, host, *results) == before
    assert summaries == (
        list(Attempt.objects.values("provisional")),
        list(Work.objects.values("provisional", "final")),
    )


@pytest.mark.thorough
def test_changing_every_holdout_label_changes_no_byte_before_the_close(entrants, cup, drain, graded, at):
    rules = {"public": "true", "baselines": "{Logistic: solution.py}"}
    student, rival, host = entrants(2, **rules)
    rival.enter(0.75, 0.6)
    results = [student.enter(0.6, 0.9), graded(student, CUP, LOGISTIC), student.enter(0.6, 0.7)]
    before = everything_seen(student, host, *results)
    cup(rows=mended("holdout"), **rules)
    drain()
    assert everything_seen(student, host, *results) == before
    assert student.api.get(BOARD, {"board": "private"}).status_code == 403
    assert host.export("labels.csv").status_code == 404
    at(AFTER)
    assert student.scores()[0] == 0.4


def test_a_host_can_choose_exact_scores(entrants):
    student, _ = entrants(1, board="exact")
    shares = [0.7, 0.6, 0.705]
    assert [
        student.enter(share, start=50 * n)["metrics"]["test"]["accuracy"] for n, share in enumerate(shares)
    ] == shares
    assert student.scores() == [0.705]


@pytest.mark.thorough
def test_ties_go_to_the_earlier_entry_and_close_scores_share_a_group(entrants):
    late, early, near, far, unscored, host = entrants(5)
    late.enter(0.55)
    early.enter(0.9)
    late.enter(0.9, start=30)
    near.enter(0.88)
    far.enter(0.7)
    host.enter(1.0)
    unscored.send(CUP, "id,ill\n1,1", "entry.csv")
    host.drain()
    entries = early.board()["entries"]
    assert [(each["score"], each["group"], each["mine"]) for each in entries] == [
        (0.9, 1, True), (0.9, 1, False), (0.88, 1, False), (0.7, 2, False),
    ]  # fmt: skip
    # Wilson's interval for 180 of 200.
    assert entries[0]["interval"] == pytest.approx([0.8506, 0.9343], abs=1e-4)
    assert [each["rank"] for each in late.board(per_page=1)["entries"]] == [1, 2]
    assert [each["rank"] for each in early.board(per_page=2, page=2)["entries"]] == [1, 3, 4]


def test_a_lower_error_ranks_higher(entrants, drain):
    rows = ROWS.assign(ill=ROWS.a * 10)
    *students, _ = entrants(
        2, rows=rows, criterion="mae, at_most: 1", data="task: regression", baselines="{}"
    )
    hidden = rows[rows.part != "train"]
    for student, error in [(students[0], 3), (students[1], 4), (students[1], 2), (students[0], 5)]:
        student.upload(hidden[["id"]].assign(ill=hidden.ill + error))
    drain()
    board, known = students[0].board(), rows.groupby("part").ill
    assert [each["score"] for each in board["entries"]] == pytest.approx([2, 3])
    constant = (known.get_group("test") - known.get_group("train").median()).abs().mean()
    assert board["baselines"][0]["score"] == pytest.approx(constant)
    shown = re.findall(r"<strong>([\d.]+)</strong>", students[0].page("cup"))
    assert shown == ["2.000", "3.000", f"{constant:.3f}"]


def test_auc_is_compared_by_resampling(entrants, drain):
    student, _ = entrants(1, criterion="auc, at_least: 0.9", baselines="{}")
    hidden, rng = ROWS[ROWS.part != "train"], np.random.default_rng(0)
    noise, shown = rng.normal(size=len(hidden)), []
    for scores in (
        hidden.ill + noise,
        hidden.ill + noise + rng.normal(0, 0.05, len(hidden)),
        2 * hidden.ill + noise,
    ):
        response = student.upload(hidden[["id"]].assign(probability=1 / (1 + np.exp(-scores))))
        drain()
        shown.append("test" in student.result(response.json()["id"])["metrics"])
    assert shown == [True, False, True]
    assert student.board()["baselines"][0]["interval"] == [0.5, 0.5]
    is_test = hidden.part == "test"
    assert student.scores() == pytest.approx([roc_auc_score(hidden.ill[is_test], scores[is_test])])


def test_baselines_stand_beside_the_entries(entrants, drain, graded):
    student, _ = entrants(1, baselines="{Logistic: solution.py}")
    score = graded(student, CUP, LOGISTIC)["metrics"]["test"]["accuracy"]
    board, labels = student.board(), ROWS.groupby("part").ill
    constant = (labels.get_group("test") == labels.get_group("train").mode()[0]).mean()
    assert {each["name"]: each["score"] for each in board["baselines"]} == {
        "Best constant": constant,
        "Logistic": score,
    }
    assert len(board["entries"]) == 1
    assert "Best constant" in student.page("cup")


@pytest.mark.thorough
def test_a_cost_matrix_ranks_the_board_from_the_cheapest(entrants):
    careless, careful, _ = entrants(2, criterion="cost, costs: {1: {0: 5}}, at_most: 0.3", baselines="{}")
    hidden = ROWS[ROWS.part != "train"]
    careless.upload(hidden[["id"]].assign(ill=(hidden.a > 1.5) * 1))
    careful.upload(hidden[["id"]].assign(ill=(hidden.a > 0) * 1))
    careful.enter(0.5)
    test = ROWS[ROWS.part == "test"]
    costs = [
        (5 * ((test.a <= cut) & (test.ill == 1)) + ((test.a > cut) & (test.ill == 0))).mean()
        for cut in (0, 1.5)
    ]
    assert careful.scores() == pytest.approx(costs)
    assert careful.board()["baselines"][0]["score"] == pytest.approx((test.ill == 0).mean())
    assert "Mean cost" in careful.page("cup")


@pytest.mark.thorough
def test_the_better_of_two_finals_ranks_and_earns(entrants, at):
    picker, other, _ = entrants(2)
    unpicked, best, hunch = picker.enter(0.6, 1.0), picker.enter(0.7, 0.6), picker.enter(0.7, 0.9)
    other.enter(0.6, 0.95), other.enter(0.7, 0.8), other.enter(0.85, 0.7), other.enter(0.85, 1.0)
    assert picker.pick(unpicked, best, hunch).status_code == other.pick(hunch).status_code == 400
    assert picker.pick(hunch).status_code == 200
    assert picker.points().provisional

    at(AFTER)
    assert (picker.points().earned, picker.points().provisional) == (10, False)
    entries = picker.board()["entries"]
    assert [(each["score"], each["public_rank"], each["mine"]) for each in entries] == [
        (0.9, 2, True),
        (0.8, 1, False),
    ]
    assert picker.scores(board="public") == [0.85, 0.7]
    assert ["holdout" in picker.result(each["id"])["metrics"] for each in (unpicked, best, hunch)] == [
        False,
        True,
        True,
    ]
    assert picker.pick(unpicked).status_code == 403
    assert "Who moved" in picker.page("cup")
    rows = picker.page(picker.url("cup") + "team/").split(">Entry ")[1:]
    assert [row[0] for row in rows if "ranks the team" in row] == ["3"]
    assert [each["number"] for each in other.team()["entries"]] == [4, 3, 2, 1]


def test_the_private_board_waits_for_entries_received_in_time(entrants, at, drain):
    prompt, last_minute, _ = entrants(2)
    result = prompt.enter(0.7)
    at("2099-03-01 23:59:40")
    last_minute.upload(answers(0.8))
    at(AFTER)
    assert (prompt.board()["board"], prompt.result(result["id"])["score"]) == ("public", None)
    drain()
    assert (prompt.board()["board"], prompt.scores()) == ("private", [0.8, 0.7])


@pytest.mark.thorough
def test_later_entries_are_scored_but_unranked_even_with_an_extension(entrants, at, drain, cup):
    student, host = entrants(1)
    student.enter(0.7)
    grant_extension(
        student.member,
        student.course.assignments.get(slug="cup"),
        host.user.date_joined.replace(year=2100),
        None,
    )
    at(AFTER)
    assert student.upload(answers(0.9)).status_code == 403
    late = student.upload(answers(0.9), practice=True).json()
    drain()
    assert student.result(late["id"])["metrics"]["test"]["accuracy"] == 0.9
    assert student.scores() == student.scores(board="public") == [0.7]
    for due in ("2099-06-01", None):
        with pytest.raises(InvalidCourse, match="no due date can reopen it"):
            cup(due=due)
    cup(due="2099-02-01")
    assert "Closed Sun 1 Mar 2099, 23:59" in student.page("cup")
    assert student.upload(answers(0.9)).status_code == 403


def test_a_mistyped_due_date_can_be_put_right_while_nobody_has_entered(entrants, cup):
    student, _ = entrants(1, due="2001-01-01")
    assert student.board()["board"] == "public"
    cup()
    assert student.enter(0.7)["score"] is None


def test_only_the_hosts_button_closes_a_competition_with_entries_early(entrants, cup, at):
    at("2099-02-10 12:06")
    student, host = entrants(1, public="true", open_sign_up="true")
    student.enter(0.7, 0.9)
    with pytest.raises(InvalidCourse, match="“Close the competition” on its Host page"):
        cup(due="2099-02-10 12:05")
    assert student.scores() == [0.7]
    assert "Close it now" in host.page(host.url("cup") + "host/")
    host.act("close")
    cup(public="true", open_sign_up="true")
    assert student.scores() == [0.9]
    pages = Client().get("/competitions/cup-course/cup/").text + host.page(host.url("cup") + "host/")
    assert pages.count("Closed Tue 10 Feb 2099, 12:06") == 2
    for stale in ("Sign up to enter", "read and enter", "can pick", "Close it now"):
        assert stale not in pages
    assert "1 Mar 2099" not in host.page("/courses/cup-course/insight/")
    assert "0 / 10" not in host.page("/courses/cup-course/")


def test_a_student_cannot_open_the_holdout_or_use_homeworks_pick(entrants):
    student, _ = entrants(1, due=None)
    result, work = student.enter(0.7), student.work(CUP).pk
    assert student.press(f"/work/{work}/open/").status_code == 403
    assert student.press(f"/work/{work}/pick/{result['id']}/").status_code == 404
    assert student.result(result["id"])["score"] is None


@pytest.mark.thorough
def test_a_page_of_the_board_makes_as_many_queries_for_a_thousand_teams(entrants):
    student, rival, host = entrants(2)
    student.enter(0.6)

    def queries(teams):
        crowd = {"public": [0.7, 0.6, 0.8], "public_order": -0.7, "public_entry": 1}
        contest = Team.objects.first().contest
        Team.objects.bulk_create(Team(contest=contest, name=f"{teams}-{n}", **crowd) for n in range(teams))
        rival.enter(0.75 + teams / 5000)
        student.page("cup"), host.page("cup")
        with CaptureQueriesContext(connection) as made:
            assert host.page(host.url("cup") + "host/").count("?team=") == 50
            assert student.page("cup").count("<tr class=") == 51
        return len(made)

    assert queries(50) == queries(950)
    assert student.board()["entries"][-1]["rank"] == 1002

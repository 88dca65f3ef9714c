"""What hosts can do: close, rescore, disqualify, look for flags, export, and open to the public."""

import io
import zipfile

import pandas as pd
import pytest
from django.test import Client

from courses.publishing.commit import publish
from courses.spec.reading import read_course
from exercises.faults import InvalidCourse
from tests.cast import Person
from tests.courses.competitions.example_competition import (
    AFTER,
    BOARD,
    CUP,
    LOGISTIC,
    ROWS,
    answers,
    files,
    folder,
    mended,
)

PUBLIC = "/competitions/cup-course/cup/"
OPEN_BOARD = BOARD.replace("leaderboard", "open-leaderboard")


def exported(person, name):
    return pd.read_csv(io.BytesIO(person.export(name).content))


def test_only_an_instructor_closes_a_competition_that_has_no_due_date(entrants):
    student, host = entrants(1, due=None)
    assistant = type(host)("assistant", host.course, "assistant")
    student.enter(0.7, 0.9)
    assert student.act("close").status_code == assistant.act("close").status_code == 404
    assert student.client.get(student.url("cup") + "host/").status_code == 404
    assert student.scores() == [0.7]
    host.act("close")
    assert (student.scores(), student.points().earned) == ([0.9], 10)
    assert student.upload(answers(0.7)).status_code == 403


def test_mended_data_replays_the_ladder_in_order(entrants, cup, drain):
    student, _ = entrants(1)
    # Only the second is wrong on the first 40 test rows, whose labels turn out to be mistaken.
    first, second = student.enter(0.8, start=100), student.enter(0.8)
    cup(rows=mended("test", 40))
    meanwhile = student.upload(answers(0.7)).json()
    assert student.scores() == [0.8]
    drain()
    assert student.scores() == [1.0]
    assert [student.result(each["id"])["metrics"]["test"]["accuracy"] for each in (first, second)] == [
        0.6,
        1.0,
    ]
    assert "3rd scored entry" in student.result(meanwhile["id"])["message"]


def test_a_prediction_file_outlives_rows_being_dropped_and_added(entrants, cup, drain):
    student, _ = entrants(1)
    result = student.enter(0.8)
    added = ROWS[ROWS.part == "test"][:10].assign(
        id=lambda rows: rows.id + 600, a=range(50, 60), b=range(70, 80)
    )
    cup(rows=pd.concat([ROWS.drop(ROWS.index[ROWS.part == "test"][:40]), added]))
    drain()
    assert student.scores() == [1.0]
    assert "left out of its score: 10" in student.result(result["id"])["message"]


@pytest.mark.thorough
def test_after_the_close_marks_change_only_when_the_host_rescores(entrants, cup, drain, at):
    student, host = entrants(1)
    student.enter(0.7, 0.7)
    at(AFTER)
    assert student.scores() == [0.7]
    cup(rows=mended("holdout", 40))
    drain()
    assert student.scores() == [0.7]
    assert "until you rescore" in host.page(host.url("cup") + "host/")
    host.act("rescore")
    drain()
    assert student.scores() == [0.7]
    host.act("apply-scores")
    assert (student.scores(), student.points().earned) == ([0.9], 10)


def test_homework_that_becomes_a_competition_keeps_its_submissions(sandbox, drain, graded):
    texts = files()
    homework = texts | {"course.yaml": texts["course.yaml"].replace("competition", "homework")}
    student = Person("student", publish(folder(homework), sandbox))
    for share in (0.7, 0.8, 0.6):
        graded(student, CUP, answers(share).to_csv(index=False), "entry.csv")
    publish(folder(texts), sandbox)
    drain()
    [entry] = student.api.get(BOARD).json()["entries"]
    assert (entry["score"], entry["submissions"], entry["mine"]) == (0.8, 3, True)


def test_disqualifying_takes_a_reason_and_can_be_undone(entrants):
    student, rival, host = entrants(2)
    student.enter(0.9), rival.enter(0.7)
    team = student.work(CUP).seat.team_id
    assert host.act("disqualify", team=team, reason=" ").status_code == 400
    host.act("disqualify", team=team, reason="Two accounts")
    assert [(each["rank"], each["score"]) for each in rival.board()["entries"]] == [(1, 0.7)]
    assert student.points().earned == 0
    assert "Two accounts" in student.upload(answers(0.9)).json()["message"]
    assert "Two accounts" not in rival.page("cup")
    page = student.page(CUP)
    assert page.index("Two accounts") < page.index('class="big">0 / 10')
    assert 'value="submit"' not in page
    host.act("reinstate", team=team)
    assert (rival.scores(), student.points().earned) == ([0.9, 0.7], 10)


def test_a_disqualified_team_is_offered_neither_points_nor_practice_after_the_close(entrants, at):
    student, host = entrants(1)
    result = student.enter(0.9)
    host.act("disqualify", team=student.work(CUP).seat.team_id, reason="Two accounts")
    at(AFTER)
    assert student.result(result["id"])["score"] == 0
    assert "Two accounts" in student.upload(answers(0.9)).json()["message"]
    assert 'value="practice"' not in student.page(CUP)


def test_rescoring_includes_practice(entrants, cup, drain, at):
    student, host = entrants(1)
    student.enter(0.8)
    at(AFTER)
    assert student.upload(answers(0.8), practice=True).status_code == 202
    drain()
    assert student.scores() == [0.8]
    cup(rows=mended("test", 20))
    host.act("rescore")
    drain()
    host.act("apply-scores")
    assert list(exported(host, "entries.csv").public_accuracy) == [0.9, 0.9]
    assert student.board()["entries"][0]["submissions"] == 1


@pytest.mark.thorough
def test_a_perfect_or_runaway_score_is_flagged_and_a_plain_lead_is_not(entrants, drain):
    *students, host = entrants(4)

    def flagged():
        host.act("flag")
        drain()
        return list(exported(host, "flags.csv").evidence)

    students[0].enter(0.6), students[1].enter(0.75, start=100)
    assert flagged() == []
    students[2].enter(0.95, start=170), students[3].enter(1.0)
    assert flagged() == [
        "Its score on the public board is perfect.",
        "On the public board, the next team is 5 times as far from a perfect score.",
    ]


def test_a_rescaled_copy_of_scores_is_flagged_with_its_correlation(entrants, drain):
    source, copier, host = entrants(2, criterion="auc, at_least: 0.9")
    hidden = ROWS[ROWS.part != "train"]
    scores = hidden.b.rank() / 401
    source.upload(hidden[["id"]].assign(probability=scores))
    copier.upload(hidden[["id"]].assign(probability=scores**2))
    drain()
    host.act("flag")
    drain()
    assert "a rank correlation of 1.0000 on the 200 test rows" in host.export("flags.csv").text


def test_the_host_has_the_entrants_in_rank_order_with_addresses_entries_and_points(entrants, at):
    second, winner, host = entrants(2)
    winner.user.email = "winner@example.org"
    winner.user.save()
    second.enter(0.8, 0.7), winner.enter(0.7, 0.9)
    withheld, team = winner.enter(0.6), winner.work(CUP).seat.team_id
    listed = host.page(f"{host.url('cup')}host/?team={team}")
    assert f'"/submissions/{withheld["id"]}/">Entry 2:' in listed
    assert "60.00%" not in listed
    assert "your" not in host.result(withheld["id"])["message"].lower()
    assert exported(host, "teams.csv").points.isna().all()
    at(AFTER)
    page = host.page(host.url("cup") + "host/")
    assert page.index("mailto:winner@example.org") < page.index("student-0")
    teams = exported(host, "teams.csv")
    assert (teams.team_id[0], teams.emails[0]) == (team, "winner@example.org")
    assert list(teams.private_rank) == [1, 2]
    assert teams.points[0] == 10 > teams.points[1] > 0


@pytest.mark.thorough
def test_copies_and_looked_up_answers_are_flagged_and_cost_nothing(entrants, graded, drain):
    source, copier, alone, paster, also_paster, looker, host = entrants(
        6, baselines="{Logistic: solution.py}"
    )
    known = dict(zip(ROWS.a + ROWS.b * 1000, ROWS.ill, strict=True))
    lookup = f"""KNOWN = {known}
class Table:
    def predict(self, X): return [KNOWN.get(key, 0) for key in X.a + X.b * 1000]
def train(X, y): return Table()"""
    copies = [source.enter(0.7)["id"], copier.enter(0.705)["id"]]
    alone.enter(0.7, start=30)
    pasted = [graded(each, CUP, LOGISTIC)["id"] for each in (paster, also_paster)]
    looked_up, before = graded(looker, CUP, lookup)["id"], host.scores()
    host.act("flag")
    drain()
    assert exported(host, "flags.csv").groupby("kind").entry.agg(list).to_dict() == {
        "Matches the solution": pasted,
        "Near-identical predictions": copies,
        "Scores well on shuffled labels": [looked_up],
        "Too good to be true": [looked_up],
    }
    page = host.page(host.url("cup") + "host/")
    assert "the same class on 199 of 200 test rows" in page
    assert page.count("sent first") == 1
    assert host.scores() == before


def test_the_export_holds_everything_and_labels_for_instructors_alone(entrants, at):
    student, host = entrants(1)
    assistant = type(host)("assistant", host.course, "assistant")
    number = student.enter(0.7, 0.9)["id"]
    at(AFTER)
    ours, theirs = (
        zipfile.ZipFile(io.BytesIO(who.export("everything.zip").getvalue())) for who in (host, assistant)
    )
    assert set(ours.namelist()) - set(theirs.namelist()) == {"labels.csv"}
    assert assistant.export("labels.csv").status_code == student.export("teams.csv").status_code == 404
    assert theirs.read(f"entries/{number}.csv").decode() == answers(0.7, 0.9).to_csv(index=False)
    labels = pd.read_csv(ours.open("labels.csv"))
    assert len(labels.merge(ROWS)) == len(labels) == 400
    team = exported(host, "teams.csv").iloc[0]
    assert (team.members, team.public_accuracy, team.private_accuracy) == (
        "Test student-0 (student-0)",
        0.7,
        0.9,
    )


def test_a_competition_is_private_until_it_is_made_public_and_open(entrants, cup):
    student, _ = entrants(1)
    outsider = Person("outsider")
    assert Client().get(PUBLIC).status_code == outsider.client.post(PUBLIC + "enter/").status_code == 404
    assert PUBLIC not in outsider.page("/")
    assert "needs your token" in Client().get(OPEN_BOARD).json()["message"]
    cup(public="true", opens="2099-01-01")
    assert Client().get(PUBLIC).status_code == 404
    assert PUBLIC not in outsider.page("/")
    cup(public="true")
    for front_page in (Client().get("/", follow=True).text, outsider.page("/")):
        assert f'<a href="{PUBLIC}">The cup</a>' in front_page
        assert "A private course" not in front_page
    assert "instructor" not in Client().get("/accounts/signup/").text
    student.enter(0.7)
    page = Client().get(PUBLIC).text
    assert "70.00%" in page
    for fact in ("Run by A private course", "200 training rows", "<code>b</code>", "a file of predictions"):
        assert fact in page
    assert Client().get(OPEN_BOARD).json()["entries"][0]["score"] == 0.7
    assert Client().get(OPEN_BOARD, {"board": "private"}).status_code == 403
    assert outsider.client.post(PUBLIC + "enter/").status_code == 403


def test_an_invitation_leads_a_stranger_through_signing_up_to_the_team(entrants, cup):
    student, host = entrants(1, public="true", open_sign_up="true")
    student.on_team_page("rename", name="Owls")
    query = "?invitation=" + student.on_team_page("invite").partition(f"{PUBLIC}?invitation=")[2][:16]
    link, stranger = PUBLIC + query, Person("visitor").client
    assert "invited to join the team <strong>Owls" in Client().get(link).text
    assert f'action="{PUBLIC}enter/{query}"' in stranger.get(link, follow=True).text
    assert "Join this team" in stranger.post(f"{PUBLIC}enter/{query}", follow=True).text
    assert f">http://testserver{PUBLIC}<" in host.client.get(f"{host.url('cup')}host/").text
    cup()
    assert Person("latecomer").client.get(link).status_code == 404


def test_a_guest_gets_the_competition_and_nothing_else_of_the_course(entrants, cup, drain):
    student, host = entrants(1, public="true", open_sign_up="true")
    guest = type(host)("visitor")
    guest.course, guest.drain = student.course, drain
    assert guest.upload(answers(0.7)).status_code == 404
    assert "A private course" not in guest.client.post(PUBLIC + "enter/", follow=True).text
    result = guest.enter(0.7)
    assert [each["mine"] for each in guest.board()["entries"]] == [True]
    assert guest.page("/").count("The cup") == 1
    assert "in no course" not in guest.page("/")
    assert "A private course" not in guest.page("/") + guest.page("cup") + guest.page(
        f"/submissions/{result['id']}/"
    )
    for path in (
        "",
        "marks/",
        "practice/",
        "search/",
        "assignments/homework/",
        "assignments/homework/exercises/sum/",
    ):
        assert guest.client.get(f"/courses/cup-course/{path}").status_code == 404
    for tab in ("gradebook/", "people/"):
        assert "visitor" not in host.client.get(f"/courses/cup-course/{tab}").text
    guest.client.post("/join/", {"code": student.course.join_code})
    assert guest.points().provisional


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("[screen]", "[screen, sum]", 10, "exactly one model exercise"),
        ("[screen]", "[sum]", 10, "`sum` is a number exercise"),
        ("due: 2099-03-01", "baselines: {Start: startr.py}", 11, "Did you mean `starter.py`"),
        ("due: 2099-03-01", "open_sign_up: true", 11, "needs `public: true`"),
        ("due: 2099-03-01", "due: 2099-03-01\n    merge_deadline: 2099-03-02", 12, "after `due`"),
    ],
)
def test_a_faulty_competition_is_refused_with_its_line(old, new, line, message):
    texts = files()
    with pytest.raises(InvalidCourse, match=f"course.yaml.*{line}.*{message}|{message}.*course.yaml.*{line}"):
        read_course(folder(texts | {"course.yaml": texts["course.yaml"].replace(old, new)}))


def test_a_host_can_dismiss_a_flag(entrants, drain):
    student, host = entrants(1)
    student.enter(1.0)
    host.act("flag")
    drain()
    [flag] = exported(host, "flags.csv").flag
    host.client.post(f"/courses/{host.course.slug}/gradebook/flags/{flag}/")
    host.act("flag")
    drain()
    assert list(exported(host, "flags.csv").dismissed) == [True]
    assert "Dismissed by" in host.page(host.url("cup") + "host/")

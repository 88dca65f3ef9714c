from tests.courses.competitions.example_competition import CUP, ROWS, answers
from tests.courses.gradebook.pages import said

HOST = "/courses/cup-course/assignments/cup/host/"


def test_entries_take_notes_and_a_refused_file_takes_no_number(entrants, drain):
    student, stranger, _ = entrants(2)
    student.send(CUP, "not,a\nprediction,file", "bad.csv")
    entry = student.upload(answers(0.8), note="Deeper <b>trees").json()["id"]
    drain()
    page = said(student, CUP)
    assert "Entry 1: entry.csv" in page and "Not entered: bad.csv" in page and "“Deeper <b>trees”" in page
    student.on_team_page("note", entry=entry, note="Depth 4")
    assert "not an entry of your team" in stranger.on_team_page("note", entry=entry, note="Mine")
    assert student.team()["entries"][0]["note"] == "Depth 4"
    assert student.upload(answers(0.8), note="x" * 201).status_code == 400


def test_the_public_page_marks_your_team_and_a_page_past_the_end_is_the_last(entrants):
    student, rival, host = entrants(2, public="true")
    student.enter(0.8), rival.enter(0.7)
    assert f"{student.team()['name']} You" in said(student, "/competitions/cup-course/cup/?page=99")
    refusal = host.act("rename", team=rival.work(CUP).seat.team_id, name=student.team()["name"])
    assert "Another team has that name" in said(host, refusal.url)


def test_an_enormous_score_is_written_shortly(entrants, drain):
    student, _ = entrants(
        1, rows=ROWS.assign(ill=ROWS.a), criterion="r2, at_least: 0.9", data="task: regression"
    )
    student.upload(ROWS[ROWS.part != "train"][["id"]].assign(ill=2e12))
    drain()
    assert "e+24" in (page := said(student, "cup")) and ",000" not in page


def test_the_host_page_says_when_it_opens(entrants):
    [host] = entrants(0, opens="2099-01-01")
    assert "Opens " in (page := said(host, HOST)) and "Open until" not in page

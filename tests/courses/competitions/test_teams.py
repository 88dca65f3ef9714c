"""Teams share a quota, a Ladder and a mark, and no move between them resets any."""

import re

import pytest

from exercises import queue
from exercises.models import Job
from tests.courses.competitions.example_competition import AFTER, CUP, answers


def test_teammates_share_a_row_their_entries_and_their_points(entrants, at):
    first, second, rival, _ = entrants(3)
    assert "now one team" in second.join(first)
    result = first.enter(0.7, 0.9)
    assert [each["mine"] for each in second.board()["entries"]] == [True]
    assert second.result(result["id"]) == result
    assert "by Test student-0" in second.page(CUP)
    assert "Gradebook" not in second.page(f"/submissions/{result['id']}/")
    assert rival.api.get(f"/api/submissions/{result['id']}").status_code == 404
    at(AFTER)
    assert [person.points().earned for person in (first, second, rival)] == [10, 10, 0]


def test_a_team_has_one_daily_and_one_total_quota(entrants, at):
    first, second, _ = entrants(2, submissions_per_day=2, attempts=3)
    second.join(first)
    at("2099-02-01 23:58")
    assert [who.upload(answers(0.7)).status_code for who in (first, second, first, second)] == [
        202,
        202,
        429,
        429,
    ]
    at("2099-02-02 00:00")
    assert [who.upload(answers(0.7)).status_code for who in (second, first)] == [202, 429]


def test_an_invalid_entry_or_a_fault_of_ours_costs_nothing(entrants, drain):
    student, _ = entrants(1, attempts=1, submissions_per_day=1)
    student.upload(answers(0.7)[1:])
    drain()
    student.upload(answers(0.7))
    Job.objects.update(tries=queue.MAX_TRIES)
    drain()
    assert [each["verdict"] for each in student.team()["entries"]] == ["platform_error", "invalid"]
    assert student.scores() == []
    assert student.enter(0.6)["provisional_score"] is not None
    assert student.upload(answers(0.7)).status_code == 429


@pytest.mark.thorough
def test_a_merge_adds_up_what_was_spent_and_reveals_nothing(entrants, drain):
    first, second, host = entrants(2, attempts=5)
    first.enter(0.6)
    second.enter(0.65, start=100)
    # It would have climbed from the first team's entry, had they been one team then.
    withheld = second.enter(0.68)
    first.enter(0.5)
    second.join(first)
    assert first.scores() == [0.65]
    assert "5th scored entry" in first.enter(0.5)["message"]
    assert second.upload(answers(0.7)).status_code == 429
    host.act("rescore")
    drain()
    assert first.scores() == [0.65]
    assert first.result(withheld["id"]) == withheld
    assert withheld["provisional_score"] is None


@pytest.mark.thorough
def test_what_stops_a_merge(entrants, at, drain):
    first, second, third, fourth, host = entrants(4, team_size=2, attempts=1, merge_deadline="2099-02-01")
    assert "Staff and entrants" in host.join(first)
    assert "No team has that invitation" in first.on_team_page("join", invitation="guess")
    first.upload(answers(0.7))
    assert "Wait until" in second.join(first)
    third.enter(0.7)
    assert "Together you have made 2 entries" in third.join(first)
    invitation = first.on_team_page("invite").partition("?invitation=")[2][:16]
    assert "now one team" in second.on_team_page("join", invitation=invitation)
    assert "at most 2 people" in fourth.on_team_page("join", invitation=invitation)
    page = fourth.page(f"{fourth.url('cup')}team/?invitation={invitation}")
    assert "at most 2 people" in page
    assert "Join this team" not in page
    assert "student-0" not in page
    at("2099-02-02 00:00")
    assert "Teams have been fixed" in fourth.join(third)
    assert len(first.scores()) == 2


def test_one_can_leave_a_team_only_until_it_has_entered(entrants):
    first, second, third, _ = entrants(3)
    second.join(first), third.join(first)
    assert "on your own again" in third.on_team_page("leave")
    first.enter(0.7)
    assert "cannot leave" in second.on_team_page("leave")
    assert [len(person.team()["entries"]) for person in (second, third)] == [1, 0]


def test_names_show_only_by_choice_and_stay_text(entrants):
    student, rival, host = entrants(2)
    student.enter(0.7)
    student.on_team_page("rename", name="=1+1 <b>"), student.on_team_page("show-name")
    assert "Another team has" in rival.on_team_page("rename", name="=1+1 <B>")
    assert "printable" in rival.on_team_page("rename", name="nul\0")
    assert [(each["name"], each["members"]) for each in rival.board()["entries"]] == [
        ("=1+1 <b>", ["Test student-0"])
    ]
    assert "=1+1 &lt;b&gt;" in rival.page("cup")
    assert "'=1+1 <b>" in host.export("teams.csv").text


@pytest.mark.thorough
def test_a_merge_waits_until_one_team_could_have_made_that_many_entries(entrants, at):
    first, second, _ = entrants(2, submissions_per_day=2)
    at("2099-02-01 23:00")
    first.enter(0.7), first.enter(0.7), second.enter(0.7)
    assert "3 entries, and by now one team could have made at most 2" in second.join(first)
    at("2099-02-02 00:01")
    assert "now one team" in second.join(first)


def test_a_merge_keeps_the_joiners_best_entry_among_the_finals(entrants):
    picker, joiner, _ = entrants(2)
    picks = picker.enter(0.6), picker.enter(0.55)
    picker.pick(*picks)
    best = joiner.enter(0.8)
    assert "not one of your finals" not in joiner.join(picker)
    assert [each["id"] for each in picker.team()["entries"] if each["final"]] == [best["id"], picks[0]["id"]]
    picker.pick(*picks)
    assert "not one of your finals" in joiner.page(joiner.url("cup") + "team/")


@pytest.mark.thorough
def test_a_name_is_fixed_by_the_host_or_by_the_close(entrants, at):
    rude, winner, host = entrants(2, baselines="{Logistic: solution.py}")
    winner.enter(0.8), rude.enter(0.7)
    for name in ("logistic", "Best constant"):
        assert "A baseline has that name" in rude.on_team_page("rename", name=name)
    winner.on_team_page("rename", name="Owls"), winner.on_team_page("show-name")
    host.act("rename", team=rude.work(CUP).seat.team_id, name="Polite")
    assert "The host has set" in rude.on_team_page("rename", name="Rude")
    at(AFTER)
    winner.on_team_page("rename", name="Renamed")
    winner.on_team_page("hide-name")
    assert [(each["name"], each["members"]) for each in host.board()["entries"]] == [
        ("Owls", []),
        ("Polite", []),
    ]


def test_a_rename_or_a_merge_from_an_outdated_page_is_refused(entrants):
    def shown(page, field):
        return re.search(rf'name="_shown" value="(\w+)">(?:(?!</form>).)*name="{field}"', page, re.DOTALL)[1]

    first, second, third, _ = entrants(3, team_size=3)
    invitation = first.on_team_page("invite").partition("?invitation=")[2][:16]
    url = f"{first.url('cup')}team/"
    naming, joining = (
        shown(first.page(url), "name"),
        shown(third.page(f"{url}?invitation={invitation}"), "invitation"),
    )
    second.on_team_page("join", invitation=invitation)
    second.on_team_page("rename", name="Owls")
    assert "name has changed" in first.on_team_page("rename", name="Larks", _shown=naming)
    assert "teams have changed" in third.on_team_page("join", invitation=invitation, _shown=joining)
    assert "Saved" in first.on_team_page("rename", name="Larks", _shown=shown(first.page(url), "name"))

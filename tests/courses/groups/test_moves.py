"""No move between groups gains an attempt, shows a holdout early or lowers a mark."""

import json

import pytest

from courses.models import Attempt
from tests.cast import Person
from tests.courses.gradebook.pages import MARKS, answer, post, said
from tests.courses.groups.project import (
    PROJECT,
    extend,
    groups,
    invitation,
    join,
    leave,
    marks,
    move,
    predictions,
    upload,
)
from tests.courses.groups.test_sharing import SAME_ROWS, try_answer
from tests.courses.marking.pages import next_answer, release

thorough = pytest.mark.thorough


def test_joining_is_previewed_and_recorded_and_then_nobody_can_leave(student, classmate, third, instructor):
    answer(student, "project/sum", answer="2")
    code = invitation(student)
    assert "Your mark for Project: – → 4" in said(classmate, f"{PROJECT}group/?invitation={code}")
    assert marks(instructor, classmate) == [None]
    join(classmate, student)
    assert marks(instructor, student, classmate) == [4, 4]
    assert "Joined the group" in said(classmate, MARKS)
    assert "only your instructor can take you out" in leave(classmate)
    assert "That group is full" in post(third, f"{PROJECT}group/", action="join", invitation=code)
    assert "only your instructor can take you out" in join(classmate, third)
    assert sorted(groups(instructor).values()) == [["classmate", "student"], ["third"]]


@thorough
def test_leaving_is_free_until_work_is_handed_in_and_ends_the_invitation(student, classmate, instructor):
    code = invitation(classmate)
    join(student, classmate)
    student.work("project/sum")
    assert "on your own again" in leave(student)
    assert "No team has that invitation" in post(student, f"{PROJECT}group/", action="join", invitation=code)
    answer(student, "project/sum", answer="2")
    assert marks(instructor, student, classmate) == [4, None]


@thorough
def test_students_cannot_form_groups_after_the_due_time_or_if_staff_set_them(student, republish, at):
    republish("team_size: 2", "team_size: 2, students_form_groups: false")
    assert "Your instructor sets the groups" in post(student, f"{PROJECT}group/", action="invite")
    republish()
    at("2099-02-02 00:00")
    assert "The due time has passed" in post(student, f"{PROJECT}group/", action="invite")
    assert not student.member.seats.exists()


@thorough
def test_two_who_have_both_begun_pool_their_attempts_within_the_quota(student, classmate, third, instructor):
    for person, values in [(student, "5"), (classmate, "2"), (third, "567")]:
        for value in values:
            answer(person, "project/sum", answer=value)
    assert "have made 4 attempts, and a group has 3" in join(third, student)
    join(classmate, student)
    assert marks(instructor, student, classmate, third) == [4, 4, 0]
    assert [try_answer(student, "8"), try_answer(classmate, "9")] == [200, 429]


@thorough
def test_a_draft_that_the_groups_replaces_is_kept(student, classmate):
    for person in (student, classmate):
        draft = {person.work("project/why").pk: {"answer": [f"Words of {person.user.username}", 1]}}
        person.client.post("/drafts/", json.dumps(draft), content_type="application/json")
    join(classmate, student)
    page = said(classmate, "project/why")
    assert "before your group changed Words of classmate" in page and "Words of student" in page


@thorough
@pytest.mark.parametrize("leaver", [0, 1])
def test_someone_taken_out_keeps_the_marks_and_the_spent_attempts(pair, instructor, graded, leaver):
    gone, stays = pair[leaver], pair[1 - leaver]
    [name] = groups(instructor)
    for value in "56":
        answer(stays, "project/sum", answer=value)
    graded(stays, "project/fit", predictions(0.9, 0.9), "p.csv")
    shared = gone.work("project/sum")
    assert not move(instructor, gone, "")
    assert marks(instructor, gone, stays) == [10, 10]
    assert gone.client.get(f"/work/{shared.pk}/card/").status_code == 404
    assert [try_answer(gone, "2"), try_answer(gone, "3")] == [200, 429]
    assert marks(instructor, gone, stays) == [14, 10]
    # Back together, what both had counts once.
    assert not move(instructor, gone, name)
    assert marks(instructor, gone, stays) == [14, 14]
    assert Attempt.objects.count() == 4


@thorough
def test_nobody_is_taken_out_while_a_submission_is_being_graded(pair, instructor):
    pair[0].send("project/fit", predictions(0.9, 0.9), "p.csv")
    assert "has its result for “Fit”" in move(instructor, pair[1], "")


@thorough
def test_a_move_that_would_lower_a_mark_is_refused(pair, instructor, at):
    student, classmate = pair
    extend(instructor, classmate, "2099-03-01")
    at("2099-02-20 12:00")
    answer(student, "project/sum", answer="2")
    assert "would lower the mark of Test student" in move(instructor, classmate, "")
    assert marks(instructor, *pair) == [4, 4] and len(*groups(instructor).values()) == 2
    extend(instructor, student, "2099-03-01")
    assert not move(instructor, classmate, "")
    assert marks(instructor, *pair) == [4, 4]


@thorough
@pytest.mark.parametrize("is_marked", [False, True])
def test_a_move_cannot_make_an_essay_late_while_its_mark_is_not_out(pair, instructor, at, is_marked):
    student, classmate = pair
    extend(instructor, classmate, "2099-03-01")
    at("2099-02-20 12:00")
    answer(student, "project/why", answer="Because.")
    if is_marked:
        next_answer(instructor, "project/why").send(points="6")
    assert "would lower the mark of Test student" in move(instructor, classmate, "")
    extend(instructor, student, "2099-03-01")
    assert not move(instructor, classmate, "")
    if not is_marked:
        next_answer(instructor, "project/why").send(points="6").send(points="6")
    release(instructor, "project")
    assert marks(instructor, *pair) == [6, 6]


@thorough
def test_a_seen_holdout_helps_nobody_else(student, classmate, third, instructor, graded, republish, at):
    for person in (student, classmate):
        graded(person, "project/fit", predictions(0.75, 0.9), "p.csv")
    assert not move(instructor, student, "A")
    at("2099-03-01 12:00")
    assert "already seen its solution or its holdout" in move(instructor, classmate, "A")
    extend(instructor, third, "2099-04-01")
    assert not move(instructor, third, "A")
    assert marks(instructor, student, third) == [10, 10]
    assert not third.send("project/fit", predictions(0.9, 0.9), "p.csv").json()["counts"]
    republish(*SAME_ROWS)
    assert "would see the holdout" in move(instructor, Person("fourth", student.course), "A")


@thorough
def test_a_sheet_is_previewed_and_then_taken_whole(student, classmate, third, instructor):
    answer(student, "project/sum", answer="2")
    page, confirm = upload(instructor, "Name;Team\nTest student;7\n\nTest classmate;7\nTest third;\n")
    assert "Test classmate Project – → 4" in page and "Joined the group “7”" in page
    assert not groups(instructor)
    confirm()
    assert groups(instructor) == {"7": ["classmate", "student"]}
    assert marks(instructor, student, classmate, third) == [4, 4, None]
    # The same people under another name are the same group.
    sent = Attempt.objects.get().pk
    upload(instructor, "username,group\nstudent,Owls\nclassmate,owls\n")
    assert groups(instructor) == {"Owls": ["classmate", "student"]} and Attempt.objects.get().pk == sent
    upload(instructor, "username,Groups\nstudent,No groups\nclassmate,No groups\nthird,N/A\n")[1]()
    assert not groups(instructor)


@thorough
def test_a_bad_sheet_changes_nothing_and_names_the_cause(student, classmate, third, instructor):
    Person("fourth", student.course)
    for sheet, cause in {
        "username,group\nstudent,A\nnobody,A": "Nobody here is “nobody”",
        "username,group\nstudent,A\ninstructor,A": "Nobody here is “instructor”",
        "username,group\nstudent,A\nstudent,B": "is listed in both “A” and “B”",
        "username,section\nstudent,A": "needs a `group` column",
        f"username,group\nstudent,{'x' * 41}": "1 to 40 printable characters",
        "username,group\nstudent,A\nclassmate,A\nthird,A\nfourth,A": "“A” would have 4 students",
    }.items():
        assert cause in upload(instructor, sheet)[0]
        assert not groups(instructor)

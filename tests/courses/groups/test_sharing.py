"""A group counts as one student: one submission, quota, variant, deadline, holdout and mark."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from courses.models import Attempt, User
from courses.people.erasure import erase_person
from exercises.faults import InvalidCourse
from tests.cast import Person
from tests.courses.gradebook.pages import BOOK, MARKS, answer, mark_page, post, row_of, said
from tests.courses.groups.project import PROJECT, extend, groups, join, marks, move, predictions, upload
from tests.courses.people.test_personal_data import tables_holding

thorough = pytest.mark.thorough
SAME_ROWS = ("due: 2099-01-20, late: [{days: 30, penalty: 0.5}], exercises: [again]", "exercises: [refit]")


def try_answer(person, value, exercise="project/sum"):
    return person.press(f"/work/{person.work(exercise).pk}/answer/", answer=value).status_code


def test_one_answer_gives_both_the_mark_and_spends_the_attempts_of_both(pair, third, instructor):
    student, classmate = pair
    assert student.work("project/sum").variant_id == classmate.work("project/sum").variant_id
    assert [try_answer(*each) for each in [(student, "5"), (classmate, "6"), (classmate, "2")]] == [200] * 3
    assert marks(instructor, student, classmate, third) == [4, 4, None]
    assert try_answer(student, "7") == 429
    assert "Group work with Test classmate" in said(student, "project/sum")
    assert third.press(f"/work/{student.work('project/sum').pk}/answer/", answer="2").status_code == 404


@thorough
def test_a_draft_is_shared(pair):
    student, classmate = pair
    draft = {classmate.work("project/why").pk: {"answer": ["Because of the noise", 1]}}
    classmate.client.post("/drafts/", json.dumps(draft), content_type="application/json")
    assert "Because of the noise" in student.page("project/why")


@thorough
def test_a_model_has_one_holdout_which_both_see_through_the_api(pair, third, instructor, graded, at):
    student, classmate = pair
    first = graded(student, "project/fit", predictions(0.75, 0.9), "first.csv")["id"]
    second = graded(classmate, "project/fit", predictions(0.9, 0.6), "second.csv")["id"]
    assert student.result(second)["sent_by"] == "classmate"
    described = student.api.get(f"/api{PROJECT.rstrip('/')}").json()
    assert (described["team_size"], described["group"]) == (2, ["student", "classmate"])
    assert third.api.get(f"/api/submissions/{first}").status_code == 404
    assert "by Test classmate" in said(student, "project/fit")
    classmate.press(f"/work/{classmate.work('project/fit').pk}/pick/{first}/")
    at("2099-03-01 12:00")
    for person in pair:
        assert ["holdout" in person.result(each)["metrics"] for each in (first, second)] == [True, False]
    assert marks(instructor, *pair) == [10, 10]


@thorough
def test_the_holdout_waits_for_each_members_other_work_on_the_same_rows(pair, republish, graded, at):
    student, classmate = pair
    republish(*SAME_ROWS)
    sent = graded(student, "project/fit", predictions(0.75, 0.9), "p.csv")["id"]
    for person in pair:
        graded(person, "solo/refit", predictions(0.75, 0.9), "p.csv")
    at("2099-03-01 12:00")
    post(student, f"/work/{student.work('solo/refit').pk}/open/")
    assert "holdout" not in student.result(sent)["metrics"]
    assert "everyone in your group" in said(student, "project/fit")
    post(classmate, f"/work/{classmate.work('solo/refit').pk}/open/")
    assert "holdout" in student.result(sent)["metrics"]


@thorough
def test_one_members_extension_is_the_groups_and_its_reason_stays_theirs(pair, third, instructor, at):
    student, classmate = pair
    extend(instructor, classmate, "2099-03-01", reason="In hospital")
    at("2099-02-20 12:00")
    assert [try_answer(student, "2"), try_answer(third, "2")] == [200, 403]
    assert marks(instructor, *pair) == [4, 4]
    assert "Through a group: Extended" in said(student, MARKS)
    assert ["In hospital" in said(person, MARKS) for person in pair] == [False, True]
    post(instructor, f"/courses/example/people/{classmate.member.pk}/drop/")
    assert "(extended)" in said(student, "project")
    assert "/reveal/" not in third.page("project/sum")
    post(instructor, f"{BOOK}time/project/withdraw/{classmate.member.pk}/")
    assert marks(instructor, student) == [2]


@thorough
def test_a_group_has_the_fewest_late_days_of_its_members_and_all_spend_them(pair, instructor, at):
    student, classmate = pair
    at("2099-01-21 12:00")
    answer(classmate, "solo/again", answer="2")
    at("2099-02-03 12:00")
    assert "spends 1 late day and keeps 50%" in said(student, "project")
    answer(student, "project/sum", answer="2")
    assert marks(instructor, *pair) == [2, 2]
    assert [row_of(person, instructor)["Late days spent"] for person in pair] == ["1", "2"]
    post(instructor, f"{BOOK}time/solo/", students="classmate", day="2099-01-22")
    assert marks(instructor, *pair) == [4, 4]
    assert [row_of(person, instructor)["Late days spent"] for person in pair] == ["2", "2"]
    assert "2 → 4" in said(student, MARKS)


@thorough
def test_staff_adjust_one_member(pair, instructor):
    student, classmate = pair
    answer(student, "project/sum", answer="2")
    assert "Group work with Test classmate" in said(instructor, mark_page(student, "project"))
    post(instructor, mark_page(student, "project"), points="1", reason="Did little")
    assert marks(instructor, *pair) == [1, 4]
    assert "Did little" not in said(classmate, MARKS)


@thorough
def test_a_regrade_marks_a_group_once_and_is_on_record_for_both(pair, instructor, republish, drain):
    answer(pair[1], "project/sum", answer="3")
    republish(answer=3)
    page = instructor.client.post(
        f"{BOOK}regrades/preview/", {"item": pair[0].work("project/sum").item_id}
    ).url
    drain()
    assert all(person.user.name in said(instructor, page) for person in pair)
    post(instructor, page, reason="Wrong key")
    assert marks(instructor, *pair) == [4, 4]
    assert all("was regraded" in said(person, MARKS) for person in pair)


@thorough
@pytest.mark.parametrize("leaver", [0, 1])
def test_dropping_a_member_changes_nothing_but_frees_the_place(pair, third, instructor, leaver):
    gone, stays = pair[leaver], pair[1 - leaver]
    answer(gone, "project/sum", answer="2")
    work = stays.work("project/sum")
    post(instructor, f"/courses/example/people/{gone.member.pk}/drop/")
    assert gone.client.get(f"/work/{work.pk}/card/").status_code == 404
    assert stays.work("project/sum").member == stays.member
    assert "one group" in join(third, stays)
    post(instructor, f"/courses/example/people/{gone.member.pk}/restore/")
    assert marks(instructor, *pair, third) == [4, 4, 4]


@thorough
@pytest.mark.parametrize("leaver", [0, 1])
def test_an_erased_member_leaves_the_group_its_work_and_extension(pair, instructor, drain, at, leaver):
    gone, stays = pair[leaver], pair[1 - leaver]
    extend(instructor, gone, "2099-03-01")
    at("2099-02-20 12:00")
    answer(gone, "project/sum", answer="2")
    waiting = gone.send("project/fit", predictions(0.9, 0.9), "p.csv").json()["id"]
    erase_person(User.objects.get(pk=gone.user.pk))
    drain()
    assert marks(instructor, stays) == [14]
    assert stays.result(waiting)["sent_by"] is None
    assert gone.user.name not in said(stays, f"/submissions/{waiting}/") + said(stays, MARKS)
    erase_person(stays.user)
    assert not Attempt.objects.exists()


@thorough
def test_someone_can_be_erased_whose_group_homework_was_withdrawn(pair, instructor, republish):
    gone, stays = pair
    answer(gone, "project/sum", answer="2")
    republish("slug: project", "slug: another")
    erase_person(gone.user)
    republish()
    assert marks(instructor, stays) == [4]


@thorough
def test_erasing_takes_their_name_out_of_the_group_and_its_record(classmate, instructor):
    gone = Person("zyzzyva", classmate.course)
    upload(instructor, "username,group\nzyzzyva,Zyzzyva and friend\nclassmate,Zyzzyva and friend")[1]()
    answer(gone, "project/sum", answer="2")
    assert tables_holding("yzzyva") >= {"Team", "Change"}
    erase_person(gone.user)
    assert tables_holding("yzzyva") == set()
    assert "Joined a group" in said(classmate, MARKS)


@thorough
def test_the_personal_export_holds_the_groups_work(pair):
    student, classmate = pair
    answer(student, "project/why", answer="Our essay")
    archive = ZipFile(BytesIO(b"".join(classmate.client.post("/account/data/").streaming_content)))
    [sent] = (
        json.loads(archive.read(name)) for name in archive.namelist() if name.endswith("submission.json")
    )
    assert (sent["answer"], sent["sent_by_you"]) == ({"answer": "Our essay"}, False)
    assert list(json.loads(archive.read("courses/example/course.json"))["teams"]) == ["project"]


@thorough
def test_a_new_team_size_changes_no_group(pair, third, instructor, republish):
    student, classmate = pair
    republish("team_size: 2", "team_size: 1", "[sum, why, fit]", "[sum, why, fit, refit]")
    answer(classmate, "project/sum", answer="2")
    assert student.work("project/refit") == classmate.work("project/refit")
    assert marks(instructor, *pair) == [4, 4]
    assert "no new groups" in post(third, f"{PROJECT}group/", action="invite")
    exam = (
        "team_size: 2",
        "kind: exam, minutes: 5",
        "attempts: 3,\n     late: [{days: 3, penalty: 0.5}], ",
        "",
        ", fit]",
        "]",
    )
    with pytest.raises(InvalidCourse, match="has groups"):
        republish(*exam)
    assert not move(instructor, student, "") and not move(instructor, classmate, "")
    assert not groups(instructor) and marks(instructor, *pair) == [4, 4]

import io
import json
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from courses.models import Attempt, Extension, Member, User, Work
from courses.models.competitions import Team
from exercises.models import Job, Submission
from tests.cast import Person, grant_extension
from tests.courses.competitions.conftest import cup, entrants  # noqa: F401
from tests.courses.competitions.example_competition import answers
from tests.courses.example import GINI, SOLUTION
from tests.courses.gradebook.pages import BOOK, post, right, sit


def unzipped(response):
    with ZipFile(io.BytesIO(b"".join(response.streaming_content))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def own_data(person):
    return unzipped(person.client.post("/account/data/"))


def tables_holding(word):
    """Every column of every table is read, so a table that is added later is too."""
    return {
        model.__name__
        for model in apps.get_models(include_auto_created=True)
        for row in model._base_manager.values_list()
        if any(
            word.encode() in (bytes(c) if isinstance(c, bytes | memoryview) else str(c).encode()) for c in row
        )
    }


def erase(person, administrator):
    return administrator.client.post(
        f"/site/people/{person.user.pk}/erase/", {"username": person.user.username}
    )


def test_an_export_does_not_mark_a_replaced_sitting_for_someone_who_has_its_paper_again(
    student, instructor, at
):
    at("2099-03-01 10:00")
    sit(student, count=right)
    post(instructor, f"{BOOK}time/midterm/", students="student", resit="same")
    sit(student, hand_in=False)
    sent = [json.loads(text) for name, text in own_data(student).items() if name.endswith("submission.json")]
    assert [each["result"] for each in sent] == [None] * 3
    assert sum(bool(each["answer"]) for each in sent) == 1


def test_an_export_holds_their_work_and_no_locked_holdout(student, classmate, administrator, graded, at):
    shown = graded(student, "trees/tumours", SOLUTION, "../my model.py")
    classmate.send("trees/gini-function", GINI)
    files = own_data(student)
    folder = f"courses/example/submissions/{shown['id']}"
    assert files[f"{folder}/sent-my_model.py"] == SOLUTION
    result = json.loads(files[f"{folder}/submission.json"])["result"]
    assert result.items() <= shown.items()
    assert (set(result["metrics"]), result["score"]) == ({"train", "test"}, None)
    marks = json.loads(files["courses/example/course.json"])["marks"]
    assert marks["trees"]["provisional"] and "later" not in marks
    assert len(files) == 4
    assert unzipped(administrator.client.post(f"/site/people/{student.user.pk}/export/")) == files
    at("2099-02-02 00:01")
    assert "holdout" in json.loads(own_data(student)[f"{folder}/submission.json"])["result"]["metrics"]


def test_an_export_gives_away_no_exam_mark_before_its_release(student):
    student.client.post(f"{student.url('midterm')}start/", {"access_code": "Oak"})
    student.member.works.update(draft={"answer": ["3", timezone.now().timestamp()]})
    student.client.post(f"{student.url('midterm')}hand-in/")
    exam = student.course.assignments.get(slug="midterm")
    student.member.changes.create(assignment=exam, what="Held back", after=2)
    student.member.changes.create(assignment=exam, what="More time", after=2, about_time=True)
    files = own_data(student)
    results = [json.loads(text)["result"] for name, text in files.items() if name.endswith("submission.json")]
    assert results and all(
        (r["message"], r["score"], r["marks"]) == ("Handed in.", None, []) for r in results
    )
    place = json.loads(files["courses/example/course.json"])
    assert place["marks"]["midterm"]["earned"] is None
    assert [(each["what"], each["after"]) for each in place["changes_to_marks"]] == [("More time", None)]


def test_erasing_leaves_nothing_of_them_in_any_table(course, administrator, classmate, graded, drain):
    person = Person("zyzzyva", course, "assistant")
    person.user.aliases.create(handle="zyzzyva@example.edu")
    person.user.socialaccount_set.create(provider="campus", uid="1", extra_data={"name": "zyzzyva"})
    graded(person, "trees/gini-function", f"print('zyzzyva')\n{GINI}", "zyzzyva.py")
    kept = graded(classmate, "trees/gini-function", GINI)
    person.press(f"/work/{person.work('trees/gini-function').pk}/send/", _action="run", source="# zyzzyva")
    person.send("trees/tumours", "# zyzzyva, still waiting")
    trees = course.assignments.get(slug="trees")
    grant_extension(person.member, trees, trees.due, None, "zyzzyva was ill")
    grant_extension(classmate.member, trees, trees.due, person.user)
    assert tables_holding("zyzzyva") >= {"User", "Alias", "SocialAccount", "Submission", "Extension"}
    administrator.client.post(f"/site/people/{person.user.pk}/erase/", {"username": "someone"})
    assert User.objects.filter(username="zyzzyva").exists()

    erase(person, administrator)
    assert not Job.objects.filter(task="grade").exists()
    assert tables_holding("zyzzyva") == set()
    assert str(person.user.pk) not in [
        each.get_decoded().get("_auth_user_id") for each in Session.objects.all()
    ]
    assert (Submission.objects.get().pk, classmate.result(kept["id"])) == (kept["id"], kept)
    assert Extension.objects.get().granted_by is None


def test_no_table_can_hold_up_an_erasure():
    for model in (User, Member, Work, Attempt, Submission):
        for relation in model._meta.get_fields(include_hidden=True):
            assert getattr(relation, "on_delete", None) in (None, models.CASCADE, models.SET_NULL), relation


def test_a_courses_only_instructor_is_not_erased(administrator, instructor):
    assert "needs an instructor" in erase(instructor, administrator).text
    assert instructor.user.memberships.exists()


@pytest.mark.thorough
def test_teammates_keep_their_score_and_an_empty_team_goes(entrants, administrator):  # noqa: F811
    leaver, mate, rival, _ = entrants(3, team_size=2)
    User.objects.filter(pk=leaver.user.pk).update(name="Test zyzzyva")
    leaver.join(mate)
    leaver.upload(answers(0.8))
    Submission.objects.update(filename="zyzzyva.csv")
    Team.objects.update(name="Zyzzyva's crew")
    rival.enter(0.7)
    before = mate.points()

    erase(leaver, administrator)
    assert tables_holding("yzzyva") == set()
    assert (mate.scores(), mate.points()) == ([0.8, 0.7], before)
    assert "Erased person" in mate.page("cup/screen")
    assert not Submission.objects.filter(attempt__work__member__user__is_active=False).get().content
    mate.enter(0.95)
    assert mate.scores() == [0.95, 0.7]

    erase(mate, administrator)
    assert (rival.scores(), Submission.objects.count()) == ([0.7], 1)
    assert not User.objects.filter(is_active=False).exists()

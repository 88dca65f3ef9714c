"""An administrator merges `classmate`, a student's second account, into `student`."""

import pytest
from django.apps import apps
from django.db.models import UniqueConstraint

from courses.models import Attempt, Member, Override, User, Work
from courses.models.competitions import Team
from courses.people.references import REPEATS
from exercises.models import Submission
from tests.cast import Person, grant_extension
from tests.courses.competitions.conftest import cup, entrants  # noqa: F401
from tests.courses.example import GINI, TREE
from tests.courses.gradebook.pages import BOOK, MARKS, answer, option, post, row_of, said, sit
from tests.courses.marking.conftest import set_essay  # noqa: F401
from tests.courses.marking.pages import MARKING, next_answer, release
from tests.courses.people.sign_in import PEOPLE, links_in, signed_in_as, use


@pytest.fixture
def merge(administrator):
    """Return the preview, and the page that follows its confirmation."""

    def merge(kept, ended, meanwhile=lambda: None):
        url, form = f"/site/people/{kept.user.pk}/merge/", {"other": ended.user.username}
        shown = administrator.client.post(url, form, follow=True)
        if "preview" not in shown.context:
            return shown, None
        assert User.objects.contains(ended.user)
        meanwhile()
        return shown, administrator.client.post(url, form | {"confirmed": shown.context["key"]}, follow=True)

    return merge


def marks_in(shown):
    [course] = shown.context["preview"].courses
    return {mark.title: mark[1:] for mark in course.marks}


def test_work_marks_and_grants_of_both_accounts_end_up_in_one(
    course, student, classmate, instructor, colleague, graded, merge
):
    graded(student, "trees/gini-function", "def gini(counts): return 7")
    best = graded(classmate, "trees/gini-function", GINI)
    for person in (student, classmate):
        person.client.post("/courses/example/lessons/mixing/finish/")
        Work.objects.filter(member=person.member).update(draft={"source": [f"# by {person.user.pk}", 1]})
    later = course.assignments.get(slug="later")
    grant_extension(classmate.member, later, later.due.replace(month=5), instructor.user)
    instructor.client.post(f"{BOOK}students/{classmate.member.pk}/own-pace/", {"points": 1, "reason": "Why"})
    elsewhere = Member.objects.create(course=colleague.course, user=classmate.user)
    Member.objects.filter(pk=classmate.member.pk).update(identity={"username": "t1"}, extra_time=25)
    classmate.user.aliases.create(handle="t1")
    [link] = links_in(instructor.client.post(f"{PEOPLE}{student.member.pk}/link/"))
    assert signed_in_as(classmate.client)

    shown, done = merge(student, classmate)
    here, there = shown.context["preview"].courses
    assert [mark[1:] for mark in here.marks] == [(0, best["score"], best["score"]), (None, 1, 1)]
    assert "The place moves" in there.outcome
    assert "Merged with the account of Test classmate" in done.text
    member = Member.objects.get(pk=student.member.pk)
    assert set(student.user.memberships.all()) == {member, elsewhere}
    assert (member.identity, member.extra_time, student.user.aliases.get().pk) == (
        {"username": "t1"},
        25,
        "t1",
    )
    assert (member.extensions.count(), member.finished_lessons.count()) == (1, 1)
    assert (member.works.get().used, member.works.get().final_id) == (2, best["id"])
    assert student.result(best["id"])["score"] == best["score"]
    assert set(Submission.objects.values_list("owner", flat=True)) == {student.user.owner}
    assert f"# by {student.user.pk}" in str(student.user.account_changes.get().drafts)
    assert "Merged with the account classmate" in instructor.page(f"{BOOK}record/")
    assert [signed_in_as(each) for each in (classmate.client, use(link))] == [None, None]


def test_of_two_sittings_the_better_counts_and_the_other_is_kept(student, classmate, at, merge):
    at("2099-04-01 10:00")
    sit(student)
    sit(classmate, first=option("Splitting the rows"), hand_in=False)
    assert "once it is handed in" in merge(student, classmate)[0].text
    classmate.client.post(f"{classmate.url('midterm')}hand-in/")
    at("2099-04-02 10:00")
    attempts = Attempt.objects.count()
    assert marks_in(merge(student, classmate)[0])["Midterm"] == (0, 1, 1)
    assert Attempt.objects.filter(work__member=student.member).count() == attempts
    assert (student.member.sittings.count(), student.member.replaced_sittings.get().works.count()) == (1, 3)


@pytest.mark.thorough
def test_a_holdout_that_was_seen_keeps_its_mark_and_ends_the_work(student, classmate, graded, merge):
    seen = graded(classmate, "own-pace/irises", TREE.format(depth=1))
    classmate.client.post(f"/work/{classmate.work('own-pace/irises').pk}/open/")
    graded(student, "own-pace/irises", TREE.format(depth=3))
    shown, _ = merge(student, classmate)
    _, opened, merged = marks_in(shown)["At your own pace"]
    work = student.member.works.get(exercise__slug="irises")
    assert (merged, work.final_id, work.used, bool(work.closed_at)) == (opened, seen["id"], 2, True)
    assert "A mark is lower" in shown.text


@pytest.mark.thorough
@pytest.mark.parametrize("second", ["To test.", "To test on unseen rows."], ids=["the same", "another"])
def test_the_better_hand_mark_counts_and_a_regrade_request_still_waits(
    set_essay,  # noqa: F811
    student,
    classmate,
    instructor,
    merge,
    at,
    second,
):
    set_essay()
    answer(student, "later/why", answer="To test.")
    answer(classmate, "later/why", answer=second)
    at("2099-03-02 10:00")
    for points in "1", "3":
        next_answer(instructor, "later/why").send(points=points, unmarked_too=[])
    release(instructor, "later")
    post(classmate, f"{MARKS}later/why/", text="Please look again")
    merge(student, classmate)
    assert row_of(student, instructor)["Later work"] == "3.0"
    assert "Please look again From Test student" in said(instructor, f"{MARKING}requests/")


def test_a_confirmation_covers_only_what_was_shown(course, student, classmate, graded, merge):
    def override():
        Override.objects.create(
            member=student.member, assignment=course.assignments.get(slug="trees"), points=0
        )

    graded(classmate, "trees/gini-function", GINI)
    _, again = merge(student, classmate, override)
    assert "nothing was merged" in again.text and "A mark is lower" in again.text
    assert User.objects.contains(classmate.user)


def test_a_merge_waits_for_grading_and_spares_the_administrators_own_account(
    student, classmate, administrator, merge
):
    classmate.send("trees/gini-function", GINI)
    assert "still being graded" in merge(student, classmate)[0].text
    assert "Your own account" in merge(student, administrator)[0].text
    assert "No one other account" in merge(student, student)[0].text


def test_an_only_instructor_keeps_the_course_and_their_password(course, instructor, merge):
    instructor.user.set_password("a-password")
    instructor.user.save()
    (kept := Person("rostered", course)).user.set_unusable_password()
    kept.user.save()
    merge(kept, instructor)
    assert course.members.get().is_instructor and User.objects.get(username="rostered").check_password(
        "a-password"
    )


@pytest.mark.thorough
def test_a_place_in_a_team_moves_but_two_cannot_be_one(entrants, merge):  # noqa: F811
    idle, entered, rival, _ = entrants(3)
    idle.on_team_page("invite")
    entered.enter(0.8)
    rival.enter(0.7)
    before = entered.points()
    merge(idle, entered)
    assert (idle.points(), idle.scores(), Team.objects.count()) == (before, [0.8, 0.7], 2)
    assert "only one team" in merge(idle, rival)[0].text


def test_every_table_whose_rows_can_clash_has_a_rule():
    """Any other table moves as it is. A new one listed here needs a rule, or merging will be refused."""
    settled_first = {"Member", "Work", "Sitting", "Seat", "PageDraft", "EmailAddress", "Answer"}
    clashing = {
        model.__name__
        for model in set(apps.get_models()) - REPEATS
        for field in model._meta.fields
        if field.related_model in (User, Member, Work)
        if field.unique
        or any(field.name in each for each in model._meta.unique_together)
        or any(
            isinstance(each, UniqueConstraint) and field.name in each.fields
            for each in model._meta.constraints
        )
    }
    assert clashing == settled_first

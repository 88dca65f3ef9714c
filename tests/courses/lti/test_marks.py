"""The LMS ends up with each mark that a student can see, and with no other."""

import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from courses.lti import calls, jobs, marks
from courses.models import Member
from courses.models.lti import CourseLink
from exercises.models import Job
from exercises.worker import WorkerPool
from tests.courses.example import GINI, SOLUTION
from tests.courses.lti.conftest import column_for, enrolled, launch, sent
from tests.courses.lti.platforms import AGS, INSTRUCTOR, LTI, Answer

PAGE = "/courses/example/gradebook/lms/"


@pytest.fixture
def ada(lms, course):
    column_for(lms, course, "trees")
    return enrolled(lms, course, "7")


@pytest.fixture
def override(instructor):
    def override(person, assignment="trees", **fields):
        address = f"/courses/example/gradebook/students/{person.member.pk}/{assignment}/"
        assert instructor.client.post(address, {"reason": "Why", **fields}).status_code == 302

    return override


@pytest.mark.parametrize("product", ["canvas", "moodle"])
def test_a_mark_goes_once_and_follows_overrides(lms, ada, graded, later, override, instructor):
    later()
    assert not sent(lms)
    graded(ada, "trees/gini-function", GINI)
    later(), later()
    assert lms.gradebook() == {"7": 8} and len(sent(lms)) == 1
    assert sent(lms)[0]["https://canvas.instructure.com/lti/submission"] == {"new_submission": False}
    assert "Arrived</span>" in instructor.page(PAGE)
    for fields, expected in [
        ({"points": 0}, {"7": 0}),
        ({"action": "excuse"}, {}),
        ({"action": "lift"}, {"7": 8}),
    ]:
        override(ada, **fields)
        later()
        assert lms.gradebook() == expected


def test_a_column_on_another_scale_gets_the_same_share(lms, ada, course, later, override):
    lms.columns["1"]["scoreMaximum"] = 100
    override(ada, points=course.assignments.get(slug="trees").points / 4)
    later()
    assert lms.gradebook() == {"7": 25}


def test_a_held_exam_is_sent_only_once_it_is_released(lms, ada, course, later, override, at):
    exam = column_for(lms, course, "midterm")
    ada.client.post(f"{ada.url('midterm')}start/", {"access_code": "Oak"})
    ada.client.post(f"{ada.url('midterm')}hand-in/")
    override(ada, "midterm", points=1.5)
    later()
    assert ada.member.sittings.get().handed_in_at and not sent(lms)
    at("2099-04-02 12:00")
    later()
    assert lms.gradebook(exam) == {"7": 1.5}


def test_a_locked_holdout_s_score_is_sent_only_once_it_opens(lms, ada, course, graded, later, at):
    graded(ada, "trees/tumours", SOLUTION)
    points, work = course.exercises.get(slug="tumours").points, ada.member.works.filter(final__isnull=False)
    # So that the two scores cannot be mistaken for each other.
    work.update(provisional=0.5, share=0.25)
    later()
    assert lms.gradebook() == {"7": points / 2} and "Provisional" in sent(lms)[-1]["comment"]
    at("2099-02-02 12:00")
    work.update(provisional=0.5, share=0.25)
    later()
    assert lms.gradebook() == {"7": points / 4} and "comment" not in sent(lms)[-1]


def test_an_outage_loses_nothing_and_is_shown(lms, ada, course, later, override, instructor, monkeypatch):
    def drip():
        while not lms.stopping.wait(0.02):
            yield b" "

    override(enrolled(lms, course, "8"), points=1)
    later()
    for points, (fault, said) in enumerate(
        [
            (lambda asked: "hang up", "could not be reached"),
            (lambda asked: Answer("Maintenance", 503), "answered 503: Maintenance"),
            (lambda asked: Answer("403 Forbidden (Rate Limit Exceeded)", 403), "Rate Limit"),
            (lambda asked: Answer("<form>Sign in</form>"), "not in the form"),
            (lambda asked: Answer({"error_description": "No such client"}, 401), "No such client"),
            (lms.hang, "did not answer within"),
            (lambda asked: Answer(drip()), "did not answer within"),
        ]
    ):
        with monkeypatch.context() as patch:
            if "within" in said:
                patch.setattr(calls, "TIMEOUT_SECONDS", 0.1)
            override(ada, points=points)
            lms.fault = fault
            later()
        assert said in (page := instructor.page(PAGE)) and "Waiting</span>" in page
    lms.fault = lambda asked: None
    later()
    assert lms.gradebook() == {"7": 6, "8": 1} and "tried again" not in instructor.page(PAGE)


def test_a_mark_that_moves_back_while_an_answer_is_lost_is_sent_again(lms, ada, later, override):
    override(ada, points=1)
    later()
    override(ada, points=2)
    lms.fault = lambda asked: lms.usual_answer(asked) and "hang up"
    later()
    assert lms.gradebook() == {"7": 2}
    override(ada, points=1)
    lms.fault = lambda asked: None
    later()
    assert lms.gradebook() == {"7": 1}


def test_a_refused_mark_is_shown_with_its_reason_and_holds_up_no_other(
    lms, ada, course, later, override, instructor
):
    lms.unpublished.add(own_pace := column_for(lms, course, "own-pace"))
    override(ada, "own-pace", points=1)
    override(ada, points=2)
    for _ in range(6):
        later()
    assert lms.gradebook() == {"7": 2} and len(sent(lms)) == 1 + 3
    assert "answered 422: This assignment is still unpublished" in instructor.page(f"{PAGE}?show=failed")
    lms.unpublished.clear()
    instructor.client.post(f"{PAGE}send/")
    later(0)
    assert lms.gradebook(own_pace) == {"7": 1}


def test_a_mark_on_which_the_lms_breaks_off_goes_last(lms, ada, course, later, override):
    override(ada, points=1)
    override(enrolled(lms, course, "8"), points=2)
    lms.fault = lambda asked: b'"userId": "7"' in asked.body and "hang up"
    later(), later()
    assert lms.gradebook() == {"8": 2}


@pytest.mark.parametrize("product", ["moodle"])
def test_two_scores_in_one_second_end_with_the_second(
    lms, ada, later, override, instructor, time_machine, drain
):
    time_machine.move_to(int(time.time()) + 5, tick=False)
    for points in (1, 2):
        override(ada, points=points)
        instructor.client.post(f"{PAGE}send/")
        drain()
    assert "answered 409: Refusing score" in instructor.page(PAGE)
    later()
    assert lms.gradebook() == {"7": 2}


@pytest.mark.parametrize("product", ["moodle"])
def test_moodle_s_refusal_of_someone_who_is_no_student_there_is_explained(
    lms, ada, later, override, instructor
):
    lms.people["7"]["roles"] = INSTRUCTOR
    override(ada, points=1)
    later()
    assert "answered 400: Incorrect score received. Moodle says this of someone" in instructor.page(PAGE)


def test_a_token_that_the_lms_has_ended_is_replaced(lms, ada, later, override):
    later()
    lms.tokens.clear()
    override(ada, points=1)
    later()
    assert lms.gradebook() == {"7": 1}


def test_columns_are_found_on_any_page_or_by_a_launch_and_forgotten_when_deleted(
    lms, course, later, override
):
    for number in range(3):
        lms.add_column(f"another-tool-{number}", 10)
    listed, by_launch = column_for(lms, course, "trees"), lms.add_column(None, 100)
    override(ada := enrolled(lms, course, "7"), points=0)
    column = {"lineitem": lms.columns[by_launch]["id"]}
    launch(
        lms, "7", **{f"{LTI}custom": {"foldwise_target": "assignment:trees"}, f"{AGS}claim/endpoint": column}
    )
    later()
    assert lms.scores.keys() == {(listed, "7"), (by_launch, "7")}
    del lms.columns[listed]
    override(ada, points=1)
    later(6)
    assert len(sent(lms)) == 3


def test_nothing_is_sent_for_someone_whom_the_lms_has_not_named(
    lms, ada, student, later, override, instructor
):
    override(student, points=1)
    override(ada, points=2)
    lms.fault = lambda asked: asked.path.endswith("/scores") and "hang up"
    later()
    Member.objects.filter(pk=ada.member.pk).update(identity={})
    lms.fault = lambda asked: None
    later()
    assert not lms.scores and "has not named 2 students" in instructor.page(PAGE)


def test_an_assistant_sees_only_their_sections(lms, ada, assistant, later, override):
    override(ada, points=2)
    later()
    assert "Person 7" in assistant.page(PAGE)
    Member.objects.filter(pk=assistant.member.pk).update(section="B")
    assert "Person 7" not in assistant.page(PAGE)


def test_a_class_goes_in_turns_and_costs_as_many_queries_as_one_student(
    lms, ada, course, later, override, instructor, monkeypatch
):
    def queries():
        instructor.client.post(f"{PAGE}send/", {"all": ""})
        with CaptureQueriesContext(connection) as made:
            marks.send_marks(CourseLink.objects.get())()
            instructor.page(PAGE)
        return len(made)

    override(ada, points=1)
    later()
    one = queries()
    for number in range(4):
        override(enrolled(lms, course, f"s{number}"), points=number)
    monkeypatch.setattr(marks, "TURN_MARKS", 2)
    later(), later(0)
    assert lms.gradebook() == {"7": 1, "s0": 0, "s1": 1, "s2": 2, "s3": 3}
    monkeypatch.undo()
    assert queries() == one


def test_a_call_that_hangs_leaves_every_slot_free(lms, ada, sandbox):
    pool = WorkerPool(sandbox, 1, {}, [])
    jobs.queue_due_jobs()
    assert pool._claim().task.startswith("lti-") and pool._claim() is None
    ada.send("trees/gini-function", GINI)
    Job.objects.filter(task="grade").update(priority=Job.Priority.SLOW)
    assert pool._claim().task == "grade"

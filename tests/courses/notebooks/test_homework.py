"""A notebook on a site: from the editor, through a student's submissions, to its mark."""

import json
import re
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from courses.authoring.drafts import draft_folder
from courses.gradebook import regrades
from courses.insight.similar_code import ask_for_comparison
from courses.models import Item, Member
from courses.models.insight import Comparison
from courses.policy.student_state import StudentState
from exercises.faults import InvalidCourse
from tests.cast import grant_extension
from tests.courses.authoring.pages import HOME, settled
from tests.courses.example import FILES
from tests.courses.gradebook.pages import said
from tests.courses.marking.pages import next_answer, release
from tests.courses.notebooks import example_notebook
from tests.courses.notebooks.example_notebook import RIDES, filled_in
from tests.zips import zipped

BIKES, MARKING = "hw/bikes", "/courses/example/gradebook/marking/"
WRONG_WHEN_HIDDEN = "def spread(values):\n    return 0"
LATER = datetime(2099, 3, 1, tzinfo=UTC)
COURSE = """slug: example
title: Example course
timezone: America/New_York
assignments:
  - {slug: hw, title: Homework, due: 2099-02-01 12:00, late: [{days: 1, penalty: 0.5}], exercises: [bikes]}
"""


@pytest.fixture
def set_homework(publish, course):
    def set_homework(settings="", course_file=COURSE, **options):
        publish(
            dict.fromkeys(FILES) | {"course.yaml": course_file} | example_notebook.files(settings, **options)
        )
        course.refresh_from_db()

    return set_homework


@pytest.fixture
def hand_in(graded):
    def hand_in(person, **answers):
        handout = person.client.get(f"{person.url(BIKES)}starter.ipynb").content
        return graded(person, BIKES, filled_in(handout, **answers), "bikes.ipynb")

    return hand_in


def mark_of(person):
    state = StudentState(Member.objects.get(pk=person.member.pk))
    mark = state.student_mark(state.outline.assignments["hw"])
    return mark.earned, mark.counted, mark.waiting


def give(marker, points, comment=""):
    """Mark the next answer, and return its page as it was before."""
    page = next_answer(marker, BIKES, "why")
    assert page.send(points=points, comment=comment).response.redirect_chain
    return page.response.text


@pytest.mark.thorough
def test_a_written_answer_is_marked_by_hand_and_counts(set_homework, hand_in, student, assistant, instructor):
    set_homework()
    release(instructor, "hw")
    result = hand_in(student, spread=WRONG_WHEN_HIDDEN, why="<script>One</script> **busy** day.")
    assert [(each["name"], each["earned"]) for each in result["questions"]] == [("mean", 2), ("spread", 0)]
    assert mark_of(student) == (2, 5, True)

    page = give(assistant, 4, "Name the day.")
    assert "&lt;script&gt;One&lt;/script&gt; <strong>busy</strong> day." in page
    assert "One busy day pulls it up." in page
    assert "foldwise_client" not in page
    assert mark_of(student) == (6, 10, False)
    assert "Name the day." in student.page(BIKES)
    assert "“Bike rides: why” was marked by hand: 4 of 5" in student.member.changes.last().what

    # The same answer keeps its mark, and a worse new one cannot lower it.
    hand_in(student, why="<script>One</script> **busy** day.")
    assert mark_of(student) == (9, 10, False)
    hand_in(student, why="No idea.")
    assert mark_of(student) == (9, 10, True)
    give(assistant, 1)
    assert mark_of(student) == (9, 10, False)


@pytest.mark.thorough
def test_staff_mark_the_latest_answer_and_the_last_that_was_on_time(
    set_homework, hand_in, student, assistant, instructor, at
):
    set_homework()
    release(instructor, "hw")
    for why in ("A first try.", "On time.", None):
        hand_in(student, why=why)
    at("2099-02-01 13:00")
    student.client.force_login(student.user), assistant.client.force_login(assistant.user)
    hand_in(student, why="Late, and better.")
    assert "On time." in give(assistant, 2)
    assert "Late, and better." in give(assistant, 5)
    assert "Look through" in assistant.page(MARKING)
    assert mark_of(student) == (7.5, 10, False)


@pytest.mark.thorough
def test_withheld_results_show_nowhere_until_the_student_can_no_longer_hand_in(
    set_homework, hand_in, student, classmate, at
):
    set_homework("hidden_results: after_due")
    right, wrong = hand_in(student), hand_in(classmate, spread=WRONG_WHEN_HIDDEN)
    shown = ("score", "message", "notes", "questions", "visible_questions")
    assert [right[key] for key in shown] == [wrong[key] for key in shown]
    assert mark_of(student) == mark_of(classmate) == (2, 5, True)
    assert "2 points from the tests shown" in student.page(BIKES)
    at("2099-02-02 12:01")
    assert (student.result(right["id"])["score"], classmate.result(wrong["id"])["score"]) == (5, 2)
    assert (mark_of(student)[0], mark_of(classmate)[0]) == (5, 2)


def counting(person):
    """Return the row of the submission that the exercise's page says counts, less its time."""
    [(number, row)] = re.findall(r"No\. (\d) · [^·]*? EST ((?:(?!No\.).)*) Counts", said(person, BIKES))
    return int(number), row


@pytest.mark.thorough
def test_a_late_notebook_that_earns_more_counts_once_hidden_results_are_out(
    set_homework, hand_in, student, classmate, instructor, at
):
    set_homework("hidden_results: after_due", COURSE.replace("0.5", "0.2"))
    at("2099-02-01 11:00")
    for person in student, classmate:
        hand_in(person, spread=WRONG_WHEN_HIDDEN, why=None)
    at("2099-02-01 13:00")
    hand_in(student, why=None), hand_in(classmate, spread=WRONG_WHEN_HIDDEN, why=None)
    assert counting(student) == counting(classmate) == (1, "2 points from the tests shown")
    assert mark_of(student)[0] == mark_of(classmate)[0] == 2

    at("2099-02-02 12:01")
    assert (mark_of(student)[0], mark_of(classmate)[0]) == (4, 2)
    assert counting(student) == (2, "5 points from the tests · late: keeps 80%")

    # With more time, the hidden tests again have no say in which one is shown as counting.
    grant_extension(
        classmate.member, Item.objects.get(exercise__slug="bikes").assignment, LATER, instructor.user
    )
    hand_in(classmate, why=None), hand_in(classmate, spread=WRONG_WHEN_HIDDEN, why=None)
    assert counting(classmate) == (4, "2 points from the tests shown")
    at("2099-03-03 12:00")
    assert (counting(classmate)[0], mark_of(classmate)[0]) == (3, 5)


@pytest.mark.thorough
def test_the_best_notebook_counts_as_soon_as_results_are_no_longer_withheld(set_homework, hand_in, student):
    set_homework("hidden_results: after_due")
    hand_in(student), hand_in(student, spread=WRONG_WHEN_HIDDEN)
    assert counting(student) == (2, "2 points from the tests shown")
    set_homework("hidden_results: at_once")
    assert (counting(student), mark_of(student)[0]) == ((1, "5 points from the tests"), 5)
    change = student.member.changes.last()
    assert (change.what, change.before, change.after) == (
        "Published: when its hidden results show changed",
        2,
        5,
    )

    # This one gets 3 of the tests' 5 points, which is more than the first got from the visible tests.
    hand_in(student, mean="mean = 0")
    assert (counting(student)[0], mark_of(student)[0]) == (1, 5)


@pytest.mark.thorough
def test_a_regrade_after_the_close_counts_the_notebook_that_now_earns_most(
    set_homework, publish, hand_in, student, instructor, at, drain
):
    set_homework("hidden_results: after_due")
    hand_in(student), hand_in(student, spread=WRONG_WHEN_HIDDEN)
    at("2099-02-03 12:00")
    assert counting(student)[0] == 1
    files = example_notebook.files("hidden_results: after_due")
    files["exercises/bikes/bikes.ipynb"] = example_notebook.source().replace("== 70138", "== 0")
    publish(dict.fromkeys(FILES) | {"course.yaml": COURSE} | files)
    regrade = regrades.preview(Item.objects.get(exercise__slug="bikes"))
    drain()
    instructor.client.post(f"/courses/example/gradebook/regrades/{regrade.pk}/", {"reason": "A wrong test"})
    assert (counting(student)[0], mark_of(student)[0]) == (2, 5)


def test_results_cannot_be_withheld_for_ever(set_homework):
    with pytest.raises(InvalidCourse, match="needs a `due`"):
        set_homework("hidden_results: after_due", re.sub(r"due: .*\], ", "", COURSE))


@pytest.mark.thorough
def test_a_regrade_keeps_hand_marks_at_the_new_points(
    set_homework, hand_in, student, instructor, course, drain
):
    set_homework()
    hand_in(student)
    give(instructor, 4)
    release(instructor, "hw")
    set_homework(written_points=10)
    item = Item.objects.get(exercise__slug="bikes", assignment__course=course)
    regrade = regrades.preview(item)
    drain()
    url = f"/courses/example/gradebook/regrades/{regrade.pk}/"
    assert all("→ 13<" in instructor.page(url + query) for query in ("", "?exact"))
    assert "Never lower" not in instructor.page(url)
    assert instructor.client.post(url, {"reason": "More points", "never_lower": "on"}).status_code == 409
    instructor.client.post(url, {"reason": "More points"})
    assert mark_of(student) == (13, 15, False)


@pytest.mark.thorough
def test_insight_names_the_question_and_starter_code_is_not_copying(
    set_homework, hand_in, student, classmate, instructor, drain
):
    set_homework()
    for person in (student, classmate):
        hand_in(person, mean=None, spread=None)
    assert "Fails a test of spread" in instructor.page(
        "/courses/example/insight/assignments/hw/exercises/bikes/"
    )
    ask_for_comparison(Item.objects.get(exercise__slug="bikes"))
    drain()
    assert (Comparison.objects.get().programs, Comparison.objects.get().matches.count()) == (2, 0)


def drop(person, drain, files):
    uploads = [
        SimpleUploadedFile(name, text.encode() if isinstance(text, str) else text)
        for name, text in files.items()
    ]
    response = person.client.post(f"{HOME}notebook/", {"file": uploads})
    drain()
    return (
        person.client.get(response["Location"], follow=True).text
        if response.status_code == 302
        else response.text
    )


@pytest.mark.thorough
@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_instructor_drops_a_notebook_with_its_data(instructor, assistant, course, drain, is_zipped):
    source = example_notebook.source()
    folder = {
        "hw/bikes.ipynb": source,
        "hw/data/rides.csv": RIDES,
        "hw/.ipynb_checkpoints/bikes.ipynb": source,
    }
    files = {"hw.zip": zipped(folder)} if is_zipped else {"bikes.ipynb": source, "rides.csv": RIDES}
    assert "The notebook is in the draft" in drop(instructor, drain, files)
    assert draft_folder(course).under("exercises/bikes/") == [
        "bikes.ipynb",
        "data/rides.csv",
        "exercise.yaml",
    ]
    assert "70139" in assistant.page(f"{HOME}exercises/bikes/card/")
    preview = settled(assistant, f"{HOME}exercises/bikes/try/", drain)
    assert "Why is the mean above the median?" in preview
    assert not re.search("70139|busy day", preview)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bikes.ipynb": example_notebook.source()}, r"Cell 2.*rides\.csv"),
        ({"bikes.ipynb": "{"}, "not a notebook that we can read"),
        ({"rides.csv": RIDES}, "There is no notebook"),
        ({"hw.zip": b"PK\x03\x04"}, "damaged"),
    ],
)
def test_a_drop_that_fails_says_why_and_imports_nothing(instructor, course, drain, files, message):
    before = dict(draft_folder(course).manifest)
    assert re.search(message, drop(instructor, drain, files), re.DOTALL)
    assert draft_folder(course).manifest == before


@pytest.mark.thorough
def test_another_exercises_notebook_is_refused_and_replaces_no_answer(
    set_homework, hand_in, graded, student, assistant
):
    set_homework()
    hand_in(student, why="My real answer.")
    handout = student.client.get(f"{student.url(BIKES)}starter.ipynb").text.replace("/bikes/", "/trains/")
    other = json.loads(handout)
    # It shares its first cells with this homework, as a course's notebooks often do.
    other["cells"][2:] = [{"cell_type": "markdown", "source": "On trains."}]
    refused = graded(student, BIKES, json.dumps(other), "trains.ipynb")
    assert (refused["verdict"], "another exercise, `trains`" in refused["message"]) == ("invalid", True)
    assert "My real answer." in give(assistant, 4)
    # The right homework is taken, even if its exercise has been renamed since it was downloaded.
    assert graded(student, BIKES, filled_in(handout), "bikes.ipynb")["verdict"] == "graded"

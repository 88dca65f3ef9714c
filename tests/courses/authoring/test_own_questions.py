"""Writing randomised questions in the editor, filling homework, and keeping the draft fit to publish."""

import re

import pytest

from courses.authoring.drafts import draft_folder
from courses.authoring.validation import exercise_faults
from exercises.faults import InvalidCourse
from tests.courses.authoring.pages import HOME, Tab, drafted, publish_draft, settled
from tests.courses.example import FILES, edited
from tests.courses.gradebook.pages import answer, said


def add(person, kind, title="Mine"):
    return person.client.post(f"{HOME}add/", {"kind": kind, "title": title}).url.removeprefix(HOME)


@pytest.mark.thorough
def test_an_instructor_writes_a_randomised_question_with_no_python(instructor, student, drain):
    tab = Tab(instructor, add(instructor, "formula"))
    changes = {"f.prompt": "[[right]] right of [[patients]]: how many wrong?", "f.formula": "patient - right"}
    tab.send(changes | {"f.decimals": "", "f.values.0": "100 to 900"})
    assert "“patient” is not among the values. Did you mean" in tab.html
    tab.send({"f.formula": "patients - right"})
    assert "how many wrong?" in said(instructor, f"{HOME}exercises/mine/card/")
    instructor.client.post(f"{HOME}add-ticked/", {"exercise": "mine", "assignment": "own-pace"})
    publish_draft(instructor, drain)
    student.page("own-pace/mine"), drain()
    right, patients = map(int, re.search(r"(\d+) right of (\d+)", said(student, "own-pace/mine")).groups())
    assert f"share of the {patients} patients" in answer(
        student, "own-pace/mine", answer=1 - right / patients
    )
    assert "Correct." in answer(student, "own-pace/mine", answer=patients - right)


def test_the_generator_to_start_from_works(instructor, drain):
    assert "def generate(rng" in Tab(instructor, add(instructor, "generator")).html
    assert "What is the prevalence?" in settled(instructor, f"{HOME}exercises/mine/card/", drain)


def test_an_answer_can_be_typed_as_a_fraction(instructor, course):
    Tab(instructor, add(instructor, "number")).send({"f.answer": "1/3"})
    assert "answer: 0.33333333" in drafted(course, "exercises/mine/exercise.yaml")
    assert not exercise_faults(draft_folder(course), "mine")


def test_an_exercise_in_no_assignment_offers_new_homework(instructor):
    page, offer = add(instructor, "text"), '<button name="exercise" value="mine">Put it in new homework'
    assert offer in Tab(instructor, page).html
    instructor.client.post(f"{HOME}add-ticked/", {"exercise": "mine"})
    assert offer not in Tab(instructor, page).html


def test_ticked_exercises_become_new_homework_together(instructor):
    add(instructor, "text", "One"), add(instructor, "text", "Two")
    page = instructor.client.post(f"{HOME}add-ticked/", {"exercise": ["one", "two"]}, follow=True).text
    assert "New homework" in page and 'value="one"' in page and 'value="two"' in page


@pytest.mark.thorough
def test_remove_and_undo_refuse_to_leave_a_draft_that_cannot_publish(instructor, course):
    refusal = instructor.client.post(f"{HOME}arrange/", {"action": "remove exercises which-measure"})
    assert refusal.status_code == 409 and "lessons/mixing.md" in refusal.text
    add(instructor, "text")
    added = course.edits.last()
    instructor.client.post(f"{HOME}add-ticked/", {"exercise": "mine", "assignment": "trees"})
    listed = course.edits.last()
    undone = [
        instructor.client.post(f"{HOME}history/{edit.pk}/").status_code for edit in (added, listed, added)
    ]
    assert undone == [409, 302, 302]
    assert "exercises/which-measure/exercise.yaml" in draft_folder(course)


@pytest.mark.parametrize(
    "changes",
    [
        {
            "lessons/mixing.md": FILES["lessons/mixing.md"] + "\n![A plot](plot.png)\n",
            "lessons/plot.png": "Text",
        },
        edited("exercises/which-measure/exercise.yaml", "logarithm?", "logarithm? ![A plot](plot.png)")
        | {"exercises/which-measure/plot.png": "Text"},
    ],
)
def test_a_text_file_named_as_an_image_is_not_published(publish, changes):
    with pytest.raises(InvalidCourse, match="is named as an image, but holds something else"):
        publish(changes)

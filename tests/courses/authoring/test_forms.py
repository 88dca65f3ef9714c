"""What the editor's pages take, and what they say back."""

import pytest

from courses.authoring.contents import document, spec_of
from courses.authoring.drafts import draft_folder, save
from tests.courses.authoring.pages import HOME, Fields, Tab, drafted, upload

QUESTION = "exercises/gini-by-hand/exercise.yaml"
UNFIT = "will not publish as it stands"


def spec(course):
    return spec_of(draft_folder(course).manifest)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("typed", "unit", "key"),
    [
        ("0,8", "", 0.8),
        ("12,5 %", "", 0.125),
        ("80%", "%", 80),
        ("80%", "percent", 80),
        ("−1,5", "", -1.5),
        ("1,250", "", "1,250"),
    ],
)
def test_a_key_is_read_as_a_students_answer_would_be(instructor, course, typed, unit, key):
    tab = Tab(instructor, "exercises/gini-by-hand/")
    tab.send({"f.answer": typed, "f.unit": unit})
    assert document(draft_folder(course).manifest, QUESTION).values["answer"] == key
    assert ("“Answer”: must be a number" in tab.html) == isinstance(key, str)
    assert ("Students will see it" in tab.html) != (UNFIT in tab.html)


@pytest.mark.thorough
def test_a_penalty_takes_a_comma_or_a_sign_and_its_fault_names_its_label(instructor, course):
    tab = Tab(instructor, "assignments/trees/")
    for _ in range(2):
        tab.send(action="add0 f.late")
    steps = {"f.late.0.days": "1", "f.late.0.penalty": "12,5%", "f.late.1.days": "3"}
    assert tab.send(steps | {"f.late.1.penalty": "50"}) == 400
    assert "“Late penalties, step 2, Penalty”: must be at most 1, got 50." in tab.html
    assert tab.send({"f.late.1.penalty": "0,5"}) == 302
    assert [step.penalty for step in spec(course).assignments[0].late] == [0.125, 0.5]


@pytest.mark.thorough
def test_new_rows_have_empty_names_and_settings_say_what_they_strand(instructor, course):
    tab = Tab(instructor, "settings/")
    for key in ("letters", "letters", "letters", "categories"):
        tab.send(action=f"add0 f.grading.{key}")
    assert [Fields(tab.html).sent[f"f.grading.letters.{row}#key"] for row in range(3)] == [[""]] * 3
    assert "From %" in tab.html
    typed = {
        "letters.0#key": "A",
        "letters.0": "89,5%",
        "categories.0#key": "exam",
        "categories.0.weight": "1",
    }
    assert tab.send({f"f.grading.{name}": text for name, text in typed.items()}) == 302
    assert spec(course).grading.letters == {"A": 89.5}
    assert "“trees” needs a “Category”, as “Grading, Categories” has no “homework”" in tab.html


def test_an_assignment_shows_titles_and_says_what_will_not_publish(instructor, course):
    tab = Tab(instructor, "assignments/later/")
    assert f">{course.exercises.get(slug='node-gini').title}</output>" in tab.html
    assert UNFIT not in tab.html
    assert tab.send({"f.exercises.0": "exam-first"}) == 302
    assert "“exam-first” is also in another assignment" in tab.html
    assert "To give out only the marks" in instructor.page(f"{HOME}assignments/midterm/")


@pytest.mark.thorough
def test_a_competition_chooses_one_exercise_and_its_baselines_from_lists(instructor, course):
    instructor.client.post(f"{HOME}arrange/", {"action": "remove assignments own-pace"})
    tab = Tab(instructor, "new/competition/")
    assert "wizard/?competition" in tab.html
    assert "Add exercise" not in tab.html and "Show answers" not in tab.html
    assert tab.send({"f.title": "Cup"}) == 400
    tab.send({"f.exercises.0": "irises"}, "add0 f.baselines")
    assert "<option>solution.py</option>" in tab.html
    tab.send({"f.baselines.0#key": "Line", "f.baselines.0": "logistic.py", "f.open_sign_up": "on"})
    assert "“Open sign up” needs “Public” ticked" in tab.html
    assert "There is no Python file exercises/irises/logistic.py" in tab.html
    tab.send({"f.baselines.0": "solution.py", "f.public": "on"})
    assert UNFIT not in tab.html
    assert spec(course).assignments[-1].exercises == ["irises"]


def test_a_data_file_is_replaced_from_its_page_or_by_the_name_it_came_with(instructor, course):
    save(instructor.member, {(path := "datasets/gym-churn.csv"): b"a\n1"}, "Add")
    form = Fields(instructor.page(f"{HOME}files/{path}")).sent
    del form["file"]
    assert upload(instructor, "upload/", "mended.xlsx", b"PK", **form).status_code == 400
    assert upload(instructor, "upload/", "mended.CSV", b"a\n2", **form).status_code == 302
    assert upload(instructor, "upload/", "stale.csv", b"a\n0", **form).status_code == 409
    assert drafted(course, path) == "a\n2"
    assert upload(instructor, "upload/", "Gym churn.csv", b"a\n3", folder="datasets").status_code == 409
    upload(instructor, "upload/", "Gym churn.csv", b"a\n3", folder="datasets", replace="on")
    assert drafted(course, path) == "a\n3"
    assert "datasets/Gym churn.csv" not in draft_folder(course)

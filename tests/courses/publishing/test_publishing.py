import io

import numpy as np
import pandas as pd
import pytest

from exercises.faults import InvalidCourse
from tests.courses.example import FILES, GINI, SOLUTION, edited

FUNCTION = "exercises/gini-function/exercise.yaml"


def from_file(table, name="rows.csv"):
    data = f"{{file: {name}, id: id, target: ill, positive: 'yes'}}"
    return edited("exercises/irises/exercise.yaml", "{sklearn: iris}", data) | {
        name: table.to_csv(index=False)
    }


def training_values(person):
    download = person.client.get(person.url("own-pace/irises") + "files/train.csv")
    return set(pd.read_csv(io.BytesIO(download.content))["x"])


def test_a_result_keeps_its_version_and_new_work_gets_the_new_one(student, graded, publish):
    old = graded(student, "trees/gini-function", GINI)
    publish(edited(FUNCTION, "points: 8", "points: 20"))
    new = graded(student, "trees/gini-function", GINI)
    assert (student.result(old["id"]), new["score"]) == (old, 20)
    assert new["provenance"]["version"] != old["provenance"]["version"]


def test_publishing_the_same_files_makes_no_new_version(course, publish):
    versions = set(course.exercises.values_list("version"))
    publish()
    assert set(course.exercises.values_list("version")) == versions


def test_a_lesson_is_drawn_again_when_its_code_changes(student, publish):
    def lesson(value):
        code = "from grader.illustrations import Illustrations\ndef generate(rng):\n"
        code += f"    return Illustrations(values={{'peak': '{value}'}})\n"
        return {"lessons/mixing.md": "# Mixing\n\nThe peak is {{ peak }}.\n", "lessons/mixing.py": code}

    for value in ("a half", "a half", "one"):
        publish(lesson(value))
        assert f"The peak is {value}." in student.page("/courses/example/lessons/mixing/")


def test_a_fault_anywhere_publishes_nothing(student, publish):
    changes = edited("course.yaml", "title: Trees", "title: Shrubs")
    with pytest.raises(InvalidCourse, match=r"solution.py, line 2(.|\n)*ZeroDivisionError"):
        publish(changes | {"exercises/gini-function/solution.py": "def gini(counts):\n    return 1 / 0"})
    assert "Shrubs" not in student.page("/courses/example/")


def test_work_on_a_removed_exercise_comes_back_with_it(student, graded, publish):
    graded(student, "trees/gini-function", GINI)
    publish(edited("course.yaml", "gini-function, ", "") | {FUNCTION: None})
    assert student.client.get(student.url("trees/gini-function")).status_code == 404
    publish()
    assert "8 / 8" in student.page("trees")


def test_no_hidden_row_is_handed_out_when_data_is_mended_and_renamed(student, publish):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"id": range(300), "x": rng.permutation(300), "ill": rng.choice(["yes", "no"], 300)})
    publish(from_file(table))
    before = training_values(student)
    table.loc[:20, "ill"] = "yes"
    publish(from_file(table.sample(frac=1, random_state=1), "mended.csv"))
    assert training_values(student) == before


def test_two_splits_of_the_same_rows_are_refused(publish):
    other = FILES["exercises/tumours/exercise.yaml"].replace(
        "train: 0.5, test: 0.25", "train: 0.6, test: 0.15"
    )
    with pytest.raises(InvalidCourse, match="uses the same rows"):
        publish({"exercises/other/exercise.yaml": other, "exercises/other/solution.py": SOLUTION})


def test_a_competition_shares_its_rows_with_nothing(publish):
    cup = "assignments:\n  - {slug: cup, kind: competition, title: Cup, exercises: [tumours]}\n"
    with pytest.raises(InvalidCourse, match="competition's data"):
        publish(edited("course.yaml", "assignments:\n", cup))


def test_each_course_has_a_split_of_its_own(course, publish):
    other = publish(edited("course.yaml", "slug: example", "slug: other"))
    datasets = [each.exercises.get(slug="tumours").definition.downloads for each in (course, other)]
    assert datasets[0] != datasets[1]

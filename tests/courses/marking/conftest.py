import pytest

from tests.courses.gradebook.pages import course_with
from tests.courses.notebooks.test_homework import hand_in, set_homework  # noqa: F401

RUBRIC = "rubric: [{text: No leak named, points: -1}, {text: Vague, points: -2}, {text: Well put}]"


@pytest.fixture
def set_essay(course, publish, at):
    """Publish the homework "later" with an essay worth 4 points, due on 1 March 2099."""

    def set_essay(rules="", rubric=RUBRIC, exercises="why"):
        essay = f"kind: essay\ntitle: Why split?\nprompt: Say why.\npoints: 4\n{rubric}"
        homework = course_with(
            "due: 2099-03-01\n    exercises: [node-gini]",
            f"due: 2099-03-01\n    {rules}\n    exercises: [{exercises}]",
        )
        publish({"exercises/why/exercise.yaml": essay, **homework})
        course.refresh_from_db()

    at("2099-02-20 10:00")
    return set_essay

import pytest

from tests.courses.answers.uploads import course_files
from tests.courses.example import FILES


@pytest.fixture
def set_homework(publish, course):
    def set_homework(settings="", **files):
        publish(dict.fromkeys(FILES) | course_files(settings=settings) | files)
        course.refresh_from_db()

    return set_homework

from functools import partial

import pytest

from tests.cast import Person
from tests.courses.groups.project import join, publish_project


@pytest.fixture
def republish(db, sandbox):
    return partial(publish_project, sandbox)


@pytest.fixture
def course(republish, at):
    at("2099-01-10 12:00")
    return republish()


@pytest.fixture
def third(course):
    return Person("third", course)


@pytest.fixture
def pair(student, classmate):
    assert "You are now one group" in join(classmate, student)
    return student, classmate

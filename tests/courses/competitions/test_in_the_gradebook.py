from datetime import timedelta

import pytest

from exercises.faults import InvalidCourse
from tests.courses.competitions.example_competition import CUP, mended
from tests.courses.gradebook.pages import said


def marks(person):
    return said(person, f"/courses/{person.course.slug}/marks/")


@pytest.mark.thorough
def test_a_rescoring_and_a_disqualification_are_on_record(entrants, cup, drain):
    student, host = entrants(1)
    student.enter(0.8)
    before = student.points().earned
    cup(rows=mended("test", 40))
    drain()
    assert student.points().earned != before
    assert "The competition was rescored" in marks(student)
    host.act("disqualify", team=student.work(CUP).seat.team_id, reason="Two accounts")
    assert "The team was disqualified Two accounts" in marks(student)


@pytest.mark.thorough
def test_a_due_date_that_has_passed_closes_it_though_no_worker_has_looked(entrants, cup, at, time_machine):
    at("2099-01-01 10:00")
    student, _ = entrants(1, due="2099-01-02")
    student.enter(0.7, 0.9)
    time_machine.shift(timedelta(days=3))
    assert "Total so far, provisional" in marks(student)
    with pytest.raises(InvalidCourse, match="has closed for good"):
        cup(due="2099-01-09")

from courses.marks.summary import Scored, choose_final


def test_late_work_that_looks_no_better_does_not_replace_work_that_was_on_time():
    # Two notebooks whose results are withheld: neither has visible points, and both pass the hidden tests.
    on_time, late = Scored(1, "graded", 0, 1, 1, 0), Scored(2, "graded", 0, 1, 0.5, 0)
    assert choose_final([on_time, late], None)["share"] == 1

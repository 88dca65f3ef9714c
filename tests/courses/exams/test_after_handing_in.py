from tests.courses.gradebook.pages import BOOK, EXAM, MARKS, mark_page, post, said, sit


def test_minutes_for_a_finished_sitting_are_refused_unless_they_may_sit_again(student, instructor):
    sit(student)
    grant = {"students": "student", "minutes": 1, "reason": "Fire alarm"}
    assert "more minutes do nothing" in post(instructor, f"{BOOK}time/midterm/", **grant)
    page = post(instructor, f"{BOOK}time/midterm/", resit="same", **grant)
    assert "Granted to 1 student" in page and "1 minute." in page


def test_staff_can_repeat_a_trial_sitting(instructor, student):
    sit(instructor), sit(student)
    assert student.client.post(f"{EXAM}try-again/").status_code == 404
    assert "Try it again" in said(instructor, EXAM)
    assert "Start the exam" in post(instructor, f"{EXAM}try-again/")
    sit(instructor)
    assert "Handed in 1 of 1" in said(instructor, EXAM)


def test_a_student_sees_an_override_among_their_changes_once_the_mark_is_out(student, instructor):
    sit(student)
    post(instructor, mark_page(student, "midterm"), points="2", reason="The screen froze")
    assert "The screen froze" not in said(student, MARKS)
    post(instructor, f"{EXAM}release/")
    assert "Mark set to 2 The screen froze" in said(student, MARKS)

"""Who is shown a homework question's key before it is due."""

from tests.courses.gradebook.pages import answer, said
from tests.courses.marking.test_requests import adjust

QUESTION, KEY = "trees/gini-by-hand", "One minus a ninth"


def test_full_marks_from_staff_for_a_wrong_answer_do_not_show_the_key(student, classmate, instructor):
    answer(classmate, QUESTION, answer="4/9")
    assert KEY in said(classmate, QUESTION)
    answer(student, QUESTION, answer="0.9")
    adjust(instructor, student, QUESTION).send(points="100%", comment="The wording misled you.")
    page = said(student, QUESTION)
    assert "Staff gave this 1 of 1" in page and KEY not in page

"""Whom an assistant with sections sees. `tests/access` asks for every route as one of another section."""

import pytest

from courses.models import Member
from courses.policy.sections import visible_students
from tests.cast import Person
from tests.courses.people.sign_in import PEOPLE

BOOK = "/courses/example/gradebook/"
CELLS = ["A", "B", "A, B", "C, Team red", "Mon, 10am", "Mon, 2pm", ""]


@pytest.mark.parametrize(
    ("given", "seen"),
    [
        ("", CELLS),
        ("A", ["A", "A, B"]),
        ("A, B", ["A", "B", "A, B"]),
        ("B, C", ["B", "A, B", "C, Team red"]),
        ("Mon, 10am", ["Mon, 10am"]),
        ("Z", []),
    ],
)
def test_an_assistant_sees_the_students_of_the_sections_given(course, assistant, given, seen):
    for number, cell in enumerate(CELLS):
        Member.objects.filter(pk=Person(f"s{number}", course).member.pk).update(section=cell)
    assistant.member.section = given
    assert [each.section for each in visible_students(assistant.member).order_by("pk")] == seen


def test_they_list_export_and_extend_only_their_own(instructor, assistant, student, classmate):
    for person, section in ((assistant, "A"), (student, "A"), (classmate, "B"), (instructor, "A")):
        instructor.client.post(f"{PEOPLE}{person.member.pk}/section/", {"section": section})
    for page in (PEOPLE, BOOK, f"{BOOK}export.csv", f"{BOOK}export.csv?dropped"):
        assert "Test student" in assistant.page(page) and "classmate" not in assistant.page(page)
        assert "Test classmate" in instructor.page(page)
    for form in ({"students": "classmate"}, {"sections": "B"}, {"students": "student"}):
        assistant.client.post(f"{BOOK}time/", form | {"percent": 25})
    assert list(Member.objects.filter(extra_time=25)) == [student.member]
    assert "only the 1 student in A" in instructor.page(f"{PEOPLE}{assistant.member.pk}/")

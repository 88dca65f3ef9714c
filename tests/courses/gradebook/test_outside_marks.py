"""Marks from elsewhere: typed in, imported, counted and served."""

import io
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from courses.gradebook.outside_marks import read_mark
from courses.models import Member, Override
from exercises.faults import InvalidCourse
from grader.results import Unreadable
from tests.cast import Person, preview_key
from tests.courses.authoring.pages import Fields, Tab, drafted
from tests.courses.example import FILES
from tests.courses.gradebook.pages import BOOK, MARKS, post, row_of, said, text

COURSE = """slug: example
title: Example course
grading: {ends: 2001-06-01}
assignments:
  - {slug: paper, kind: external, title: Paper exam, points: 40, due: 2001-03-01}
  - {slug: viva, kind: external, title: Viva, points: 10}
"""
PAPER, VIVA = (f"/courses/example/assignments/{slug}/marks/" for slug in ("paper", "viva"))
API = "/api/courses/example/gradebook"


@pytest.fixture
def external(publish, course):
    publish(dict.fromkeys(FILES) | {"course.yaml": COURSE})
    course.refresh_from_db()


def imported(staff, content, name="marks.csv"):
    """Send a sheet, confirm its preview if it has one, and return the text of the first page."""
    file = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    staff.client.confirms = False
    response = staff.client.post(PAPER, {"file": file})
    staff.client.confirms = True
    if key := preview_key(response):
        assert staff.client.post(PAPER, Fields(response.text).sent | {"_confirmed": key}).status_code == 302
    return text(response.text)


def typed(staff, url, marks, page=None, **fields):
    sent = Fields(page or staff.page(url), "outside-marks").sent
    return post(
        staff, url, **sent | fields | {f"mark-{each.member.pk}": mark for each, mark in marks.items()}
    )


def test_typed_marks_count_once_entered_and_are_on_record(external, instructor, student, classmate):
    assert row_of(student, instructor)["Total"] == ""
    typed(instructor, PAPER, {student: "30"}, reason="Sat on paper")
    # Neither a past date nor the end of term makes a zero of a mark that is not entered yet.
    assert (row_of(student, instructor)["Total"], row_of(classmate, instructor)["Total"]) == ("75.0", "")
    assert "No mark is entered for 1" in said(instructor, f"{BOOK}export/")
    typed(instructor, VIVA, {student: "4,5", classmate: "ex"})
    row = row_of(student, instructor)
    assert (row["Paper exam"], row["Viva"], row["Total"], row["Notes"]) == ("30.0", "4.5", "69.0", "")
    assert row_of(classmate, instructor)["Viva"] == "EX"
    assert "30 / 40" in said(student, "paper")
    assert "Sat on paper" in said(student, MARKS)
    assert "Marked elsewhere" in said(student, "/courses/example/")
    first = student.member.changes.order_by("pk").first()
    assert (first.before, first.after, first.made_by) == (None, 30, instructor.user)

    typed(instructor, PAPER, {student: ""})
    assert row_of(student, instructor)["Total"] == "45.0"


def test_a_bad_number_saves_nothing_and_keeps_what_was_typed(external, assistant, student, classmate):
    marks = {f"mark-{student.member.pk}": "7", f"mark-{classmate.member.pk}": "85"}
    page = assistant.client.post(VIVA, marks).text
    assert "85 is too high" in page
    assert {name: Fields(page, "outside-marks").sent[name][0] for name in marks} == marks
    refused = assistant.client.post(VIVA, marks | {f"mark-{classmate.member.pk}": "EX"})
    assert (refused.status_code, "Only an instructor can excuse" in refused.text) == (403, True)
    assert not Override.objects.exists()


def test_an_older_tab_changes_only_what_was_typed_in_it(external, instructor, assistant, student, classmate):
    older = assistant.page(VIVA)
    typed(instructor, VIVA, {student: "9"})
    typed(assistant, VIVA, {classmate: "5"}, page=older)
    assert [row_of(each, instructor)["Viva"] for each in (student, classmate)] == ["9.0", "5.0"]


def test_a_sheet_is_previewed_and_imported_and_again_changes_nothing(
    external, instructor, student, classmate
):
    typed(instructor, PAPER, {classmate: "12"})
    book = Workbook()
    for row in (["Paper exam, spring"], [], ["Username", "Mark"], ["STUDENT", 31.25], ["classmate", None]):
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert "31.25" in imported(instructor, file.getvalue(), "marks.xlsx")
    assert [row_of(each, instructor)["Paper exam"] for each in (student, classmate)] == ["31.25", "12.0"]
    imported(instructor, "name;score\nTest student;31,25\n")
    assert Override.objects.count() == 2


def test_every_fault_in_a_sheet_is_named_and_nothing_is_imported(external, instructor, student, classmate):
    page = imported(instructor, "username,mark\nstudent,30\nnobody,20\nclassmate,3O\nstudent,31\n")
    for fault in ("Nobody here is “nobody”", "classmate: “3O” is not a mark", "listed twice, with 30 and 31"):
        assert fault in page
    assert "needs a `mark` column" in imported(instructor, "username,result\nstudent,30\n")
    assert not Override.objects.exists()


def test_a_sheet_on_another_scale_is_refused(external, instructor, student):
    sheet = "Username,Total Score,Max Points\nstudent,30.0,{}\n"
    assert "out of 50, but this is out of 40" in imported(instructor, sheet.format("50.0"))
    assert not Override.objects.exists()
    imported(instructor, sheet.format("40.0"))
    assert Override.objects.get().points == 30


def test_an_assistant_reaches_their_own_section_alone(external, assistant, student, classmate):
    Member.objects.filter(pk__in=[assistant.member.pk, student.member.pk]).update(section="A")
    assert "Nobody here is “classmate”" in imported(assistant, "username,mark\nstudent,30\nclassmate,20\n")
    refused = assistant.client.post(PAPER, {f"mark-{each.member.pk}": "20" for each in (student, classmate)})
    assert (refused.status_code, "not among your students" in refused.text) == (403, True)
    typed(assistant, PAPER, {student: "30"})
    assert [each.member for each in Override.objects.all()] == [student.member]
    assert [each["username"] for each in assistant.api.get(API).json()["students"]] == ["student"]


@given(st.decimals(0, 80, places=2), st.sampled_from(".,"))
def test_a_mark_reads_as_its_number(number, separator):
    assert Decimal(read_mark(f" {number} ".replace(".", separator), 40)) == number


@pytest.mark.parametrize(
    "cell", ["-1", "nan", "inf", "1e1", "75%", "8/10", "1,000", "1 2", "B+", "=5", "2001"]
)
def test_what_is_no_mark_is_refused(cell):
    with pytest.raises(Unreadable):
        read_mark(cell, 1000)


def test_the_api_serves_the_gradebook_in_as_many_queries_for_any_class(external, course, instructor, student):
    typed(instructor, PAPER, {student: "30"})
    typed(instructor, VIVA, {student: "EX"})
    book = instructor.api.get(API).json()
    assert [(each["slug"], each["points"]) for each in book["assignments"]] == [("paper", 40), ("viva", 10)]
    [row] = book["students"]
    assert (row["username"], row["total"]) == ("student", 75)
    assert row["marks"] == {
        "paper": {"points": 30, "counted": 40, "flags": []},
        "viva": {"points": None, "counted": 0, "flags": ["excused"]},
    }

    def queries():
        with CaptureQueriesContext(connection) as made:
            instructor.api.get(API)
        return len(made)

    few = queries()
    typed(instructor, PAPER, {Person(f"more-{number}", course): "1" for number in range(8)})
    assert queries() == few


def test_the_editor_adds_one_and_it_takes_no_exercises(course, instructor, publish):
    tab = Tab(instructor, "new/external/")
    names = Fields(tab.html, "edit-form").sent
    assert not any("exercises" in name or "opens" in name for name in names)
    [title], [worth] = ([name for name in names if name.endswith(key)] for key in ("title", "points"))
    assert tab.send({title: "Viva", worth: "10"}) == 302
    assert "kind: external" in drafted(course, "course.yaml")
    with pytest.raises(InvalidCourse, match="an external assignment only holds marks"):
        publish({"course.yaml": COURSE.replace("points: 10", "points: 10, exercises: [irises]")})

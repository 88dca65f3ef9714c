import csv
import io
import re

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from courses.identity.exported import keep_blackboard_columns
from courses.models import Member, User
from courses.spreadsheets import csv_text
from foldwise.cli import main, marks
from tests.cast import Person
from tests.courses.gradebook.pages import BOOK, MARKS, course_with, exported, mark_page, post, said

FORMS = ["csv", "canvas", "moodle", "blackboard"]


@pytest.fixture
def enrolled(student, classmate, instructor, at):
    at("2099-01-20 10:00")
    identity = {"canvas_id": "101", "sis_user_id": "000123", "sis_login_id": "zoe2", "username": "zoe"}
    identity |= {"sortable_name": "O'Béta, Jr., Zoë", "email": "zoe@example.edu"}
    Member.objects.filter(pk=student.member.pk).update(identity=identity, section="ML 01")
    post(instructor, mark_page(student, "trees"), points="9.5", reason="Why")
    post(instructor, mark_page(student, "later"), action="excuse", reason="Why")


@given(st.lists(st.one_of(st.text(st.characters(exclude_characters="\0")), st.integers()), min_size=2))
def test_text_never_starts_a_formula_and_numbers_stay_numbers(cells):
    [row] = csv.reader(io.StringIO(csv_text([[*cells, "=1+1", " @x", -0.5]]), newline=""))
    assert row[-3:] == ["'=1+1", "' @x", "-0.5"]
    for given_, written in zip(cells, row, strict=False):
        if isinstance(given_, str):
            assert written in (given_, f"'{given_}")
            assert written == "-" or written.strip()[:1] not in ("=", "+", "-", "@")
        else:
            assert int(written) == given_


def test_canvas_gets_its_own_ids_and_marks_for_excused(enrolled, instructor):
    header, possible, zoe = exported(instructor, "canvas")
    assert header[:7] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Trees", "Later work"]
    assert [possible[0].strip(), *map(float, possible[5:])] == ["Points Possible", 19, 2, 7, 3, 100]
    assert zoe == ["O'Béta, Jr., Zoë", "101", "000123", "zoe2", "ML 01", "9.5", "EX", "", "", "50.0"]


@pytest.mark.parametrize("form", FORMS[1:])
def test_a_name_that_a_student_chose_is_never_given_to_an_lms(enrolled, classmate, instructor, form):
    User.objects.filter(pk=classmate.user.pk).update(username="jsmith", email="jsmith@example.edu")
    assert "jsmith" not in str(exported(instructor, form))
    assert "jsmith@example.edu" in str(exported(instructor))
    [beside] = (row for row in instructor.page(f"{BOOK}export/").split("<li>") if f'value="{form}"' in row)
    assert re.search(r"Left out, as no roster gave them [\w ]+: 1 \(jsmith\)", beside)


def test_moodle_gets_percentages_of_at_most_a_hundred(enrolled, student, instructor):
    header, zoe = exported(instructor, "moodle")
    assert header[:3] == ["Email address", "Trees (%)", "Later work (%)"]
    assert zoe[:6] == ["zoe@example.edu", "50.0", "-", "-", "-", "50.0"]
    assert "above 100%" not in said(instructor, f"{BOOK}export/")
    post(instructor, mark_page(student, "trees"), points="21", reason="A bonus")
    assert exported(instructor, "moodle")[1][1:6] == ["100", "-", "-", "-", "100"]
    assert "Marks above 100% are written as 100" in said(instructor, f"{BOOK}export/")


def test_blackboard_gets_its_own_usernames_columns_and_scales(enrolled, course, instructor):
    header, zoe = exported(instructor, "blackboard")
    assert header[4] == "Trees [Total Pts: 19 Score]"
    assert zoe[:6] == ["O'Béta, Jr.", "Zoë", "zoe", "000123", "9.5", ""]
    assert "worth nothing: Trees, Later work," in said(instructor, f"{BOOK}export/")
    theirs = ["TREES [Total Pts: 40 Score] |71", "Later work [Total Pts: 2 Letter] |72", "Course total |73"]
    keep_blackboard_columns(course, ["Username", *theirs])
    header, zoe = exported(instructor, "blackboard")
    assert [*header[4:6], header[-1]] == [theirs[0], "Later work [Total Pts: 2 Score]", theirs[2]]
    assert (zoe[4], zoe[-1]) == ("20.0", "50.0")
    assert "worth nothing: Later work," in said(instructor, f"{BOOK}export/")


@pytest.mark.parametrize(
    ("form", "sample", "width"),
    [("canvas", "canvas_import", 5), ("moodle", "moodle_grade_import", 1), ("blackboard", "blackboard", 4)],
)
def test_each_form_starts_as_its_systems_own_file_does(samples, instructor, form, sample, width):
    theirs = next(csv.reader((samples / "rosters" / f"{sample}.csv").read_text().splitlines()))
    assert exported(instructor, form)[0][:width] == theirs[:width]


def test_titles_that_an_lms_would_drop_or_confuse_are_changed(student, instructor, publish):
    titles = ("title: Trees", "title: Final score (2)", "Later work", "Midterm")
    grading = "grading: {categories: {homework: {weight: 1}, exam: {weight: 1}, free: {weight: 0}}}"
    publish(course_with(*titles, "own pace\n", "own pace\n    category: free\n", more=grading))
    assert exported(instructor, "canvas")[0][5:-1] == ["Final Mark [2]", "Midterm, later", "Midterm, midterm"]


def test_a_name_that_starts_a_formula_is_text_in_every_export_and_page(student, instructor, publish):
    publish(course_with("title: Trees", "title: '=<b>Trees'"))
    User.objects.filter(pk=student.user.pk).update(
        name="=<b>SUM(A1)", email="=a@example.edu", username="-2+3"
    )
    Member.objects.filter(pk=student.member.pk).update(
        section="@<b>", identity={"student_id": "+1", "username": "=u", "email": "=a@example.edu"}
    )
    for form in FORMS:
        cells = [cell for row in exported(instructor, form) for cell in row if cell != "-"]
        assert sum(cell.startswith("'=") for cell in cells) >= 2
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert "<b>" not in instructor.page(BOOK) + student.page(MARKS)


def test_only_enrolled_students_are_listed_unless_the_dropped_are_asked_for(course, student, assistant):
    for name, fields in {"left": {}, "entrant": {"guest": True}}.items():
        Member.objects.filter(pk=Person(name, course).member.pk).update(dropped=True, **fields)
    assert [row[0] for row in exported(assistant)[1:]] == ["student"]
    assert [row[0] for row in exported(assistant, dropped="on")[1:]] == ["left", "student"]
    assert "Test left" not in said(assistant, BOOK)
    assert "Test left" in said(assistant, f"{BOOK}?dropped=on")


def test_the_gradebook_is_searched_and_sorted(enrolled, instructor):
    def listed(query):
        page = said(instructor, BOOK + query)
        return sorted(
            (name for name in ("student", "classmate") if f"Test {name}" in page),
            key=lambda name: page.index(f"Test {name}"),
        )

    assert listed("?q=CLASS") == ["classmate"]
    assert listed("?section=ML+01") == ["student"]
    assert listed("?sort=trees&page=9") == ["student", "classmate"]


@pytest.mark.parametrize("identity", [{}, {"canvas_id": "7"}])
def test_a_section_with_and_in_its_name_is_one_section(student, classmate, instructor, identity):
    Member.objects.filter(pk=student.member.pk).update(section="Data and Society", identity=identity)
    Member.objects.filter(pk=classmate.member.pk).update(section="Lab" if identity else "Data and Law, Lab")
    offered = re.findall('<option value="(.*?)"', instructor.page(BOOK))
    assert offered == ["", *["Data and Law"] * (not identity), "Data and Society", "Lab"]
    assert re.findall("Test (student|classmate)", instructor.page(f"{BOOK}?section=Data+and+Society")) == [
        "student"
    ]


def test_a_plain_rosters_student_id_goes_to_canvas(student, instructor):
    Member.objects.filter(pk=student.member.pk).update(identity={"student_id": "00417"})
    assert exported(instructor, "canvas")[2][:4] == ["Test student", "", "00417", ""]


def test_a_student_in_several_sections_is_listed_under_each(student, classmate, instructor):
    Member.objects.update(identity={"canvas_id": "7"})
    Member.objects.filter(pk=student.member.pk).update(section="A, B, and C")
    Member.objects.filter(pk=classmate.member.pk).update(section="A and D")
    assert re.findall('<option value="(.*?)"', instructor.page(BOOK)) == ["", "A", "B", "C", "D"]
    for section, names in {"A": ["classmate", "student"], "C": ["student"], "D": ["classmate"]}.items():
        assert re.findall("Test (student|classmate)", instructor.page(f"{BOOK}?section={section}")) == names


def test_the_command_writes_what_the_page_does(enrolled, instructor, monkeypatch):
    monkeypatch.setattr(marks, "open_site", lambda: None)
    for form in FORMS:
        done = CliRunner().invoke(main, ["grades", "example", "--format", form])
        assert list(csv.reader(io.StringIO(done.stdout))) == exported(instructor, form)
        assert ("Left out" in done.stderr) == (form != "csv")
    assert "There is no course `other`" in CliRunner().invoke(main, ["grades", "other"]).stderr


def test_assistants_look_and_only_instructors_override(student, classmate, assistant):
    page = mark_page(student, "trees")
    assert "Override" not in said(assistant, page)
    assert assistant.client.post(page, {"points": 1, "reason": "Why"}).status_code == 404
    assert assistant.client.post(f"{BOOK}regrades/preview/").status_code == 404
    for url in (BOOK, page, f"{BOOK}export.csv", f"{BOOK}record/", f"{BOOK}time/", f"{MARKS}later/"):
        assert classmate.client.get(url).status_code == 404

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses.identity.sheets import read_roster
from grader.results import Unreadable


def read(text):
    return read_roster(text.encode(), "class.csv").rows


@pytest.mark.parametrize(
    ("file", "keys", "sections"),
    [
        ("canvas_export", "alpha@example.edu beta2 gamma@example.edu", "ML 01|ML 01 and ML Lab A|ML 02"),
        ("canvas_import", "alpha@example.edu beta2", "ML 01|"),
        (
            "moodle_participants",
            "alpha@example.edu beta@example.edu gamma@example.edu",
            "Lab A, Lab B||Lab A",
        ),
        ("blackboard", "alpha1 beta2", "|"),
        ("google_classroom", "alpha@example.edu beta@example.edu", "|"),
    ],
)
def test_each_systems_export_gives_its_people_alone(samples, file, keys, sections):
    rows = read_roster((samples / "rosters" / f"{file}.csv").read_bytes(), file).rows
    assert [(row.key, row.section) for row in rows] == list(
        zip(keys.split(), sections.split("|"), strict=True)
    )
    assert [row.name for row in rows[:2]] == ["Sample Alpha", "Zoë Béta-Demo"]


def test_canvas_identities_are_kept_as_text():
    [row] = read(
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1)\n,,,,,Manual Posting\n"
        "  Points Possible,,,,,10\n"
        '"One, Jr., Test",7,0042,One,A,\n"Student, Test",9,,abcdef0123456789abcdef,A,\n'
    )
    assert row.identity == {
        "canvas_id": "7",
        "sis_user_id": "0042",
        "sis_login_id": "One",
        "sortable_name": "One, Jr., Test",
        "first_name": "Test",
        "last_name": "One, Jr.",
        "name": "Test One, Jr.",
    }


def test_canvas_can_split_names_and_hide_logins():
    rows = read("LastName,FirstName,ID,Section\nPoints Possible,,,\nOne,Test,7.0,A\nStudent,Test,9,A\n")
    assert [(row.key, row.name) for row in rows] == [("canvas-7", "Test One")]


def test_someone_listed_for_each_section_is_one_person():
    [row] = read("ID,E-mail,Section\n1,one@example.edu,A\n2,ONE@example.edu,B\n3,one@example.edu,A\n")
    assert (row.identity, row.section) == ({"email": "one@example.edu"}, "A, B")


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("colour,size\nred,1\n", "needs a `username`, `email` or `name` column"),
        ("username,role\none,student\ntwo,dean\n", "“two”: a role is one of"),
        ("name,email\nTest One,one@example\n", "“one@example” is not an email address"),
        ("username,name\none,Test One\none,Test Two\n", "both have one"),
        ("username,email\none,a@example.edu\ntwo,a@example.edu\n", "both have a@example.edu"),
        ("name,section\nTest One,A\nTest One,B\n", "listed twice"),
        (f"name\n{'x' * 201}\n", "at most 200 characters"),
        ("username\n" + "u\n" * 5001, "at most 5,000 people"),
    ],
    ids=range(8),
)
def test_a_bad_sheet_is_refused_with_the_cause(sheet, message):
    with pytest.raises(Unreadable, match=message):
        read(sheet)


@given(
    st.dictionaries(
        st.from_regex(r"[a-c0-9]{1,6}", fullmatch=True), st.text("aé,;'\"=李", min_size=1), min_size=1
    ),
    st.sampled_from(",;\t"),
    st.sampled_from([str.lower, str.upper]),
)
def test_people_come_back_as_they_were_written(people, separator, case):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([[case("username"), case("name")], *people.items()])
    assert {row.key: row.name for row in read(text.getvalue())} == people


@pytest.mark.parametrize(
    ("sheet", "section", "identity"),
    [
        (
            "Student Name,Student ID,Student SIS ID,Email,Section Name\nTest One,7,0042,one@example.edu,A\n",
            "A",
            {"canvas_id": "7", "sis_user_id": "0042", "email": "one@example.edu"},
        ),
        ("Name,SID\nTest One,0042\n", "", {"student_id": "0042"}),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#0042,#one,One,Test,#\n",
            "",
            {"student_id": "0042", "username": "one"},
        ),
        (
            "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen\nTest,One,0042,one@example.edu,A\n",
            "A",
            {"student_id": "0042", "email": "one@example.edu"},
        ),
        (
            "Last Name,First Name,Username\nOne,Test,one\nX_PreviewUser,X,x_previewuser\n",
            "",
            {"username": "one"},
        ),
    ],
    ids=["canvas class roster", "gradescope", "brightspace", "german moodle", "blackboard preview"],
)
def test_other_systems_sheets_lose_no_identifier(sheet, section, identity):
    [row] = read(sheet)
    given = {field: cell for field, cell in row.identity.items() if not field.endswith("_name")}
    assert (row.section, given) == (section, identity | {"name": "Test One"})


@pytest.mark.parametrize("written", ["One, Test, Jr.", "One, Jr., Test", "Test One, Jr."])
def test_a_suffix_stays_at_the_end_of_a_canvas_name(written):
    assert read(f'Student,ID,Section\n"{written}",7,A\n')[0].name == "Test One, Jr."

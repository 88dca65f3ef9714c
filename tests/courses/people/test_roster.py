import json

import pytest
from click.testing import CliRunner
from django.db import connection
from django.test.utils import CaptureQueriesContext

from courses.models import User
from foldwise.cli import main
from tests.courses.people.sign_in import PEOPLE, links_in, signed_in_as, use

SHEET = "username,name,email,section\n000123,Test One,one@example.edu,A\nTwo,Test Two,two@example.edu,B\n"


def students(course, **filters):
    return {each.user.username: each for each in course.members.filter(role="student", **filters)}


def test_a_preview_changes_nothing_and_an_import_is_safe_to_repeat(course, preview, import_roster):
    assert "2 to add" in preview(SHEET).text
    assert User.objects.count() == 1
    assert "2 added" in import_roster(SHEET).text
    assert "0 added, 2 unchanged" in import_roster(SHEET).text
    assert "1 updated" in import_roster(SHEET.replace("Test Two,two@example.edu,B", "Test Too,,C")).text
    two = students(course)["two"]
    assert (two.section, two.user.name, two.identity["email"]) == ("C", "Test Too", "two@example.edu")


def test_a_sheet_of_names_alone_is_safe_to_repeat(course, import_roster):
    for _ in range(2):
        import_roster("Name\nTest O'One\nTest Two\n")
    assert set(students(course)) == {"test.oone", "test.two"}


def test_another_systems_sheet_finds_the_same_people_and_keeps_their_zeros(course, import_roster):
    import_roster('Student,ID,SIS User ID,SIS Login ID,Section\n"One, Test",7,0042,one@example.edu,A\n')
    import_roster("Last Name,First Name,Username,Student ID\nOne,Test,t1,0042\n")
    import_roster("First name,Surname,Email address,ID number\nTest,One,ONE@example.edu,42\n")
    [member] = students(course).values()
    assert member.identity.items() >= {"canvas_id": "7", "username": "t1", "student_id": "0042"}.items()
    assert "1 doubtful" in import_roster("name,username,student id\nSomeone Else,else,42\n").text


@pytest.mark.thorough
@pytest.mark.parametrize("joined", [True, False])
@pytest.mark.parametrize("claim", [("two", "Test Two"), ("x", "X", "two@example.edu")])
def test_registering_a_classmates_details_brings_neither_their_place_nor_their_role(
    course, sign_up, import_roster, claim, joined
):
    sign_up(*claim, join=joined)
    sheet = "username,name,email,role\ntwo,Test Two,two@example.edu,TA\n"
    assert "1 doubtful" in import_roster(sheet, {"likely": "on"}).text
    import_roster(sheet, {"account:two": "none of them"})
    assert "1 unchanged" in import_roster(sheet).text or joined
    assert course.members.get(role="assistant").user.username == ("two-2" if claim[0] == "two" else "two")
    places = course.members.filter(user__username=claim[0]).values_list("role", "identity")
    assert list(places) == [("student", {})] * joined


def test_those_who_joined_by_code_are_confirmed_not_enrolled_twice(course, sign_up, preview, import_roster):
    sign_up("000123", "one, test")
    sign_up("tt", "Tést Two")
    sign_up("nickname", "Nick")
    sheet = SHEET + "three,Test Three,,C\n"
    shown = preview(sheet).context["changes"]
    assert [(m.row.key, bool(m.likely)) for m in shown.doubtful] == [("000123", True), ("two", False)]
    import_roster(sheet, {"likely": "on", "account:two": "tt", "row:nickname": "three", "drop": "nickname"})
    assert "3 unchanged" in import_roster(sheet).text
    sections = {name: each.section for name, each in students(course, dropped=False).items()}
    assert sections == {"000123": "A", "tt": "B", "nickname": "C"}


def test_someone_who_passed_over_their_rostered_account_replaces_it(course, sign_up, import_roster):
    import_roster(SHEET)
    sign_up("tt", "Test Two")
    assert "1 doubtful" in import_roster(SHEET).text
    import_roster(SHEET, {"account:two": "tt"})
    assert {name: each.section for name, each in students(course).items()} == {"000123": "A", "tt": "B"}
    assert not User.objects.filter(username="two").exists()


def test_a_wrong_match_can_be_undone(course, instructor, sign_up, import_roster):
    sign_up("two", "Test Two")
    import_roster(SHEET, {"likely": "on"})
    instructor.client.post(f"{PEOPLE}{students(course)['two'].pk}/unlist/")
    import_roster(SHEET, {"account:two": "none of them"})
    assert [bool(students(course)[name].identity) for name in ("two", "two-2")] == [False, True]


def test_a_choice_cannot_reach_a_stranger_or_serve_two_rows(course, sign_up, outsider, import_roster):
    sign_up("tt", "Nick")
    for answers in (
        {"account:two": "outsider"},
        {"account:two": "tt", "account:000123": "tt"},
        {"row:tt": "x"},
    ):
        assert import_roster(SHEET, answers).status_code == 400
    assert set(students(course)) == {"tt"}


def test_another_courses_roster_gives_a_students_place_but_no_staff_role(course, colleague, import_roster):
    import_roster(SHEET, by=colleague)
    assert (
        "1 added, 1 doubtful" in import_roster("email,role\none@example.edu,\ntwo@example.edu,teacher\n").text
    )
    assert students(course)["000123"].user.memberships.count() == 2
    assert "1 doubtful" in import_roster("username,email\ntwo,different@example.edu\n").text


def test_nobody_is_dropped_or_restored_unless_asked(course, assistant, import_roster):
    import_roster(SHEET)
    shorter = SHEET.partition("Two,")[0]
    import_roster(shorter)
    assert not students(course, dropped=True)
    import_roster(shorter, {"drop": ["two", "000123", "assistant"]})
    import_roster(SHEET)
    assert [each.user.username for each in course.members.filter(dropped=True)] == ["two"]
    import_roster(SHEET, {"restore": "two"})
    assert not students(course, dropped=True)


def test_a_sheet_cannot_leave_the_course_without_an_instructor(course, import_roster):
    response = import_roster(
        "username,role\ninstructor,student\nnew,student\n", {"account:instructor": "instructor"}
    )
    assert (response.status_code, course.members.get().role) == (403, "instructor")


def test_one_person_is_added_at_once_or_confirmed(course, instructor, outsider):
    added = instructor.client.post(f"{PEOPLE}add/", {"name": "Test New", "role": "assistant"})
    [link] = links_in(instructor.client.post(f"{added.url}link/"))
    assert signed_in_as(use(link)) == "test.new"
    asked = instructor.client.post(f"{PEOPLE}add/", {"username": "Outsider", "role": "instructor"})
    assert "Would be instructor" in asked.text
    assert not outsider.user.memberships.exists()


@pytest.fixture
def roster(course, tmp_path):
    def roster(sheet, *options):
        (file := tmp_path / "class.csv").write_text(sheet)
        done = CliRunner().invoke(main, ["roster", "example", str(file), "--json", *options])
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return roster


def test_the_command_previews_reports_doubts_and_takes_decisions(course, roster, sign_up, student):
    sign_up("two", "Nick")
    assert roster(SHEET, "--dry-run", "--drop-unlisted")["dropped"] == ["student"]
    first = roster(SHEET)
    assert (first["added"], first["unlisted"]) == (["000123"], ["student"])
    assert first["doubtful"] == [{"row": "two", "name": "Test Two", "candidates": ["two"]}]
    assert signed_in_as(use(first["sign_in_links"]["000123"])) == "000123"
    second = roster(SHEET, "--match", "two", "two", "--drop-unlisted")
    assert (second["added"], second["updated"], second["dropped"]) == ([], ["two"], ["student"])


@pytest.mark.thorough
def test_a_thousand_people_are_written_in_batches(roster):
    sheet = "username,name\n" + "".join(f"u{number},Test {number}\n" for number in range(1000))
    for outcome in ("added", "unchanged"):
        with CaptureQueriesContext(connection) as queries:
            assert len(roster(sheet)[outcome]) == 1000
        assert len(queries) < 70


FRENCH = "Prénom;Nom;Courriel;Remarque\nTest;One;one@example.edu;rien\nTest;Two;two@example.edu;\n"


def test_the_instructor_says_what_unknown_columns_hold_and_sees_those_ignored(course, instructor, preview):
    def with_columns(page, *fields):
        form = {f"column:{place}": field for place, field in enumerate(fields)}
        return instructor.client.post(f"{PEOPLE}import/", form | {"table": page.context["columns"]["table"]})

    asked = preview(FRENCH)
    assert (asked.status_code, "What does each column hold?" in asked.text) == (400, True)
    twice = with_columns(asked, "name", "name", "email", "")
    assert "cannot both be" in twice.text
    shown = with_columns(twice, "first_name", "last_name", "email", "")
    assert "1 column is not read: Remarque" in shown.text
    instructor.client.post(f"{PEOPLE}import/confirm/", {"sheet": shown.context["sheet"]})
    assert students(course)["one@example.edu"].user.name == "Test One"


def test_the_command_takes_columns_and_lists_those_ignored(roster):
    done = roster(FRENCH, "--column", "courriel", "email", "--column", "Nom", "last_name")
    assert done["added"] == ["one@example.edu", "two@example.edu"]
    assert done["ignored_columns"] == ["Prénom", "Remarque"]

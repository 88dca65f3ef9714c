import pytest

from courses.identity.exported import blackboard_columns, lms_identity
from courses.identity.lookup import MemberFinder
from courses.identity.sheets import read_sheet
from grader.results import Unreadable
from tests.cast import Person


@pytest.fixture
def find(course, import_roster):
    """Return whom a sheet's row names, in a class with someone who registered a rostered student's login."""
    Person("one", course)
    Person("joined", course)
    sheet = "username,name,student id\none,Mock Uno,0101\ntwo,Sample Dos,102\nthree,Sample Dos,103\n"
    import_roster(sheet, {"account:one": "none of them"})

    def find(line):
        [row] = read_sheet(f"Username,Name,SID,Score\n{line},5\n".encode(), "a.csv", {"mark": ["Score"]}).rows
        assert row.extra == {"mark": "5"}
        return MemberFinder(course.members.all()).find(row).user.username

    return find


def test_a_row_names_whom_a_roster_listed_before_whoever_registered_that_name(find):
    lines = ["ONE,,", ",,101", ',"Uno, Mock",', "joined,,", ",Test joined,", "three,Sample Dos,"]
    assert [find(line) for line in lines] == ["one-2", "one-2", "one-2", "joined", "joined", "three"]


def test_a_row_that_names_nobody_or_two_people_is_refused(find):
    for line, cause in {
        "nobody,,": "Nobody here is “nobody”",
        "uno,Mock Uno,": "The name is that of one-2, but nothing else agrees",
        ",Sample Dos,": "could be three or two",
        "one,,102": "could be one-2 or two",
        "one,,999": "the ID disagrees",
        "one,Sample Dos,": "the name disagrees",
        ",,": "names nobody",
    }.items():
        with pytest.raises(Unreadable, match=cause):
            find(line)


def test_only_what_a_roster_gave_is_an_identity_for_an_lms(course, find):
    registered, rostered = (course.members.get(user__username=name) for name in ("one", "one-2"))
    assert not any(lms_identity(registered))
    assert lms_identity(rostered) == ("", "0101", "one", "one", "0101", "")


def test_blackboards_column_ids_are_kept_until_its_next_sheet(course, import_roster):
    marks = [f"Lab {number} [Total Pts: 20 Score] |70{number}" for number in range(40)]
    import_roster(f"Username,Availability,{','.join(marks)}\none,Yes{',1' * 40}\n")
    import_roster("username\none\n")
    assert blackboard_columns(course) == {f"Lab {number}": heading for number, heading in enumerate(marks)}
    import_roster("Username,Quiz|9\none,1\n")
    assert blackboard_columns(course) == {"Quiz": "Quiz|9"}

"""Reading a sheet that says who is in which group."""

from courses.competitions.names import tidy_name
from courses.identity.lookup import MemberFinder
from courses.identity.sheets import read_sheet
from courses.models import Course, Member
from courses.policy.cohort import students_of
from exercises.submissions import Refused
from grader.results import Unreadable

# Canvas's group sets have `group_name`, and Moodle's participants `Groups`.
HEADINGS = ["Group name", "Group", "Team name", "Team", "Group number", "Team number", "Groups", "Gruppe"]
# Read as names, these would make strangers share their work.
NO_GROUP = {"-", "–", "n/a", "#n/a", "na", "none", "no group", "no groups"}
MOST_NAMED = 10


def read_groups(course: Course, content: bytes, filename: str) -> dict[Member, str]:
    """Return each listed student's group, or "" for none. Any bad row raises `Unreadable`, and is named."""
    sheet = read_sheet(content, filename, extra={"group": HEADINGS})
    finder, problems = MemberFinder(students_of(course, dropped=True)), []
    places: dict[Member, str] = {}
    for row in sheet.rows:
        try:
            member, name = finder.find(row), _group_name(row.extra["group"])
        except Unreadable as error:
            problems.append(str(error))
        except Refused as error:
            problems.append(f"“{row.label}”: {error}")
        else:
            if (first := places.setdefault(member, name)).casefold() != name.casefold():
                problems.append(f"“{row.label}” is listed in both “{first}” and “{name}”.")
    if problems:
        more = len(problems) - MOST_NAMED
        raise Unreadable(" ".join(problems[:MOST_NAMED]) + f" And {more:,} more." * (more > 0))
    return places


def _group_name(cell: str) -> str:
    if (name := tidy_name(cell)).casefold() in NO_GROUP:
        return ""
    # A spreadsheet can write group 7 as "7.0" when its column has a gap.
    return whole if (whole := name.removesuffix(".0")).isdecimal() else name

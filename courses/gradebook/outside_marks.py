"""Marks from elsewhere, typed in or read from a sheet. They are the overrides of an external assignment."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from courses.identity.lookup import MemberFinder
from courses.identity.sheets import Sheet, read_sheet
from courses.marks.record import on_record
from courses.models import Assignment, Member, Override, User
from courses.models.gradebook import Change
from exercises.submissions import Refused
from exercises.templatetags.markup import points
from grader.results import Unreadable

# A mark is stored as it is written: points to two decimals, `EXCUSED`, or "" for none.
EXCUSED = "EX"
# Room for extra credit, but not for most percentages.
MOST_TIMES_THE_POINTS = 2
MOST_FAULTS_NAMED = 20
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]*)?|\.[0-9]+|[0-9]+,(?![0-9]{3}$)[0-9]+")


class MarkSheet(NamedTuple):
    # By member. Rows with an empty mark are left out.
    marks: dict[int, str]
    # The heading that they were read under.
    column: str


def read_mark(typed: str, out_of: float) -> str:
    """Return a typed mark as it is stored, or raise `Unreadable`."""
    if (text := typed.strip()) in ("", "-", "–"):
        return ""
    if text.casefold() in ("ex", "excused"):
        return EXCUSED
    most = MOST_TIMES_THE_POINTS * out_of
    if not _NUMBER.fullmatch(text):
        raise Unreadable(
            f"“{text:.40}” is not a mark. Write points out of {points(out_of)}, such as 7.5, or EX."
        )
    if (value := float(text.replace(",", "."))) > most:
        raise Unreadable(
            f"{text:.40} is too high: this is out of {points(out_of)}, and takes up to {points(most)}."
        )
    return points(value)


def read_marks(
    content: bytes, filename: str, assignment: Assignment, students: QuerySet[Member]
) -> MarkSheet:
    """Return a sheet's marks. Raise `Unreadable`, naming the rows at fault, unless all can be read."""
    title, out_of = assignment.title, assignment.points
    headings = ["Mark", "Marks", title, f"{title} (out of {points(out_of)})", "Total Score", "Score"]
    maximum = {"out_of": ["Max Points", "Maximum grade", "Out of"]}
    sheet = read_sheet(content, filename, {"mark": [*headings, "Grade", "Points"]}, optional=maximum)
    _require_same_scale(sheet, out_of)
    finder, faults = MemberFinder(students), []
    marks: dict[int, str] = {}
    for row in sheet.rows:
        about = f"{row.label}: "
        try:
            if mark := read_mark(row.extra["mark"], out_of):
                about = ""
                if (other := marks.setdefault(finder.find(row).pk, mark)) != mark:
                    raise Unreadable(f"“{row.label}” is listed twice, with {other} and {mark}.")
        except Unreadable as error:
            faults.append(f"{about}{error}")
    if faults:
        more = [f"And {left} more."] if (left := len(faults[MOST_FAULTS_NAMED:])) else []
        raise Unreadable("\n".join(["No mark was imported.", *faults[:MOST_FAULTS_NAMED], *more]))
    if not marks:
        raise Unreadable(f"The sheet's column “{sheet.columns['mark']}” is empty.")
    return MarkSheet(marks, sheet.columns["mark"])


def _require_same_scale(sheet: Sheet, out_of: float) -> None:
    """Refuse a sheet that says, as Gradescope's and Moodle's do, that its marks are out of another number."""
    for cell in (row.extra.get("out_of", "").strip() for row in sheet.rows):
        if _NUMBER.fullmatch(cell) and (theirs := points(float(cell.replace(",", ".")))) != points(out_of):
            raise Unreadable(
                f"No mark was imported. The column “{sheet.columns['out_of']}” says that they are out of "
                f"{theirs:.40}, but this is out of {points(out_of)}. Change its points, or rescale the sheet."
            )


def entered_marks(assignment: Assignment) -> dict[int, str]:
    """Return the marks that have been entered, by member."""
    rows = assignment.overrides.order_by("pk").values_list("member", "points", "excused")
    return {
        member: EXCUSED if excused else "" if earned is None else points(earned)
        for member, earned, excused in rows
    }


def set_marks(
    assignment: Assignment,
    marks: Mapping[int, str],
    what: str,
    reason: str,
    by: User | None = None,
    *,
    may_excuse: bool = True,
) -> list[Change]:
    """Store each mark that differs from the one entered, and return the entries in the record."""
    members = Member.objects.filter(course=assignment.course, pk__in=marks)
    with on_record(assignment.course, members, None, what, by, reason) as record:
        entered = entered_marks(assignment)
        new = {key: marks[key] for key in record.before if marks[key] != entered.get(key, "")}
        if not may_excuse and any(EXCUSED in (mark, entered.get(key)) for key, mark in new.items()):
            raise Refused("Only an instructor can excuse someone, or mark someone who is excused.")
        record.mention(new, assignment)
        Override.objects.bulk_create(
            Override(
                member_id=key,
                assignment=assignment,
                points=None if mark in ("", EXCUSED) else float(mark),
                excused=mark == EXCUSED,
                reason=reason,
                set_by=by,
            )
            for key, mark in new.items()
        )
    return record.changes

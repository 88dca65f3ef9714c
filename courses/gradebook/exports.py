"""The gradebook as a plain table, and in the form that each LMS imports."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import QuerySet

from courses.identity.exported import blackboard_columns, lms_identity
from courses.models import Assignment, Course, Member
from courses.policy.cohort import student_states
from courses.policy.course_state import CourseState
from courses.policy.outline import Outline
from courses.policy.totals import Report, remarks, report
from exercises.templatetags.markup import points

Rows = list[list[object]]
TOTAL = "Course total"
# What each LMS knows a student by. One of these is enough.
KNOWN_BY = {
    "canvas": ("an ID or a login", ("canvas_id", "sis_user_id", "sis_login_id")),
    "moodle": ("an email address", ("email",)),
    "blackboard": ("a username", ("username",)),
}
# A heading of Blackboard's own that takes points, with its maximum if it states one.
_TAKES_POINTS = re.compile(r"[^|]*?(?:\[Total Pts: (\d+(?:\.\d+)?) Score\]|(?<![\] ]))\s*\|\s*\d+")


@dataclass(frozen=True)
class Export:
    course: Course
    outline: Outline
    reports: list[Report]

    def rows(self, form: str) -> Rows:
        return FORMS[form](replace(self, reports=[each for each in self.reports if _is_known(each, form)]))

    def warnings(self, form: str) -> Iterator[str]:
        """Yield what will not arrive as it stands here, in one form of the export."""
        if unknown := [each.member.user.username for each in self.reports if not _is_known(each, form)]:
            names = ", ".join(unknown[:10]) + ", …" * (len(unknown) > 10)
            yield f"Left out, as no roster gave them {KNOWN_BY[form][0]}: {len(unknown)} ({names})."
        if form == "moodle" and _has_over_full_marks(self):
            yield "Marks above 100% are written as 100, since Moodle would refuse the whole file."
        if form == "blackboard" and (
            new := [each.title for each in _blackboard_columns(self) if each.is_new]
        ):
            yield (
                f"Blackboard will add these as text, worth nothing: {', '.join(new)}. First make a column of "
                "each name there, shown as a score, and import its download here as a roster."
            )

    def cautions(self) -> Iterator[str]:
        """Yield what to know before uploading the export."""
        for status, caution in (
            ("provisional", "Provisional until the holdout opens"),
            ("held", "Blank until the exam's marks are released"),
            ("is_partial", "Still being done or marked, so only the points so far"),
        ):
            if titles := [
                assignment.title
                for assignment in self.outline.assignments.values()
                if any(getattr(each.marks[assignment.id], status) for each in self.reports)
            ]:
                yield f"{caution}: {', '.join(titles)}."
        for assignment in self.outline.assignments.values():
            marks = (each.marks[assignment.id] for each in self.reports)
            blank = sum(mark.earned is None and not mark.override for mark in marks)
            if blank and self.outline.kinds[assignment.id].is_external:
                yield f"No mark is entered for {blank}, so their totals leave it out: {assignment.title}."


def export(course_state: CourseState, students: QuerySet[Member]) -> Export:
    reports = [report(each) for each in student_states(course_state, students)]
    reports.sort(key=lambda each: sort_name(each.member))
    return Export(course_state.course, course_state.outline, reports)


def sort_name(member: Member) -> tuple[str, str]:
    return _sortable_name(member).casefold(), member.user.username


def _is_known(student: Report, form: str) -> bool:
    """Return whether the LMS can tell who this is. A guess could put their marks on someone else."""
    identity = lms_identity(student.member)
    return form not in KNOWN_BY or any(getattr(identity, field) for field in KNOWN_BY[form][1])


def _plain(found: Export) -> Rows:
    outline = found.outline
    assignments, categories = list(outline.assignments.values()), outline.spec.grading.categories
    titles = _distinct(assignments)
    header: list[object] = ["Username", "Name", "Email", "Student ID", "Section"]
    header += [f"{titles[each.id]} (out of {points(each.points)})" for each in assignments]
    header += [*(f"{name} (%)" for name in categories), "Total (%)", "Letter", "Late days spent", "Notes"]
    return [
        header,
        *(
            [
                *(each.member.user.username, each.member.user.name, email_of(each.member)),
                *(student_id_of(each.member), each.member.section),
                *_cells(each, list(titles)),
                *(subtotal.percent for subtotal in each.subtotals if categories),
                *(each.percent, each.letter, each.late_days.total(), _notes(each, titles)),
            ]
            for each in found.reports
        ),
    ]


def _canvas(found: Export) -> Rows:
    assignments = weighted(found.outline)
    titles = _distinct(assignments, _canvas_title)
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles.values(), TOTAL],
        ["    Points Possible", "", "", "", "", *(each.points for each in assignments), 100],
        *(
            [
                *(_sortable_name(each.member), known.canvas_id, known.sis_user_id, known.sis_login_id),
                *(each.member.section, *_cells(each, list(titles)), each.percent),
            ]
            for each in found.reports
            for known in [lms_identity(each.member)]
        ),
    ]


def _canvas_title(title: str) -> str:
    """Return a title that Canvas takes neither for one of its own totals nor for one with an id."""
    if re.search("current|final", title, re.IGNORECASE):
        title = re.sub("score|points|grade", "Mark", title, flags=re.IGNORECASE)
    return re.sub(r"\((\d+)\)", r"[\1]", title)


def _moodle(found: Export) -> Rows:
    """Write percentages, since Moodle makes every new item out of 100 and refuses a mark above that."""
    assignments = [each for each in weighted(found.outline) if each.points]
    titles = _distinct(assignments)

    def row(student: Report) -> list[object]:
        marks = ["-" if each is None else min(each, 100) for each in _percents(student, assignments)]
        return [lms_identity(student.member).email, *marks, _notes(student, titles)]

    header: list[object] = ["Email address", *(f"{title} (%)" for title in titles.values())]
    return [[*header, TOTAL, f"{TOTAL} feedback"], *map(row, found.reports)]


def _percents(student: Report, assignments: list[Assignment]) -> list[float | None]:
    """Return a student's percentage in each assignment that has points, and then in the course."""
    return [*(_scaled(student, each, 100) for each in assignments if each.points), student.percent]


def _has_over_full_marks(found: Export) -> bool:
    assignments = weighted(found.outline)
    return any((percent or 0) > 100 for each in found.reports for percent in _percents(each, assignments))


def _scaled(student: Report, assignment: Assignment | None, out_of: float) -> float | None:
    """Return a student's mark for an assignment, or their total for None, on another scale."""
    earned, most = (
        (student.marks[assignment.id].earned, assignment.points) if assignment else (student.percent, 100)
    )
    return earned if earned is None or not most or most == out_of else round(earned * out_of / most, 4)


class _Column(NamedTuple):
    # None for the course's total.
    assignment: Assignment | None
    title: str
    heading: str
    out_of: float
    is_new: bool


def _blackboard_columns(found: Export) -> Iterator[_Column]:
    """Yield each column under the heading of Blackboard's own of that title, if the roster had one."""
    theirs = {title.casefold(): heading for title, heading in blackboard_columns(found.course).items()}
    assignments = weighted(found.outline)
    # After a bar comes the id of one of Blackboard's own columns.
    titles = _distinct(assignments, lambda title: title.replace("|", "/"))
    for assignment in (*assignments, None):
        title, most = (titles[assignment.id], assignment.points) if assignment else (TOTAL, 100)
        if own := _TAKES_POINTS.fullmatch(theirs.pop(title.casefold(), "")):
            yield _Column(assignment, title, own[0], float(own[1] or 0) or most, is_new=False)
        else:
            yield _Column(assignment, title, f"{title} [Total Pts: {points(most)} Score]", most, is_new=True)


def _blackboard(found: Export) -> Rows:
    columns = list(_blackboard_columns(found))

    def row(student: Report) -> list[object]:
        known = lms_identity(student.member)
        marks = (_scaled(student, each.assignment, each.out_of) for each in columns)
        return [*_last_and_first(student.member), known.username, known.student_id, *marks]

    header: list[object] = ["Last Name", "First Name", "Username", "Student ID"]
    return [[*header, *(each.heading for each in columns)], *map(row, found.reports)]


FORMS = {"csv": _plain, "canvas": _canvas, "moodle": _moodle, "blackboard": _blackboard}


def weighted(outline: Outline) -> list[Assignment]:
    """Return the assignments that carry weight. An LMS would count whatever it is given."""
    categories = outline.spec.grading.categories.items()
    free = {key for name, each in categories if not each.weight for key in outline.categories.get(name, [])}
    return [each for each in outline.assignments.values() if each.id not in free]


def _distinct(assignments: list[Assignment], mend: Callable[[str], str] = str) -> dict[int, str]:
    counts = Counter([TOTAL, *(mend(each.title) for each in assignments)])
    return {
        each.id: mend(each.title if counts[mend(each.title)] == 1 else f"{each.title}, {each.slug}")
        for each in assignments
    }


def _cells(student: Report, keys: list[int]) -> list[object]:
    marks = map(student.marks.__getitem__, keys)
    return [mark.earned if mark.earned is not None else "EX" if mark.override else None for mark in marks]


def _notes(student: Report, titles: dict[int, str]) -> str:
    """Return the notes that explain a row's total."""
    dropped, notes = student.dropped, []
    for key, title in titles.items():
        mark, days = student.marks[key], student.late_days.get(key, 0)
        is_late = mark.lost or days
        if key in dropped or is_late or mark.override or mark.provisional or mark.held or mark.is_partial:
            notes.append(f"{title}: {', '.join(remarks(mark, key in dropped, days))}.")
    return " ".join(["Dropped from the course.", *notes] if student.member.dropped else notes)


def _last_and_first(member: Member) -> tuple[str, str]:
    identity = member.identity
    if identity.get("last_name"):
        return identity["last_name"], identity.get("first_name", "")
    if last_first := identity.get("sortable_name"):
        last, comma, first = last_first.rpartition(", ")
        return (last, first) if comma else (last_first, "")
    # A name cannot safely be divided by guesswork.
    return str(member.user), ""


def _sortable_name(member: Member) -> str:
    return ", ".join(filter(None, _last_and_first(member)))


def email_of(member: Member) -> str:
    """Return an address for staff to read. An LMS is given only the roster's."""
    return lms_identity(member).email or member.user.email


def student_id_of(member: Member) -> str:
    return lms_identity(member).student_id

"""The gradebook as a plain table, and in the form that each LMS imports."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from courses.models import Assignment, Member
from courses.policy.cohort import student_states
from courses.policy.course_state import CourseState
from courses.policy.outline import Outline
from courses.policy.totals import Report, remarks, report
from exercises.templatetags.markup import points

Rows = list[list[object]]
TOTAL = "Course total"


@dataclass(frozen=True)
class Export:
    outline: Outline
    reports: list[Report]

    def rows(self, form: str) -> Rows:
        return FORMS[form](self.outline, self.reports)

    def left_out_of_moodle(self) -> str:
        if not (unknown := [each.member.user.username for each in self.reports if not email_of(each.member)]):
            return ""
        names = ", ".join(unknown[:10]) + ", …" * (len(unknown) > 10)
        return f"Left out, as they have no email address: {len(unknown)} ({names})."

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
    return Export(course_state.outline, reports)


def sort_name(member: Member) -> tuple[str, str]:
    return _sortable_name(member).casefold(), member.user.username


def _plain(outline: Outline, reports: list[Report]) -> Rows:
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
                *_cells(each, list(titles), None, "EX"),
                *(subtotal.percent for subtotal in each.subtotals if categories),
                *(each.percent, each.letter, each.late_days.total(), _notes(each, titles)),
            ]
            for each in reports
        ),
    ]


def _canvas(outline: Outline, reports: list[Report]) -> Rows:
    assignments = weighted(outline)
    titles = _distinct(assignments, _canvas_title)
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles.values(), TOTAL],
        ["    Points Possible", "", "", "", "", *(each.points for each in assignments), 100],
        *(
            [
                *(_sortable_name(each.member), each.member.identity.get("canvas_id")),
                each.member.identity.get("sis_user_id") or student_id_of(each.member),
                _login(each.member, "sis_login_id"),
                *(each.member.section, *_cells(each, list(titles), None, "EX"), each.percent),
            ]
            for each in reports
        ),
    ]


def _canvas_title(title: str) -> str:
    """Return a title that Canvas takes neither for one of its own totals nor for one with an id."""
    if re.search("current|final", title, re.IGNORECASE):
        title = re.sub("score|points|grade", "Mark", title, flags=re.IGNORECASE)
    return re.sub(r"\((\d+)\)", r"[\1]", title)


def _moodle(outline: Outline, reports: list[Report]) -> Rows:
    titles = _distinct(weighted(outline))
    return [
        ["Email address", *titles.values(), TOTAL, f"{TOTAL} feedback"],
        *(
            [
                *(email_of(each.member), *_cells(each, list(titles), "-", "-")),
                *("-" if each.percent is None else each.percent, _notes(each, titles)),
            ]
            for each in reports
            # One user that Moodle cannot find stops its whole import.
            if email_of(each.member)
        ),
    ]


def _blackboard(outline: Outline, reports: list[Report]) -> Rows:
    assignments = weighted(outline)
    # After a bar comes the id of one of Blackboard's own columns.
    titles = _distinct(assignments, lambda title: title.replace("|", "/"))
    columns = [*((titles[each.id], each.points) for each in assignments), (TOTAL, 100)]
    header: list[object] = ["Last Name", "First Name", "Username", "Student ID"]
    return [
        header + [f"{title} [Total Pts: {points(most)} Score]" for title, most in columns],
        *(
            [
                *(*_last_and_first(each.member), _login(each.member, "username"), student_id_of(each.member)),
                *(*_cells(each, list(titles), None, None), each.percent),
            ]
            for each in reports
        ),
    ]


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


def _cells(student: Report, keys: list[int], nothing: str | None, excused: str | None) -> list[object]:
    marks = map(student.marks.__getitem__, keys)
    return [
        mark.earned if mark.earned is not None else excused if mark.override else nothing for mark in marks
    ]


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


def _login(member: Member, field: str) -> str:
    return member.identity.get(field) or member.user.username


def email_of(member: Member) -> str:
    return member.identity.get("email") or member.user.email


def student_id_of(member: Member) -> str:
    return member.identity.get("student_id") or member.identity.get("sis_user_id", "")

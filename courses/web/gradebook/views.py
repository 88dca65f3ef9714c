"""The whole class: the gradebook, its exports and its record."""

from collections.abc import Callable
from html import escape
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe

from courses.gradebook import exports
from courses.marking import queues
from courses.models import Assignment, Member
from courses.models.gradebook import Change, Regrade
from courses.policy.cohort import states_of, with_users
from courses.policy.groups import sharing_member
from courses.policy.record_visibility import listed
from courses.policy.sections import (
    Sections,
    visible_members,
    visible_students,
)
from courses.policy.student_state import StudentState
from courses.policy.totals import Report, remarks, report
from courses.web.access import staff_in
from courses.web.gradebook.flags import flags_for
from courses.web.http import Request, csv_response
from courses.web.paging import page_of, searched
from exercises.templatetags.markup import points

PAGE = 100
SEARCHED = ["user__name", "user__username", "user__email"]


def gradebook(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    outline, course_state = state.outline, state.course_state
    students = visible_students(state.member, dropped="dropped" in request.GET)
    sections = Sections(students)
    if section := request.GET.get("section"):
        students = students.filter(sections.any_of([section]))
    members = sorted(with_users(searched(request, students, SEARCHED)), key=exports.sort_name)
    if key := _sort_key(state, request.GET.get("sort", "")):
        # Only sorting by a mark needs everyone's.
        values = {each.member.pk: key(each) for each in states_of(course_state, members)}
        members.sort(key=lambda member: (values[member.pk] is None, values[member.pk]))
    page = page_of(request, members, PAGE)
    flagged = set(
        flags_for(state).open().values_list("pk", sharing_member("attempts__work"), "item__assignment")
    )
    cells = {(member, assignment) for _, member, assignment in flagged}
    rows = {each.member.pk: _row(each, cells) for each in states_of(course_state, list(page))}
    context = {
        "state": state,
        "page": page,
        "rows": mark_safe("".join(rows[member.pk] for member in page)),
        "assignments": outline.assignments.values(),
        "grading": outline.spec.grading,
        "sections": sections.names,
        "hand_marks": queues.counts_for(state.member, outline.items.values()),
        "flags": len({flag for flag, *_ in flagged}),
        "offered": Regrade.objects.filter(item__in=list(outline.items), applied_at=None).count(),
        "endless": not outline.spec.grading.ends and any(not each.due for each in exports.weighted(outline)),
    }
    return render(request, "gradebook/gradebook.html", context)


def export_page(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    found = exports.export(state.course_state, visible_students(state.member))
    context = {
        "state": state,
        "cautions": list(found.cautions()),
        "warnings": {form: list(found.warnings(form)) for form in exports.KNOWN_BY},
    }
    return render(request, "gradebook/export.html", context)


def download(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    if (form := request.GET.get("format", "csv")) not in exports.FORMS:
        raise Http404
    students = visible_students(state.member, dropped="dropped" in request.GET)
    rows = exports.export(state.course_state, students).rows(form)
    name = f"{course}-{form}-{state.now.astimezone(state.course.zone):%F}.csv"
    # An importer could read a byte-order mark as part of the first heading.
    return csv_response(name, rows, "utf-8-sig" if form == "csv" else "utf-8")


def record(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    changes = Change.objects.filter(
        member__in=visible_members(state.member), member__role=Member.Role.STUDENT
    )
    page = page_of(request, listed(changes).select_related("member__user"), PAGE)
    return render(request, "gradebook/record.html", {"state": state, "page": page})


def _sort_key(state: StudentState, sort: str) -> Callable[[StudentState], Any] | None:
    if assignment := state.outline.assignments.get(sort):
        return lambda student: student.staff_mark(assignment).earned
    # No slug starts with an underscore.
    return (lambda student: report(student).percent) if sort == "_total" else None


def _row(student: StudentState, flagged: set[tuple[int, int]]) -> SafeString:
    """Return a student's table row. A template takes a second over five thousand cells."""
    member, found = student.member, report(student)
    home, dropped = f"students/{member.pk}/", found.dropped
    name = f'<a href="{home}">{escape(str(member.user))}</a>'
    note = escape(
        " · ".join(filter(None, [member.user.username, member.section, "dropped" * member.dropped]))
    )
    cells = [f'<th scope="row">{name}<small>{note}</small></th><td class="total">{_total(found)}</td>']
    if student.outline.spec.grading.categories:
        cells += [f'<td class="subtotal">{points(each.percent)}</td>' for each in found.subtotals]
    for assignment in student.outline.assignments.values():
        text, said = _cell(student, found, assignment, assignment.id in dropped)
        if (member.pk, assignment.id) in flagged:
            text, said = f'{text}<sup class="flag">⚑</sup>', [*said, "flagged"]
        title = f' title="{", ".join(said)}"' if said else ""
        cells.append(f'<td><a href="{home}{assignment.slug}/"{title}>{text}</a></td>')
    return mark_safe(f"<tr>{''.join(cells)}</tr>")


def _total(found: Report) -> str:
    if found.percent is None:
        return "–"
    return f"{'≈' * found.provisional}{points(found.percent)}% {escape(found.letter)}"


def _cell(
    student: StudentState, found: Report, assignment: Assignment, dropped: bool
) -> tuple[str, list[str]]:
    mark = found.marks[assignment.id]
    text = points(mark.earned)
    if mark.held:
        text = f"({points(student.staff_mark(assignment).earned)})"
    elif mark.override:
        text = "EX" if mark.override.excused else f"{text}*"
    elif mark.missing:
        text = f'<span class="missing">{text}</span>'
    else:
        text = "≈" * mark.provisional + text + "…" * (mark.waiting or mark.is_partial)
    if (late_days := found.late_days.get(assignment.id, 0)) or mark.lost:
        text += "<sup>L</sup>"
    return f"<s>{text}</s>" if dropped else text, remarks(mark, dropped, late_days)

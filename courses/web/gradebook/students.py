"""How one student's total was reached. They and the staff see the same pages."""

from functools import partial
from html import escape
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString, mark_safe

from courses.gradebook import flags
from courses.gradebook.overrides import set_override
from courses.models import Assignment, Attempt, Work
from courses.policy.cohort import with_all_marks
from courses.policy.groups import works_of
from courses.policy.kinds import kind_of
from courses.policy.record_visibility import as_its_student_sees, listed
from courses.policy.student_state import StudentState
from courses.policy.times import when
from courses.policy.totals import Report, Subtotal, remarks, report
from courses.web.access import assignment_for, member_in, staff_in, student_for
from courses.web.confirmation import confirmation, is_submitted
from courses.web.gradebook.flags import flags_for
from courses.web.gradebook.forms import OverrideForm
from courses.web.http import Request
from exercises.templatetags.markup import points

RECENT = 10


def marks(request: Request, course: str) -> HttpResponse:
    state = with_all_marks(member_in(request.user, course))
    return render(request, "gradebook/marks.html", _marks(state, state))


def student(request: Request, course: str, member: int) -> HttpResponse:
    state = staff_in(request.user, course)
    return render(request, "gradebook/marks.html", _marks(state, student_for(state, member)))


def own_mark(request: Request, course: str, assignment: str) -> HttpResponse:
    state = member_in(request.user, course)
    return render(request, "gradebook/mark.html", _mark(state, state, assignment_for(state, assignment)))


def mark(request: Request, course: str, member: int, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    of, found = student_for(state, member), assignment_for(state, assignment)
    form = OverrideForm(found.points, request.POST or None) if state.member.is_instructor else None
    if request.method == "POST" and not form:
        raise Http404
    if form and is_submitted(request, form):
        action = partial(set_override, of.member, found, request.user, **form.cleaned_data)
        if page := confirmation(request, state, action, f"Change the mark of {of.member.user}"):
            return page
        messages.success(request, "The change is made, and on record.")
        return redirect("gradebook-mark", course, member, assignment)
    return render(request, "gradebook/mark.html", _mark(state, of, found) | {"form": form})


def _marks(viewer: StudentState, of: StudentState) -> dict[str, Any]:
    found, budget, as_staff = report(of), of.outline.spec.late_days, viewer is not of
    changes = listed(of.member.changes.all())
    return {
        "state": viewer,
        "of": of,
        "as_staff": as_staff,
        "report": found,
        "subtotals": [(each, _rows(viewer, of, found, each)) for each in found.subtotals if each.assignments],
        "grading": of.outline.spec.grading,
        "percent_a_weight": 100 / (sum(each.weight for each in found.subtotals) or 1),
        "budget": budget,
        "days_left": max(0, budget - of.late_days_spent.total()),
        "changes": changes
        if as_staff
        else as_its_student_sees(of, changes.filter(staff_only=False)[:RECENT]),
    }


def _rows(viewer: StudentState, of: StudentState, found: Report, subtotal: Subtotal) -> SafeString:
    """Return a category's table rows. A template's loop would cost more than the rest of the page."""

    def row(assignment: Assignment) -> str:
        mark, deadline = found.marks[assignment.id], of.deadline(assignment)
        said = remarks(mark, dropped := assignment.id in subtotal.dropped, found.late_days[assignment.id])
        if not (mark.counted or said):
            said.append("does not count yet")
        title = escape(assignment.title)
        if viewer.can_see(assignment):
            title = f'<a href="{assignment.slug}/">{title}</a>'
        if deadline.due:
            title += f"<small>Due {when(deadline.due, of.course)}{' (extended)' * deadline.extended}</small>"
        if said:
            title += f'<small class="remarks">{", ".join(said).capitalize()}</small>'
        score = f"{points(mark.earned)} / {points(mark.out_of)}"
        return f'<tr><th scope="row">{title}</th><td class="right{" dropped" * dropped}">{score}</td></tr>'

    keys = set(subtotal.assignments)
    return mark_safe("".join(row(each) for each in of.outline.assignments.values() if each.id in keys))


def _mark(viewer: StudentState, of: StudentState, assignment: Assignment) -> dict[str, Any]:
    as_staff, is_exam = viewer is not of, kind_of(assignment).has_sittings
    shown = of.staff_mark(assignment) if as_staff else of.student_mark(assignment)
    items = [item for item in of.outline.items_of(assignment) if not is_exam or item.id in of.works]
    # Each question's mark tells whether its answer was right.
    if is_exam and not as_staff and (shown.held or not of.keys_are_released(assignment)):
        items = []
    works = {item: of.works.get(item.id) for item in items}
    finals = Attempt.objects.in_bulk([work.final_id for work in works.values() if work and work.final_id])
    changes = listed(of.member.changes.filter(assignment=assignment))
    paper = sum(item.exercise.points for item in items)
    return {
        "state": viewer,
        "of": of,
        "as_staff": as_staff,
        "assignment": assignment,
        "mark": shown,
        "held": of.is_held(assignment),
        "remarks": ", ".join(
            remarks(shown, assignment.id in report(of).dropped, of.late_days_spent[assignment.id])
        ),
        "deadline": of.deadline(assignment),
        "sitting": of.sittings.get(assignment.id),
        "scaled_from": paper if is_exam and abs(paper - assignment.points) > 1e-9 else 0,
        "rows": [
            (item, work, work and finals.get(work.final_id), of.points(item)) for item, work in works.items()
        ],
        "flags": as_staff
        and flags.listed(
            flags_for(viewer).filter(item__in=items, attempts__work__in=works_of(of.member)).distinct()
        ),
        "zeroed": Work.objects.filter(member=of.member, item__in=items, zeroed=True).select_related(
            "exercise"
        ),
        "extendable": as_staff and kind_of(assignment).can_be_extended,
        "changes": changes if as_staff else as_its_student_sees(of, changes),
    }

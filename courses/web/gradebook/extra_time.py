"""Extensions and extra time."""

from django.contrib import messages
from django.db.models import Max
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from courses.gradebook.extensions import grant_extensions, set_extra_time
from courses.models import Assignment, Extension, Member
from courses.policy.cohort import only, students_of
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, staff_in
from courses.web.gradebook.access import student_for
from courses.web.gradebook.forms import ExtensionForm, ExtraTimeForm
from courses.web.http import Request
from exercises.templatetags.markup import points


def time(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    form = ExtraTimeForm(state, request.POST or None, initial={"students": request.GET.get("for", "")})
    if form.is_valid():
        members = Member.objects.filter(pk__in=form.chosen)
        set_extra_time(state.course, members, form.cleaned_data["percent"], request.user)
        messages.success(request, f"Extra time is set for {_students(len(form.chosen))}.")
        return redirect("gradebook-time", course)
    extended = [each.assignment_id for each in _in_force(state)]
    context = {
        "state": state,
        "form": form,
        "assignments": [
            (each, extended.count(each.pk))
            for each in state.outline.assignments.values()
            if can_be_extended(each)
        ],
        "given": students_of(state.course).filter(extra_time__gt=0).select_related("user"),
    }
    return render(request, "gradebook/time.html", context)


def extensions(request: Request, course: str, assignment: str) -> HttpResponse:
    state, found = _extendable_for(request, course, assignment)
    initial = {"students": request.GET.get("for", "")}
    form = ExtensionForm(state, found, request.POST or None, initial=initial)
    in_force = _in_force(state, assignment=found)
    if form.is_valid():
        data = form.cleaned_data
        # One given to a whole section must not cut short what one of its students already has.
        longer = {each.member_id for each in in_force if each.due and form.due and each.due > form.due}
        spared = (form.chosen & longer) - data["students"]
        members = Member.objects.filter(pk__in=form.chosen - spared)
        options = {"minutes": data.get("minutes"), "resit": data.get("resit", "")}
        granted = grant_extensions(members, found, form.due, request.user, data["reason"], **options)
        messages.success(request, f"Granted to {_students(len(granted))}.")
        if spared:
            messages.info(request, f"A later extension stands for {_students(len(spared))}.")
        if seen := sum(each.after_opening for each in granted):
            messages.warning(request, f"{_students(seen)} had already seen a holdout score, a key or a mark.")
        return redirect("gradebook-extensions", course, assignment)
    context = {"state": state, "assignment": found, "form": form, "extensions": in_force}
    return render(request, "gradebook/extensions.html", context)


@require_POST
def withdraw(request: Request, course: str, assignment: str, member: int) -> HttpResponse:
    state, found = _extendable_for(request, course, assignment)
    student = student_for(state, member)
    before = student.staff_mark(found).earned
    if found.pk in student.extensions:
        grant_extensions(only(student.member), found, None, request.user)
    after = StudentState(student.member).staff_mark(found).earned
    moved = f" Their mark went from {points(before)} to {points(after)}." if after != before else ""
    messages.success(request, f"{student.member.user} has the usual deadline again.{moved}")
    return redirect("gradebook-extensions", course, assignment)


def can_be_extended(assignment: Assignment) -> bool:
    return assignment.kind == "exam" or (assignment.kind == "homework" and assignment.due is not None)


def _extendable_for(request: Request, course: str, assignment: str) -> tuple[StudentState, Assignment]:
    state = staff_in(request.user, course)
    if not can_be_extended(found := assignment_for(state, assignment)):
        raise Http404
    return state, found


def _in_force(state: StudentState, **narrowed: Assignment) -> list[Extension]:
    given = Extension.objects.filter(member__in=students_of(state.course), **narrowed)
    newest = given.values("member", "assignment").annotate(newest=Max("pk")).values("newest")
    held = Extension.objects.filter(pk__in=newest).exclude(due=None, minutes=None, resit="")
    return list(held.select_related("member__user").order_by("-pk"))


def _students(count: int) -> str:
    return f"{count} student{pluralize(count)}"

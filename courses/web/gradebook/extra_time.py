"""Extensions and extra time."""

from functools import partial

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.gradebook.extensions import grant_extensions, set_extra_time, withdraw_extensions
from courses.models import Assignment, Extension, Member
from courses.policy.cohort import only
from courses.policy.kinds import kind_of
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, staff_in, student_for
from courses.web.confirmation import confirmation, is_submitted
from courses.web.gradebook.forms import ExtensionForm, ExtraTimeForm
from courses.web.http import Request


def time(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    form = ExtraTimeForm(state, request.POST or None, initial={"students": request.GET.get("for", "")})
    if is_submitted(request, form):
        percent, named = form.cleaned_data["percent"], form.cleaned_data["students"]
        # What is given to a whole section takes nothing from one who already has more.
        chosen = Member.objects.filter(Q(pk__in=named) | Q(extra_time__lt=percent), pk__in=form.chosen)
        keys = list(chosen.values_list("pk", flat=True))
        action = partial(
            set_extra_time, state.course, Member.objects.filter(pk__in=keys), percent, request.user
        )
        if page := confirmation(request, state, action, f"Set extra time to {percent}%"):
            return page
        messages.success(request, f"Extra time is set for {_students(len(keys))}.")
        return redirect("gradebook-time", course)
    extended = list(_in_force(state).values_list("assignment", flat=True))
    context = {
        "state": state,
        "form": form,
        "assignments": [
            (each, extended.count(each.pk))
            for each in state.outline.assignments.values()
            if kind_of(each).can_be_extended
        ],
        "given": visible_students(state.member).filter(extra_time__gt=0).select_related("user"),
    }
    return render(request, "gradebook/time.html", context)


def extensions(request: Request, course: str, assignment: str) -> HttpResponse:
    state, found = _extendable_for(request, course, assignment)
    initial = {"students": request.GET.get("for", "")}
    form = ExtensionForm(state, found, request.POST or None, initial=initial)
    in_force = _in_force(state).filter(assignment=found).select_related("member__user").order_by("-pk")
    finished = _finished(state, found, form) if form.is_valid() else 0
    if finished and finished == len(form.chosen) and form.cleaned_data.get("minutes"):
        form.add_error(
            "minutes", "They have handed in, so more minutes do nothing unless they may sit again."
        )
    if is_submitted(request, form):
        data, members = form.cleaned_data, Member.objects.filter(pk__in=form.chosen)
        options = {"minutes": data.get("minutes"), "resit": data.get("resit", "")}
        action = partial(grant_extensions, members, found, form.due, request.user, data["reason"], **options)
        if page := confirmation(request, state, action, "Grant the extension"):
            return page
        granted = list(in_force.filter(member__in=members))
        messages.success(request, f"Granted to {_students(len(granted))}.")
        if finished:
            messages.warning(request, f"It does nothing for {_students(finished)} who had already handed in.")
        if later := sum(bool(each.due and form.due and each.due > form.due) for each in granted):
            messages.info(request, f"A later extension stands for {_students(later)}.")
        if seen := sum(each.after_opening for each in granted):
            messages.warning(request, f"{_students(seen)} had already seen a holdout score, a key or a mark.")
        return redirect("gradebook-extensions", course, assignment)
    context = {"state": state, "assignment": found, "form": form, "extensions": in_force}
    return render(request, "gradebook/extensions.html", context)


@require_POST
def withdraw(request: Request, course: str, assignment: str, member: int) -> HttpResponse:
    state, found = _extendable_for(request, course, assignment)
    student, back = (
        student_for(state, member).member,
        reverse("gradebook-extensions", args=[course, assignment]),
    )
    action = partial(withdraw_extensions, only(student), found, request.user)
    if page := confirmation(request, state, action, "Withdraw the extension", back):
        return page
    messages.success(request, f"{student.user} has the usual deadline again.")
    return redirect(back)


def _finished(state: StudentState, exam: Assignment, form: ExtensionForm) -> int:
    """Return how many of the chosen students have handed in, and will have no leave to sit again."""
    if form.cleaned_data.get("resit") or not kind_of(exam).has_sittings:
        return 0
    sittings = exam.sittings.filter(member__in=form.chosen).exclude(handed_in_at=None)
    leave = {each.member_id: each for each in exam.extensions.in_force()}
    return sum(
        not (member in leave and leave[member].allows_resit_after(started_at))
        for member, started_at in sittings.values_list("member", "started_at")
    )


def _in_force(state: StudentState) -> QuerySet[Extension]:
    return Extension.objects.filter(member__in=visible_students(state.member)).in_force()


def _extendable_for(request: Request, course: str, assignment: str) -> tuple[StudentState, Assignment]:
    state = staff_in(request.user, course)
    if not kind_of(found := assignment_for(state, assignment)).can_be_extended:
        raise Http404
    return state, found


def _students(count: int) -> str:
    return f"{count} student{pluralize(count)}"

"""Flags on model submissions. Assistants can look and dismiss; only instructors can move a mark."""

from functools import partial

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from courses.gradebook import flags
from courses.marks.flags import is_looking, look_for_flags
from courses.models import Work
from courses.models.flags import Flag, FlagQuerySet
from courses.policy.groups import shared_work
from courses.policy.sections import wholly_visible
from courses.policy.student_state import StudentState
from courses.web.access import instructor_in, staff_in
from courses.web.confirmation import confirmation
from courses.web.gradebook.access import item_numbered
from courses.web.http import Request
from courses.web.paging import page_of
from exercises.submissions import Refused


def flags_for(staff: StudentState) -> FlagQuerySet:
    found = Flag.objects.filter(item__in=list(staff.outline.items))
    return wholly_visible(staff.member, found, "attempts__work__member")


def overview(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    models = [key for key, item in state.outline.items.items() if item.exercise.kind == "model"]
    if request.method == "POST":
        for key in models:
            look_for_flags(key)
        return redirect("gradebook-flags", course)
    page = page_of(request, flags.listed(flags_for(state)))
    context = {"state": state, "page": page, "looking": is_looking(models), "has_models": bool(models)}
    return render(request, "gradebook/flags.html", context)


@require_POST
def dismiss(request: Request, course: str, flag: int) -> HttpResponse:
    state = staff_in(request.user, course)
    is_dismissed = request.POST.get("action") != "reopen"
    flags.set_dismissed(get_object_or_404(flags_for(state), pk=flag), request.user, is_dismissed)
    messages.success(request, "The flag is dismissed." if is_dismissed else "The flag is open again.")
    return redirect(_came_from(request, course))


@require_POST
def zero(request: Request, course: str, work: int) -> HttpResponse:
    state = instructor_in(request.user, course)
    # A team is disqualified instead.
    found = shared_work(get_object_or_404(Work, pk=work, member__course=state.course, seat=None))
    item = item_numbered(state, found.item_id)
    if item.exercise.kind != "model":
        raise Http404
    is_zeroed = request.POST.get("action") != "restore"
    reason = request.POST.get("reason", "").replace("\0", "").strip()[:1000]
    if is_zeroed and not reason:
        raise Refused("Give a reason, which the student will see.", 400)
    back, name = _came_from(request, course), found.author
    verb = f"Give {name} no marks for it" if is_zeroed else f"Restore the marks of {name}"
    action = partial(flags.set_zeroed, item, found, request.user, reason, is_zeroed)
    if page := confirmation(request, state, action, verb, back):
        return page
    messages.success(request, "The change is made, and on record.")
    return redirect(back)


def _came_from(request: Request, course: str) -> str:
    back = request.POST.get("back", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return back if is_ours else reverse("gradebook-flags", args=[course])

"""Previewing and applying a regrade, and rerunning what a fault of ours ended."""

from collections import defaultdict
from functools import partial

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courses.gradebook import regrades, reruns
from courses.gradebook.regrade_changes import State, apply, can_keep_every_mark
from courses.marks.previews import dry_run
from courses.models.gradebook import Regrade
from courses.policy.sections import visible_members
from courses.web.access import instructor_in, staff_in
from courses.web.confirmation import confirmation
from courses.web.gradebook.access import failure_for, item_numbered, regrade_for
from courses.web.gradebook.forms import ApplyForm
from courses.web.http import Request, is_htmx
from exercises import queue

MAX_LISTED = 200


def overview(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    items = state.outline.items
    offered = Regrade.objects.filter(item__in=list(items)).select_related("applied_by").order_by("-pk")
    failures = reruns.failures().filter(work__member__in=visible_members(state.member))
    context = {
        "state": state,
        "regrades": [(each, items[each.item_id]) for each in offered],
        "items": list(filter(regrades.can_be_regraded, items.values())),
        "failures": failures.order_by("pk")[:MAX_LISTED],
    }
    return render(request, "gradebook/regrades.html", context)


@require_POST
def preview(request: Request, course: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    keys = {str(key): key for key in state.outline.items}
    item = item_numbered(state, keys.get(request.POST.get("item", "")))
    return redirect(
        "gradebook-regrade", course, regrades.preview(item, reworded="reworded" in request.POST).pk
    )


def regrade(request: Request, course: str, regrade: int) -> HttpResponse:
    state = instructor_in(request.user, course)
    item, found = regrade_for(state, regrade)
    form = ApplyForm(request.POST or None)
    if form.is_valid():
        action = partial(apply, found, request.user, **form.cleaned_data)
        return confirmation(request, state, action, "Apply the regrade", request.path) or redirect(
            request.path
        )
    counts = found.rows.aggregate(
        total=Count("pk"),
        done=Count("pk", filter=~Q(state=State.WAITING)),
        applied=Count("pk", filter=Q(state=State.APPLIED, work__used__gt=0)),
        ready=Count("pk", filter=Q(state=State.READY)),
    )
    context = {"state": state, "item": item, "regrade": found, "form": form, **counts}
    if counts["done"] < counts["total"]:
        context |= {"working": True, "unattended": not queue.live_workers().exists()}
        return render(request, f"gradebook/{'progress' if is_htmx(request) else 'regrade'}.html", context)
    if is_htmx(request):
        return HttpResponse(headers={"HX-Refresh": "true"})
    refused = defaultdict(list)
    for row in found.rows.filter(state=State.REFUSED, work__used__gt=0).select_related("work__member__user"):
        refused[row.refusal].append(row.work.member)
    context |= {
        "refused": list(refused.items()),
        "may_be_reworded": not found.reworded and any("wording" in refusal for refusal in refused),
    }
    if counts["ready"] and not found.applied_at:
        can_keep = can_keep_every_mark(found)
        never_lower = can_keep and "exact" not in request.GET
        effects = dry_run(partial(apply, found, request.user, "", never_lower=never_lower))
        moved = {row["username"] for row in effects.marks if row["mark"] != "Same"}
        context |= {
            "preview": effects,
            "can_keep": can_keep,
            "never_lower": never_lower,
            "rise": len(moved) - effects.falls,
            "same": effects.people - len(moved),
        }
    return render(request, "gradebook/regrade.html", context)


@require_POST
def discard(request: Request, course: str, regrade: int) -> HttpResponse:
    _, found = regrade_for(instructor_in(request.user, course), regrade)
    Regrade.objects.filter(pk=found.pk, applied_at=None).delete()
    return redirect("gradebook-regrades", course)


@require_POST
def rerun(request: Request, course: str, attempt: int) -> HttpResponse:
    reruns.rerun(failure_for(staff_in(request.user, course), attempt), request.user)
    messages.success(request, "It is being graded again, as of when it was received.")
    return redirect("gradebook-regrades", course)

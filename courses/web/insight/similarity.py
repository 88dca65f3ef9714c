"""Pages that show similar code, for a person to judge."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from courses.insight import similar_code
from courses.models import Item
from courses.models.insight import Comparison, Match
from courses.models.people import enrolled
from courses.policy.sections import wholly_visible
from courses.policy.student_state import StudentState
from courses.web.access import staff_in
from courses.web.http import Request, is_htmx
from courses.web.insight.access import code_item_for
from exercises import queue

# A longer program is cut short on the page, which links to all of it.
MOST_LINES = 2000


@never_cache
def matches(request: Request, course: str, assignment: str, exercise: str) -> HttpResponse:
    staff = staff_in(request.user, course)
    item = code_item_for(staff, assignment, exercise)
    # Ask this first. If the job ended between the queries, the page would show old matches and stop polling.
    busy = similar_code.is_comparing(item)
    comparison, attempts = Comparison.objects.filter(item=item).first(), similar_code.compared(item)
    context = {
        "state": staff,
        "assignment": item.assignment,
        "item": item,
        "busy": busy,
        "unattended": busy and not queue.live_workers().exists(),
        "comparison": comparison,
        "fresh": (
            attempts.filter(submission__finished_at__gt=comparison.made_at) if comparison else attempts
        ).count(),
        "matches": _matches_of(staff, item).defer("regions").order_by("pk"),
    }
    return render(request, "insight/matches.html" if is_htmx(request) else "insight/similarity.html", context)


@require_POST
def compare(request: Request, course: str, assignment: str, exercise: str) -> HttpResponse:
    similar_code.ask_for_comparison(code_item_for(staff_in(request.user, course), assignment, exercise))
    return redirect("insight-similarity", course, assignment, exercise)


def pair(
    request: Request, course: str, assignment: str, exercise: str, first: int, second: int
) -> HttpResponse:
    """Show two similar submissions. The address names them, so that a link outlives the comparison."""
    staff = staff_in(request.user, course)
    item = code_item_for(staff, assignment, exercise)
    match = get_object_or_404(_matches_of(staff, item), first=first, second=second)
    sides = []
    for attempt, regions in zip((match.first, match.second), match.regions, strict=True):
        lines = similar_code.marked_lines(similar_code.source_of(attempt.pk), regions)
        sides.append({"attempt": attempt, "lines": lines[:MOST_LINES], "cut": len(lines) > MOST_LINES})
    context = {"state": staff, "assignment": item.assignment, "item": item, "match": match, "sides": sides}
    return render(request, "insight/pair.html", context)


def _matches_of(staff: StudentState, item: Item) -> QuerySet[Match]:
    both = Match.objects.filter(enrolled("first__work__member__"), enrolled("second__work__member__"))
    both = wholly_visible(staff.member, both, "first__work__member", "second__work__member")
    named = both.filter(comparison=item.pk).select_related(
        "first__work__member__user", "second__work__member__user"
    )
    return named.defer("first__work__draft", "second__work__draft")

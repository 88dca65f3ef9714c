"""A course's LMS page: its link, its roster, and which marks have arrived."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from courses.lti import jobs, marks, rosters
from courses.lti.links import subject_of
from courses.lti.picker import targets_in
from courses.models.lti import CourseLink, Platform, SentMark
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState
from courses.web.access import instructor_in, staff_in
from courses.web.http import Request
from courses.web.paging import page_of, searched
from courses.web.people.roster_import import preview
from exercises.submissions import Refused

MOST_NAMED = 20


def _link_of(state: StudentState) -> CourseLink | None:
    return CourseLink.objects.filter(course=state.course).select_related("platform", "course").first()


def _managed(request: Request, course: str) -> tuple[StudentState, CourseLink]:
    if not (link := _link_of(state := instructor_in(request.user, course))):
        raise Refused("This course is not linked to an LMS.", 409)
    return state, link


def overview(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    if not (link := _link_of(state)):
        context = {"state": state, "platforms": Platform.objects.order_by("name")}
        return render(request, "lti/unlinked.html", context)
    students = visible_students(state.member)
    sent = marks.current_marks(link).filter(member__in=students)
    counts = {name: Count("pk", filter=Q(state=name)) for name in SentMark.State.values}
    by_assignment = {
        row["column__assignment"]: row for row in sent.values("column__assignment").annotate(**counts)
    }
    with_column = set(link.columns.values_list("assignment", flat=True))
    assignments = [
        (assignment, assignment.pk in with_column, by_assignment.get(assignment.pk))
        for target in targets_in(state.course).values()
        if (assignment := target.assignment) and (target.is_graded or assignment.pk in with_column)
    ]
    unknown = [each for each in students.select_related("user") if not subject_of(each, link.platform)]
    if (shown := request.GET.get("show")) in SentMark.State.values:
        sent = sent.filter(state=shown)
    listed = searched(
        request, sent, ["member__user__name", "member__user__username", "column__assignment__title"]
    )
    # Failed, then waiting, then arrived.
    listed = listed.order_by("-problem", "-state", "member__user__name", "column__assignment__position", "pk")
    context = {
        "state": state,
        "link": link,
        "assignments": assignments,
        "has_columns": bool(with_column),
        "unknown": unknown[:MOST_NAMED],
        "unknown_count": len(unknown),
        "states": SentMark.State.choices,
        "page": page_of(request, listed.select_related("member__user", "column__assignment")),
        "is_reading": jobs.ROSTER.is_queued(link),
        "is_sending": jobs.MARKS.is_queued(link),
    }
    return render(request, "lti/overview.html", context)


@require_POST
def send(request: Request, course: str) -> HttpResponse:
    _, link = _managed(request, course)
    if "all" in request.POST:
        marks.send_all_again(link)
    marks.retry_now(link)
    jobs.MARKS.queue(link)
    return redirect("lms", course)


@require_POST
def read_roster(request: Request, course: str) -> HttpResponse:
    jobs.ROSTER.queue(_managed(request, course)[1])
    return redirect("lms", course)


@require_POST
def review_roster(request: Request, course: str) -> HttpResponse:
    state, link = _managed(request, course)
    rows = rosters.read_roster(link).rows
    # So that the count of those who need a decision soon follows what is decided now.
    CourseLink.objects.filter(pk=link.pk).update(roster_due_at=timezone.now() + rosters.RETRY_AFTER)
    return preview(request, state, rows)


@require_POST
def unlink(request: Request, course: str) -> HttpResponse:
    _managed(request, course)[1].delete()
    messages.success(
        request, "The course is no longer linked. Its people, and the marks in both places, are kept."
    )
    return redirect("lms", course)

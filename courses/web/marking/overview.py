"""What there is to mark, who is to mark it, and when it goes out."""

from functools import partial
from itertools import groupby

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from courses.marking import decisions, queues, requests, sharing
from courses.models import Assignment
from courses.models.marking import HandMarkRelease
from courses.policy.hand_marks import released_at
from courses.policy.questions import Question, questions_of
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, instructor_in, staff_in
from courses.web.confirmation import confirmation
from courses.web.http import Request
from courses.web.paging import page_of

REQUESTS = 50


def overview(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    assignments = state.outline.assignments.values()
    items = [item for each in assignments for item in state.outline.items_of(each)]
    progress = queues.progress_on(state.member, items)
    by_hand = (each for each in progress if each.total and not each.question.automatic)
    out = set(HandMarkRelease.objects.filter(assignment__course=state.course).values_list("pk", flat=True))
    context = {
        "state": state,
        "groups": [
            (assignment, assignment.pk in out, list(rows))
            for assignment, rows in groupby(by_hand, lambda each: each.question.item.assignment)
        ],
        "disputed": sum(each.disputed for each in progress),
        "assignments": dict.fromkeys(each.question.item.assignment for each in progress),
    }
    return render(request, "marking/overview.html", context)


def assignment(request: Request, course: str, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    found = assignment_for(state, assignment)
    progress = queues.progress_on(state.member, items := state.outline.items_of(found))
    by_hand = [each for each in progress if not each.question.automatic]
    context = {
        "state": state,
        "assignment": found,
        "by_hand": by_hand,
        "automatic": [each for each in progress if each.question.automatic],
        "unmarked": sum(each.unmarked for each in by_hand),
        "marked": sum(each.marked for each in by_hand),
        "released_at": released_at(found),
        "is_open": bool(found.due) and not state.course_state.has_closed_for_all(found),
        "shares": sharing.shares_of(state.member, items),
        "markers": sharing.markers_of(state.course),
    }
    return render(request, "marking/assignment.html", context)


def _chosen_questions(state: StudentState, assignment: Assignment, chosen: list[str]) -> list[Question]:
    every = (each for item in state.outline.items_of(assignment) for each in questions_of(item).values())
    return [question for question in every if f"{question.item.pk}:{question.name}" in chosen]


@require_POST
def share(request: Request, course: str, assignment: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    questions = _chosen_questions(state, assignment_for(state, assignment), request.POST.getlist("question"))
    markers = [
        each for each in sharing.markers_of(state.course) if str(each.pk) in request.POST.getlist("marker")
    ]
    left = sharing.share_out(state.member, questions, markers)
    if not questions:
        messages.warning(request, "Choose at least one question.")
    elif not markers:
        messages.success(request, "Anyone can now mark those answers.")
    elif left:
        outside = f"{left} answer{pluralize(left, ' is,s are')} outside those markers' sections"
        messages.warning(request, f"The work is shared out, but {outside}, and in nobody's share.")
    else:
        messages.success(request, "The work is shared out.")
    return redirect("marking-assignment", course, assignment)


@require_POST
def release(request: Request, course: str, assignment: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    found = assignment_for(state, assignment)
    back, action = (
        redirect("marking-assignment", course, assignment),
        partial(decisions.release, state.member, found),
    )
    if page := confirmation(request, state, action, f"Release the hand marks of {found.title}", back.url):
        return page
    messages.success(request, "The hand marks are out. From now on, each goes out as it is given.")
    return back


def regrade_requests(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    found = requests.requests_for(state).select_related(
        "answer__work", "answer__marked_by", "asked_by", "replied_by"
    )
    page = page_of(request, found.defer("answer__work__draft"), REQUESTS)
    questions = {
        key: questions_of(state.outline.items[key]) for key in {each.answer.work.item_id for each in page}
    }
    rows = [(each, questions[each.answer.work.item_id].get(each.answer.question)) for each in page]
    context = {"state": state, "page": page, "rows": [row for row in rows if row[1]]}
    return render(request, "marking/requests.html", context)

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.marks.work import refreshed
from courses.models import Exercise, Work
from courses.policy.student_state import StudentState
from courses.practice.mastery import WINDOW, new_round, next_exercise, topics
from courses.web.access import member_in, work_for
from courses.web.assignments.cards import question_card
from courses.web.http import Request, go_to, is_htmx


def overview(request: Request, course: str) -> HttpResponse:
    state = member_in(request.user, course)
    context = {"state": state, "topics": topics(state).values(), "window": WINDOW}
    return render(request, "practice/overview.html", context)


@require_POST
def next_round(request: Request, course: str) -> HttpResponse:
    state = member_in(request.user, course)
    if not (topic := topics(state).get(request.POST.get("topic", ""))):
        raise Http404
    last = request.session.get(_bookmark(state, topic.name), 0)
    untried = state.member.works.filter(pk=last, exercise__in=topic.exercises, used=0, closed_at=None).first()
    if untried and "skip" not in request.POST:
        return redirect("round", untried.pk)
    exercise = next_exercise(topic, skipped=untried.exercise if untried else None)
    return redirect("round", _begin(request, state, exercise).pk)


def round_page(request: Request, work: int) -> HttpResponse:
    state, found = _round_for(request, work)
    context = {
        "state": state,
        "work": found,
        "topic": topics(state)[found.exercise.practice_topic],
        "card": question_card(request, state, refreshed(found)),
    }
    return render(request, "practice/round.html", context)


@require_POST
def again(request: Request, work: int) -> HttpResponse:
    state, found = _round_for(request, work)
    fresh = _begin(request, state, found.exercise)
    # A lesson shows the latest round in place. A round's own page must move on, or a reload would go back.
    page = request.headers.get("HX-Current-URL", "")
    if is_htmx(request) and reverse("round", args=[found.pk]) not in page:
        return HttpResponse(question_card(request, state, fresh, focus=True))
    return go_to(request, reverse("round", args=[fresh.pk]))


def _begin(request: Request, state: StudentState, exercise: Exercise) -> Work:
    """Start a round, and remember it for a student who leaves to work it out on paper."""
    work = new_round(state, exercise)
    request.session[_bookmark(state, exercise.practice_topic)] = work.pk
    return work


def _bookmark(state: StudentState, topic: str) -> str:
    return f"round:{state.course.pk}:{topic}"


def _round_for(request: Request, pk: int) -> tuple[StudentState, Work]:
    state, work = work_for(request.user, pk)
    if work.item_id:
        raise Http404
    return state, work

"""One question across the class."""

from functools import partial

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courses.marking import decisions, queues
from courses.marking.comparisons import Comparison
from courses.marking.rubrics import rubric_of
from courses.models.marking import Answer
from courses.policy.sections import visible_students
from courses.web.confirmation import confirmation
from courses.web.http import Request, number_in
from courses.web.marking import display
from courses.web.marking.access import address_of, question_for
from courses.web.marking.forms import CommentForm
from courses.web.paging import page_of
from exercises.submissions import Refused

PILES, DISAGREEMENTS = 8, 50


def question(request: Request, course: str, item: int) -> HttpResponse:
    state, found = question_for(request, course, item)
    comparison = Comparison(state.member, found)
    page, habits = page_of(request, comparison.piles, PILES), comparison.habits
    examples = Answer.objects.in_bulk([pile.first.pk for pile in page])
    [progress] = (each for each in queues.progress_on(state.member, [found.item]) if each.question == found)
    context = {
        "state": state,
        "question": found,
        "progress": progress,
        "blanks": comparison.blanks,
        "page": page,
        "piles": [
            (pile, display.shown_answer(found, each := examples[pile.first.pk], display.submission_of(each)))
            for pile in page
        ],
        "disagreements": (disagreements := comparison.disagreements)[:DISAGREEMENTS],
        "more_disagreements": len(disagreements[DISAGREEMENTS:]),
        "habits": habits,
        "ticked": [
            (each, [round(100 * marker.ticks[each["id"]] / marker.marked) for marker in habits])
            for each in rubric_of(found).items
        ],
    }
    return render(request, "marking/question.html", context)


def begin(request: Request, course: str, item: int) -> HttpResponse:
    """Go to the marker's next answer or, with none, to any that waits, or else to the first."""
    state, found = question_for(request, course, item)
    answers = queues.answers_to(state.member, found).values_list("pk", flat=True)
    own = queues.next_answer(state.member, found, number_in(request.GET.get("after")))
    if pk := own or answers.filter(queues.WAITING).first() or answers.first():
        return redirect("marking-answer", course, pk)
    return redirect(address_of("marking-question", found))


@require_POST
def gather(request: Request, course: str, item: int) -> HttpResponse:
    state, found = question_for(request, course, item)
    if not found.automatic:
        raise Http404
    works = found.item.works.filter(is_copy=False, member__in=visible_students(state.member))
    if not queues.gather_automatic(state.member, found, works):
        messages.info(request, "Nobody has a mark for this yet. A locked one can be adjusted once it opens.")
    return redirect(address_of("marking-question", found))


@require_POST
def blanks(request: Request, course: str, item: int) -> HttpResponse:
    state, found = question_for(request, course, item)
    if not (form := CommentForm(request.POST)).is_valid():
        raise Refused(str(form.errors["comment"][0]), 400)
    action, back = (
        partial(decisions.mark_blanks, state.member, found, **form.cleaned_data),
        address_of("marking-question", found),
    )
    if page := confirmation(request, state, action, "Give the blank answers no points", back):
        return page
    messages.success(request, "The blank answers are marked.")
    return redirect(back)

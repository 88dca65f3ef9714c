"""What a question's card does: fetch itself, take an answer, show the key."""

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.assignments import attempts, closing
from courses.assignments.drafts import form_entry, save_entry
from courses.marks.locks import locked
from courses.marks.work import refreshed
from courses.models import Attempt, Work
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.web.access import work_for
from courses.web.assignments.cards import question_card
from courses.web.http import Request, is_htmx
from courses.web.once import repeatable
from courses.web.shown import require_shown
from exercises.submissions import Refused
from grader.results import Unreadable


def card(request: Request, work: int) -> HttpResponse:
    state, found = _question_for(request, work)
    return HttpResponse(question_card(request, state, refreshed(found)))


@repeatable
@require_POST
def answer(request: Request, work: int) -> HttpResponse:
    entry = form_entry(request.POST)
    state, found = _question_for(request, work)
    require_shown(request, "This question has been changed.", found.variant_id)
    try:
        attempt = attempts.answer(state, found, entry)
    except Unreadable as error:
        with transaction.atomic():
            save_entry(found := locked(found, state.member), entry)
        return _changed(request, state, found, unreadable=str(error))
    return _changed(request, state, attempt.work, last=attempt)


@repeatable
@require_POST
def reveal(request: Request, work: int) -> HttpResponse:
    state, found = _question_for(request, work)
    closing.reveal_key(state, found)
    return _changed(request, state, found)


def _question_for(request: Request, pk: int) -> tuple[StudentState, Work]:
    state, work = work_for(request.user, pk)
    if work.exercise.is_code or (work.item and kind_of(work.item.assignment).has_sittings):
        raise Http404
    return state, work


def _changed(
    request: Request, state: StudentState, work: Work, last: Attempt | None = None, unreadable: str = ""
) -> HttpResponse:
    if is_htmx(request):
        card = question_card(request, state, work, last=last, unreadable=unreadable, focus=True)
        return HttpResponse(card, headers={"HX-Trigger": "answered"})
    if unreadable:
        raise Refused(f"{unreadable} That cost you no attempt.", 400)
    item = state.outline.items.get(work.item_id or 0)
    return redirect(item.url if item else reverse("round", args=[work.pk]))

"""The pages on which staff mark a notebook's written questions."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from courses.gradebook import written_marking
from courses.marks.written_answers import answers_in
from courses.policy.student_state import StudentState
from courses.web.access import staff_in
from courses.web.gradebook.access import written_answer_for
from courses.web.gradebook.forms import EssayForm
from courses.web.http import Request
from exercises.models import definition_of
from exercises.notebook_display import Display, shown_solution
from exercises.submissions import Refused
from exercises.templatetags.markup import points


def queues(state: StudentState) -> list[dict[str, Any]]:
    """Return a row for each written question that has answers, with its counts and its first answer."""
    counts = (
        written_marking.answers_to_mark(written_marking.notebook_items(state.outline))
        .values("work__item", "question")
        .annotate(total=Count("pk"), marked=Count("share"), waiting=Count("pk", filter=Q(share=None)))
        .annotate(first=Min("pk"))
        .order_by("work__item", "first")
    )
    return [{**row, "item": state.outline.items[row["work__item"]]} for row in counts]


def begin(request: Request, course: str, answer: int) -> HttpResponse:
    """Go to the next unmarked answer to the same question as this one or, if there is none, to this one."""
    item, found = written_answer_for(staff_in(request.user, course), answer)
    following = written_marking.next_answer(item, found.question, request.user)
    return redirect("gradebook-written", course, following or found.pk)


def mark(request: Request, course: str, answer: int) -> HttpResponse:
    state = staff_in(request.user, course)
    item, found = written_answer_for(state, answer)
    submission = found.attempt.submission
    sent = next((each for each in answers_in(submission) if each.question.name == found.question), None)
    if sent is None:
        raise Http404
    out_of, unmarked = sent.question.points, "0" if sent.blank else ""
    initial = {
        "points": unmarked if found.share is None else points(found.share * out_of),
        "comment": found.comment,
        "seen": str(found.marked_at),
    }
    form = EssayForm(out_of, request.POST or None, initial=initial)
    if form.is_valid():
        try:
            written_marking.mark_answer(item, found, request.user, out_of, **form.cleaned_data)
        except Refused as error:
            form = EssayForm(out_of, request.POST.dict() | {"seen": str(found.marked_at)})
            form.add_error(None, str(error))
        else:
            if following := written_marking.next_answer(item, found.question, request.user, found.pk):
                return redirect("gradebook-written", course, following)
            messages.success(
                request, f"Every answer to {found.question} of “{item.exercise.title}” is marked."
            )
            return redirect("gradebook-marking", course)
    others = written_marking.answers_to_mark([item.pk]).filter(question=found.question)
    keys = others.values_list("pk", flat=True)
    context = {
        "state": state,
        "item": item,
        "attempt": found.attempt,
        "answer": found,
        "form": form,
        "question": sent.question,
        "blank": sent.blank,
        "cells": Display().blocks(sent.cells),
        "solution": shown_solution(definition_of(submission.version_id), found.question),
        "previous": keys.filter(pk__lt=found.pk).last(),
        "next": keys.filter(pk__gt=found.pk).first(),
        **others.aggregate(total=Count("pk"), marked=Count("share")),
    }
    return render(request, "gradebook/written.html", context)

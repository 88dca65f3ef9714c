"""The page on which staff mark one answer."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Max, Min, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from courses.marking import decisions, queues, requests, rubrics
from courses.models.gradebook import Change
from courses.models.marking import Answer
from courses.policy.hand_marks import released_at
from courses.policy.questions import Question
from courses.policy.student_state import StudentState
from courses.web.access import staff_in, visible_author
from courses.web.confirmation import confirmation, is_submitted
from courses.web.http import Request, number_in
from courses.web.marking import display
from courses.web.marking.access import answer_for
from courses.web.marking.forms import MarkForm, exactly
from exercises.submissions import Refused
from grader.results import SLACK

COMMENTS_OFFERED = 12


def answer(request: Request, course: str, answer: int) -> HttpResponse:
    state = staff_in(request.user, course)
    question, found = answer_for(state, answer)
    form = _form(question, found, request.POST or None)
    if is_submitted(request, form):
        typed, given = request.POST.copy(), form.cleaned_data
        try:
            if not given["new_text"]:
                preview = _save(request, state, question, found, form)
                return preview or _onwards(request, state, question, found)
            item = rubrics.add_item(state.member, question, given["new_text"], given["new_points"])
        except Refused as error:
            question, found = answer_for(state, answer)
            typed["seen"] = str(found.marked_at)
            form = _form(question, found, typed)
            form.add_error(None, str(error))
        else:
            typed.appendlist("tick", str(item["id"]))
            typed["new_text"] = typed["new_points"] = ""
            form = _form(question, found, typed)
            # Nothing has been sent to be saved yet.
            form.errors.clear()
    context = _context(state, question, found, form, number_in(request.GET.get("last")))
    return render(request, "marking/answer.html", context)


def _is_disputed(answer: Answer) -> bool:
    return hasattr(answer, "request") and not answer.request.replied_at


def _form(question: Question, answer: Answer, data: QueryDict | None) -> MarkForm:
    initial: dict[str, Any] = {"ticks": [tick["id"] for tick in answer.ticks], "comment": answer.comment}
    initial["seen"] = str(answer.marked_at)
    if answer.share is None:
        initial["points"] = "" if answer.digest else "0"
    elif not answer.ticks or abs(answer.offset) > SLACK:
        initial["points"] = exactly(answer.share * question.points)
    # A request that came since the page was drawn stays in the queue.
    is_disputed = _is_disputed(answer) if data is None else "reply" in data
    return MarkForm(question, data, is_disputed=is_disputed, initial=initial)


def _save(
    request: Request, state: StudentState, question: Question, answer: Answer, form: MarkForm
) -> HttpResponse | None:
    """Save the mark and any reply or, if it is for many, return the page that asks first."""
    given = form.cleaned_data
    others = {name: given[name] for name in ("unmarked_too", "marked_too")}

    @transaction.atomic
    def action() -> list[Change]:
        changes = decisions.mark(state.member, question, answer, form.decision, given["seen"], **others)
        if given["reply"]:
            requests.reply(state.member, question, answer, given["reply"])
        return changes

    if any(others.values()):
        return confirmation(request, state, action, "Give this mark to the like answers")
    action()
    return None


def _onwards(request: Request, state: StudentState, question: Question, answer: Answer) -> HttpResponse:
    slug = state.course.slug
    if request.POST.get("reply", "").strip():
        messages.success(request, "Your reply is sent.")
        return redirect("marking-requests", slug)
    if question.automatic or "remove" in request.POST:
        messages.success(request, "The change is made, and on record.")
        return redirect("marking-answer", slug, answer.pk)
    if following := queues.next_answer(state.member, question, answer.pk):
        return redirect(reverse("marking-answer", args=[slug, following], query={"last": answer.pk}))
    if queues.answers_to(state.member, question).filter(queues.WAITING).exists():
        messages.success(request, f"Your share of “{question.title}” is marked.")
    else:
        messages.success(request, f"Every answer to “{question.title}” is marked.")
    return redirect("gradebook-marking", slug)


def _context(
    state: StudentState, question: Question, answer: Answer, form: MarkForm, last: int
) -> dict[str, Any]:
    """Return the page's context. `last` is the id of any answer that was saved on the way here."""
    answers, rubric = queues.answers_to(state.member, question), rubrics.rubric_of(question)
    submission, ticks = display.submission_of(answer), form.ticks
    comments = (
        answers.exclude(comment="").values_list("comment").annotate(uses=Count("pk"), last=Max("marked_at"))
    )
    alike = queues.answers_like(state.member, question, answer)
    return {
        "state": state,
        "question": question,
        "answer": answer,
        "author": visible_author(state, answer.work),
        "form": form,
        "shown": display.shown_answer(question, answer, submission),
        **display.prompt_and_solution(question, submission),
        "items": [(item, item["id"] in ticks) for item in rubric.items],
        "fingerprints": " ".join(rubrics.fingerprints(rubric).values()),
        "start": rubrics.starting_points(question, rubric, answer),
        "comments": [text for text, *_ in comments.order_by("-uses", "-last")[:COMMENTS_OFFERED]],
        "alike": alike.aggregate(
            unmarked=Count("pk", filter=Q(share=None)),
            marked=Count("share"),
            lowest=Min("share"),
            highest=Max("share"),
        ),
        "other_versions": answers.filter(work=answer.work_id).exclude(pk=answer.pk).select_related("attempt"),
        "last": last and answers.filter(pk=last, share__isnull=False).first(),
        "is_held": not (question.automatic or released_at(question.item.assignment)),
        **answers.aggregate(
            total=Count("pk"),
            marked=Count("share"),
            waiting=Count("pk", filter=queues.WAITING),
            own=Count("pk", filter=queues.WAITING & Q(marker=state.member)),
            previous=Max("pk", filter=Q(pk__lt=answer.pk)),
            next=Min("pk", filter=Q(pk__gt=answer.pk)),
        ),
    }

"""One student's marks on each question of an exercise. They can dispute one there, and staff adjust one."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from courses.marking import queues, requests
from courses.models import Item, Work
from courses.policy.groups import shared_work
from courses.policy.hand_marks import question_marks, released_at, requests_close, shows_question_marks
from courses.policy.questions import is_locked, questions_of
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, member_in, staff_in, student_for
from courses.web.http import Request
from courses.web.marking.access import question_named
from courses.web.marking.forms import RequestForm
from exercises.submissions import Refused


def own(request: Request, course: str, assignment: str, exercise: str) -> HttpResponse:
    state = member_in(request.user, course)
    item, work = _work_on(state, state, assignment, exercise)
    if not shows_question_marks(state, item.assignment):
        raise Http404
    form, name = RequestForm(request.POST or None, auto_id=False), request.POST.get("question", "")
    if form.is_valid():
        try:
            requests.ask(state, work, question_named(item, name), form.cleaned_data["text"])
        except Refused as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Your request is with the staff. Their reply will be on this page.")
            return redirect(request.path)
    rows = [(mark, requests_close(state, work, mark)) for mark in question_marks(item, work)]
    context = _context(state, state, item, work) | {"rows": rows, "form": form, "asked_about": name}
    return render(request, "marking/feedback.html", context)


def student(request: Request, course: str, member: int, assignment: str, exercise: str) -> HttpResponse:
    state = staff_in(request.user, course)
    item, work = _work_on(state, of := student_for(state, member), assignment, exercise)
    if request.method == "POST":
        question = question_named(item, request.POST.get("question", ""))
        # The grader marks an essay that was left empty, but never a notebook's written question.
        if question.name and not question.automatic:
            raise Http404
        if not (answers := queues.gather_automatic(state.member, question, Work.objects.filter(pk=work.pk))):
            raise Refused("This has no mark to adjust yet.", 409)
        return redirect("marking-answer", course, answers[0].pk)
    rows = [(mark, None) for mark in question_marks(item, work, held_too=True)]
    context = _context(state, of, item, work) | {"rows": rows, "is_held": not released_at(item.assignment)}
    return render(request, "marking/feedback.html", context)


def _work_on(viewer: StudentState, of: StudentState, assignment: str, exercise: str) -> tuple[Item, Work]:
    for item in viewer.outline.items_of(assignment_for(viewer, assignment)):
        if item.exercise.slug == exercise and questions_of(item) and (work := of.works.get(item.pk)):
            return item, shared_work(work)
    raise Http404


def _context(viewer: StudentState, of: StudentState, item: Item, work: Work) -> dict[str, Any]:
    return {
        "state": viewer,
        "of": of,
        "as_staff": viewer is not of,
        "item": item,
        "work": work,
        "points": of.points(item),
        "is_locked": is_locked(item, work),
    }

"""The queue of essays to mark by hand."""

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from courses.gradebook import marking
from courses.models import Item
from courses.web.access import staff_in
from courses.web.gradebook import written
from courses.web.gradebook.access import essay_for, item_numbered
from courses.web.gradebook.forms import EssayForm
from courses.web.http import Request
from exercises.kinds.questions.fields import ANSWER
from exercises.kinds.questions.sheet import figures
from exercises.submissions import Refused
from exercises.templatetags.markup import points


def overview(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    items = {key: item for key, item in state.outline.items.items() if item.exercise.kind == "essay"}
    answers = marking.essays(*items.values()).order_by("work__item")
    counts = answers.values_list("work__item").annotate(Count("pk"), Count("share"))
    rows = [(items[key], total, total - marked, marked) for key, total, marked in counts]
    context = {"state": state, "rows": rows, "written": written.queues(state)}
    return render(request, "gradebook/marking.html", context)


def begin(request: Request, course: str, item: int) -> HttpResponse:
    found = item_numbered(staff_in(request.user, course), item)
    if found.exercise.kind != "essay":
        raise Http404
    if not marking.essays(found).filter(share=None).exists() and (first := marking.essays(found).first()):
        return redirect("gradebook-essay", course, first.pk)
    return _onwards(request, course, found, 0)


def essay(request: Request, course: str, attempt: int) -> HttpResponse:
    state = staff_in(request.user, course)
    item, found = essay_for(state, attempt)
    out_of = item.exercise.points
    initial = {
        "points": "" if found.share is None else points(found.share * out_of),
        "comment": marking.comment_on(found),
        "seen": marking.marked_at(found),
    }
    form = EssayForm(out_of, request.POST or None, initial=initial)
    if form.is_valid():
        try:
            marking.mark_essay(item, found, request.user, **form.cleaned_data)
            return _onwards(request, course, item, found.pk)
        except Refused as error:
            form = EssayForm(out_of, request.POST.dict() | {"seen": marking.marked_at(found)})
            form.add_error(None, str(error))
    assert found.submission.variant is not None
    question, answers = found.submission.variant.question, marking.essays(item).values_list("pk", flat=True)
    context = {
        "state": state,
        "item": item,
        "attempt": found,
        "form": form,
        "question": question,
        "figures": figures(question.figures),
        "text": found.submission.fields.get(ANSWER, ""),
        "other_versions": marking.essays(item).filter(work=found.work_id).exclude(pk=found.pk),
        "previous": answers.filter(pk__lt=found.pk).last(),
        "next": answers.filter(pk__gt=found.pk).first(),
        **answers.aggregate(total=Count("pk"), marked=Count("share")),
    }
    return render(request, "gradebook/essay.html", context)


def _onwards(request: Request, course: str, item: Item, after: int) -> HttpResponse:
    if following := marking.next_essay(item, request.user, after):
        return redirect("gradebook-essay", course, following)
    messages.success(request, f"Every answer to “{item.exercise.title}” is marked.")
    return redirect("gradebook-marking", course)

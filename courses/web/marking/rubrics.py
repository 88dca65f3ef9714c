"""The page on which staff change a question's rubric."""

from collections import Counter

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from courses.marking import rubrics
from courses.marking.queues import answers_to
from courses.models.gradebook import Change
from courses.web.confirmation import confirmation, is_submitted
from courses.web.http import Request, number_in
from courses.web.marking.access import address_of, question_for
from courses.web.marking.forms import RubricForm
from exercises.submissions import Refused


def rubric(request: Request, course: str, item: int) -> HttpResponse:
    state, question = question_for(request, course, item)
    found, answers = rubrics.rubric_of(question), answers_to(state.member, question)
    form = RubricForm(question, found, request.POST or None)
    # The answer that the marker came from, and goes back to.
    back = answers.filter(pk=number_in(request.GET.get("answer"))).first()

    @transaction.atomic
    def action() -> list[Change]:
        given = form.cleaned_data
        shown = set(given["rubric"].split())
        changes = rubrics.edit(state.member, question, shown, form.edits, from_zero=bool(given["from_zero"]))
        if given["new_text"]:
            rubrics.add_item(state.member, question, given["new_text"], given["new_points"])
        return changes

    if is_submitted(request, form):
        try:
            if page := confirmation(request, state, action, f"Change the rubric of “{question.title}”"):
                return page
        except Refused as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The rubric is saved, and every mark that uses it follows it.")
            if back:
                return redirect("marking-answer", course, back.pk)
            return redirect(address_of("marking-rubric", question))
    uses = Counter(tick["id"] for ticks in answers.values_list("ticks", flat=True) for tick in ticks)
    stored = {each["id"]: each for each in found.items}
    context = {
        "state": state,
        "question": question,
        "form": form,
        "back": back,
        "as_yaml": found.items and rubrics.as_yaml(question, found),
        "rows": [(stored[key], uses[key], *fields) for key, *fields in form.rows],
        "fingerprints": " ".join(rubrics.fingerprints(found).values()),
    }
    return render(request, "marking/rubric.html", context)

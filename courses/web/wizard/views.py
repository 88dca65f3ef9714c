"""The wizard's pages. They show hidden labels, so they are for instructors alone."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.models.wizard import Wizard
from courses.policy.student_state import StudentState
from courses.web.access import instructor_in
from courses.web.http import Request, is_htmx
from courses.web.wizard import charts
from courses.web.wizard.goal_forms import ExerciseForm, GoalsForm
from courses.web.wizard.task_forms import NamesForm, RowsForm, TargetForm
from courses.wizard import actions, advice
from courses.wizard.placement import Placement
from exercises.folders import MAX_FILE_MB
from exercises.markup import highlighted
from exercises.queue import live_workers
from exercises.submissions import Refused
from grader.marking.metrics import GAP
from grader.trials.findings import Profile, Study
from grader.trials.standard_models import MODELS
from grader.trials.thresholds import passes, propose, starter_for

# In the session: the wizard that was begun from "Add competition".
_FOR_COMPETITION = "competition_wizard"
_ALWAYS_OPEN = ("accuracy", "sensitivity", GAP)


def wizard_for(request: Request, course: str, pk: int) -> tuple[StudentState, Wizard]:
    state = instructor_in(request.user, course)
    wizard = get_object_or_404(Wizard, pk=pk, course=state.course, author=request.user)
    wizard.course = state.course
    return state, wizard


def _unless_finished(view: Callable[[Request, str, int], HttpResponse]) -> Callable[..., HttpResponse]:
    """Make a step say what became of a wizard that has been saved or discarded, as after Back."""

    @wraps(view)
    def step(request: Request, course: str, pk: int) -> HttpResponse:
        if Wizard.objects.filter(pk=pk).exists():
            return view(request, course, pk)
        state = instructor_in(request.user, course)
        if request.method == "POST":
            raise Refused("This exercise was already saved or discarded.", 409)
        if is_htmx(request):
            return HttpResponse(headers={"HX-Refresh": "true"})
        return render(request, "wizard/finished.html", {"state": state})

    return step


def _page(request: Request, name: str, state: StudentState, wizard: Wizard, **context: Any) -> HttpResponse:
    context |= {"state": state, "wizard": wizard}
    return render(request, f"wizard/{name}.html", context)


def _to_next_step(request: Request, wizard: Wizard) -> HttpResponse:
    url = reverse("wizard-step", args=[wizard.course.slug, wizard.pk])
    return HttpResponse(headers={"HX-Redirect": url}) if is_htmx(request) else redirect(url)


def upload(request: Request, course: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    if request.method == "POST":
        try:
            file = forms.FileField(max_length=255).clean(request.FILES.get("file"))
        except forms.ValidationError as error:
            raise Refused(error.messages[0], 400) from None
        wizard = actions.start(state.member, file.name, file.read())
        if "competition" in request.GET:
            request.session[_FOR_COMPETITION] = wizard.pk
        return _to_next_step(request, wizard)
    unfinished = Wizard.objects.filter(course=state.course, author=request.user).order_by("-pk")
    context = {
        "state": state,
        "unfinished": unfinished.only("filename", "made_at"),
        "most": MAX_FILE_MB,
    }
    return render(request, "wizard/upload.html", context)


upload.max_upload_mb = MAX_FILE_MB  # type: ignore[attr-defined]


@_unless_finished
def step(request: Request, course: str, pk: int) -> HttpResponse:
    """Show the worker's progress or, once it has finished, go to the next step."""
    state, wizard = wizard_for(request, course, pk)
    if wizard.doing:
        name = "progress" if is_htmx(request) else "waiting"
        return _page(request, name, state, wizard, has_worker=live_workers().exists())
    if is_htmx(request):
        return _to_next_step(request, wizard)
    due = "columns" if not wizard.profile else "task" if wizard.fault or not wizard.study else "goals"
    return redirect(f"wizard-{due}", course, pk)


@_unless_finished
def columns(request: Request, course: str, pk: int) -> HttpResponse:
    state, wizard = wizard_for(request, course, pk)
    if "remedy" in request.POST:
        actions.remedy(wizard, request.POST["remedy"])
        return _to_next_step(request, wizard)
    form = NamesForm(request.POST or None, initial={"names": ", ".join(wizard.columns)}, label_suffix="")
    if form.is_valid():
        actions.read(wizard, form.cleaned_data["names"])
        return _to_next_step(request, wizard)
    rows = wizard.profile["preview"] if wizard.profile else wizard.first_rows
    numbers = range(1, max(map(len, rows), default=0) + 1)
    return _page(
        request,
        "columns",
        state,
        wizard,
        form=form,
        rows=rows,
        numbers=numbers,
        remedies=list(wizard.remedies),
    )


@_unless_finished
def task(request: Request, course: str, pk: int) -> HttpResponse:
    state, wizard = wizard_for(request, course, pk)
    if not wizard.profile:
        return _to_next_step(request, wizard)
    if not any(column["task"] for column in wizard.profile["columns"]):
        raise Refused("No column can be predicted: a target is numbers that vary, or a few classes.", 400)
    target = TargetForm(wizard, request.POST or request.GET)
    context = {"target": target, "balance": charts.bars(target.balance), "profile": target.profile}
    if is_htmx(request):
        return _page(request, "target", state, wizard, **context)
    form = RowsForm(placement := Placement(wizard), target, request.POST or None)
    if form.is_valid() and target.is_valid():
        actions.try_models(wizard, form.data_spec, form.split_spec)
        return _to_next_step(request, wizard)
    return _page(request, "task", state, wizard, form=form, sharers=placement.sharers, **context)


@_unless_finished
def goals(request: Request, course: str, pk: int) -> HttpResponse:
    state, wizard = wizard_for(request, course, pk)
    if wizard.doing or wizard.fault or not wizard.study:
        return _to_next_step(request, wizard)
    if request.POST and request.POST.get("turn") != str(wizard.turn):
        raise Refused("The task was changed in another window. Reload this page.", 409)
    study = Study(**wizard.study)
    context = {
        "study": study,
        "suspects": advice.suspects(study, Profile(**wizard.profile)),
        "cautions": list(advice.data_warnings(study)),
        "balance": charts.bars(study.balance),
    }
    if not (proposal := propose(study)):
        chart = charts.spread(study, study.metrics[0], None)
        return _page(request, "hopeless", state, wizard, chart=chart, **context)
    chosen = GoalsForm(study, proposal, request.POST)
    context |= _consequences(chosen)
    if is_htmx(request):
        return _page(request, "changes", state, wizard, **context)
    place = actions.NEW_COMPETITION if request.session.get(_FOR_COMPETITION) == pk else actions.NEW_HOMEWORK
    form = ExerciseForm(Placement(wizard), chosen, place, request.POST or None)
    if form.is_valid():
        try:
            actions.finish(state.member, wizard, form.decision)
        except Refused as error:
            form.add_error(None, str(error))
        else:
            title, first = form.decision.title, form.decision.criteria[0]
            board = f", with its board ranked by {first.label}" if form.cleaned_data["ranking"] else ""
            messages.success(request, f"“{title}” is in the draft{board}. Students see it once published.")
            return redirect("edit-publish", course)
    return _page(request, "goals", state, wizard, form=form, **context)


def _consequences(chosen: GoalsForm) -> dict[str, Any]:
    """Return how each model would fare with these thresholds and points."""
    study, offered, criteria = chosen.study, chosen.offered, chosen.criteria
    solution = chosen.cleaned_data.get("solution", study.models[-1])
    roles = {"Solution": solution, "Starter": starter_for(study, criteria)}
    by_group = next((key for key in study.metrics if ":" in key), None)
    drawn = [
        charts.spread(study, key, offered.get(key))
        | {"metric": name, "field": chosen[name], "points": chosen[f"{name}_points"]}
        | {"is_open": key in (*_ALWAYS_OPEN, by_group) or offered.get(key) in criteria or key not in offered}
        | {"generalizes": key == GAP or ":" in key}
        for key, name in chosen.names.items()
    ]
    programs = {
        "Solution": chosen.solution_source(solution, chosen.estimated),
        "Starter": study.programs[roles["Starter"]],
    }
    return {
        "goals": chosen,
        "charts": [chart for chart in drawn if not chart["generalizes"]],
        "generalization": [chart for chart in drawn if chart["generalizes"]],
        "models": [
            {
                "label": MODELS[model].label,
                "passes": passes(study, model, criteria),
                "roles": [role for role in roles if roles[role] == model],
            }
            for model in study.models
        ],
        "programs": {role: highlighted(source) for role, source in programs.items()},
        "doubts": list(advice.goal_warnings(study, solution, criteria)),
    }


@require_POST
def drop(request: Request, course: str, pk: int) -> HttpResponse:
    _, wizard = wizard_for(request, course, pk)
    if not wizard.study:
        raise Http404
    actions.drop_columns(wizard, request.POST.getlist("column"))
    return _to_next_step(request, wizard)


@require_POST
def discard(request: Request, course: str, pk: int) -> HttpResponse:
    wizard_for(request, course, pk)[1].delete()
    return redirect("wizard", course)

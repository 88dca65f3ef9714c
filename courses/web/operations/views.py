"""The operator's page."""

from django.contrib import messages
from django.core import checks
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from courses.gradebook.reruns import failures, rerun
from courses.models import Attempt
from courses.models.operations import Machine
from courses.operations import machines, vitals
from courses.people.administration import require_administrator
from courses.web.http import Request
from exercises import variants
from exercises.queue import live_workers
from exercises.submissions import Refused

SHOWN = 50


def operations(request: Request) -> HttpResponse:
    require_administrator(request.user)
    present = list(machines.present())
    graders = [machine for machine in present if machine.role == Machine.Role.WORKER]
    by_host = {machine.host: machine for machine in graders if not machine.refusal}
    context = {
        "vitals": vitals.vitals(),
        "now": timezone.now(),
        "mistakes": checks.run_checks(tags=["foldwise"], include_deployment_checks=True),
        "workers": [
            (each, by_host.get(each.name.rpartition(":")[0])) for each in live_workers().order_by("name")
        ],
        "refusing": [machine for machine in graders if machine.refusal],
        "failed": _failed().order_by("-pk")[:SHOWN],
        "generators": vitals.failing_generators()
        .select_related("course", "version")
        .defer("version__definition")[:SHOWN],
    }
    return render(request, "operations/operations.html", context)


@require_POST
def rerun_one(request: Request, submission: int) -> HttpResponse:
    require_administrator(request.user)
    rerun(get_object_or_404(_failed(), pk=submission), request.user)
    messages.success(request, f"Submission {submission} is being graded again.")
    return redirect("operations")


@require_POST
def rerun_all(request: Request) -> HttpResponse:
    require_administrator(request.user)
    count, refused = 0, 0
    for attempt in _failed().order_by("-pk"):
        try:
            rerun(attempt, request.user)
            count += 1
        except Refused:
            refused += 1
    left = f" Left as they are: {refused}. Try one alone to see why." if refused else ""
    messages.success(request, f"Being graded again: {count}.{left}")
    return redirect("operations")


@require_POST
def retry_generator(request: Request, exercise: int) -> HttpResponse:
    require_administrator(request.user)
    found = get_object_or_404(vitals.failing_generators(), pk=exercise)
    variants.order(found.version_id, variants.BATCH)
    messages.success(request, f"The generator of “{found.title}” is being run again.")
    return redirect("operations")


def _failed() -> QuerySet[Attempt]:
    return failures().filter(pk__in=vitals.platform_errors().values("pk"))

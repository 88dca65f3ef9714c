"""The host's page. Assistants can look; only instructors can act."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Prefetch
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.access import instructor_in, staff_in
from courses.competitions import exports, flags, phases
from courses.competitions.access import competition_for
from courses.competitions.baselines import order_baselines
from courses.competitions.board import members_of
from courses.competitions.judging import rescore, score_alike
from courses.competitions.teams import disqualify
from courses.competitions.views import heading
from courses.models.competitions import Contest, TeamEntry
from courses.paging import page_of, searched
from courses.spreadsheets import csv_response
from courses.web import Request, number_in
from exercises.submissions import Refused


def host(request: Request, course: str, assignment: str) -> HttpResponse:
    standing = staff_in(request.user, course)
    item = competition_for(standing, assignment)
    context = heading(item, "host", standing)
    contest = Contest.objects.get(pk=item.pk)
    person = "seats__work__member__user"
    teams = searched(request, contest.teams.all(), ["name", f"{person}__name", f"{person}__username"])
    page = page_of(request, teams.distinct().order_by("name"))
    members = members_of(list(page), usernames=True)
    flagged = Prefetch("entries", TeamEntry.objects.select_related("team").order_by("pk"))
    context |= {
        "contest": contest,
        "address": request.build_absolute_uri(reverse("competition-public", args=[course, assignment])),
        "metric": contest.metric_name,
        "page": page,
        "teams": [(team, members[team.pk]) for team in page],
        "flags": contest.flags.prefetch_related(flagged).order_by("pk"),
        "looking": flags.is_looking(contest),
        "rescoring": contest.teams.filter(rescoring=True).count(),
        "mended": not score_alike(contest.version_id, item.exercise.version_id),
    }
    return render(request, "competitions/host.html", context)


@require_POST
def act(request: Request, course: str, assignment: str) -> HttpResponse:
    standing = instructor_in(request.user, course)
    item = competition_for(standing, assignment)
    contest, team = Contest.objects.get(pk=item.pk), number_in(request.POST.get("team"))
    match request.POST.get("action"):
        case "close":
            phases.close(item, standing.now)
            messages.success(request, "The competition is closed.")
        case "rescore":
            with transaction.atomic():
                rescore(contest, item.exercise.version_id)
                order_baselines(contest)
            messages.success(request, "Rescoring has begun.")
        case "flag":
            flags.look_for_flags(contest)
        case "disqualify":
            if not (reason := request.POST.get("reason", "").strip()):
                raise Refused("Give a reason, which the team will see.", 400)
            disqualify(item, team, reason)
            messages.success(request, "The team is disqualified.")
        case "reinstate":
            disqualify(item, team, "")
            messages.success(request, "The team is back.")
        case _:
            raise Http404
    return redirect("competition-host", course, assignment)


def export(request: Request, course: str, assignment: str, name: str) -> HttpResponseBase:
    standing = staff_in(request.user, course)
    item = competition_for(standing, assignment)
    tables, filename = exports.tables(standing, item), f"{assignment}-{name}"
    if name == "everything.zip":
        return FileResponse(exports.archive(item, tables), as_attachment=True, filename=filename)
    if name not in tables:
        raise Http404
    return csv_response(filename, tables[name])

"""The host's page. Assistants can look; only instructors can act."""

from functools import partial

from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.competitions import entries, exports, hosting, rescoring
from courses.competitions.baselines import order_baselines
from courses.competitions.scoring import rescore, score_alike
from courses.competitions.teams import disqualify, impose_name
from courses.gradebook.flags import listed
from courses.marks import flags
from courses.models.competitions import Contest, Seat
from courses.policy.boards import Board, in_rank_order, ranks_on
from courses.web.access import instructor_in, staff_in
from courses.web.competitions.access import competition_for
from courses.web.competitions.views import heading
from courses.web.confirmation import confirmation
from courses.web.http import Request, csv_response, number_in
from courses.web.paging import page_of, searched
from exercises.models import definition_of
from exercises.submissions import Refused


def host(request: Request, course: str, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    item = competition_for(state, assignment)
    context = heading(item, "host", state)
    contest = Contest.objects.get(pk=item.pk)
    context["metric"] = contest.metric_name
    teams = hosting.visible_teams(state.member, item)
    if "team" in request.GET:
        team = get_object_or_404(teams, pk=number_in(request.GET["team"]))
        page = page_of(request, entries.newest_first(team))
        context |= {"entrant": team, "page": page, "entries": entries.listed(page, context["revealed"])}
        return render(request, "competitions/host_team.html", context)
    board: Board = "private" if context["revealed"] else "public"
    fields = [f"seats__work__member__user__{field}" for field in ("name", "username", "email")]
    found = searched(request, teams, ["name", *fields])
    page = page_of(request, in_rank_order(contest, board).filter(pk__in=found))
    members, ranks = hosting.entrants_of(state.course_state, item, list(page)), ranks_on(contest, board)
    context |= {
        "contest": contest,
        "address": request.build_absolute_uri(reverse("competition-public", args=[course, assignment])),
        "page": page,
        "teams": [(team, ranks.get(team.pk), members[team.pk]) for team in page],
        "people": Seat.objects.filter(team__in=teams, team__of_staff=False).count(),
        "flags": listed(hosting.visible_flags(state.member, item)),
        "looking": flags.is_looking([item.pk]),
        "rescoring": contest.teams.filter(rescoring=True).count(),
        "mended": not score_alike(contest.version_id, item.exercise.version_id),
        "scored_out_of": definition_of(contest.version_id).points,
        "new_scores": contest.revealed_at and rescoring.progress(item),
    }
    return render(request, "competitions/host.html", context)


@require_POST
def act(request: Request, course: str, assignment: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    item = competition_for(state, assignment)
    contest, team = Contest.objects.get(pk=item.pk), number_in(request.POST.get("team"))
    back = reverse("competition-host", args=[course, assignment])
    match request.POST.get("action"):
        case "close":
            action = partial(hosting.close, item, request.user)
            if page := confirmation(request, state, action, "Close the competition for good", back):
                return page
            messages.success(request, "The competition is closed.")
        case "rescore" if contest.revealed_at:
            rescoring.begin(item)
        case "apply-scores" if contest.revealed_at:
            action = partial(rescoring.apply, item, request.user)
            if page := confirmation(request, state, action, "Apply the new scores", back):
                return page
            messages.success(request, "The new scores are in place, and on record.")
        case "rescore":
            with transaction.atomic():
                rescore(contest, item.exercise.version_id)
                order_baselines(contest)
            messages.success(request, "Rescoring has begun.")
        case "flag":
            flags.look_for_flags(item.pk)
        case "rename":
            try:
                impose_name(item, team, request.POST.get("name", ""))
                messages.success(request, "The team is renamed.")
            except Refused as error:
                messages.error(request, f"The team was not renamed. {error}")
        case "disqualify":
            if not (reason := request.POST.get("reason", "").strip()):
                raise Refused("Give a reason, which the team will see.", 400)
            action = partial(disqualify, item, team, reason, request.user)
            if page := confirmation(request, state, action, "Disqualify the team", back):
                return page
            messages.success(request, "The team is disqualified.")
        case "reinstate":
            action = partial(disqualify, item, team, "", request.user)
            if page := confirmation(request, state, action, "Reinstate the team", back):
                return page
            messages.success(request, "The team is back.")
        case _:
            raise Http404
    return redirect(back)


def export(request: Request, course: str, assignment: str, name: str) -> HttpResponseBase:
    state = staff_in(request.user, course)
    item = competition_for(state, assignment)
    tables, filename = exports.tables(state, item), f"{assignment}-{name}"
    if name == "everything.zip":
        return FileResponse(exports.archive(state, item, tables), as_attachment=True, filename=filename)
    if name not in tables:
        raise Http404
    return csv_response(filename, tables[name])

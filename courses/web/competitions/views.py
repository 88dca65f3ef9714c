"""The pages that entrants and the public see."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.competitions import entries, teams
from courses.competitions.board import leaderboard, members_of
from courses.marks.locks import lock_contest
from courses.models import Assignment, Item
from courses.models.competitions import Team, TeamEntry
from courses.policy.course_state import CourseState
from courses.policy.student_state import StudentState
from courses.web.competitions import access, pictures
from courses.web.http import Request, number_in
from courses.web.paging import page_of
from courses.web.shown import require_shown
from exercises.submissions import Refused


def heading(item: Item, here: str, state: StudentState | None = None) -> dict[str, Any]:
    """Return the context for the heading that all of a competition's pages share."""
    course_state = state.course_state if state else CourseState(item.assignment.course)
    return {
        "state": state,
        "item": item,
        "course": item.assignment.course,
        "rules": item.assignment.rules,
        "here": here,
        "due": course_state.deadline(item.assignment).due,
        "closed": course_state.has_closed(item.assignment),
        "revealed": course_state.is_revealed(item.assignment),
        "points": state and state.student_mark(item.assignment),
    }


def _board(request: HttpRequest, item: Item, mine: Team | None) -> dict[str, Any]:
    page_number = partial(leaderboard, item, mine, "public" if request.GET.get("board") == "public" else None)
    if (board := page_number(number_in(request.GET.get("page")) or 1)).page > board.pages:
        board = page_number(board.pages)
    return {
        "board": board,
        "rows": pictures.with_intervals(board.with_baselines()),
        "movers": pictures.movers(board.rows),
        "scatter": pictures.scatter(board.rows),
        "sizes": item.exercise.definition.facts["rows"],
        "team": mine,
        "merge_deadline": teams.merge_deadline(item),
        "rescoring": board.contest.round > 1 and board.contest.teams.filter(rescoring=True).exists(),
    }


def board_page(request: Request, state: StudentState, assignment: Assignment) -> HttpResponse:
    item = state.outline.items_of(assignment)[0]
    context = heading(item, "board", state) | _board(request, item, teams.team_of(state, item))
    return render(request, "competitions/board.html", context)


@login_not_required
def public_page(request: HttpRequest, course: str, assignment: str) -> HttpResponse:
    item = access.public_competition(course, assignment)
    own = Team.objects.filter(contest=item.pk, seats__work__member__user=request.user.pk)
    mine = own.first() if request.user.is_authenticated else None
    context = heading(item, "board") | _board(request, item, mine) | {"inviting": _inviting(request, item)}
    return render(request, "competitions/public.html", context)


def _inviting(request: HttpRequest, item: Item) -> Team | None:
    if code := request.GET.get("invitation"):
        try:
            return teams.inviting(item, code)
        except Refused as error:
            messages.error(request, str(error))
    return None


def sign_up(request: Request, course: str, assignment: str) -> HttpResponse:
    item = access.public_competition(course, assignment)
    if request.method != "POST":
        # Someone who pressed the button while signed out comes back this way.
        return redirect("competition-public", course, assignment)
    access.sign_up(request.user, item)
    if "invitation" in request.GET:
        return redirect(reverse("competition-team", args=[course, assignment], query=request.GET))
    return redirect(item.url)


def team(request: Request, course: str, assignment: str) -> HttpResponse:
    state, item = access.entrant_in(request.user, course, assignment)
    if request.method == "POST":
        try:
            with transaction.atomic():
                lock_contest(item.pk)
                messages.success(request, _change_team(request, state, item))
        except Refused as error:
            messages.error(request, str(error))
        return redirect("competition-team", course, assignment)
    context, ours = heading(item, "team", state), teams.team_of(state, item)
    theirs = _inviting(request, item)
    # The public page can tell someone with no account what they are invited to.
    landing = "competition-public" if teams.rules_of(item).open_sign_up else "competition-team"
    members = members_of([each for each in (ours, theirs) if each])
    page = page_of(request, entries.newest_first(ours))
    context |= {
        "team": ours,
        "members": members[ours.pk] if ours else [str(request.user)],
        "inviting": theirs if theirs != ours else None,
        "together": theirs and _people_of(request, ours, theirs),
        "shows_name": teams.own_seat(state, item).filter(shows_name=True).exists(),
        "inviters": theirs and members[theirs.pk],
        "obstacle": theirs and teams.why_not_mergeable(state, item, ours, theirs),
        "fixed": teams.why_teams_are_fixed(state, item),
        "name_fixed": teams.why_name_is_fixed(state, item, ours),
        "board_entry_left_out": ours and ours.entries.filter(pk=ours.public_entry or 0, final=False).exists(),
        "invitation_page": request.build_absolute_uri(reverse(landing, args=[course, assignment])),
        "page": page,
        "entries": entries.listed(page, context["revealed"]),
        "metric": ours and ours.competition.metric_name,
    }
    return render(request, "competitions/team.html", context)


def _change_team(request: Request, state: StudentState, item: Item) -> str:
    form, ours = request.POST, teams.team_of(state, item)
    match form.get("action"):
        case "rename":
            require_shown(request, "The team's name has changed.", ours.name if ours else "")
            teams.rename(state, item, form.get("name", ""))
            return "Saved."
        case "show-name":
            teams.show_own_name(state, item)
            return "Your name is on the board."
        case "hide-name":
            teams.hide_own_name(state, item)
            return "Your name is off the board."
        case "note":
            entry = number_in(form.get("entry"))
            notes = TeamEntry.objects.filter(pk=entry, team=ours).values_list("note", flat=True)
            require_shown(request, "That note has changed.", notes.first() or "")
            entries.set_note(ours, entry, form.get("note", ""))
            return "The note is saved."
        case "invite":
            teams.invite(state, item)
            return "Send the invitation below to your teammates."
        case "join":
            theirs = teams.inviting(item, form.get("invitation", ""))
            require_shown(request, "The teams have changed.", _people_of(request, ours, theirs))
            teams.join(state, item, theirs.invitation)
            return "You are now one team. Check your finals together."
        case "leave":
            teams.leave(state, item)
            return "You are on your own again."
    raise Http404


def _people_of(request: Request, *both: Team | None) -> list[str]:
    """Return the usernames of everyone who would be in one team after a merge."""
    members = members_of([each for each in both if each])
    return sorted({request.user.username, *(user.username for users in members.values() for user in users)})


@require_POST
def pick(request: Request, course: str, assignment: str) -> HttpResponse:
    state, item = access.entrant_in(request.user, course, assignment)
    add, drop = ([number_in(each) for each in request.POST.getlist(name)] for name in ("add", "drop"))
    try:
        entries.pick_finals(state, item, add, drop)
    except Refused as error:
        messages.error(request, str(error))
    return redirect("competition-team", course, assignment)

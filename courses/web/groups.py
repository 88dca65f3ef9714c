"""A student's page about their group, and the staff's list of a homework's groups."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from courses.competitions.names import tidy_name
from courses.competitions.teams import with_invitation
from courses.groups import forming
from courses.groups.moves import arrange
from courses.groups.sheets import read_groups
from courses.identity.sheets import MAX_MB, MAX_PEOPLE
from courses.marks.locks import lock_course
from courses.marks.previews import dry_run
from courses.marks.record import require_plain_reason
from courses.models import Assignment, Member
from courses.models.competitions import Seat, Team
from courses.policy.cohort import students_of, with_users
from courses.policy.groups import group_of, members_in
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, instructor_in, member_in, staff_in
from courses.web.confirmation import confirmation
from courses.web.http import Request, csv_response
from courses.web.paging import page_of, searched
from courses.web.shown import require_shown
from exercises.submissions import Refused
from grader.results import Unreadable

_PERSON = ("user__name", "user__username", "user__email")


def _homework_for(state: StudentState, slug: str) -> Assignment:
    if (found := assignment_for(state, slug)).pk not in state.outline.grouped:
        raise Http404
    return found


def own_group(request: Request, course: str, assignment: str) -> HttpResponse:
    state = member_in(request.user, course)
    homework = _homework_for(state, assignment)
    if state.member.is_staff:
        return redirect("groups", course, assignment)
    if request.method == "POST":
        try:
            messages.success(request, _change_own_group(request, state, homework))
        except Refused as error:
            messages.error(request, str(error))
        return redirect("group", course, assignment)
    ours = group_of(state.member, homework)
    context = {
        "state": state,
        "assignment": homework,
        "team": ours,
        "members": with_users(members_in(ours)) if ours else [state.member],
        "fixed": forming.why_groups_are_fixed(state, homework),
        "has_room": not ours or forming.has_room(ours, homework),
        "has_handed_in": ours and forming.has_handed_in(ours),
        "invitation_page": request.build_absolute_uri(request.path),
    }
    return render(request, "groups/own.html", context | _invitation(request, state, homework, ours))


def _invitation(
    request: Request, state: StudentState, homework: Assignment, ours: Team | None
) -> dict[str, Any]:
    """Return who sent the invitation in the address, and what accepting it would do to marks."""
    if not (code := request.GET.get("invitation")):
        return {}
    try:
        if (theirs := with_invitation(homework.teams.all(), code)) == ours:
            return {}
        preview = dry_run(partial(forming.join, state, homework, code))
    except Refused as error:
        return {"obstacle": str(error)}
    return {
        "inviting": theirs,
        "inviters": with_users(members_in(theirs)),
        "together": _members_of(theirs),
        "marks": [row for row in preview.marks if row["username"] == request.user.username],
    }


def _members_of(team: Team) -> list[int]:
    return list(members_in(team).values_list("pk", flat=True))


def _change_own_group(request: Request, state: StudentState, homework: Assignment) -> str:
    match request.POST.get("action"):
        case "invite":
            forming.invite(state, homework)
            return "Send the invitation below to whoever you want to work with."
        case "join":
            with transaction.atomic():
                lock_course(state.course.pk)
                theirs = with_invitation(homework.teams.all(), request.POST.get("invitation", ""))
                require_shown(request, "That group has changed.", _members_of(theirs))
                forming.join(state, homework, theirs.invitation)
            return "You are now one group. Any of you can hand in for all."
        case "leave":
            forming.leave(state, homework)
            return "You are on your own again."
    raise Http404


def groups(request: Request, course: str, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    return _list(request, state, _homework_for(state, assignment))


def _list(request: Request, state: StudentState, homework: Assignment, problem: str = "") -> HttpResponse:
    students = visible_students(state.member, dropped=True)
    seats = Seat.objects.filter(team__homework=homework)
    found = searched(
        request, seats.filter(member__in=students), [*(f"member__{x}" for x in _PERSON), "team__name"]
    )
    page = page_of(request, homework.teams.filter(pk__in=found.values("team")).order_by("name"))
    listed, shown = defaultdict(list), seats.filter(team__in=[team.pk for team in page])
    visible = set(students.filter(pk__in=shown.values("member")).values_list("pk", flat=True))
    for seat in shown.select_related("member__user").order_by("pk"):
        listed[seat.team_id].append(seat.member if seat.member_id in visible else None)
    alone = visible_students(state.member).exclude(pk__in=seats.values("member"))
    matching = searched(request, alone, _PERSON).order_by(*_PERSON)
    context = {
        "state": state,
        "assignment": homework,
        "page": page,
        "rows": [(team, listed[team.pk]) for team in page],
        "alone": with_users(matching[: page.paginator.per_page]),
        "alone_count": matching.count(),
        "problem": problem,
        "max_people": f"{MAX_PEOPLE:,}",
        "max_mb": MAX_MB,
    }
    return render(request, "groups/list.html", context, status=400 if problem else 200)


def sheet(request: Request, course: str, assignment: str) -> HttpResponse:
    """Send the groups as a sheet or, for a POST, take one."""
    if request.method == "POST":
        return _upload(request, course, assignment)
    state = staff_in(request.user, course)
    seats = Seat.objects.filter(team__homework=_homework_for(state, assignment))
    names = dict(seats.values_list("member", "team__name"))
    rows = [
        [each.user.username, each.user.name, each.section, names.get(each.pk, "")]
        for each in with_users(visible_students(state.member).order_by("user__username"))
    ]
    return csv_response(f"{assignment}-groups.csv", [["username", "name", "section", "group"], *rows])


def _upload(request: Request, course: str, assignment: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    homework = _homework_for(state, assignment)
    salt = f"groups:{homework.pk}"
    try:
        if file := request.FILES.get("file"):
            places = read_groups(state.course, file.read(), file.name or "")
            # The page that asks for confirmation sends this in place of the file.
            fields, pairs = request.POST.copy(), [(member.pk, name) for member, name in places.items()]
            fields["sheet"] = signing.dumps(pairs, salt=salt, compress=True)
            request.POST = fields  # type: ignore[assignment]
        else:
            names = dict(signing.loads(request.POST.get("sheet", ""), salt=salt))
            listed = students_of(state.course, dropped=True).in_bulk(names)
            places = {listed[key]: name for key, name in names.items() if key in listed}
        return _arranged(request, state, homework, places, "Set these groups", "Groups were set from a sheet")
    except signing.BadSignature:
        return _list(request, state, homework, "Choose a file that is not empty.")
    except (Unreadable, Refused) as error:
        return _list(request, state, homework, f"{error} Nothing has changed.")


def place(request: Request, course: str, assignment: str, member: int) -> HttpResponse:
    """Move one student."""
    state = instructor_in(request.user, course)
    homework, problem = _homework_for(state, assignment), ""
    student = get_object_or_404(students_of(state.course, dropped=True).select_related("user"), pk=member)
    team = group_of(student, homework)
    typed, reason = request.POST.get("group", team.name if team else ""), request.POST.get("reason", "")
    if request.method == "POST":
        try:
            require_plain_reason(reason)
            return _arranged(
                request, state, homework, {student: tidy_name(typed)}, f"Move {student.user}", reason
            )
        except Refused as error:
            problem = str(error)
    context = {
        "state": state,
        "assignment": homework,
        "student": student,
        "team": team,
        "members": team and with_users(members_in(team).exclude(pk=student.pk)),
        "names": homework.teams.order_by("name").values_list("name", flat=True),
        "typed": typed,
        "reason": reason,
        "problem": problem,
    }
    return render(request, "groups/place.html", context, status=400 if problem else 200)


def _arranged(
    request: Request,
    state: StudentState,
    homework: Assignment,
    places: Mapping[Member, str],
    verb: str,
    reason: str,
) -> HttpResponse:
    back = f"{homework.url}groups/"
    if page := confirmation(
        request, state, partial(arrange, homework, places, request.user, reason), verb, back
    ):
        return page
    messages.success(request, "The groups are set.")
    return redirect(back)

"""A course's People pages. Assistants look; instructors change things."""

from functools import partial

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.identity.rows import LABELS
from courses.marks.previews import Action
from courses.models import Course, Member
from courses.people import enrolment, links
from courses.policy.sections import (
    Sections,
    visible_members,
    visible_students,
)
from courses.web.access import instructor_in, staff_in
from courses.web.confirmation import confirmation
from courses.web.http import Request
from courses.web.paging import page_of, searched
from courses.web.people.link_sheets import one_link_response, waiting_links_response
from exercises.submissions import Refused

SEARCHED = ["user__name", "user__username", "user__email", "section"] + [
    f"identity__{field}" for field in ("name", "email", "student_id", "sis_user_id")
]
# Each filter of the list: its label, and whom it shows.
SHOWN = {
    "": ("Everyone", Q(dropped=False)),
    "students": ("Students", Q(dropped=False, role=Member.Role.STUDENT)),
    "staff": ("Staff", Q(dropped=False) & ~Q(role=Member.Role.STUDENT)),
    "waiting": ("Not signed in yet", Q(dropped=False, user__last_login=None)),
    "unlisted": ("On no roster", Q(dropped=False, role=Member.Role.STUDENT, identity={})),
    "dropped": ("Dropped", Q(dropped=True)),
}


@require_POST
def join(request: Request) -> HttpResponse:
    code = request.POST.get("code", "")
    try:
        return redirect(enrolment.join(request.user, code))
    except Refused as error:
        messages.error(request, str(error))
        return redirect(reverse("home", query={"code": code[:40]}))


def _enrolled(course: Course) -> QuerySet[Member]:
    return course.members.filter(guest=False).select_related("user")


def people(request: Request, course: str) -> HttpResponse:
    state = staff_in(request.user, course)
    members = _enrolled(state.course) & visible_members(state.member)
    counts = members.aggregate(**{f"n_{name}": Count("pk", filter=who) for name, (_, who) in SHOWN.items()})
    _, shown = SHOWN.get(request.GET.get("show", ""), SHOWN[""])
    listed = searched(request, members.filter(shown), SEARCHED)
    sections = Sections(members)
    if section := request.GET.get("section"):
        listed = listed.filter(sections.any_of([section]))
    context = {
        "state": state,
        "page": page_of(request, listed.order_by("role", "user__name", "user__username")),
        "filters": [(name, label, counts[f"n_{name}"]) for name, (label, _) in SHOWN.items()],
        "sections": sections.names,
        "waiting": links.waiting().filter(course=state.course).count(),
    }
    return render(request, "people/list.html", context)


@require_POST
def join_code(request: Request, course: str) -> HttpResponse:
    change = enrolment.close_code if "close" in request.POST else enrolment.renew_code
    change(instructor_in(request.user, course).course)
    return redirect("people", course)


@require_POST
def waiting_links(request: Request, course: str) -> HttpResponse:
    return waiting_links_response(request, instructor_in(request.user, course).course)


def member(request: Request, course: str, member: int) -> HttpResponse:
    state = instructor_in(request.user, course)
    found = get_object_or_404(_enrolled(state.course), pk=member)
    context = {
        "state": state,
        "member": found,
        "listed_as": [
            (label, found.identity[name]) for name, label in LABELS.items() if name in found.identity
        ],
        "sees": visible_students(found).count(),
        "roles": Member.Role.choices,
        "within_reach": links.within_reach(request.user).filter(pk=found.user_id).exists(),
        "beyond_reach": links.BEYOND_REACH,
    }
    return render(request, "people/member.html", context)


def _member_for(request: Request, course: str, member: int) -> Member:
    return get_object_or_404(_enrolled(instructor_in(request.user, course).course), pk=member)


def _done(request: Request, member: Member, what: str) -> HttpResponse:
    messages.success(request, f"{member.user} {what}.")
    if member.user == request.user and (member.dropped or not member.is_staff):
        return redirect("home")
    return redirect("people", member.course.slug)


@require_POST
def set_role(request: Request, course: str, member: int) -> HttpResponse:
    found, role = _member_for(request, course, member), request.POST.get("role", "")
    action = partial(enrolment.set_role, found, role, request.user)
    page = _confirmation(request, found, action, f"Change the role of {found.user}")
    return page or _done(request, found, f"now has the role of {role}")


@require_POST
def set_section(request: Request, course: str, member: int) -> HttpResponse:
    enrolment.set_section(found := _member_for(request, course, member), request.POST.get("section", ""))
    return _done(request, found, f"is now in {found.section or 'no section'}")


@require_POST
def unlist(request: Request, course: str, member: int) -> HttpResponse:
    enrolment.unlist(found := _member_for(request, course, member))
    return _done(
        request, found, "is no longer matched to a row. Check their role, and import the roster again"
    )


@require_POST
def drop(request: Request, course: str, member: int) -> HttpResponse:
    found = _member_for(request, course, member)
    page = _confirmation(request, found, partial(enrolment.drop, found, request.user), f"Drop {found.user}")
    return page or _done(request, found, "has been dropped. Their work is kept, and you can restore them")


@require_POST
def restore(request: Request, course: str, member: int) -> HttpResponse:
    found = _member_for(request, course, member)
    page = _confirmation(
        request, found, partial(enrolment.restore, found, request.user), f"Restore {found.user}"
    )
    return page or _done(request, found, "is back in the course")


def _confirmation(request: Request, member: Member, action: Action, verb: str) -> HttpResponse | None:
    slug = member.course.slug
    back = reverse("member", args=[slug, member.pk])
    return confirmation(request, instructor_in(request.user, slug), action, verb, back)


@require_POST
def link(request: Request, course: str, member: int) -> HttpResponse:
    found = _member_for(request, course, member)
    return one_link_response(request, found.user, found.course)

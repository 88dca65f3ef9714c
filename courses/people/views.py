from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courses.access import instructor_in, staff_in
from courses.models import Member
from courses.people import enrolment
from courses.people.tokens import new_token
from courses.web import Request
from exercises.submissions import Refused


@require_POST
def join(request: Request) -> HttpResponse:
    try:
        return redirect(enrolment.join(request.user, request.POST.get("code", "")))
    except Refused as error:
        messages.error(request, str(error))
        return redirect("home")


def people(request: Request, course: str) -> HttpResponse:
    standing = staff_in(request.user, course)
    members = standing.course.members.select_related("user").order_by("role", "user__name", "user__username")
    members = members.exclude(guest=True)
    return render(
        request, "people/list.html", {"standing": standing, "members": members, "roles": Member.Role.choices}
    )


@require_POST
def set_role(request: Request, course: str, member: int) -> HttpResponse:
    members = instructor_in(request.user, course).course.members
    enrolment.set_role(get_object_or_404(members, pk=member), request.POST.get("role", ""))
    return redirect("people", course)


def account(request: Request) -> HttpResponse:
    token = None
    if request.POST.get("tokens") == "new":
        token = new_token(request.user)
    elif request.POST.get("tokens") == "revoke":
        request.user.tokens.all().delete()
    return render(request, "people/account.html", {"token": token, "count": request.user.tokens.count()})

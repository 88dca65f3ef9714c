"""Sign-in links as slips to print, or as a sheet for a mail merge."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from courses.models import Course, User
from courses.people import links
from courses.web.http import Request, csv_response


def one_link_response(request: Request, user: User, course: Course | None = None) -> HttpResponse:
    return _slips(request, course, [(user, "", links.replace_link(user, request.user))], [])


def waiting_links_response(request: Request, course: Course) -> HttpResponse:
    waiting = links.waiting().filter(course=course)
    members = waiting.select_related("user").order_by("section", "user__name", "user__username")
    paths = links.make_links((member.user for member in members), request.user)
    slips = [(member.user, member.section, paths[member.user]) for member in members if member.user in paths]
    return _slips(request, course, slips, [member.user for member in members if member.user not in paths])


def _slips(
    request: Request, course: Course | None, slips: list[tuple[User, str, str]], without: list[User]
) -> HttpResponse:
    site = settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")
    if "csv" in request.POST:
        rows = [
            [user.name, user.username, user.email, section, site + path, ""] for user, section, path in slips
        ]
        rows += [[user.name, user.username, user.email, "", "", links.BEYOND_REACH] for user in without]
        response = csv_response(
            "sign-in-links.csv", [["name", "username", "email", "section", "link", "note"], *rows]
        )
    else:
        context = {"course": course, "site": site, "slips": slips, "without": without}
        rules = {"days": links.LIFETIME.days, "beyond_reach": links.BEYOND_REACH}
        response = render(request, "people/links.html", context | rules)
    add_never_cache_headers(response)
    return response

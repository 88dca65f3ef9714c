"""From a click in the LMS to a page of the course.

`login` leaves the LMS's frame and marks the browser with a cookie. The LMS then posts to `launch`, which
gets no cookies, as the post comes from another site. It redirects to `enter`, which does.
"""

from urllib.parse import urlencode

from allauth.account.utils import perform_login
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.identity.rows import Row
from courses.lti import jobs, launches, links, rosters
from courses.lti.claims import Claims
from courses.lti.picker import WHOLE_COURSE, targets_in
from courses.lti.registration import PICKER_QUERY
from courses.models import Course, Member, User
from courses.models.lti import CourseLink, Launch
from courses.people import roster, sign_in
from courses.policy.student_state import StudentState
from courses.policy.times import when
from courses.web.http import number_in
from courses.web.lti.frames import opened_by_lms, tool_at
from courses.web.lti.picker import picker_page
from exercises.submissions import Refused

_LOGIN_FIELDS = ("iss", "client_id", "login_hint", "lti_message_hint")
_COOKIE_PATH = "/lti/launches/"


def _cookie(nonce: str) -> str:
    # One for each launch, as several may be under way in different tabs.
    return f"lti-{nonce}"


@opened_by_lms
def login(request: HttpRequest) -> HttpResponse:
    given = (request.POST or request.GET).dict()
    platform = launches.platform_for(given)
    is_for_picker = given.get("target_link_uri", "").endswith(PICKER_QUERY)
    has_window = request.headers.get("Sec-Fetch-Dest") == "document" or "new_window" in given
    if not (is_for_picker or has_window):
        fields = {name: given[name] for name in _LOGIN_FIELDS if name in given}
        return render(request, "lti/new_window.html", {"fields": fields})
    address, nonce = launches.begin(platform, given, tool_at(request).launch_url)
    response = HttpResponseRedirect(address)
    if has_window:
        response.set_signed_cookie(
            _cookie(nonce),
            "1",
            max_age=launches.LOGIN_LIFETIME + launches.LIFETIME,
            path=_COOKIE_PATH,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


@opened_by_lms
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    if error := request.POST.get("error"):
        said = request.POST.get("error_description") or error
        raise Refused(f"The LMS would not sign you in ({said[:200]}). {launches.AGAIN}", 400)
    accepted = launches.accept(request.POST.get("state", ""), request.POST.get("id_token", ""))
    if (claims := Claims.model_validate(accepted.claims)).is_for_picker:
        return picker_page(request, accepted, claims)
    return HttpResponseRedirect(reverse("lti-enter", args=[accepted.key]), status=303)


@login_not_required
def enter(request: HttpRequest, key: str) -> HttpResponse:
    launch, claims = launches.unused(key)
    # Otherwise someone could have another person's browser finish their launch, and work in their account.
    if claims.is_for_picker or not request.get_signed_cookie(_cookie(launch.nonce), None):
        raise Refused(f"This launch began in another browser, or cookies are turned off. {launches.AGAIN}")
    if not claims.person.role:
        raise Refused("Only the students and teachers of this course in your LMS can open it here.")
    row = claims.person.row(launch.platform)
    if not (link := links.link_for(launch.platform, claims)):
        return _link_course(request, launch, claims, row)
    if not (user := _account(request, row, link.course)):
        return _ask(request, "lti/connect.html", launch, claims)
    links.note_services(link, claims)
    member = _admit(link, user, claims)
    return _finish(request, launch, user, *_destination(link, member, claims))


def _ask(request: HttpRequest, template: str, launch: Launch, claims: Claims, **more: object) -> HttpResponse:
    sign_in_url = f"{reverse('account_login')}?{urlencode({'next': request.path})}"
    context = {"platform": launch.platform, "claims": claims, "sign_in_url": sign_in_url}
    return render(request, template, context | more)


def _account(request: HttpRequest, row: Row, course: Course) -> User | None:
    """Return the person's account, or None until they have said whether one that looks like it is theirs."""
    if user := sign_in.account_for(row, course):
        return user
    if "separate" in request.POST:
        return sign_in.separate_account(row, course)
    if "connect" in request.POST and isinstance(request.user, User):
        sign_in.connect(request.user, row)
        return request.user
    return None


def _admit(link: CourseLink, user: User, claims: Claims) -> Member:
    """Enrol them. The LMS decides their role only the first time, and never takes an instructor's away."""
    member = link.course.members.filter(user=user).first()
    keep_role = bool(member and (member.is_instructor or links.subject_of(member, link.platform)))
    row = rosters.as_confirmed(link, claims.person.row(link.platform, keep_role=keep_role))
    member = roster.admit(link.course, user, row)
    if member.dropped and claims.person.subject in link.departed:
        jobs.ROSTER.queue(link)
        raise Refused(
            "You had left this course. Its roster is being read again, so try once more in a minute."
        )
    if member.dropped:
        raise Refused("You were dropped from this course. Ask your instructor to add you again.")
    if not (link.course.published or member.is_staff):
        raise Refused("This course has not opened yet. Try again when your instructor says that it has.")
    return member


def _destination(link: CourseLink, member: Member, claims: Claims) -> tuple[str, str]:
    """Return the page to open, and what to say there."""
    home = link.course.get_absolute_url()
    if not (target := targets_in(link.course).get(claims.target or WHOLE_COURSE.key)):
        return home, "What that link opens is not in this course."
    links.note_column(link, claims, target)
    if (assignment := target.assignment) and not StudentState(member).can_see(assignment):
        return home, f"That assignment opens on {when(assignment.opens, link.course)}."
    if claims.person.role != Member.Role.STUDENT and not member.is_staff:
        return (
            target.path,
            "You teach in your LMS, but are a student here. An instructor can change your role.",
        )
    return target.path, ""


def _link_course(request: HttpRequest, launch: Launch, claims: Claims, row: Row) -> HttpResponse:
    if claims.person.role != Member.Role.INSTRUCTOR:
        raise Refused(
            "This course has not been linked to Foldwise yet. Its instructor must open this link first."
        )
    # One that a roster made and nobody has used gives way to the account that they sign in to.
    is_known = (known := sign_in.known_account(row)) is not None and known.last_login is not None
    if known and is_known and known != request.user:
        return _sign_in(request, known, request.path)
    if not isinstance(user := request.user, User):
        return _ask(request, "lti/link.html", launch, claims)
    courses = links.courses_taught_by(user)
    if request.method != "POST":
        return _ask(request, "lti/link.html", launch, claims, courses=courses, is_known=is_known)
    course = get_object_or_404(courses, pk=number_in(request.POST.get("course")))
    with transaction.atomic():
        sign_in.connect(user, row)
        _admit(links.link_course(launch.platform, claims, course), user, claims)
        # Now, so that the page which follows shows the roster arriving.
        jobs.queue_due_jobs()
    said = f"{course.title} is now linked to {claims.title or 'the course'} in {launch.platform}."
    return _finish(request, launch, user, reverse("lms", args=[course.slug]), said)


def _finish(request: HttpRequest, launch: Launch, user: User, path: str, message: str) -> HttpResponse:
    launches.use_up(launch)
    response = redirect(path) if request.user == user else _sign_in(request, user, path)
    response.delete_cookie(_cookie(launch.nonce), _COOKIE_PATH)
    if message:
        messages.info(request, message)
    return response


def _sign_in(request: HttpRequest, user: User, path: str) -> HttpResponse:
    logout(request)
    return perform_login(request, user, redirect_url=path)

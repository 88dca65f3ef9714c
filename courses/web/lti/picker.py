"""The picker, which an LMS shows in a frame. Its launch's key opens the picker and nothing else."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from courses.lti import launches, links
from courses.lti.calls import is_safe_url
from courses.lti.claims import Claims
from courses.lti.picker import WHOLE_COURSE, Target, signed_answer, targets_in
from courses.models import Member
from courses.models.lti import CourseLink, Launch
from courses.web.lti.frames import opened_by_lms, tool_at
from exercises.submissions import Refused


def _offered(launch: Launch, claims: Claims) -> tuple[CourseLink | None, dict[str, Target]]:
    if not (claims.is_for_picker and is_safe_url(claims.return_url)):
        raise Refused("The LMS gave no https:// address to send the links to.", 400)
    if claims.person.role not in (Member.Role.INSTRUCTOR, Member.Role.ASSISTANT):
        raise Refused("Only a course's teachers can add links to Foldwise.")
    if not (link := links.link_for(launch.platform, claims)):
        return None, {WHOLE_COURSE.key: WHOLE_COURSE}
    return link, targets_in(link.course)


def picker_page(request: HttpRequest, launch: Launch, claims: Claims, problem: str = "") -> HttpResponse:
    link, targets = _offered(launch, claims)
    groups = {
        heading: [each for key, each in targets.items() if key.startswith(prefix)]
        for heading, prefix in (
            ("Assignments", "assignment:"),
            ("Lessons", "lesson:"),
            ("Overview", "course"),
        )
    }
    context = {"launch": launch, "claims": claims, "link": link, "groups": groups, "problem": problem}
    return render(request, "lti/picker.html", context, status=400 if problem else 200)


@opened_by_lms
@require_POST
def pick(request: HttpRequest, key: str) -> HttpResponse:
    launch, claims = launches.unused(key)
    link, targets = _offered(launch, claims)
    chosen = [target for name, target in targets.items() if name in request.POST.getlist("target")]
    if not chosen or (len(chosen) > 1 and not claims.accepts_many):
        problem = "Choose at least one." if claims.accepts_many else "Choose one."
        return picker_page(request, launch, claims, problem)
    if link:
        links.note_services(link, claims)
    answer = signed_answer(tool_at(request), launch.platform, claims, chosen)
    return render(request, "lti/picked.html", {"address": claims.return_url, "answer": answer})

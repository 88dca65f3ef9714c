"""The page on which staff type in or import the marks of an external assignment."""

from functools import partial
from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from courses.gradebook.exports import sort_name
from courses.gradebook.outside_marks import entered_marks, read_mark, read_marks, set_marks
from courses.identity.sheets import MAX_MB, MAX_PEOPLE
from courses.models import Assignment, Member
from courses.policy.cohort import with_users
from courses.policy.kinds import kind_of
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, staff_in
from courses.web.confirmation import GO_BACK, confirmation
from courses.web.drafts import discard_page_draft
from courses.web.http import Request
from exercises.submissions import Refused
from grader.results import Unreadable

MOST_REASON = 1000


class Line(NamedTuple):
    member: Member
    # The mark that is stored, the one that the page first showed, and what is in the field now.
    entered: str
    was: str
    typed: str
    error: str = ""


def sheet(request: Request, course: str, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    if not kind_of(found := assignment_for(state, assignment)).is_external:
        raise Http404
    context = {"state": state, "assignment": found, "most_mb": MAX_MB, "most_people": MAX_PEOPLE}
    if upload := request.FILES.get("file"):
        students = visible_students(state.member, dropped=True)
        try:
            marks, column = read_marks(upload.read(), upload.name or "", found, students)
        except Unreadable as error:
            context["import_error"] = str(error)
        else:
            # The page that asks for confirmation cannot send the file again, so it sends these.
            fields = request.POST.copy()
            fields.update({f"mark-{key}": mark for key, mark in marks.items()} | {"column": column})
            request.POST = fields  # type: ignore[assignment]
    lines, status = _lines(request, state, found), 200
    is_sound = not ("import_error" in context or any(line.error for line in lines))
    if request.method == "POST" and is_sound and GO_BACK not in request.POST:
        try:
            return _save(request, state, found, lines)
        except Refused as error:
            context["error"], status = str(error), error.status
    shown = [line for line in lines if line.was or line.typed or not line.member.dropped]
    context |= {
        "lines": shown,
        "faults": [line for line in lines if line.error],
        "unmarked": sum(not (line.was or line.member.dropped) for line in shown),
    }
    return render(request, "gradebook/outside_marks.html", context, status=status)


def _lines(request: Request, state: StudentState, assignment: Assignment) -> list[Line]:
    entered, lines = entered_marks(assignment), []
    for member in sorted(with_users(visible_students(state.member, dropped=True)), key=sort_name):
        was = request.POST.get(f"was-{member.pk}", stored := entered.get(member.pk, ""))
        line = Line(member, stored, was, request.POST.get(f"mark-{member.pk}", was))
        try:
            typed = was if line.typed == was else read_mark(line.typed, assignment.points)
            lines.append(line._replace(typed=typed))
        except Unreadable as error:
            lines.append(line._replace(error=str(error)))
    return lines


def _save(request: Request, state: StudentState, assignment: Assignment, lines: list[Line]) -> HttpResponse:
    sent, known = request.POST, {f"mark-{line.member.pk}" for line in lines}
    strays = (name for name in sent if name.startswith("mark-") and name not in known)
    if any(sent[name] != sent.get(name.replace("mark-", "was-"), "") for name in strays):
        raise Refused("One of these marks was for someone who is not among your students now.")
    # A field that was left as the page showed it must not undo what a colleague has entered since.
    marks = {line.member.pk: line.typed for line in lines if line.typed != line.was}
    reason = request.POST.get("reason", "").replace("\0", "").strip()[:MOST_REASON]
    column = request.POST.get("column")
    what, verb = (
        ("Mark imported", f"Import the column “{column:.60}”")
        if column
        else ("Mark entered", "Save the marks")
    )
    action = partial(
        set_marks, assignment, marks, what, reason, request.user, may_excuse=state.member.is_instructor
    )
    if page := confirmation(request, state, action, verb):
        return page
    if not column:
        discard_page_draft(request)
    messages.success(request, "The marks are saved, and on record." if marks else "No mark has changed.")
    return redirect(request.path)

"""The page on which staff see and accept exam answers that arrived after the end."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from courses.exams import late_answers
from courses.exams.late_answers import Offer, Paper
from courses.exams.sittings import GRACE
from courses.models import Sitting
from courses.policy.kinds import kind_of
from courses.policy.sections import visible_students
from courses.web.access import assignment_for, staff_in
from courses.web.http import Request, number_in
from courses.web.paging import page_of
from exercises.kinds import Entry
from exercises.models import definition_of
from exercises.submissions import Refused

STUDENTS_ON_A_PAGE = 20


def review(request: Request, course: str, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    if not kind_of(exam := assignment_for(state, assignment)).has_sittings:
        raise Http404
    students = visible_students(state.member)
    if request.method == "POST":
        shown = [number_in(each) for each in request.POST.get("accept", "").split()]
        try:
            changes = late_answers.accept(state, exam, students, shown)
        except Refused as error:
            messages.error(request, str(error))
        else:
            count = len({change.member_id for change in changes})
            messages.success(request, f"Accepted the late answers of {count} student{'s' * (count != 1)}.")
        return redirect(request.path)
    papers = late_answers.waiting(exam, students)
    plain, page = (
        [paper for paper in papers if not paper.doubts],
        page_of(request, papers, STUDENTS_ON_A_PAGE),
    )
    sittings = Sitting.objects.filter(assignment=exam, member__in=[paper.member for paper in page])
    ended = dict(sittings.values_list("member", "handed_in_at"))
    context = {
        "state": state,
        "exam": exam,
        "grace": GRACE.seconds,
        "page": page,
        "rows": [
            {"paper": paper, "ids": _ids([paper]), "ended": ended[paper.member.pk]}
            | {"answers": [_side_by_side(offer) for offer in paper.offers]}
            for paper in page
        ],
        "everyone": _together(papers),
        "unwarned": _together(plain) if len(plain) < len(papers) else None,
    }
    return render(request, "exams/late_answers.html", context)


def _together(papers: list[Paper]) -> dict[str, Any]:
    return {
        "ids": _ids(papers),
        "students": len(papers),
        "rise": sum(paper.gain > 0 for paper in papers),
        "fall": sum(paper.gain < 0 for paper in papers),
        "warned": sum(bool(paper.doubts) for paper in papers),
    }


def _ids(papers: list[Paper]) -> str:
    return " ".join(str(offer.late.pk) for paper in papers for offer in paper.offers)


def _side_by_side(offer: Offer) -> dict[str, Any]:
    work = offer.late.work
    assert work.variant is not None
    kind, question = definition_of(work.variant.version_id).kind, work.variant.question
    return {
        "offer": offer,
        "title": work.exercise.title,
        "counted": kind.form(question, Entry(offer.counted.submission.fields), f"counted{work.pk}"),
        "late": kind.form(question, offer.entry, f"late{work.pk}"),
    }

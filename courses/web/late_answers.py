"""The page on which staff accept or decline exam answers that arrived after the end."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from courses.exams import late_answers
from courses.exams.late_answers import Offer, Paper
from courses.exams.sittings import GRACE
from courses.models import Assignment, Sitting
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState
from courses.web.access import exam_for, staff_in
from courses.web.exam_code import submitted_sheet
from courses.web.http import Request, number_in
from courses.web.paging import page_of
from exercises.kinds import Entry
from exercises.models import definition_of
from exercises.submissions import Refused

STUDENTS_ON_A_PAGE = 20


def review(request: Request, course: str, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    exam, students = exam_for(state, assignment), visible_students(state.member)
    if request.method == "POST":
        try:
            messages.success(request, _decide(request, state, exam))
        except Refused as error:
            messages.error(request, str(error))
        return redirect(request.get_full_path())
    declined = "declined" in request.GET
    papers = late_answers.papers_of(late_answers.unaccepted(exam, students, declined=declined))
    graded = [paper for paper in papers if paper.is_graded]
    plain, page = (
        [paper for paper in graded if not paper.doubts],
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
        "everyone": _together(graded),
        "unwarned": _together(plain) if len(plain) < len(graded) else None,
        "declined": declined,
        "any_declined": late_answers.unaccepted(exam, students, declined=True).exists(),
    }
    return render(request, "exams/late_answers.html", context)


def _decide(request: Request, state: StudentState, exam: Assignment) -> str:
    """Do what the pressed button says, and return the message that reports it."""
    button = next((name for name in ("decline", "grade") if name in request.POST), "accept")
    shown = [number_in(each) for each in request.POST.get(button, "").split()]
    students = visible_students(state.member)
    if button == "grade":
        late_answers.grade_again(exam, students, shown)
        return "The code is being graded again."
    action, done = (
        (late_answers.decline, "Declined") if button == "decline" else (late_answers.accept, "Accepted")
    )
    count = len({change.member_id for change in action(state, exam, students, shown)})
    return f"{done} the late answers of {count} student{'s' * (count != 1)}."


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
    work, counted = offer.late.work, offer.counted.submission
    about = {"offer": offer, "title": work.exercise.title}
    if offer.late.submission:
        late = submitted_sheet(offer.late.submission, offer.result)
        return about | {"counted": submitted_sheet(counted, counted.result), "late": late}
    assert work.variant is not None
    kind, question = definition_of(work.variant.version_id).kind, work.variant.question
    return about | {
        "counted": kind.form(question, Entry(counted.fields), f"counted{work.pk}"),
        "late": kind.form(question, offer.entry, f"late{work.pk}"),
    }

import time
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from courses.assignments.drafts import draft_entry
from courses.exams import late_answers, overview, room, sittings
from courses.models import Assignment, Attempt, Sitting, Work
from courses.models.exams import LateAnswer
from courses.policy.cohort import only
from courses.policy.student_state import StudentState
from courses.policy.visibility import visible_result
from courses.web.access import exam_for, instructor_in, member_in, staff_in
from courses.web.confirmation import confirmation
from courses.web.exam_code import code_form, submitted_sheet
from courses.web.home import summarise
from courses.web.http import Request, address_of, go_to
from courses.web.once import repeatable
from courses.web.shown import require_shown
from exercises.kinds import Entry
from exercises.kinds.questions.fields import outcome
from exercises.models import definition_of
from exercises.submissions import Refused
from exercises.templatetags.markup import points

TONES = {"right": "good", "partly": "warn", "wrong": "bad"}


def exam_page(request: Request, state: StudentState, exam: Assignment) -> HttpResponse:
    again = state.may_sit_again(exam) and state.extensions[exam.pk].resit
    sitting = None if again else state.sittings.get(exam.pk)
    if sitting and sittings.is_running(sitting, state.now):
        room.require_room(state.member, exam, address_of(request))
        context = {"state": state, "exam": exam, "sitting": sitting, "questions": _questions(sitting)}
        return render(request, "exams/sitting.html", context)
    if sitting and not sitting.handed_in_at:
        sittings.hand_in(state, sitting)
    context = {"state": state, "exam": exam, "sitting": sitting, "summary": summarise(state, exam)}
    if state.member.is_staff:
        context["overview"] = overview.overview(state, exam)
    if not sitting:
        if not room.is_admitted(state.member, exam, address := address_of(request)):
            context["outside"] = address
        return render(
            request, "exams/start.html", context | {"again": again, "grace": sittings.GRACE.seconds}
        )
    is_being_graded = bool(sitting.marks_released_at) and not state.exam_mark_is_released(exam)
    review = _review(state, sitting) if state.keys_are_released(exam) and not is_being_graded else []
    context |= {"review": review, "late": _late(state, sitting), "is_being_graded": is_being_graded}
    return render(request, "exams/review.html", context)


def require_room_while_running(request: Request, state: StudentState, exam: Assignment) -> None:
    if (sitting := state.sittings.get(exam.pk)) and sittings.is_running(sitting, state.now):
        room.require_room(state.member, exam, address_of(request))


@repeatable
@require_POST
def start(request: Request, course: str, assignment: str) -> HttpResponse:
    state, exam = _exam_for(request, course, assignment)
    try:
        room.require_room(state.member, exam, address_of(request))
        sittings.start(state, exam, request.POST.get("access_code", ""))
    except Refused as error:
        messages.error(request, str(error))
    return redirect(exam.url)


@repeatable
@require_POST
def hand_in(request: Request, course: str, assignment: str) -> HttpResponse:
    state, exam = _exam_for(request, course, assignment)
    if sitting := state.sittings.get(exam.pk):
        require_shown(
            request, "You have begun this exam again since this page was opened.", sitting.started_at
        )
        require_room_while_running(request, state, exam)
        sittings.hand_in(state, sitting)
    return go_to(request, exam.url)


@require_POST
def release(request: Request, course: str, assignment: str) -> HttpResponse:
    instructor_in(request.user, course)
    state, exam = _exam_for(request, course, assignment)
    count = overview.held(state, exam).count()
    action = partial(overview.release_marks, state, exam)
    if page := confirmation(request, state, action, "Release the marks", exam.url):
        return page
    messages.success(request, f"Released {count} mark{'s' * (count != 1)}.")
    return redirect(exam.url)


@require_POST
def try_again(request: Request, course: str, assignment: str) -> HttpResponse:
    staff_in(request.user, course)
    state, exam = _exam_for(request, course, assignment)
    sittings.end_trial(state.member, exam)
    return redirect(exam.url)


def clock(request: Request, course: str, assignment: str) -> HttpResponse:
    state, exam = _exam_for(request, course, assignment)
    if not (sitting := state.sittings.get(exam.pk)):
        raise Http404
    running, address = sittings.is_running(sitting, state.now), address_of(request)
    # The time is told outside the room too, so that the page's clock stays right.
    refusal = "" if room.is_admitted(state.member, exam, address) else str(room.refusal(exam, address))
    return JsonResponse(
        {"now": time.time(), "ends": sitting.ends_at.timestamp(), "running": running, "refusal": refusal}
    )


def _exam_for(request: Request, course: str, assignment: str) -> tuple[StudentState, Assignment]:
    state = member_in(request.user, course)
    return state, exam_for(state, assignment)


def _questions(sitting: Sitting) -> list[dict]:
    return [
        {
            "work": work,
            "points": work.variant.question.points if work.variant else work.exercise.points,
            "form": _form(work),
        }
        for work in sittings.works_of(sitting).select_related("variant", "exercise")
        if sittings.can_be_answered(work)
    ]


def _form(work: Work) -> SafeString:
    if not (variant := work.variant):
        return code_form(work)
    return definition_of(variant.version_id).kind.form(variant.question, draft_entry(work), f"w{work.pk}")


def _late(state: StudentState, sitting: Sitting) -> list[tuple[int, LateAnswer]]:
    """Return the student's late answers, each with the number of its question."""
    if not (late := list(late_answers.latest(sitting.assignment, only(state.member)).order_by("work"))):
        return []
    paper = list(sittings.works_of(sitting).filter(item__retired=False).values_list("pk", flat=True))
    return [(paper.index(answer.work_id) + 1, answer) for answer in late]


def _review(state: StudentState, sitting: Sitting) -> list[dict]:
    rows = []
    works = sittings.works_of(sitting).filter(item__in=list(state.outline.items))
    for attempt in (
        Attempt.objects.filter(work__in=works, counts=True)
        .select_related("submission__variant", "work")
        .order_by("work")
    ):
        variant, result = attempt.submission.variant, visible_result(state, attempt)
        score, out_of = (result.score, result.max_score) if result else (None, 0)
        row: dict[str, Any] = {
            "mark": "Waiting to be marked" if score is None else f"{points(score)} / {points(out_of)}",
            "tone": "" if score is None else TONES[outcome(score / out_of if out_of else 1)],
        }
        if variant and result:
            kind, entry = definition_of(variant.version_id).kind, Entry(attempt.submission.fields)
            row |= {
                "notes": result.notes,
                "form": kind.form(variant.question, entry, f"w{attempt.work_id}", result),
                "explanation": kind.explain(variant.question, result),
            }
        else:
            row["form"] = submitted_sheet(attempt.submission, result)
        rows.append(row)
    return rows

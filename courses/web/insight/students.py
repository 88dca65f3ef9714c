"""Pages that show one student's work as they saw it. Viewing starts, changes and hands in nothing."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from courses.assignments.drafts import draft_entry
from courses.exams.code import code_entry
from courses.exams.sittings import works_of
from courses.insight import live, warning_signs
from courses.insight.similar_code import source_of
from courses.models import Assignment, Attempt, Member, Work
from courses.policy.hand_marks import with_hand_mark
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, staff_in, student_for
from courses.web.exam_code import code_sheet, submitted_sheet
from courses.web.http import Request
from courses.web.insight.access import student_work_for
from courses.web.paging import page_of
from exercises.kinds import Entry
from exercises.models import Submission, Variant, definition_of
from grader.results import Result

ANSWERS = 10
ROUNDS = 20
RUNS = 3


def student(request: Request, course: str, member: int) -> HttpResponse:
    staff = staff_in(request.user, course)
    theirs = student_for(staff, member)
    now_on = {
        assignment: live.class_progress(assignment, [theirs]) for assignment in live.live_assignments(staff)
    }
    practice = theirs.member.works.filter(item=None, replaced_sittings=None)
    rounds = practice.select_related("exercise").defer("draft")
    in_class = not (theirs.member.is_staff or theirs.member.dropped)
    context = {
        "state": staff,
        "member": theirs.member,
        "reasons": in_class and warning_signs.reasons(staff, [theirs], now_on).get(member),
        "assignments": [_summary(theirs, assignment) for assignment in staff.outline.assignments.values()],
        "sat_again": set(theirs.member.replaced_sittings.values_list("assignment", flat=True)),
        "read": theirs.member.finished_lessons.filter(lesson__retired=False).count(),
        "lessons": len(staff.outline.lessons),
        "rounds": page_of(request, rounds.order_by("-active_at", "-pk"), ROUNDS),
    }
    return render(request, "insight/student.html", context)


@never_cache
def paper(request: Request, course: str, member: int, assignment: str) -> HttpResponse:
    staff = staff_in(request.user, course)
    theirs, exam = student_for(staff, member), assignment_for(staff, assignment)
    if not (sitting := theirs.sittings.get(exam.pk)):
        raise Http404
    replaced = theirs.member.replaced_sittings.filter(assignment=exam).order_by("-pk")
    context = {
        "state": staff,
        "member": theirs.member,
        "exam": exam,
        "sitting": sitting,
        "questions": _questions(works_of(sitting)),
        "replaced": [(each, _questions(each.works.order_by("pk"))) for each in replaced],
    }
    return render(request, "insight/paper.html", context)


@never_cache
def work(request: Request, course: str, member: int, work: int) -> HttpResponse:
    staff = staff_in(request.user, course)
    theirs = student_for(staff, member)
    found = student_work_for(theirs, work)
    context: dict[str, Any] = {"state": staff, "member": theirs.member, "work": found}
    if found.exercise.is_code:
        context |= {
            "attempts": page_of(request, found.attempts.order_by("-pk")),
            "draft": draft_entry(found).fields.get("source"),
            "runs": [_run(submission) for submission in _runs(found, theirs.member)],
        }
        return render(request, "insight/code.html", context)
    answers = page_of(request, _answers(found.attempts.all()).order_by("-pk"), ANSWERS)
    context |= {"answers": answers, "question": _question(found, answers, with_draft=answers.number == 1)}
    return render(request, "insight/question.html", context)


def _summary(theirs: StudentState, assignment: Assignment) -> dict[str, Any]:
    rows = [
        (item, work, theirs.points(item))
        for item in theirs.outline.items_of(assignment)
        if (work := theirs.works.get(item.pk))
    ]
    return {
        "assignment": assignment,
        "deadline": theirs.deadline(assignment),
        "sitting": theirs.sittings.get(assignment.pk),
        "points": theirs.staff_mark(assignment),
        "rows": rows,
    }


def _answers(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    return attempts.select_related("submission__variant", "work")


def _questions(paper: QuerySet[Work]) -> list[dict[str, Any]]:
    # The last for each work wins: the one that counts or, in a replaced sitting where none does, the newest.
    marked = {
        attempt.work_id: [attempt]
        for attempt in _answers(Attempt.objects.filter(work__in=paper).order_by("counts", "pk"))
    }
    return [_question(work, marked.get(work.pk, [])) for work in paper.select_related("exercise", "variant")]


def _question(work: Work, attempts: Iterable[Attempt], *, with_draft: bool = True) -> dict[str, Any]:
    """Return a question's filled-in forms, newest first: any unsent draft, then each marked answer."""
    sent = [(attempt, attempt.submission) for attempt in attempts]
    if work.variant is None and work.exercise.is_code:
        return {"work": work, "sheets": _code_sheets(work, [attempt for attempt, _ in sent])}
    sheets = [
        _sheet(
            each.variant,
            Entry(each.fields),
            f"a{each.pk}",
            with_hand_mark(attempt, each.result, held_too=True),
        )
        | {"attempt": attempt}
        for attempt, each in sent
        if each.variant and each.result
    ]
    if work.variant is None:
        return {"work": work, "sheets": sheets}
    draft = draft_entry(work)
    if with_draft and not (sent and sent[0][1].fields == draft.fields):
        sheets.insert(0, _sheet(work.variant, draft, f"w{work.pk}") | {"blank": not draft.fields})
    key = definition_of(work.variant.version_id).kind.explain(work.variant.question, None)
    return {"work": work, "sheets": sheets, "key": key}


def _code_sheets(work: Work, attempts: list[Attempt]) -> list[dict[str, Any]]:
    """Return an exam's code as it was handed in or, until then, as it is saved."""
    if not attempts:
        definition = work.exercise.definition
        source = code_entry(work.draft, definition).content.decode()
        return [{"form": code_sheet(definition, source), "blank": not source}]
    return [
        {"form": submitted_sheet(each.submission, result), "attempt": each, "is_code": True, "result": result}
        for each in attempts
        for result in [each.submission.result]
    ]


def _sheet(variant: Variant, entry: Entry, uid: str, result: Result | None = None) -> dict[str, Any]:
    kind = definition_of(variant.version_id).kind
    return {"form": kind.form(variant.question, entry, uid, result), "result": result}


def _runs(work: Work, member: Member) -> list[Submission]:
    """Return the student's latest trial runs.

    A run records only its owner and version, so none is shown that could belong to another course.
    """
    user, version = member.user, work.exercise.version_id
    if Work.objects.filter(member__user=user, exercise__version=version).exclude(member=member).exists():
        return []
    runs = Submission.objects.exclude(mode=Submission.Mode.SUBMIT).exclude(verdict="")
    return list(
        runs.filter(owner=user.owner, version=version).defer("small_file").order_by("-received_at")[:RUNS]
    )


def _run(submission: Submission) -> dict[str, Any]:
    definition = definition_of(submission.version_id)
    return {
        "submission": submission,
        "result": submission.result,
        "report": definition.kind.explain(definition.spec, submission.result),
        "source": source_of(submission.pk),
    }

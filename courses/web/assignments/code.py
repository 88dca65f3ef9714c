"""Running and submitting code, and following it to its result."""

import secrets
from typing import Any

from django.db.models import Window
from django.db.models.functions import RowNumber
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courses.assignments import attempts, closing
from courses.assignments.drafts import draft_entry
from courses.competitions.entries import recent_entries
from courses.models import Attempt, Item, Work
from courses.policy.groups import senders_of
from courses.policy.hand_marks import QuestionMark, question_marks
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.policy.visibility import visible_result
from courses.web.access import attempt_for, free_try_for, own_attempt_for, work_for
from courses.web.http import Request, address_of, attachment, is_htmx, number_in
from courses.web.once import repeatable
from exercises import submissions
from exercises.definitions import Definition
from exercises.folders import digest
from exercises.kinds import Entry
from exercises.kinds.code import CODE_SUFFIXES
from exercises.model_report import goals, reading
from exercises.models import Submission, definition_of
from grader import uploads
from grader.results import Result, Unreadable
from grader.runs.pages import MOST_PAGES
from grader.runs.programs import read_program
from grader.sandbox import packages

HISTORY = 25


def posted_entry(request: Request) -> Entry:
    files = [(upload.name or "", upload.read()) for upload in request.FILES.getlist("file")]
    if files:
        name, content = files[0] if len(files) == 1 else (uploads.BUNDLE, uploads.bundled(files))
        return Entry(filename=name, content=content)
    return Entry(filename="editor.py", content=request.POST.get("source", "").encode())


def brief(definition: Definition, page_url: str) -> dict[str, Any]:
    """What a coding exercise's page says to everyone."""
    criteria = getattr(definition.spec, "criteria", [])
    return {
        "definition": definition,
        "task": definition.spec,
        "page_url": page_url,
        "goals": goals(criteria, classes=bool(definition.facts.get("labels"))),
        "takes_code": CODE_SUFFIXES[0] in definition.spec.suffixes,
        "starter": definition.files.get("starter.py", ""),
        "packages": packages(),
        "most": {"mb": submissions.MAX_UPLOAD_MB, "files": uploads.MOST_FILES, "pages": MOST_PAGES},
    }


def workbench(state: StudentState, item: Item, work: Work) -> dict[str, Any]:
    """The brief, with one student's draft, history and latest result."""
    definition = item.exercise.definition
    context = brief(definition, item.url) | _history(state, item, work)
    entry = Entry({"source": draft_entry(work).fields.get("source", context["starter"])})
    context |= {"editor": definition.kind.form(definition.spec, entry, "code"), "nonce": secrets.token_hex(8)}
    shown = work.final_id if context["holdout_open"] else next((row.pk for row in context["attempts"]), None)
    if shown:
        # In a competition it can be a teammate's.
        attempt = (
            Attempt.objects.select_related("submission", "work").defer("submission__small_file").get(pk=shown)
        )
        context["outcome"] = _attempt_outcome(state, attempt)
    return context


@repeatable
@require_POST
def send(request: Request, work: int) -> HttpResponse:
    # Read first: the time of receipt is when the last byte has come.
    entry = posted_entry(request)
    state, item, found = _code_work_for(request, work)
    if request.POST.get("_action") == "run":
        return follow(request, attempts.run(state, item.exercise.version_id, entry))
    key = digest(request.POST.get("_nonce", secrets.token_hex()).encode() + entry.content)
    attempt = attempts.submit(
        state,
        found,
        entry,
        key=key,
        practice=request.POST.get("_action") == "practice",
        note=request.POST.get("_note", ""),
    )
    if not is_htmx(request):
        return redirect(item.url)
    return _outcome_response(request, state, attempt)


def follow(request: Request, submission: Submission) -> HttpResponse:
    """The result of a free try, or a note that waits for it."""
    outcome = _outcome(submission, submission.result, f"/runs/{submission.pk}/")
    if is_htmx(request):
        return _outcome_part(request, outcome)
    return render(request, "assignments/run.html", {"outcome": outcome})


def free_try(request: Request, submission: int) -> HttpResponse:
    return follow(request, free_try_for(request.user, submission, address_of(request)))


@repeatable
@require_POST
def cancel_try(request: Request, submission: int) -> HttpResponse:
    submissions.cancel(found := free_try_for(request.user, submission, address_of(request)))
    return follow(request, found) if is_htmx(request) else redirect("run", submission)


@repeatable
@require_POST
def cancel(request: Request, submission: int) -> HttpResponse:
    state, attempt = own_attempt_for(request.user, submission)
    submissions.cancel(attempt.submission)
    return (
        _outcome_response(request, state, attempt) if is_htmx(request) else redirect("submission", submission)
    )


def submission(request: Request, submission: int) -> HttpResponse:
    state, attempt = _code_attempt_for(request, submission)
    if is_htmx(request):
        return _outcome_response(request, state, attempt)
    context = {
        "state": state,
        "item": attempt.work.item,
        "attempt": attempt,
        "outcome": _attempt_outcome(state, attempt),
        "source": source_of(attempt.submission),
    }
    return render(request, "assignments/submission.html", context)


def submitted_file(request: Request, submission: int) -> HttpResponse:
    entry = _code_attempt_for(request, submission)[1].submission.entry
    if not entry.content:
        raise submissions.Refused("This file was not kept.", 404)
    return attachment(entry.filename, entry.content)


def history(request: Request, work: int) -> HttpResponse:
    return render(request, "assignments/history.html", _history(*_code_work_for(request, work)))


@require_POST
def pick(request: Request, work: int, submission: int) -> HttpResponse:
    state, item, found = _code_work_for(request, work)
    if kind_of(item.assignment).has_teams or not (attempt := found.attempts.filter(pk=submission).first()):
        raise Http404
    closing.pick_final(state, item, attempt)
    if not is_htmx(request):
        return redirect(item.url)
    return history(request, work)


@require_POST
def open_holdout(request: Request, work: int) -> HttpResponse:
    state, item, _ = _code_work_for(request, work)
    closing.open_holdout(state, item, number_in(request.POST.get("final")))
    return redirect(f"{item.url}#outcome")


def _code_work_for(request: Request, pk: int) -> tuple[StudentState, Item, Work]:
    state, work = work_for(request.user, pk)
    if not (work.item and work.exercise.is_code) or kind_of(work.item.assignment).has_sittings:
        raise Http404
    return state, work.item, work


def _code_attempt_for(request: Request, pk: int) -> tuple[StudentState, Attempt]:
    state, attempt = attempt_for(request.user, pk)
    if attempt.submission.variant_id:
        raise Http404
    return state, attempt


def _outcome(submission: Submission, result: Result | None, url: str) -> dict[str, Any]:
    outcome: dict[str, Any] = {"submission": submission, "result": result, "url": url}
    if result is None:
        outcome["progress"] = submissions.progress(submission)
    if submission.version_id:
        definition = definition_of(submission.version_id)
        outcome["is_upload"] = not definition.kind.runs_code
        outcome["report"] = result and definition.kind.explain(definition.spec, result)
    return outcome


def _attempt_outcome(state: StudentState, attempt: Attempt) -> dict[str, Any]:
    outcome = _outcome(attempt.submission, visible_result(state, attempt), f"/submissions/{attempt.pk}/")
    if result := outcome["result"]:
        outcome["kept"] = attempt.factor * (result.shown_score or 0)
    return outcome | {"attempt": attempt, "course": state.course, "sender": attempt.sender_id}


def _outcome_part(request: Request, outcome: dict[str, Any]) -> HttpResponse:
    status = f"status-{outcome['submission'].pk}"
    if outcome["result"] or request.headers.get("HX-Trigger") != status:
        return render(request, "assignments/outcome.html", {"outcome": outcome})
    # Only the words change, so that a press on Cancel is not lost.
    response = render(request, "assignments/waiting.html", {"outcome": outcome})
    response["HX-Retarget"] = f"#{status}"
    return response


def _outcome_response(request: Request, state: StudentState, attempt: Attempt) -> HttpResponse:
    response = _outcome_part(request, _attempt_outcome(state, attempt))
    if attempt.verdict:
        # The page then fetches the history, so that the result does not wait for it.
        response["HX-Trigger"] = "graded"
    return response


def _recent(item: Item, work: Work) -> dict[str, Any]:
    """The latest attempts and the final one, numbered from the student's first."""
    numbered = work.attempts.annotate(number=Window(RowNumber(), order_by="pk")).order_by("-pk")
    rows: list[Any] = list(numbered[:HISTORY])
    if work.final_id and all(row.pk != work.final_id for row in rows):
        rows += numbered.filter(pk__lte=work.final_id)[:1]
    definition = item.exercise.definition
    senders = senders_of(rows) if work.group_id else {}
    for row in rows:
        row.sent_by = senders.get(row.pk)
        row.readings = [
            reading(criterion, row.on_test_rows(criterion.key), classes=bool(definition.facts["labels"]))
            for criterion in getattr(definition.spec, "criteria", [])
            if criterion.key in row.measures
        ]
    return {"attempts": rows, "final": next((row for row in rows if row.pk == work.final_id), None)}


def _history(state: StudentState, item: Item, work: Work) -> dict[str, Any]:
    is_model, may_earn = bool(item.exercise.data_id), state.may_earn(item, work)
    daily = kind_of(item.assignment).submissions_per_day
    listing = recent_entries(state, item) if kind_of(item.assignment).has_teams else _recent(item, work)
    return listing | {
        "state": state,
        "item": item,
        "work": work,
        "may_earn": may_earn,
        "left": state.attempts_left(item, work),
        "left_today": daily and max(0, daily - attempts.used_today(state, work)),
        "is_model": is_model,
        "written": _written_marks(item, work),
        "holdout_open": is_model and state.holdout_is_open(item, work),
        "results_withheld": item.exercise.withholds_results and not state.holdout_is_open(item, work),
        "waits_for": is_model and state.holdout_waits_for(item),
        "waits_for_group": work.group_id and not (work.pending or state.still_earning_on_rows_of(item)),
        "sharing": [other for other in state.outline.sharing_rows(item) if other != item],
    }


def _written_marks(item: Item, work: Work) -> list[QuestionMark]:
    """Return the questions that are marked by hand, and those whose mark staff have adjusted."""
    marks = question_marks(item, work) if work.has_answers else []
    return [mark for mark in marks if mark.marked or not mark.question.automatic]


def source_of(submission: Submission) -> str:
    runs_code = definition_of(submission.version_id).kind.runs_code
    if not (runs_code and submission.filename.lower().endswith(CODE_SUFFIXES)):
        return ""
    try:
        return read_program(submission.filename, submission.entry.content).text
    except Unreadable:
        return submission.entry.content[:100_000].decode(errors="replace")

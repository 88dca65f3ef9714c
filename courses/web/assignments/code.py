"""Running and submitting code, and following it to its result."""

import secrets
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courses.assignments import attempts, closing
from courses.models import Attempt, Item, Work
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.web.access import attempt_for, free_try_for, own_attempt_for, work_for
from courses.web.assignments.code_context import attempt_outcome, history_context, outcome_of, source_of
from courses.web.http import Request, address_of, attachment, is_htmx, number_in
from courses.web.once import repeatable
from exercises import submissions
from exercises.folders import digest
from exercises.kinds import Entry
from exercises.models import Submission
from grader import uploads


def posted_entry(request: Request) -> Entry:
    files = [(upload.name or "", upload.read()) for upload in request.FILES.getlist("file")]
    if files:
        name, content = files[0] if len(files) == 1 else (uploads.BUNDLE, uploads.bundled(files))
        return Entry(filename=name, content=content)
    return typed_entry(request)


def typed_entry(request: Request) -> Entry:
    return Entry(filename="editor.py", content=request.POST.get("source", "").encode())


@repeatable
@require_POST
def send(request: Request, work: int) -> HttpResponse:
    # Read first: the time of receipt is when the last byte has come.
    entry = posted_entry(request)
    state, item, found = _code_work_for(request, work)
    if request.POST.get("_action") == "run":
        return run_response(request, attempts.run(state, item.exercise.version_id, entry))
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


def run_response(request: Request, submission: Submission) -> HttpResponse:
    """Show the result of a Run or snippet, or a note that waits for it."""
    outcome = outcome_of(submission, submission.result, f"/runs/{submission.pk}/")
    if is_htmx(request):
        return _outcome_part(request, outcome)
    return render(request, "assignments/run.html", {"outcome": outcome})


def free_try(request: Request, submission: int) -> HttpResponse:
    return run_response(request, free_try_for(request.user, submission, address_of(request)))


@repeatable
@require_POST
def cancel_try(request: Request, submission: int) -> HttpResponse:
    submissions.cancel(found := free_try_for(request.user, submission, address_of(request)))
    return run_response(request, found) if is_htmx(request) else redirect("run", submission)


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
        "outcome": attempt_outcome(state, attempt),
        "source": source_of(attempt.submission),
    }
    return render(request, "assignments/submission.html", context)


def submitted_file(request: Request, submission: int) -> HttpResponse:
    entry = _code_attempt_for(request, submission)[1].submission.entry
    if not entry.content:
        raise submissions.Refused("This file was not kept.", 404)
    return attachment(entry.filename, entry.content)


def history(request: Request, work: int) -> HttpResponse:
    return render(request, "assignments/history.html", history_context(*_code_work_for(request, work)))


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


def _outcome_part(request: Request, outcome: dict[str, Any]) -> HttpResponse:
    status = f"status-{outcome['submission'].pk}"
    if outcome["result"] or request.headers.get("HX-Trigger") != status:
        return render(request, "assignments/outcome.html", {"outcome": outcome})
    # Only the words change, so that a press on Cancel is not lost.
    response = render(request, "assignments/waiting.html", {"outcome": outcome})
    response["HX-Retarget"] = f"#{status}"
    return response


def _outcome_response(request: Request, state: StudentState, attempt: Attempt) -> HttpResponse:
    response = _outcome_part(request, attempt_outcome(state, attempt))
    if attempt.verdict:
        # The page then fetches the history, so that the result does not wait for it.
        response["HX-Trigger"] = "graded"
    return response

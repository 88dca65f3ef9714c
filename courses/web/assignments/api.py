"""Submitting and fetching results with a token."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from ninja import File, Form, Router, UploadedFile

from courses.assignments import attempts
from courses.marks.work import open_work
from courses.models import Attempt, Item
from courses.policy.groups import group_of, members_in
from courses.policy.kinds import kind_of
from courses.policy.sections import is_hidden_from
from courses.policy.student_state import StudentState
from courses.policy.visibility import visible_result
from courses.web import downloads
from courses.web.access import assignment_for, attempt_for, free_try_for, item_for, member_in, own_attempt_for
from courses.web.http import address_of
from exercises.folders import digest
from exercises.kinds import Entry
from exercises.models import Submission
from exercises.result_text import result_text
from exercises.submissions import MAX_UPLOAD_MB, Refused, cancel, progress
from grader.results import Result

router = Router()
_NO_RESULT_YET = {"verdict": None, "score": None, "max_score": None, "message": "", "output": ""}


@router.get("/courses/{course}/assignments/{assignment}", summary="Describe an assignment")
def describe(request: Any, course: str, assignment: str) -> dict[str, Any]:
    """Its `due` time and `exercises`: each one's `slug`, the suffixes it `accepts` and its data `files`.

    Group homework also has its `team_size`, and the usernames in your `group`.
    """
    state = member_in(request.auth, course, assignment)
    found = assignment_for(state, assignment)
    exercises = [
        {
            "slug": item.exercise.slug,
            "title": item.exercise.title,
            "accepts": getattr(item.exercise.definition.spec, "suffixes", ()),
            "max_mb": MAX_UPLOAD_MB,
            "files": [*item.exercise.definition.downloads, *item.exercise.definition.given],
        }
        for item in state.outline.items_of(found)
        if not kind_of(found).has_sittings
    ]
    due = state.deadline(found).due
    described: dict[str, Any] = {"title": found.title, "kind": found.kind, "due": due, "exercises": exercises}
    if found.pk in state.outline.grouped:
        group = group_of(state.member, found)
        usernames = list(members_in(group).values_list("user__username", flat=True)) if group else []
        described |= {"team_size": kind_of(found).group_size, "group": usernames}
    return described


@router.get(
    "/courses/{course}/assignments/{assignment}/exercises/{exercise}/files/{path:name}", summary="Fetch data"
)
def fetch(request: Any, course: str, assignment: str, exercise: str, name: str) -> HttpResponseBase:
    """One of the `files` that the assignment's description lists."""
    item = item_for(member_in(request.auth, course, assignment), assignment, exercise)
    return downloads.exercise_file(item.exercise.definition, name)


@router.get(
    "/courses/{course}/assignments/{assignment}/exercises/{exercise}/starter.zip", summary="Fetch the starter"
)
def starter(request: Any, course: str, assignment: str, exercise: str) -> HttpResponseBase:
    """A coding exercise's notebook, with its files and the client that submits it."""
    item = item_for(member_in(request.auth, course, assignment), assignment, exercise)
    return downloads.starter(request, item.exercise.definition, item.url, "zip")


@router.post("/courses/{course}/assignments/{assignment}/exercises/{exercise}/runs")
def run(request: Any, course: str, assignment: str, exercise: str, file: File[UploadedFile]) -> HttpResponse:
    """Try a file on the visible cases, tests or training rows. It costs no attempt."""
    state = member_in(request.auth, course, assignment)
    item = _coding_item(state, assignment, exercise)
    sent = attempts.run(state, item.exercise.version_id, Entry(filename=file.name or "", content=file.read()))
    return JsonResponse(_progress_of(sent, None), status=202)


@router.get("/runs/{int:run}")
def run_result(request: Any, run: int) -> HttpResponse:
    """The run's state and, once it is `done`, its result. It is kept for a few hours."""
    found = free_try_for(request.auth, run, address_of(request))
    return JsonResponse(_progress_of(found, found.result))


@router.post("/courses/{course}/assignments/{assignment}/exercises/{exercise}/submissions")
def submit(
    request: Any,
    course: str,
    assignment: str,
    exercise: str,
    file: File[UploadedFile],
    practice: Form[bool] = False,
    note: Form[str] = "",
    text: bool = False,
) -> HttpResponse:
    """Send code, a notebook or a prediction file. A request that repeats an `Idempotency-Key` counts once."""
    entry = Entry(filename=file.name or "", content=file.read())
    state = member_in(request.auth, course, assignment)
    item = _coding_item(state, assignment, exercise)
    key = request.headers.get("Idempotency-Key", "")
    work = open_work(state.member, item.exercise, item)
    attempt = attempts.submit(
        state, work, entry, key=key and digest(key.encode()), practice=practice, note=note
    )
    return JsonResponse(_described(state, attempt, text), status=202)


@router.get("/submissions/{int:submission}")
def result(request: Any, submission: int, text: bool = False) -> HttpResponse:
    """The submission's state and, once it is `done`, its result. With `text`, that comes in words too."""
    state, attempt = attempt_for(request.auth, submission)
    described = _described(state, attempt, text)
    if "sent_by" in described and is_hidden_from(request.auth, state.course, attempt.sender):
        described["sent_by"] = None
    return JsonResponse(described)


@router.post("/submissions/{int:submission}/cancel", summary="Cancel a submission")
def cancel_submission(request: Any, submission: int) -> HttpResponse:
    """Stop grading it. That costs no attempt unless it has met hidden data. A finished one stays as it is."""
    state, attempt = own_attempt_for(request.auth, submission)
    cancel(attempt.submission)
    return JsonResponse(_described(state, attempt), status=202)


def _coding_item(state: StudentState, assignment: str, exercise: str) -> Item:
    if not (item := item_for(state, assignment, exercise)).exercise.is_code:
        raise Refused("This is a question: answer it on its page.", 400)
    return item


def _described(state: StudentState, attempt: Attempt, text: bool = False) -> dict[str, Any]:
    submission, found = attempt.submission, visible_result(state, attempt)
    described = _progress_of(submission, found) | {"counts": attempt.counts}
    if attempt.work.group_id:
        described["sent_by"] = attempt.sender and attempt.sender.username
    if text and found:
        described["text"] = result_text(submission.filename, found, practice=not attempt.counts)
    return described


def _progress_of(submission: Submission, result: Result | None) -> dict[str, Any]:
    now = progress(submission)
    head = {
        "id": submission.pk,
        "state": now.state,
        "ask_again_ms": now.ask_again_ms,
        "place": now.wait and now.wait.place,
        "wait_seconds": now.wait and now.wait.seconds,
        "received_at": submission.received_at,
    }
    return head | (result.model_dump(mode="json") if result else _NO_RESULT_YET)

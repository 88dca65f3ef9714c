"""Submitting and fetching results with a token."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from ninja import File, Form, Router, UploadedFile

from courses.assignments import attempts
from courses.marks.work import open_work
from courses.models import Attempt
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.policy.visibility import visible_result
from courses.web.access import assignment_for, attempt_for, item_for, member_in
from courses.web.assignments.views import data_file
from exercises.folders import digest
from exercises.kinds import Entry
from exercises.submissions import MAX_UPLOAD_MB, Refused, progress

router = Router()
_NO_RESULT_YET = {"verdict": None, "score": None, "max_score": None, "message": "", "output": ""}


@router.get("/courses/{course}/assignments/{assignment}", summary="Describe an assignment")
def describe(request: Any, course: str, assignment: str) -> dict[str, Any]:
    """Its `due` time and `exercises`: each one's `slug`, the suffixes it `accepts` and its data `files`."""
    state = member_in(request.auth, course, assignment)
    found = assignment_for(state, assignment)
    exercises = [
        {
            "slug": item.exercise.slug,
            "title": item.exercise.title,
            "accepts": getattr(item.exercise.definition.spec, "suffixes", ()),
            "max_mb": MAX_UPLOAD_MB,
            "files": list(item.exercise.definition.downloads),
        }
        for item in state.outline.items_of(found)
        if not kind_of(found).has_sittings
    ]
    due = state.deadline(found).due
    return {"title": found.title, "kind": found.kind, "due": due, "exercises": exercises}


@router.get(
    "/courses/{course}/assignments/{assignment}/exercises/{exercise}/files/{name}", summary="Fetch data"
)
def fetch(request: Any, course: str, assignment: str, exercise: str, name: str) -> HttpResponse:
    """`train.csv` and, where prediction files are taken, `predict.csv` and `sample.csv`."""
    return data_file(item_for(member_in(request.auth, course, assignment), assignment, exercise), name)


@router.post("/courses/{course}/assignments/{assignment}/exercises/{exercise}/submissions")
def submit(
    request: Any,
    course: str,
    assignment: str,
    exercise: str,
    file: File[UploadedFile],
    practice: Form[bool] = False,
) -> HttpResponse:
    """Send code, a notebook or a prediction file. A request that repeats an `Idempotency-Key` counts once."""
    entry = Entry(filename=file.name or "", content=file.read())
    state = member_in(request.auth, course, assignment)
    item = item_for(state, assignment, exercise)
    if not item.exercise.is_code:
        raise Refused("This is a question: answer it on its page.", 400)
    key = request.headers.get("Idempotency-Key", "")
    work = open_work(state.member, item.exercise, item)
    attempt = attempts.submit(state, work, entry, key=key and digest(key.encode()), practice=practice)
    return JsonResponse(_described(state, attempt), status=202)


@router.get("/submissions/{int:submission}")
def result(request: Any, submission: int) -> HttpResponse:
    """The submission's state and, once it is `done`, its result."""
    return JsonResponse(_described(*attempt_for(request.auth, submission)))


def _described(state: StudentState, attempt: Attempt) -> dict[str, Any]:
    found, now = visible_result(state, attempt), progress(attempt.submission)
    head = {
        "id": attempt.pk,
        "state": now.state,
        "ask_again_ms": now.ask_again_ms,
        "received_at": attempt.received_at,
        "counts": attempt.counts,
    }
    return head | (found.model_dump(mode="json") if found else _NO_RESULT_YET)

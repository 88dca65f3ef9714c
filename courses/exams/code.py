"""Code in an exam. It is saved like any answer, and a worker grades what was saved."""

from datetime import datetime

from courses.assignments.drafts import Draft, values_of
from courses.marks.attempt_fields import attempt_fields
from courses.marks.summary import update_summary
from courses.models import Attempt, Work
from courses.models.rows import duplicate
from courses.policy.student_state import StudentState
from exercises.definitions import Definition
from exercises.kinds import Entry
from exercises.models import Submission
from exercises.submissions import receive_code, take_in

NOT_ANSWERED = "No code was written."


def starter_of(definition: Definition) -> str:
    return definition.files.get("starter.py", "")


def source_in(draft: Draft, definition: Definition) -> str:
    """Return what the student's editor holds."""
    return values_of(draft).get("source", starter_of(definition))


def code_entry(draft: Draft, definition: Definition) -> Entry:
    """Return the code to grade. An untouched starter is no answer, even if it would pass some cases."""
    source = source_in(draft, definition)
    is_written = source.strip().splitlines() not in ([], starter_of(definition).strip().splitlines())
    return Entry(filename="editor.py", content=source.encode() if is_written else b"")


def submit_draft(work: Work, draft: Draft, now: datetime) -> Submission:
    """Queue a draft's code for grading. Call this in a transaction."""
    version, entry = work.exercise.version_id, code_entry(draft, work.exercise.definition)
    if refusal := take_in(version, entry):
        message = refusal.message if entry.content else NOT_ANSWERED
        refusal = refusal.model_copy(update={"spends_attempt": True, "message": message})
    return receive_code(work.member.user.owner, version, entry, Submission.Mode.SUBMIT, now, refusal)


def count_submission(state: StudentState, work: Work, submission: Submission) -> None:
    """Make a submission, graded or not yet, the locked work's answer."""
    marks = attempt_fields(submission.result) if submission.result else {}
    Attempt.objects.create(submission=submission, work=work, received_at=state.now, counts=True, **marks)
    update_summary(work)


def hand_in_code(state: StudentState, work: Work, earlier: Attempt | None) -> None:
    """Have a locked work's code graded, unless it is what an `earlier` sitting has a mark for."""
    if not (earlier and _is_unchanged(earlier.submission, work)):
        count_submission(state, work, submit_draft(work, work.draft, state.now))
        return
    submission = duplicate(earlier.submission, received_at=state.now)
    duplicate(earlier, submission_id=submission.pk, work_id=work.pk, received_at=state.now, counts=True)
    update_summary(work)


def is_graded(submission: Submission, work: Work) -> bool:
    """Return whether the submission has a mark by the exercise as it is now."""
    is_current = submission.version_id == work.exercise.version_id
    return is_current and submission.verdict not in ("", "platform_error")


def _is_unchanged(submission: Submission, work: Work) -> bool:
    entry = code_entry(work.draft, work.exercise.definition)
    return is_graded(submission, work) and submission.content == entry.content

"""Submitting code and answers, within deadlines and quotas."""

import re
from dataclasses import replace

from django.db import transaction

from courses.assignments.drafts import save_entry
from courses.competitions.entries import add_entry
from courses.competitions.teams import locked_team
from courses.marks.answers import answers_in, note_answers
from courses.marks.attempt_fields import attempt_fields
from courses.marks.late_penalties import apply_penalty_if_late, require_days_to_spend
from courses.marks.locks import locked
from courses.marks.mended_keys import is_outdated_practice, with_mended_key
from courses.marks.summary import note_submission, update_summary
from courses.models import Attempt, Item, Work
from courses.policy.deadlines import start_of_day
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.policy.times import when
from exercises.grading import grade
from exercises.kinds import Entry
from exercises.models import Submission, definition_of
from exercises.submissions import Refused, receive_answer, receive_code, replace_trials, take_in
from grader.results import Result, Unreadable

_CHANGED = "This question has just been changed. Reload the page to see it."


def submit(
    state: StudentState, work: Work, entry: Entry, *, key: str = "", practice: bool = False, note: str = ""
) -> Attempt:
    """Queue code or a file for grading. `state.now` is the time of receipt."""
    assert work.item_id is not None
    item = state.outline.items[work.item_id]
    entry = _without_tokens(entry)
    refusal = take_in(item.exercise.version_id, entry)
    with transaction.atomic():
        team = locked_team(state, item, work) if kind_of(item.assignment).has_teams else None
        work = locked(work, state.member)
        if repeated := _repeated(work, key):
            return repeated
        counts = state.may_earn(item, work)
        if counts:
            _require_quota(state, item, work)
        elif state.has_closed(item.assignment) and not practice:
            how = "reload the page, or add --practice to the command"
            raise Refused(f"{_closed(state, item)} You can still submit for practice: {how}.")
        owner, version = (team or state.member.user).owner, item.exercise.version_id
        mode, marks = Submission.Mode.SUBMIT, attempt_fields(refusal) if refusal else {}
        submission = receive_code(owner, version, entry, mode, state.now, refusal, in_order=bool(team))
        attempt = Attempt.objects.create(
            submission=submission, work=work, received_at=state.now, counts=counts, key=key, **marks
        )
        note_submission(work, state.now, counts=counts and not (team or refusal))
        if not refusal:
            replace_trials(state.member.user.owner, version)
            if team:
                add_entry(team, attempt, note)
    return attempt


def run(state: StudentState, version: str | None, entry: Entry) -> Submission:
    """Queue a free run of an exercise or, with no version, of a lesson's snippet."""
    mode = Submission.Mode.RUN if version else Submission.Mode.SNIPPET
    entry = _without_tokens(entry)
    owner, refusal = state.member.user.owner, take_in(version, entry)
    with transaction.atomic():
        replace_trials(owner)
        return receive_code(owner, version, entry, mode, state.now, refusal)


def _without_tokens(entry: Entry) -> Entry:
    """Return the file with any API token blanked, since staff and teammates can read what is sent."""
    return replace(entry, content=re.sub(rb"fw_[\w-]{43}(?![\w-])", b"fw_removed", entry.content))


def answer(state: StudentState, work: Work, entry: Entry) -> Attempt:
    """Mark an answer to a question. One that cannot be read raises `Unreadable` and costs nothing."""
    item = state.outline.items[work.item_id] if work.item_id else None
    if item and kind_of(item.assignment).has_sittings:
        raise Refused("An exam's answers are saved as you type and handed in together.")
    if is_outdated_practice(work):
        if not (mended := with_mended_key(work)):
            raise Refused(_CHANGED, 409)
        work = mended
    if (variant := work.variant) is None:
        raise Refused("This question is still being prepared. Try again in a moment.", 409)
    result = grade(definition_of(variant.version_id), variant.question, entry)
    if result.verdict == "invalid":
        raise Unreadable(result.message)
    with transaction.atomic():
        work = locked(work, state.member)
        if work.variant_id != variant.pk:
            raise Refused(_CHANGED, 409)
        last = latest_attempt(work) if work.used else None
        # The same answer twice, as from a double click, counts once.
        if last and last.submission.fields == entry.fields:
            return last
        if work.closed_at:
            raise Refused("You have seen this question's solution, so it takes no more answers.")
        if item:
            if state.has_closed(item.assignment):
                raise Refused(_closed(state, item))
            _require_quota(state, item, work)
        save_entry(work, entry)
        # Mastery in practice goes by the first try.
        return record_answer(state, work, entry, result, counts=bool(item) or not last)


def record_answer(state: StudentState, work: Work, entry: Entry, result: Result, *, counts: bool) -> Attempt:
    assert work.variant is not None
    submission = receive_answer(state.member.user.owner, work.variant, entry, result, state.now)
    attempt = Attempt.objects.create(
        submission=submission, work=work, received_at=state.now, counts=counts, **attempt_fields(result)
    )
    if counts:
        if answers := answers_in(submission, result):
            note_answers(work, attempt.pk, definition_of(submission.version_id), answers)
        update_summary(work)
        apply_penalty_if_late(work, state.now)
    return attempt


def latest_attempt(work: Work) -> Attempt | None:
    if attempt := Attempt.objects.filter(work=work).select_related("submission").last():
        attempt.work = work
    return attempt


def used_today(state: StudentState, work: Work) -> int:
    since = start_of_day(state.now, state.course.zone)
    shared = kind_of(state.outline.items[work.item_id or 0].assignment).has_teams
    attempts = Attempt.objects.filter(team_entry__team__seats__work=work) if shared else work.attempts
    return attempts.filter(counts=True, spent=True, received_at__gte=since).count()


def _repeated(work: Work, key: str) -> Attempt | None:
    attempts = work.attempts.filter(key=key).exclude(verdict__in=("platform_error", "cancelled"))
    return attempts.first() if key else None


def _require_quota(state: StudentState, item: Item, work: Work) -> None:
    require_days_to_spend(state, item.assignment)
    if state.attempts_left(item, work) == 0:
        waiting = " One that is still being graded comes back if it cannot be read." if work.pending else ""
        raise Refused(f"You have no attempts left.{waiting}", 429)
    daily = kind_of(item.assignment).submissions_per_day
    if daily and used_today(state, work) >= daily:
        raise Refused(
            f"You have used today's {daily} submissions. More come at midnight, {state.course.timezone}.",
            429,
        )


def _closed(state: StudentState, item: Item) -> str:
    return f"The deadline passed on {when(state.deadline(item.assignment).last, state.course)}."

"""What the templates of a coding exercise are given: its task, a student's history, and an outcome."""

import secrets
from typing import Any

from django.db.models import Window
from django.db.models.functions import RowNumber

from courses.assignments import attempts
from courses.assignments.drafts import draft_entry
from courses.competitions.entries import recent_entries
from courses.models import Attempt, Item, Work
from courses.policy.groups import senders_of
from courses.policy.hand_marks import QuestionMark, question_marks
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.policy.visibility import visible_result
from exercises import submissions
from exercises.definitions import Definition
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


def task_context(definition: Definition, page_url: str) -> dict[str, Any]:
    """Return what a coding exercise's page says to everyone."""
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


def work_context(state: StudentState, item: Item, work: Work) -> dict[str, Any]:
    """Return the task, with one student's draft, history and latest result."""
    definition = item.exercise.definition
    context = task_context(definition, item.url) | history_context(state, item, work)
    entry = Entry({"source": draft_entry(work).fields.get("source", context["starter"])})
    context |= {"editor": definition.kind.form(definition.spec, entry, "code"), "nonce": secrets.token_hex(8)}
    shown = work.final_id if context["holdout_open"] else next((row.pk for row in context["attempts"]), None)
    if shown:
        # In a competition it can be a teammate's.
        attempt = (
            Attempt.objects.select_related("submission", "work").defer("submission__small_file").get(pk=shown)
        )
        context["outcome"] = attempt_outcome(state, attempt)
    return context


def history_context(state: StudentState, item: Item, work: Work) -> dict[str, Any]:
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


def _recent(item: Item, work: Work) -> dict[str, Any]:
    """Return the latest attempts and the final one, numbered from the student's first."""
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


def _written_marks(item: Item, work: Work) -> list[QuestionMark]:
    """Return the questions that are marked by hand, and those whose mark staff have adjusted."""
    marks = question_marks(item, work) if work.has_answers else []
    return [mark for mark in marks if mark.marked or not mark.question.automatic]


def attempt_outcome(state: StudentState, attempt: Attempt) -> dict[str, Any]:
    outcome = outcome_of(attempt.submission, visible_result(state, attempt), f"/submissions/{attempt.pk}/")
    if result := outcome["result"]:
        outcome["kept"] = attempt.factor * (result.shown_score or 0)
    return outcome | {"attempt": attempt, "course": state.course, "sender": attempt.sender_id}


def outcome_of(submission: Submission, result: Result | None, url: str) -> dict[str, Any]:
    outcome: dict[str, Any] = {"submission": submission, "result": result, "url": url}
    if result is None:
        outcome["progress"] = submissions.progress(submission)
    if submission.version_id:
        definition = definition_of(submission.version_id)
        outcome["is_upload"] = not definition.kind.runs_code
        outcome["report"] = result and definition.kind.explain(definition.spec, result)
    return outcome


def source_of(submission: Submission) -> str:
    runs_code = definition_of(submission.version_id).kind.runs_code
    if not (runs_code and submission.filename.lower().endswith(CODE_SUFFIXES)):
        return ""
    try:
        return read_program(submission.filename, submission.entry.content).text
    except Unreadable:
        return submission.entry.content[:100_000].decode(errors="replace")

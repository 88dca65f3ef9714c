"""Exporting one person's data as a zip. It holds only what they may see, whoever asks for it."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from allauth.socialaccount.models import SocialAccount
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils.text import get_valid_filename

from courses.models import Assignment, Attempt, User
from courses.models.exams import LateAnswer
from courses.models.marking import Answer, RegradeRequest
from courses.policy.groups import works_of
from courses.policy.hand_marks import shows_question_marks
from courses.policy.record_visibility import as_its_student_sees, listed
from courses.policy.student_state import StudentState
from courses.policy.visibility import visible_result
from exercises.models import Submission
from grader.results import Result

# A path in the zip, and bytes or what to write as JSON.
Files = Iterator[tuple[str, Any]]


def export_person(user: User) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115 (the response that sends it closes it)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in _files(user):
            if not isinstance(content, bytes):
                content = json.dumps(content, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
            archive.writestr(path, content)
    file.seek(0)
    return file


def _files(user: User) -> Files:
    yield "account.json", _account(user)
    for member in user.memberships.select_related("course"):
        state, folder = StudentState(member), f"courses/{member.course.slug}"
        yield f"{folder}/course.json", _place(state)
        attempts = Attempt.objects.filter(work__in=works_of(member)).order_by("pk")
        attempts = attempts.select_related("submission", "work__exercise", "work__item__assignment")
        for attempt in attempts.defer("submission__predictions").iterator(chunk_size=5):
            yield from _attempt(state, attempt, f"{folder}/submissions/{attempt.pk}")
    for run in Submission.objects.filter(owner=user.owner).exclude(mode=Submission.Mode.SUBMIT).iterator(5):
        yield from _submission(run, run.result, f"runs/{run.pk}", {})


def _account(user: User) -> dict[str, Any]:
    return {
        **{name: getattr(user, name) for name in ("username", "name", "email", "date_joined", "last_login")},
        "administrator": user.is_superuser,
        "may_create_courses": user.has_perm("courses.add_course"),
        "also_known_as": list(user.aliases.values_list("handle", flat=True)),
        "lms_accounts": list(user.lms_accounts.values("issuer", "subject")),
        "changes": list(user.account_changes.order_by("pk").values("what", "made_at", "drafts")),
        "api_tokens_made_at": list(user.tokens.values_list("made_at", flat=True)),
        "api_token_names": list(user.tokens.values_list("name", flat=True)),
        "unsaved_edits": list(user.page_drafts.values("path", "draft")),
        "campus": list(SocialAccount.objects.filter(user=user).values_list("extra_data", flat=True)),
    }


def _place(state: StudentState) -> dict[str, Any]:
    member = state.member
    worked_on = {item.assignment_id for pk, item in state.outline.items.items() if pk in state.works}
    assignments = [
        assignment
        for assignment in state.outline.assignments.values()
        if state.can_see(assignment) and (assignment.pk in worked_on or not member.guest)
    ]
    slug = Coalesce("team__homework__slug", "team__contest__item__assignment__slug")
    teams = member.seats.values_list(slug, "team__name")
    return {
        "title": state.course.title,
        **{name: getattr(member, name) for name in ("role", "section", "extra_time", "dropped", "guest")},
        "on_rosters_as": member.identity,
        "lessons_finished": list(member.finished_lessons.values_list("lesson__slug", flat=True)),
        "marks": {assignment.slug: _mark(state, assignment) for assignment in assignments},
        "changes_to_marks": [
            {"assignment": change.assignment and change.assignment.slug}
            | {name: getattr(change, name) for name in ("what", "reason", "before", "after", "made_at")}
            for change in as_its_student_sees(state, listed(member.changes.all()))
        ],
        "extensions": list(member.extensions.values("assignment__slug", "due", "granted_at")),
        "exams_sat": list(
            member.sittings.values("assignment__slug", "started_at", "ends_at", "handed_in_at")
        ),
        "sittings_replaced": list(
            member.replaced_sittings.values("assignment__slug", "started_at", "handed_in_at")
        ),
        "exempt_from_exam_rooms": list(member.room_exemptions.values_list("exam__slug", flat=True)),
        "teams": dict(teams),
        **_hand_marks(state),
        "late_exam_answers": list(
            LateAnswer.objects.filter(work__member=member).values(
                "work__exercise__slug", "draft", "typed_at", "received_at", "accepted_at", "declined_at"
            )
        ),
        "drafts": list(works_of(member).exclude(draft={}).values("exercise__slug", "draft")),
    }


def _hand_marks(state: StudentState) -> dict[str, Any]:
    """Return the hand marks that the student may see, and their regrade requests."""
    items = [key for key, item in state.outline.items.items() if shows_question_marks(state, item.assignment)]
    answers = Answer.objects.filter(work__in=works_of(state.member), work__item__in=items)
    marked = answers.with_standing().filter(Q(is_out=True))
    requests = RegradeRequest.objects.filter(answer__in=answers)
    return {
        "hand_marks": list(marked.values("attempt", "question", "share", "ticks", "comment", "marked_at")),
        "regrade_requests": list(
            requests.values("answer__attempt", "answer__question", "text", "asked_at", "reply", "replied_at")
        ),
    }


def _mark(state: StudentState, assignment: Assignment) -> dict[str, Any]:
    points = state.student_mark(assignment)
    override = points.override and {"excused": points.override.excused, "reason": points.override.reason}
    return asdict(points) | {"override": override}


def _attempt(state: StudentState, attempt: Attempt, folder: str) -> Files:
    work = attempt.work
    if item := state.outline.items.get(work.item_id or 0):
        is_offered = state.can_see(item.assignment)
    else:
        # Work that was withdrawn, or a sitting that was replaced, has no rules left to say whether its result
        # may be shown.
        is_offered = work.item_id is None and not work.replaced_sittings.exists()
    about = {
        "assignment": work.item and work.item.assignment.slug,
        "exercise": work.exercise.slug,
        "counts": attempt.counts,
        "sent_by_you": attempt.sender_id == state.member.user_id,
    }
    yield from _submission(
        attempt.submission, visible_result(state, attempt) if is_offered else None, folder, about
    )


def _submission(submission: Submission, result: Result | None, folder: str, about: dict[str, Any]) -> Files:
    sent = {
        "received_at": submission.received_at,
        "filename": submission.filename,
        "answer": submission.fields,
    }
    yield f"{folder}/submission.json", about | sent | {"result": result and result.model_dump(mode="json")}
    if content := submission.content:
        yield (
            f"{folder}/{get_valid_filename(f'sent-{submission.filename[-100:]}')}",
            content,
        )

"""Saves drafts as people type, and keeps their tabs and devices in step. `drafts.js` is the other side."""

import time
from typing import Annotated, Any

from django.db import transaction
from django.http import Http404, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST
from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from courses.assignments import drafts
from courses.assignments.drafts import Draft, FieldChange, FieldChanges
from courses.exams import code, late_answers, room, sittings
from courses.marks.locks import locked
from courses.models import Item, Sitting, User, Work
from courses.policy.groups import shared_work
from courses.policy.kinds import kind_of
from courses.policy.outline import outline_of
from courses.web.access import member_behind, state_for_work, works_for
from courses.web.http import Request, address_of
from exercises.models import definition_of
from exercises.submissions import Refused
from grader.results import Unreadable

# A draft is named by its work's id, or by the path of its page.
_Id = Annotated[str, StringConstraints(pattern=r"^([0-9]{1,18}|/[^\x00]*)$", max_length=500)]
_Name = Annotated[str, StringConstraints(pattern=r"^[^\x00]{1,100}$")]
_SENT: TypeAdapter[dict[str, dict[str, FieldChange]]] = TypeAdapter(
    Annotated[dict[_Id, dict[_Name, FieldChange]], Field(max_length=500)]
)

Reply = dict[str, Any]


@require_POST
def sync(request: Request) -> HttpResponse:
    """Take the changes to each draft, and answer with the draft as it now stands."""
    try:
        sent = _SENT.validate_json(request.body)
    except ValidationError:
        raise Refused("This draft could not be read.", 400) from None
    found = works_for(request.user).select_related("variant").filter(pk__in=list(filter(str.isdecimal, sent)))
    works = {str(work.pk): work for work in found}
    replies: dict[str, Reply] = {}
    for name, changes in sent.items():
        try:
            if name in works:
                replies[name] = _sync_work(request.user, works[name], changes, address_of(request))
            elif name.startswith("/"):
                replies[name] = _sync_page(request.user, name, changes)
        except (Refused, Http404) as error:
            replies[name] = {"refused": str(error) or "This exercise is no longer in the course."}
    return JsonResponse({"now": time.time(), "works": replies})


def discard_page_draft(request: Request) -> None:
    """Delete the draft of the form that this request has saved."""
    request.user.page_drafts.filter(path=request.path).delete()


def _reply(draft: Draft, conflicts: list[str]) -> Reply:
    return {
        "fields": drafts.values_of(draft),
        "revisions": drafts.revisions_of(draft),
        "conflicts": conflicts,
    }


def _sync_page(user: User, path: str, changes: FieldChanges) -> Reply:
    if not changes:
        return _reply(drafts.page_draft(user, path), [])
    return _reply(*drafts.save_page_draft(user, path, changes))


def _sync_work(user: User, work: Work, changes: FieldChanges, address: str) -> Reply:
    member, work = member_behind(user, work), shared_work(work)
    item = outline_of(member.course).items.get(work.item_id or 0)
    exam = item.assignment if item and kind_of(item.assignment).has_sittings else None
    conflicts, in_room = [], not exam or room.is_admitted(member, exam, address)
    if changes or not in_room:
        state = state_for_work(work, member)
        # Under the lock, so that a save and the hand-in cannot cross.
        with transaction.atomic():
            work = locked(work, member)
            sitting = exam and Sitting.objects.filter(member=state.member, assignment=exam).first()
            if sitting and not sittings.is_running(sitting, state.now):
                is_late = late_answers.keep(state, sitting, work, changes, in_room=in_room)
                return _reply(work.draft, []) | {"late": is_late}
            if exam and not in_room:
                raise room.refusal(exam, address)
            conflicts = drafts.save_draft(work, changes)
    return _reply(work.draft, conflicts) | {
        "unreadable": _why_unreadable(work, item) if exam and item else ""
    }


def _why_unreadable(work: Work, item: Item) -> str:
    """Return why an exam answer cannot be read, so that the student hears of it while there is time."""
    definition = item.exercise.definition
    try:
        if work.variant and (entry := drafts.draft_entry(work)).fields:
            definition_of(work.variant.version_id).kind.parse(work.variant.question, entry)
        elif item.exercise.is_code and (entry := code.code_entry(work.draft, definition)).content:
            definition.kind.parse(definition.spec, entry)
    except Unreadable as error:
        return str(error)
    return ""

"""Saving as students type, and keeping their devices in step."""

import time
from typing import Annotated, Any

from django.db import transaction
from django.http import Http404, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST
from pydantic import Field, FiniteFloat, StringConstraints, TypeAdapter, ValidationError

from courses.assignments.drafts import draft_entry, save_draft
from courses.exams.sittings import require_running
from courses.marks.locks import locked
from courses.models import Work
from courses.policy.kinds import kind_of
from courses.policy.outline import outline_of
from courses.web.access import state_for_work, works_for
from courses.web.http import Request
from exercises.models import definition_of
from exercises.submissions import Refused
from grader.results import Unreadable

# A field's name, with its value and when it was typed, in seconds on the server's clock.
Changes = dict[Annotated[str, StringConstraints(pattern=r"^[^\x00]{1,100}$")], tuple[str, FiniteFloat]]
_BY_WORK: TypeAdapter[dict[int, Changes]] = TypeAdapter(
    Annotated[dict[Annotated[int, Field(ge=0, lt=2**63)], Changes], Field(max_length=500)]
)


@require_POST
def sync(request: Request) -> HttpResponse:
    """Take each work's changes, and answer with its draft as it now stands."""
    try:
        changes = _BY_WORK.validate_json(request.body)
    except ValidationError:
        raise Refused("This draft could not be read.", 400) from None
    replies: dict[int, dict[str, Any]] = {}
    for work in works_for(request.user).select_related("variant").filter(pk__in=list(changes)):
        try:
            saved = _saved(work, changes[work.pk]) if changes[work.pk] else work
            fields = {name: value for name, (value, _) in saved.draft.items()}
            replies[work.pk] = {"fields": fields, "unreadable": _unreadable(saved)}
        except (Refused, Http404) as error:
            replies[work.pk] = {"refused": str(error) or "This exercise is no longer in the course."}
    return JsonResponse({"now": time.time(), "works": replies})


def _unreadable(work: Work) -> str:
    """An exam has no second try, so a student hears while there is time that an answer cannot be read."""
    item = outline_of(work.member.course).items.get(work.item_id or 0)
    if (
        item
        and kind_of(item.assignment).has_sittings
        and (entry := draft_entry(work)).fields
        and work.variant
    ):
        try:
            definition_of(work.variant.version_id).kind.parse(work.variant.question, entry)
        except Unreadable as error:
            return str(error)
    return ""


def _saved(work: Work, changes: Changes) -> Work:
    state = state_for_work(work)
    with transaction.atomic():
        work = locked(work)
        if work.item and kind_of(work.item.assignment).has_sittings:
            require_running(state, work.item.assignment)
        save_draft(
            work,
            {name: value for name, (value, _) in changes.items()},
            {n: at for n, (_, at) in changes.items()},
        )
    return work

"""Asking staff to confirm an action, on a page that shows whose marks and access it moves."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from courses.marks.previews import Action, run_if_confirmed
from courses.policy.sections import is_limited, visible_members
from courses.policy.student_state import StudentState
from courses.web.http import Request

CONFIRMED = "_confirmed"
GO_BACK = "_back"
_NOT_SENT_AGAIN = ("csrfmiddlewaretoken", "_once", CONFIRMED, GO_BACK)


def confirmation(
    request: Request, state: StudentState, action: Action, verb: str, cancel: str = ""
) -> HttpResponse | None:
    """Do the action and return None or, if its effects have yet to be confirmed, return the page that asks.

    `verb` says what the action does, as on a button. `cancel` is the address to leave by. With none, the
    page offers to go back to the form as it was filled in: see `is_submitted`.
    """
    if not (preview := run_if_confirmed(action, request.POST.get(CONFIRMED))):
        return None
    if is_limited(state.member):
        preview = preview.naming_only(
            {*visible_members(state.member).values_list("user__username", flat=True)}
        )
    context = {
        "state": state,
        "preview": preview,
        "verb": verb,
        "cancel": cancel,
        "is_outdated": CONFIRMED in request.POST,
        "fields": [
            (name, value)
            for name, values in request.POST.lists()
            if name not in _NOT_SENT_AGAIN
            for value in values
        ],
    }
    return render(request, "marks/confirm.html", context)


def is_submitted(request: Request, form: forms.Form) -> bool:
    """Return whether the form is valid, and was not sent only to be shown again."""
    return form.is_valid() and GO_BACK not in request.POST

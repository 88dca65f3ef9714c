"""Refuses a form whose page showed a state that has since changed.

The template puts `{% shown a b %}` in the form, and the view calls `require_shown(request, reason, a, b)`
with the values as they are now, under the lock that it changes them with.
"""

import json

from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from exercises.submissions import Refused

FIELD = "_shown"


def fingerprint(*values: object) -> str:
    """Return a digest of plain values that gives none of them away."""
    return salted_hmac(__name__, json.dumps(values, default=str, sort_keys=True)).hexdigest()


def require_shown(request: HttpRequest, reason: str, *values: object) -> None:
    """Raise `Refused` unless the form's page showed these values. `reason` says what has changed."""
    if FIELD in request.POST and request.POST[FIELD] != fingerprint(*values):
        raise Refused(f"{reason} Nothing was done. Look at the page again before you decide.", 409)

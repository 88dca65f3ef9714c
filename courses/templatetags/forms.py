"""Tags by which a form names the state that its page showed, and its draft."""

import json
from typing import Any

from django import template
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString

from courses.assignments import drafts
from courses.assignments.drafts import revisions_of, values_of
from courses.models import Work
from courses.web.shown import FIELD, fingerprint

register = template.Library()


@register.simple_tag
def shown(*values: object) -> SafeString:
    """Return the field that `require_shown` checks."""
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, fingerprint(*values))


@register.simple_tag
def draft(work: Work) -> SafeString:
    """Return the attributes of a form whose fields are the work's draft."""
    return format_html('data-draft="{}" data-revisions="{}"', work.pk, json.dumps(revisions_of(work.draft)))


@register.simple_tag(takes_context=True)
def page_draft(context: Any) -> SafeString:
    """Return the attributes of a form that is kept whole until its view calls `discard_page_draft`."""
    request = context["request"]
    stored = drafts.page_draft(request.user, request.path)
    attributes = {"data-draft": request.path, "data-revisions": json.dumps(revisions_of(stored))}
    if request.method == "POST":
        # The page shows what was just sent, which is newer than the draft.
        return flatatt(attributes | {"data-posted": True})
    return flatatt(attributes | {"data-kept": json.dumps(values_of(stored))})

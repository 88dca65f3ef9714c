"""The hidden fields by which a form names the state that its page showed, and its draft."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from courses.web.shown import FIELD, fingerprint

register = template.Library()


@register.simple_tag
def shown(*values: object) -> SafeString:
    """Return the field that `require_shown` checks."""
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, fingerprint(*values))

"""A preview's long lists, written in Python because a template's loop is slow over a whole class."""

from collections.abc import Iterable, Sequence

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from courses.marks.previews import Preview

register = template.Library()


@register.filter
def mark_rows(preview: Preview) -> SafeString:
    return format_html_join(
        "",
        '<tr class="{}"><th scope="row">{} <small>{}</small></th>'
        '<td class="right">{}</td><td class="right">{}</td></tr>',
        (
            ("falls" * row["falls"], row["name"], row["title"], row["mark"], row["total"] or "Same")
            for row in preview.marks
        ),
    )


@register.filter
def names(people: Iterable[Sequence[str]]) -> str:
    return ", ".join(name for _, name in people)

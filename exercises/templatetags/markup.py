from django import template

from exercises import markup
from grader.results import rounded

register = template.Library()
register.filter("markdown", markup.block)
register.filter("markdown_inline", markup.inline)
register.filter("python", markup.highlighted)


@register.filter
def points(value: float | None) -> str:
    """Format points to two decimals at most, with no trailing zeros."""
    return "–" if value is None else f"{rounded(value):.2f}".rstrip("0").rstrip(".")


@register.filter
def times(share: float, whole: float) -> float:
    return share * whole

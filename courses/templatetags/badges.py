from django import template
from django.utils.safestring import SafeString, mark_safe

from courses.policy.student_state import Points
from exercises.templatetags.markup import points as shown

register = template.Library()


@register.filter
def badge(points: Points) -> SafeString:
    """Render a mark's badge. A course's page has dozens, and an included template costs ten times as much."""
    if points.override and points.override.excused:
        tone, text = "", "Excused"
    elif points.earned is None:
        tone, text = "", f"{shown(points.out_of)} point{'s' * (points.out_of != 1)}"
    else:
        tone = " accent" if points.provisional else " good" if points.earned >= points.out_of else " warn"
        text = f"{shown(points.earned)} / {shown(points.out_of)}{' so far' * points.provisional}"
    return mark_safe(f'<span class="badge{tone}">{text}</span>')

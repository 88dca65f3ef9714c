from django import template
from django.utils.html import format_html

from courses.policy.student_state import Standing

register = template.Library()


@register.simple_tag
def taught_in(standing: Standing, topic: str) -> str:
    """A link to the lesson whose title is this topic, if there is one."""
    for lesson in standing.outline.lessons.values():
        if lesson.title == topic:
            link = format_html('<a href="{}">lesson {}: {}</a>', lesson.url, lesson.position + 1, topic)
            return format_html('<p class="small muted">Read about this in {}.</p>', link)
    return ""

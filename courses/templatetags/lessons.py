from django import template
from django.utils.html import format_html

from courses.policy.student_state import StudentState

register = template.Library()


@register.simple_tag
def taught_in(state: StudentState, topic: str) -> str:
    """Render a link to the lesson whose title is this topic, if there is one."""
    for lesson in state.outline.lessons.values():
        if lesson.title == topic:
            link = format_html('<a href="{}">lesson {}: {}</a>', lesson.url, lesson.position + 1, topic)
            return format_html('<p class="small muted">Read about this in {}.</p>', link)
    return ""

from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()

# Each tab's folder under the course, and its label.
STUDENTS = {"": "Overview", "practice/": "Practice", "marks/": "Marks", "search/": "Search"}
STAFF = {
    "": "Overview",
    "practice/": "Practice",
    "search/": "Search",
    "gradebook/": "Gradebook",
    "insight/": "Insight",
    "people/": "People",
    "edit/": "Edit",
}


@register.simple_tag(takes_context=True)
def course_tabs(context: Any) -> SafeString:
    request, member = context["request"], context["state"].member
    # Only staff are ever shown a page with someone else's state.
    tabs = STAFF if member.is_staff or member.user_id != request.user.pk else STUDENTS
    home = f"/courses/{member.course.slug}/"
    here = "".join(request.path.removeprefix(home).partition("/")[:2])
    links = ((home + path, "page" if path == here else "false", label) for path, label in tabs.items())
    return format_html(
        '<nav class="tabs" aria-label="Course">{}</nav>',
        format_html_join("", '<a href="{}" aria-current="{}">{}</a>', links),
    )

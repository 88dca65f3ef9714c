"""Answers that staff mark by hand, as the marker sees them."""

from typing import Any

from django import template

from courses.web.answers.rendering import rendered_answer
from exercises.models import Submission, definition_of
from exercises.renditions import answer_titles

register = template.Library()
register.simple_tag(rendered_answer)


@register.inclusion_tag("answers/as_marked.html")
def as_marked(submission: Submission) -> dict[str, Any]:
    """Show a student what the marker sees of a notebook or an upload that has been graded."""
    questions = answer_titles(definition_of(submission.version_id))
    return {"submission": submission, "questions": questions.items()}

"""Renders an essay, a notebook's written answer or an upload, the same for its marker and its student."""

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from exercises import renditions, student_markup
from exercises.kinds.questions.fields import ANSWER
from exercises.models import Submission
from exercises.notebook_display import Block
from exercises.renditions import Section


def rendered_answer(submission: Submission, question: str = "") -> SafeString:
    """Return the answer as HTML that can run nothing. `question` names a notebook's written question."""
    if submission.variant_id:
        return rendered_essay(submission.fields.get(ANSWER, ""))
    context = {
        "sections": renditions.sections_of(submission, question),
        "pictures": reverse("answer-picture", args=[submission.pk, "-"]).removesuffix("-"),
        "download": submission if submission.mode == Submission.Mode.SUBMIT and not question else None,
    }
    return render_to_string("answers/answer.html", context)


def rendered_essay(text: str) -> SafeString:
    block = Block(html=student_markup.essay_text(text)) if text.strip() else Block(note="Left empty.")
    return render_to_string("answers/answer.html", {"sections": [Section(blocks=[block])]})

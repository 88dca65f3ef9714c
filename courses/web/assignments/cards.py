"""A question as a card, the same in a lesson, in homework and in practice."""

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courses.assignments.attempts import latest_attempt
from courses.assignments.closing import may_see_key
from courses.assignments.drafts import draft_entry
from courses.models import Attempt, Work
from courses.policy.student_state import StudentState
from courses.policy.visibility import visible_result
from exercises.models import Version, definition_of


def question_card(
    request: HttpRequest,
    state: StudentState,
    work: Work,
    *,
    last: Attempt | None = None,
    unreadable: str = "",
    focus: bool = False,
) -> SafeString:
    """Render a question's card. `last` is the latest attempt, if the caller has it at hand."""
    context = {"work": work, "csrf_token": get_token(request), "unreadable": unreadable, "focus": focus}
    if work.variant is None:
        context["fault"] = Version.objects.filter(pk=work.exercise.version_id).exclude(fault="").exists()
        return render_to_string("assignments/preparing.html", context)
    item = state.outline.items[work.item_id] if work.item_id else None
    kind, question, entry = (
        definition_of(work.variant.version_id).kind,
        work.variant.question,
        draft_entry(work),
    )
    last = last or (latest_attempt(work) if work.used else None)
    result = visible_result(state, last) if last else None
    # A hand mark is in the result, and not in the attempt.
    by_hand = work.has_answers and result and result.max_score
    solved = result.score == result.max_score if result and by_hand else bool(last and last.share == 1)
    left = item and state.attempts_left(item, work)
    active = not (solved or work.closed_at) and (not item or (state.may_earn(item, work) and left != 0))
    # Someone with full marks knows the key already, unless a regrade or staff gave those to a wrong answer.
    protected = bool(last and last.regraded_to is not None)
    is_wrong = protected or bool(last and last.share is not None and last.share < 1)
    knows_key = solved and not is_wrong and (not item or item.assignment.rules.show_answers == "after_due")
    explained = work.closed_at or knows_key
    # Marks beside fields that have since been edited would mislead.
    current = last and entry.fields == last.submission.fields
    context |= {
        "item": item,
        "form": kind.form(question, entry, f"w{work.pk}", result if current else None),
        "result": result if current or not active else None,
        "solved": solved,
        "active": active,
        "left": left,
        "best": item and work.share is not None and work.share * item.exercise.points,
        "protected": protected,
        "best_is_earlier": last and work.final_id != last.pk,
        "explanation": kind.explain(question, result) if explained else "",
        "may_reveal": not explained and (last or not active) and may_see_key(state, work),
    }
    return render_to_string("assignments/question.html", context)

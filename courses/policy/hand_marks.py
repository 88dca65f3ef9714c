"""Which hand mark counts, what its student sees of it, and until when they can dispute it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from courses.models import Assignment, Attempt, Item, Work
from courses.models.marking import Answer, HandMarkRelease, RegradeRequest
from courses.policy.kinds import kind_of
from courses.policy.questions import (
    Question,
    automatic_mark,
    is_locked,
    judged_attempts,
    questions_of,
    whole_digest,
)
from courses.policy.student_state import StudentState
from courses.spec.course import in_zone
from exercises.kinds.questions.fields import ANSWER
from exercises.templatetags.markup import points
from grader.results import Mark, Result


def released_at(assignment: Assignment) -> datetime | None:
    """Return when the assignment's hand marks went out, if they have."""
    return HandMarkRelease.objects.filter(pk=assignment.pk).values_list("released_at", flat=True).first()


def after_penalty(answer: Answer) -> float:
    return (answer.share or 0) * answer.factor


def best_of(marked: Iterable[Answer]) -> Answer | None:
    return max(marked, key=lambda answer: (after_penalty(answer), answer.last_sent), default=None)


def adjustment_among(marked: list[Answer], digest: str, automatic: float) -> Answer | None:
    """Return the hand mark that takes the place of the automatic mark of the answer with this digest.

    A mark on that very answer always does. One on an earlier answer does only while it is better.
    """
    best = best_of(marked)
    if best and (after_penalty(best) > automatic or any(answer.digest == digest for answer in marked)):
        return best
    return None


def signed(amount: float) -> str:
    return f"{'−' if amount < 0 else '+'}{points(abs(amount))}" if amount else "0"


def feedback_on(answer: Answer) -> str:
    """Return the ticked items and the comment, as Markdown."""
    ticks = (f"- {t['text']}" + (f" ({signed(t['points'])})" if t["points"] else "") for t in answer.ticks)
    return "\n\n".join(filter(None, ["\n".join(ticks), answer.comment]))


def with_hand_mark(attempt: Attempt, result: Result, *, held_too: bool = False) -> Result:
    """Return the result with the hand mark that its whole answer has, if that is out."""
    if not attempt.work.has_answers:
        return result
    marked = attempt.work.answers.with_standing().filter(question="", share__isnull=False)
    digest = whole_digest(attempt.submission)
    answer = marked.filter(digest=digest).first()
    if not (answer and answer.share is not None and (answer.is_out or held_too)):
        return result
    score = answer.share * result.max_score
    if not answer.automatic:
        mark = Mark(field=ANSWER, share=answer.share, feedback=feedback_on(answer))
        return result.model_copy(update={"score": score, "message": "", "marks": [mark]})
    note = f"Staff gave this {points(score)} of {points(result.max_score)}, in place of its automatic mark."
    return result.model_copy(update={"score": score, "notes": [note, *result.notes]})


@dataclass
class QuestionMark:
    """How one question of one work stands."""

    question: Question
    # The answer whose hand mark counts, and an answer that waits for a mark.
    marked: Answer | None = None
    waiting: Answer | None = None
    # For an automatic question, the attempt that was judged and the share that it got.
    attempt: Attempt | None = None
    automatic_share: float | None = None
    requests: tuple[RegradeRequest, ...] = ()
    # It has had its one request.
    is_disputed: bool = False

    @property
    def share(self) -> float | None:
        return self.marked.share if self.marked else self.automatic_share


def question_marks(item: Item, work: Work, *, held_too: bool = False) -> list[QuestionMark]:
    """Return each question's mark as its student sees it or, with `held_too`, as staff do."""
    answers = list(work.answers.with_standing().filter(attempt__counts=True).select_related("request"))
    questions = questions_of(item).values()
    # An essay that was left empty has no row, and an automatic zero.
    can_be_judged = (not answers or any(each.automatic for each in questions)) and not is_locked(item, work)
    attempt = judged_attempts({work.pk: work.final_id}).get(work.pk) if can_be_judged else None
    found = []
    for question in questions:
        own = [
            each for each in answers if (each.question, each.automatic) == (question.name, question.automatic)
        ]
        marked = [each for each in own if each.is_out or (held_too and each.share is not None)]
        mark = QuestionMark(question, requests=tuple(e.request for e in own if hasattr(e, "request")))
        digest = None
        if not question.automatic:
            mark.marked = best_of(marked)
            waiting = (each for each in own if each not in marked and not each.superseded)
            mark.waiting = max(waiting, key=lambda each: each.last_sent, default=None)
        if attempt and (question.automatic or not question.name):
            automatic = automatic_mark(attempt, question.name)
            mark.attempt, mark.automatic_share, digest = attempt, automatic.share, automatic.digest
            mark.marked = adjustment_among(marked, digest, automatic.share * attempt.factor)
        digest = mark.marked.digest if mark.marked else digest
        mark.is_disputed = any(each.answer.digest == digest for each in mark.requests)
        found.append(mark)
    return found


def shows_question_marks(state: StudentState, assignment: Assignment) -> bool:
    """Return False while an exam's marks or keys are held, as a question's own mark tells its key."""
    return not kind_of(assignment).has_sittings or state.may_see_paper(assignment)


def requests_close(state: StudentState, work: Work, mark: QuestionMark) -> datetime | None:
    """Return until when the student can ask for a regrade of this question, or None if they never can."""
    assignment = mark.question.item.assignment
    can_ask = assignment.rules.regrade_days and not (state.member.is_staff or mark.is_disputed)
    if not (can_ask and (mark.marked or (mark.question.automatic and mark.attempt))):
        return None
    moments = [mark.marked.marked_at if mark.marked else None]
    if mark.attempt:
        moments.append(mark.attempt.submission.finished_at)
    if not mark.question.automatic:
        moments.append(released_at(assignment))
    if sitting := state.sittings.get(assignment.pk):
        shown = assignment.rules.show_answers
        moments += [
            sitting.marks_released_at,
            in_zone(shown, state.course.zone) if isinstance(shown, datetime) else None,
        ]
        if assignment.due and shown != "when_done":
            moments.append(state.course_state.closes_for_all(assignment))
    elif mark.question.automatic:
        moments += [state.deadline(assignment).closes, work.holdout_opened_at]
    return max(filter(None, moments)) + timedelta(days=assignment.rules.regrade_days)

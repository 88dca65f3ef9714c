"""What hand marks add to a work's summary. Only `courses.marks.summary` calls this."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from courses.models import Attempt, Work
from courses.models.marking import Answer
from courses.policy.hand_marks import adjustment_among, after_penalty, best_of
from courses.policy.questions import automatic_mark, judged_attempts
from grader.results import QuestionResult


def answers_by_work(works: Iterable[Work]) -> dict[int, list[Answer]]:
    answers = Answer.objects.filter(work__in=[work.pk for work in works if work.has_answers])
    found = defaultdict(list)
    for answer in answers.filter(attempt__counts=True).with_standing().defer("comment", "ticks"):
        found[answer.work_id].append(answer)
    return found


def with_hand_marks(automatic: dict[str, Any], answers: list[Answer]) -> dict[str, Any]:
    """Return the summary with the hand marks that are out, and note which answers need a mark."""
    summary: dict[str, Any] = automatic | {"unmarked": False, "unmarked_share": 0.0}
    written: dict[str, list[Answer]] = defaultdict(list)
    adjusted: dict[str, list[Answer]] = defaultdict(list)
    for answer in answers:
        (adjusted if answer.automatic else written)[answer.question].append(answer)
    for name, own in written.items():
        _note_superseded(own, None if name else automatic)
        summary["unmarked"] |= any(not (answer.is_out or answer.superseded) for answer in own)
        best = best_of(answer for answer in own if answer.is_out)
        if name and best:
            earned = best.weight * after_penalty(best)
            _add(summary, earned, earned)
        elif name or not (best or automatic["final_id"]):
            summary["unmarked_share"] += own[0].weight
        elif best and after_penalty(best) >= (automatic["share"] or 0):
            share = after_penalty(best)
            summary |= {
                "final_id": best.attempt_id,
                "factor": best.factor,
                "provisional": share,
                "share": share,
            }
    if adjusted and (judged := judged_attempts({answers[0].work_id: automatic["final_id"]})):
        attempt = judged[answers[0].work_id]
        gains = zip(*(_adjust(attempt, name, own) for name, own in adjusted.items()), strict=True)
        _add(summary, *map(_net_gain, gains, _spared_by_regrade(attempt)))
    # The parts can come from versions that divide the points differently.
    return summary | {key: min(1, max(0, summary[key])) for key in ("provisional", "share") if summary[key]}


def _add(summary: dict[str, Any], provisional: float, share: float) -> None:
    summary["provisional"] = (summary["provisional"] or 0) + provisional
    summary["share"] = (summary["share"] or 0) + share


def _note_superseded(answers: list[Answer], automatic: dict[str, Any] | None) -> None:
    """Note which answers need no mark, as a later one with no more penalty replaces them.

    A blank replaces none. `automatic` is the summary of a whole exercise, whose later answer the grader
    may have marked.
    """
    best_factor = -1.0
    if automatic and (automatic["final_id"] or 0) > max(answer.last_sent for answer in answers):
        best_factor = automatic["factor"]
    for answer in sorted(answers, key=lambda each: (bool(each.digest), each.last_sent), reverse=True):
        is_blank_beside_answer = not answer.digest and len(answers) > 1
        _update(
            answer, superseded=not answer.weight or answer.factor <= best_factor or is_blank_beside_answer
        )
        best_factor = max(best_factor, answer.factor)


def _adjust(attempt: Attempt, name: str, answers: list[Answer]) -> tuple[float, float]:
    """Return what a question's adjustment adds to the provisional share and the share, or takes away."""
    mark = automatic_mark(attempt, name)
    for answer in answers:
        if answer.digest == mark.digest:
            _update(answer, superseded=False, automatic_share=mark.share, likeness=mark.likeness)
        else:
            _update(answer, superseded=True)

    def gain(share: float) -> float:
        automatic = share * attempt.factor
        best = adjustment_among(marked, mark.digest, automatic)
        return mark.weight * (after_penalty(best) - automatic) if best else 0

    marked = [answer for answer in answers if answer.is_out]
    return gain(mark.provisional), gain(mark.share)


def _spared_by_regrade(attempt: Attempt) -> tuple[float, float]:
    """Return how far a regrade that lowered no mark left a notebook's two shares above its questions' sum."""
    result = attempt.submission.result
    if not (result and result.questions and "no_lower_than_on" in result.provenance):
        return 0, 0
    out_of = result.max_score + result.written_points or 1

    def spared(share: float | None, questions: list[QuestionResult]) -> float:
        return max(0, (share or 0) - sum(each.earned for each in questions) / out_of) * attempt.factor

    shown = result.visible_questions or result.questions
    return spared(attempt.provisional, shown), spared(attempt.share, result.questions)


def _net_gain(gains: Sequence[float], spared: float) -> float:
    """Return the sum of the gains, less any that only give back what a regrade has spared already."""
    return sum(gains) - min(spared, sum(gain for gain in gains if gain > 0))


def _update(answer: Answer, **fields: Any) -> None:
    if any(getattr(answer, name) != value for name, value in fields.items()):
        for name, value in fields.items():
            setattr(answer, name, value)
        answer.save(update_fields=list(fields))

"""What of a result its student may see. Every page and API call gets results from here."""

from courses.assignments.standing import Standing
from courses.models import Attempt
from grader.results import Result


def visible_result(standing: Standing, attempt: Attempt) -> Result | None:
    result, work = attempt.submission.result, attempt.work
    if result is None or work.item_id is None:
        return result
    item = standing.outline.items[work.item_id]
    if item.assignment.kind == "exam" and not standing.exam_marks_are_released(item.assignment):
        return Result(verdict="graded", score=None, max_score=result.max_score, message="Handed in.")
    if not item.exercise.data_id and "holdout" not in result.rows:
        return result
    if attempt.opened or (attempt.pk == work.final_id and standing.holdout_is_open(item, work)):
        return result
    return result.without("holdout")

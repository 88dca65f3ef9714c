"""What of a result its student may see. Every page and API call gets results from here."""

from courses.assignments.standing import Standing
from courses.competitions.entries import why_withheld, without_points
from courses.models import Attempt
from courses.models.competitions import TeamEntry
from grader.results import Result


def visible_result(standing: Standing, attempt: Attempt) -> Result | None:
    result, work = attempt.submission.result, attempt.work
    if result is None or work.item_id is None:
        return result
    item = standing.outline.items[work.item_id]
    # A question's own mark and feedback tell its key, so they wait for that even once the total is out.
    if item.assignment.kind == "exam" and not (
        standing.exam_marks_are_released(item.assignment) and standing.keys_are_released(item.assignment)
    ):
        return Result(verdict="graded", score=None, max_score=result.max_score, message="Handed in.")
    if not item.exercise.data_id and "holdout" not in result.rows:
        return result
    if item.assignment.kind == "competition":
        return _visible_entry(result, attempt, standing.holdout_is_open(item, work))
    if attempt.opened or (attempt.pk == work.final_id and standing.holdout_is_open(item, work)):
        return result
    return result.without("holdout")


def _visible_entry(result: Result, attempt: Attempt, revealed: bool) -> Result:
    entry = TeamEntry.objects.select_related("attempt", "team").filter(pk=attempt.pk).first()
    if not (entry and entry.shows_private(revealed)):
        result = result.without("holdout")
    if entry and "test" in result.metrics and not entry.shows_public(revealed):
        result = result.without("test").model_copy(update={"message": why_withheld(entry)})
    if entry and entry.team.disqualified and result.verdict == "graded":
        result = without_points(result)
    if revealed:
        return result
    # These two are digests of the data, the holdout's labels included.
    provenance = {name: value for name, value in result.provenance.items() if name not in ("version", "data")}
    return result.model_copy(update={"provenance": provenance})

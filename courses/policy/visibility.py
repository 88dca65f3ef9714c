"""What of a result its student may see. Every page and API call gets results from here."""

from django.contrib.humanize.templatetags.humanize import ordinal

from courses.models import Attempt
from courses.models.competitions import TeamEntry
from courses.policy.hand_marks import with_hand_mark
from courses.policy.kinds import kind_of
from courses.policy.record_visibility import without_held_reason
from courses.policy.student_state import StudentState
from grader.boards.ladder import margin
from grader.results import Result


def visible_result(state: StudentState, attempt: Attempt) -> Result | None:
    result, work = attempt.submission.result, attempt.work
    if work.item_id is None:
        return result
    item = state.outline.items[work.item_id]
    kind = kind_of(item.assignment)
    if kind.has_sittings and not state.may_see_paper(item.assignment):
        return Result(verdict="graded", score=None, max_score=item.exercise.points, message="Handed in.")
    if result is None:
        return None
    result = with_hand_mark(attempt, without_held_reason(state, item, result))
    if item.exercise.withholds_results and not (attempt.opened or state.has_closed(item.assignment)):
        return result.without_hidden_tests()
    if not item.exercise.data_id and "holdout" not in result.rows:
        return result
    if kind.has_teams:
        return _visible_entry(result, attempt, state.holdout_is_open(item, work))
    return result if attempt.opened or kind.has_sittings else result.without("holdout")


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


def why_withheld(entry: TeamEntry) -> str:
    """Return why an entry's score is withheld, in words that do not tell whether it was worse."""
    if not entry.attempt.counts:
        return "This came after the close. Its test score shows when the private board opens."
    if entry.step is None:
        return "The team's entries are being rescored on mended data. This one will be judged in its turn."
    return (
        "The score on the board did not move: this entry did not beat the team's best by more than luck "
        f"could explain ({margin(entry.step):.1f} standard errors, for a team's {ordinal(entry.step)} scored "
        "entry). It may be a little better, or worse. Its test score is withheld until the close, so that "
        "nobody can climb the board by guessing. Training scores are always exact, and the team can still "
        "pick this entry as a final."
    )


def without_points(result: Result) -> Result:
    """Return the result as a disqualified team sees it. What was withheld stays so."""
    nothing = {name: 0.0 for name in ("score", "provisional_score") if getattr(result, name) is not None}
    message = "No points: the team has been disqualified."
    return result.model_copy(update=nothing | {"criteria": {}, "message": message})

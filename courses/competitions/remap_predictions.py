"""A prediction file that was made before rows were added to the data, or dropped from it."""

import numpy as np

from exercises.context import GradingContext
from exercises.kinds import Entry
from grader.data.problems import Predictions
from grader.marking.prediction_files import read_predictions
from grader.marking.scoring import pack_predictions, score, scores_needed
from grader.results import Part, Result, Unreadable


def carried_over(file: Entry, old: GradingContext, new: GradingContext) -> Result | None:
    """Its result on the new rows, matched by id. A row that it never had counts as wrong."""
    assert old.dataset is not None and new.dataset is not None
    was, now = old.definition.spec, new.definition.spec
    if old.problem.labels != new.problem.labels or "predictions" not in was.accepts:
        return None
    try:
        given = read_predictions(
            file.content, file.filename, old.dataset, was.data, scores_needed(now.criteria)
        )
    except Unreadable:
        return None
    before, after = old.dataset.hidden_rows(was.data), new.dataset.hidden_rows(now.data)
    ids = before.ids.take(np.concatenate([before.positions[part] for part in given]))
    # The last row stands for every one that is missing, which `get_indexer` gives as -1.
    values = np.concatenate(
        [*(each.values for each in given.values()), [-1 if new.problem.labels else np.nan]]
    )
    columns = [each.scores for each in given.values() if each.scores is not None]
    scores = np.vstack([*columns, np.full(len(new.problem.labels), np.nan)]) if columns else None
    predictions: dict[Part, Predictions] = {}
    for part, positions in after.positions.items():
        rows = ids.get_indexer(after.ids.take(positions))
        predictions[part] = Predictions(values[rows], None if scores is None else scores[rows])
    added = int((~after.ids.isin(ids)).sum())
    message = f"Rows added since this file was made count as wrong: {added:,}." if added else ""
    result = score(new.problem, predictions, now.criteria, Result(verdict="graded", spends_attempt=True))
    return result.model_copy(update={"predictions": pack_predictions(predictions), "message": message})

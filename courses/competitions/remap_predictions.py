"""Scoring a prediction file that was made before rows were added to the data, or dropped from it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from exercises.context import GradingContext
from exercises.kinds import Entry
from exercises.kinds.model import ModelKind
from grader.data.problems import Predictions, Problem
from grader.marking.prediction_files import read_predictions
from grader.marking.scoring import scores_needed
from grader.results import Part, Result, Unreadable


def carried_over(file: Entry, old: GradingContext, new: GradingContext) -> Result | None:
    """Return the file's result on those of the new rows that it was made for, matched by id.

    Return None if it cannot be scored, as when a whole part is new.
    """
    assert old.dataset is not None and new.dataset is not None
    was, now = old.definition.spec, new.definition.spec
    if bool(old.problem.labels) != bool(new.problem.labels) or "predictions" not in was.accepts:
        return None
    try:
        given = read_predictions(
            file.content, file.filename, old.dataset, was.data, scores_needed(now.criteria)
        )
    except Unreadable:
        return None
    before, after = old.dataset.hidden_rows(was.data), new.dataset.hidden_rows(now.data)
    ids = before.ids.take(np.concatenate([before.positions[part] for part in given]))
    if (joined := _in_new_classes(_joined(list(given.values())), old.problem, new.problem)) is None:
        return None
    predictions: dict[Part, Predictions] = {}
    for part, positions in after.positions.items():
        rows = ids.get_indexer(after.ids.take(positions))
        if (rows < 0).all():
            return None
        predictions[part] = joined.take(rows)
        if (rows < 0).any():
            predictions[part] = replace(predictions[part], covered=rows >= 0)
    added = int((~after.ids.isin(ids)).sum())
    message = f"Rows added since this file was made are left out of its score: {added:,}." if added else ""
    result = Result(
        verdict="graded", spends_attempt=True, message=message, provenance={"made_for": old.definition.digest}
    )
    try:
        return ModelKind().score(now, predictions, new, result)
    except Unreadable:
        return None


def _joined(parts: list[Predictions]) -> Predictions:
    scores = [each.scores for each in parts if each.scores is not None]
    values = np.concatenate([each.values for each in parts])
    return replace(parts[0], values=values, scores=np.vstack(scores) if scores else None)


def _in_new_classes(given: Predictions, old: Problem, new: Problem) -> Predictions | None:
    """Return the predictions with their classes numbered as they now are, or None if a class has gone."""
    if old.labels == new.labels or new.task == "clustering":
        return given
    if ((positions := pd.Index(new.labels).get_indexer(pd.Index(old.labels))) < 0).any():
        return None
    scores = None
    if given.scores is not None:
        scores = np.zeros((len(given.scores), len(new.labels)))
        scores[:, positions] = given.scores
    return replace(given, values=np.where(given.values < 0, -1, positions[given.values]), scores=scores)

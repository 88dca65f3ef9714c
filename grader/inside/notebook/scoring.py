"""Works out `model.score(X, y)` in the checker from the model's predictions, so the labels stay there."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.metrics import accuracy_score, get_scorer, r2_score

if TYPE_CHECKING:
    from grader.inside.notebook.proxies import Reference

_FROM_PREDICTIONS = {"accuracy": accuracy_score, "r2": r2_score}


def checked_score(model: Any, reference: "Reference", their_score: Callable[..., Any]) -> Callable[..., Any]:
    """Return `score` by the metric that the solution's model turned out to use."""
    remote = reference.remote

    def score(*args: Any, **kwargs: Any) -> Any:
        given = dict(zip(("X", "y", "sample_weight"), args, strict=False)) | kwargs
        if given.get("y") is None or "X" not in given:
            return their_score(*args, **kwargs)
        X, y = given.pop("X"), given.pop("y")
        if remote.is_recording:
            _record(model, reference, their_score(*args, **kwargs), X, y, given)
        if remote.allows(reference.following(" scores by itself"), records=False):
            return their_score(*args, **kwargs)
        prefixes = tuple(reference.following(" scores by "))
        metrics = sorted(use.split()[-1] for use in remote.uses if use.startswith(prefixes))
        metrics.append("r2" if _is_regressor(reference) else "accuracy")
        if metrics[0] in _FROM_PREDICTIONS and remote.allows(
            reference.following(" has its own score"), False
        ):
            # Writing `score` is part of the question, so it is tried, on labels that tell nothing.
            decoy = np.roll(np.asarray(model.predict(X)), 1, axis=0)
            if not np.isclose(theirs := their_score(X, decoy), _measure(model, metrics[0], X, decoy, {})):
                raise AssertionError(f"score gave {theirs!r}, which is not the {metrics[0]} of predict.")
        return _measure(model, metrics[0], X, y, given)

    return score


def _measure(model: Any, metric: str, X: Any, y: Any, options: dict[str, Any]) -> float:
    if metric in _FROM_PREDICTIONS:
        return _FROM_PREDICTIONS[metric](y, np.asarray(model.predict(X)), **options)
    return get_scorer(metric)(model, X, y, **options)


def _record(model: Any, reference: "Reference", value: Any, X: Any, y: Any, options: dict[str, Any]) -> None:
    stated = getattr(model, "scoring", None)
    for metric in (
        [stated] if isinstance(stated, str) else ["r2"] if _is_regressor(reference) else _FROM_PREDICTIONS
    ):
        with suppress(Exception):
            if np.isclose(value, _measure(model, metric, X, y, options)):
                reference.is_allowed(f" scores by {metric}")
                if reference.classes[0].module == "__main__":
                    reference.is_allowed(" has its own score")
                return
    reference.is_allowed(" scores by itself")


def _is_regressor(reference: "Reference") -> bool:
    return any(each.name == "RegressorMixin" for each in reference.classes)

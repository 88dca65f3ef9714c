"""Marking a submission by a new version without running its code, where the code would do as it did."""

from functools import lru_cache
from typing import Any

from exercises.context import GradingContext
from exercises.definitions import Definition
from exercises.kinds.model import ModelKind, ModelTask
from exercises.models import Submission, definition_of
from grader.marking.metrics import GAP, OWN_ESTIMATE
from grader.results import Result


def rescored(submission: Submission, context: GradingContext, version: str) -> Result | None:
    """Return its result on the context's `version`, or None if its code has to be run for that."""
    old, definition = submission.result, context.definition
    if not (old and submission.version_id and _run_alike(submission.version_id, version)):
        return None
    if isinstance(definition.kind, ModelKind) and old.verdict == "graded":
        from grader.marking.scoring import unpack_predictions  # It brings pandas.

        if not submission.predictions:
            return None
        return definition.kind.score(
            definition.spec, unpack_predictions(bytes(submission.predictions)), context, old
        )
    return old.model_copy(update={"max_score": definition.tested_points})


@lru_cache(maxsize=256)
def _run_alike(old: str, new: str) -> bool:
    was, now = definition_of(old), definition_of(new)
    return _what_code_meets(was) == _what_code_meets(now) and _collected(was) >= _collected(now)


def _what_code_meets(definition: Definition) -> dict[str, Any]:
    """Return the definition less its words and a model's criteria."""
    left_out: dict[str, Any] = dict.fromkeys(("slug", "files", "downloads", "facts"), True)
    left_out |= {"header": {"title", "topic"}, "body": {"prompt": True, "criteria": True, "data": {"credit"}}}
    return definition.model_dump(exclude=left_out)


def _collected(definition: Definition) -> set[str]:
    """Return what a run of a model keeps beside its predicted classes or quantities."""
    if not isinstance(task := definition.spec, ModelTask):
        return set()
    from grader.marking.scoring import scores_needed  # It brings pandas.

    return {scores_needed(task.criteria), *filter(task.uses, (GAP, OWN_ESTIMATE))} - {"none"}

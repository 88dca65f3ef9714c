"""A coding exercise's solution must earn full marks, and its starter and wrong solutions must not."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from courses.publishing.build import FIXED_SECRET, rows_for
from courses.publishing.checks.cautions import Caution, caution
from exercises.context import GradingContext
from exercises.faults import Fault, InvalidCourse
from exercises.grading import grade
from exercises.kinds import Entry
from exercises.kinds.model import ModelTask
from exercises.preparing import Preparer
from exercises.reading import Source
from grader.results import Result, Unreadable

SOLUTION = "solution.py"
# After a miss among these seeds, as many again are tried, since even a sound threshold is sometimes missed.
OTHER_SEEDS = 10
MISSES_THAT_WARN = 2


def check(source: Source, context: GradingContext, preparer: Preparer, on_site: bool) -> Iterator[Fault]:
    faults = list(_marks(source, context, preparer, on_site))
    yield from faults
    is_sound = SOLUTION in source.definition.files and all(f.file != source.path(SOLUTION) for f in faults)
    if is_sound and context.dataset and not on_site:
        yield from _other_seeds(source, preparer)


def _marks(source: Source, context: GradingContext, preparer: Preparer, on_site: bool) -> Iterator[Fault]:
    """Grade the solution, the starter and the wrong solutions, and yield their faults.

    A site's holdout is locked, so there a model is scored on the test rows. Those are a random draw, so a
    fault is an error only if it also occurs on the fixed split.
    """
    files = source.definition.files
    may_be_luck = on_site and isinstance(source.definition.spec, ModelTask)
    fixed = cache(lambda: _resplit(source, preparer, FIXED_SECRET))
    for name in files:
        if name not in (SOLUTION, "starter.py") and not name.startswith("wrong/"):
            continue
        result = _graded(context, name)
        if may_be_luck and result.verdict == "graded":
            result = result.without("holdout").model_copy(update={"score": result.provisional_score})
        fault = _fault(source, name, result)
        if fault and may_be_luck and result.verdict == "graded":
            luck = "falls short of" if name == SOLUTION else "earns"
            fault = _fault(source, name, _graded(fixed(), name)) or Caution(
                source.path(name),
                1,
                f"This {luck} full marks on this site's test rows, though not in `foldwise check`. "
                "The thresholds leave too much to luck.",
            )
        if fault:
            yield fault


def _other_seeds(source: Source, preparer: Preparer) -> Iterator[Fault]:
    """Try the solution with other secrets, because every site splits and simulates with its own."""
    task: ModelTask = source.definition.spec
    misses: Counter[int] = Counter()
    tried = 0
    while tried < OTHER_SEEDS * (2 if misses else 1):
        secret = f"seed-{(tried := tried + 1)}"
        try:
            result = _graded(_resplit(source, preparer, secret), SOLUTION)
        except (InvalidCourse, Unreadable) as error:
            yield caution(source.fault(["data"], f"With `--seed {secret}` the data is refused. {error}"))
            return
        if result.verdict != "graded":
            yield Caution(source.path(SOLUTION), 1, f"With `--seed {secret}` this fails. {result.message}")
            return
        misses.update(i for i, each in enumerate(result.criteria["holdout"]) if each.earned < each.points)
    for index, count in misses.items():
        if count >= MISSES_THAT_WARN:
            criterion = task.criteria[index]
            message = (
                f"The solution misses {criterion.metric} {criterion.threshold:g} on {count} of {tried} other "
                "seeds, and every site has a seed of its own. Ease the threshold or add rows."
            )
            yield caution(source.fault(["criteria", index], message))


def _resplit(source: Source, preparer: Preparer, secret: str) -> GradingContext:
    return GradingContext(
        preparer.sandbox, source.definition, preparer.split(source, rows_for(secret, source))
    )


def _graded(context: GradingContext, name: str) -> Result:
    definition, task = context.definition, context.definition.spec
    if isinstance(task, ModelTask):
        # The author's files are code even where students send predictions.
        task = task.model_copy(update={"accepts": ["code"]})
    return grade(definition, task, Entry(filename=name, content=definition.files[name].encode()), context)


def _fault(source: Source, name: str, result: Result) -> Fault | None:
    is_full = result.verdict == "graded" and (result.score or 0) >= result.max_score - 1e-6
    path = source.path(name)
    if name != SOLUTION:
        what = "The starter" if name == "starter.py" else "This wrong solution"
        return Fault(path, 1, f"{what} earns full marks.") if is_full and result.max_score else None
    if is_full:
        return None
    if result.verdict != "graded":
        return Fault.traced(path, f"The solution fails. {result.message}")
    reasons = [
        each.note or f"{each.label} is {each.value:.4g} on the holdout, against {each.threshold:g}."
        for each in result.criteria.get("holdout", [])
        if each.earned < each.points
    ] or [f"{result.message} Does it give the same answer every time, in whatever order the cases come?"]
    earned = f"The solution earns {result.score:.4g} of {result.max_score:g} points."
    return Fault(path, 1, " ".join([earned, *dict.fromkeys(reasons)]))

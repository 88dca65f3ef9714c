"""A notebook's solution must pass every test, and its handout must give nothing away."""

from collections.abc import Iterator

from courses.publishing.checks.cautions import Caution
from exercises.context import GradingContext
from exercises.faults import Fault
from exercises.kinds.notebook import sandboxes_of
from exercises.preparing import Preparer
from exercises.reading import Source
from grader.decoding import decode
from grader.notebooks.checking import findings


def check(source: Source, context: GradingContext, preparer: Preparer) -> Iterator[Fault]:
    definition = context.definition
    assert definition.notebook is not None
    given = {
        path: decode(preparer.content(key)) for path, key in definition.given.items() if path.endswith(".py")
    }
    for finding in findings(sandboxes_of(context), definition.notebook, definition.spec.limits, given):
        yield (Fault if finding.is_error else Caution)(
            source.path(definition.spec.source), 0, finding.message
        )

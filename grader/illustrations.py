"""What a lesson's own Python file returns, so that its plots and numbers come from code."""

from grader.questions import Figure
from grader.schema import Schema


class Illustrations(Schema):
    figures: dict[str, Figure] = {}
    """Placed in the lesson with `::: figure NAME`."""
    values: dict[str, str] = {}
    """Placed in the lesson with `{{ NAME }}`."""

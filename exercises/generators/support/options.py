"""The options of a question with one right answer."""

from collections.abc import Mapping

from grader.questions import Option


def one_of(key: str, slips: Mapping[str, tuple[str, str]]) -> list[Option]:
    """Return an option for each text in `slips`, with its mistake and feedback unless it is the key."""
    return [
        Option(text=text, correct=True) if text == key else Option(text=text, mistake=name, feedback=feedback)
        for text, (name, feedback) in slips.items()
    ]

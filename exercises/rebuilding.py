"""Rebuilding a student's variant on a corrected version, so that their saved answer keeps its meaning.

An answer is saved as positions: the second option, the third match. So the new key is laid out in the
order that the student saw, and anything else that they saw must be as it was.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from exercises.grading import make_variants
from exercises.models import Variant, definition_of
from grader.questions import Blanks, Choice, Choices, Click, Grid, Matching, Number, Ordering, Parts
from grader.sandbox import Sandbox

_NUMBERS = re.compile(r"[-−]?\d*\.?\d+")


class Changed(Exception):
    """The new version asks something else, so it cannot mark an answer to the old one."""


def rebuilt(variant: Variant, version: str, sandbox: Sandbox | None, *, reworded: bool = False) -> Any:
    """Return the question that the variant's seed gives on `version`.

    With `reworded`, its words may differ.
    """
    [question] = make_variants(definition_of(version), [variant.seed], sandbox)
    return _Comparison(reworded).aligned(variant.question, question)


@dataclass(frozen=True)
class _Comparison:
    reworded: bool

    def aligned(self, old: Any, new: Any) -> Any:
        _same(old.kind, new.kind, "It is another kind of question now.")
        self._words(old.prompt, new.prompt)
        was, now = ([each.svg for each in side.figures] for side in (old, new))
        _same(was, now, "Its figure has changed.")
        return new.model_copy(update=self._layout(old, new))

    def _layout(self, old: Any, new: Any) -> dict[str, Any]:
        match old:
            case Choice() | Choices():
                options = self._in_order(old.options, new.options, lambda option: option.text, "options")
                return {"options": options}
            case Matching():
                _same(old.matches, new.matches, "Its matches have changed.")
                pairs = self._in_order(old.pairs, new.pairs, lambda pair: pair.left, "rows")
                return {"pairs": pairs, "shown": old.shown}
            case Ordering():
                _same(sorted(old.items), sorted(new.items), "Its items have changed.")
                return {"shown": old.shown}
            case Parts():
                _same(len(old.parts), len(new.parts), "It has another number of parts now.")
                return {"parts": list(map(self.aligned, old.parts, new.parts))}
            case Blanks():
                _same(list(old.blanks), list(new.blanks), "Its blanks have changed.")
                self._words(old.text, new.text)
                blanks = map(self.aligned, old.blanks.values(), new.blanks.values())
                return {"blanks": dict(zip(old.blanks, blanks, strict=True))}
            case Grid():
                was, now = ((side.row_axis, side.rows, side.column_axis, side.columns) for side in (old, new))
                _same(was, now, "Its rows or columns have changed.")
            case Click():
                _same((old.plot.svg, old.axes), (new.plot.svg, new.axes), "Its plot has changed.")
            case Number():
                self._words(old.unit, new.unit)
        return {}

    def _words(self, old: str, new: str) -> None:
        _same(_NUMBERS.findall(old), _NUMBERS.findall(new), "The numbers in it have changed.")
        if not self.reworded:
            _same(old.split(), new.split(), "Its wording has changed.")

    def _in_order(
        self, old: Sequence[Any], new: Sequence[Any], text: Callable[[Any], str], name: str
    ) -> list:
        def look(each: Any) -> tuple[str, str]:
            figure = getattr(each, "figure", None)
            return text(each), figure.svg if figure else ""

        changed = f"Its {name} have changed."
        _same(len(old), len(new), changed)
        if list(map(look, old)) == list(map(look, new)):
            return list(new)
        by_look = {look(each): each for each in new}
        if len(by_look) == len(new) and set(map(look, old)) == by_look.keys():
            return [by_look[look(each)] for each in old]
        # A reworded entry is identified only by its position, so none of the others may have moved.
        for before, after in zip(old, new, strict=True):
            if look(before) != look(after):
                if look(before) in by_look or look(before)[1] != look(after)[1]:
                    raise Changed(changed)
                self._words(text(before), text(after))
        return list(new)


def _same(old: object, new: object, otherwise: str) -> None:
    if old != new:
        raise Changed(otherwise)

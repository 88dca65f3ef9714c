"""The kinds of exercise that are answered in a form and marked without running code."""

from exercises.kinds.questions.base import QuestionKind
from exercises.kinds.questions.blanks import BlanksKind
from exercises.kinds.questions.choice import ChoiceKind
from exercises.kinds.questions.choices import ChoicesKind
from exercises.kinds.questions.click import ClickKind
from exercises.kinds.questions.essay import EssayKind
from exercises.kinds.questions.grid import GridKind
from exercises.kinds.questions.matching import MatchingKind
from exercises.kinds.questions.number import NumberKind
from exercises.kinds.questions.ordering import OrderingKind
from exercises.kinds.questions.parts import PartsKind
from exercises.kinds.questions.text import TextKind

__all__ = ["QUESTION_KINDS", "QuestionKind"]

_INLINE: list[QuestionKind] = [NumberKind(), ChoiceKind(), TextKind()]
_SINGLE: list[QuestionKind] = [
    *_INLINE,
    ChoicesKind(),
    BlanksKind(_INLINE),
    MatchingKind(),
    OrderingKind(),
    GridKind(),
    ClickKind(),
]
QUESTION_KINDS: dict[str, QuestionKind] = {
    kind.name: kind for kind in [*_SINGLE, PartsKind(_SINGLE), EssayKind()]
}

"""A passage with gaps, each a number, a word or a drop-down list."""

import re
from collections.abc import Iterator
from random import Random

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from exercises import markup
from exercises.kinds.questions import options
from exercises.kinds.questions.base import Known
from exercises.kinds.questions.composite import CompositeKind, Subquestion
from exercises.kinds.questions.fields import ANSWER
from exercises.kinds.questions.number import precision
from exercises.kinds.questions.sheet import NOTHING, Sheet, render
from exercises.kinds.questions.text import convention
from grader.questions import Blanks, Choice, Number

# While the passage is rendered, a private-use character stands for each blank: highlighting cannot split it.
_FIRST_PLACEHOLDER = 0xF0000
# A placeholder inside a tag or in maths is skipped. Punctuation stays with its blank.
_PLACEHOLDER = re.compile('<(?:span|div) class="math[^>]*>[^<]*|<[^>]*>|([\U000f0000-\U000ffffd])([.,:?!)]*)')


def _names(question: Blanks) -> list[str]:
    # A database may store the mapping in any order.
    return sorted(question.blanks, key=lambda name: question.text.index(f"[[{name}]]"))


def _passage(question: Blanks) -> str:
    text = question.text
    for index, name in enumerate(_names(question)):
        text = text.replace(f"[[{name}]]", chr(_FIRST_PLACEHOLDER + index))
    return markup.block(text)


def _control(subquestion: Subquestion, sheet: Sheet) -> tuple[SafeString, SafeString]:
    """Return a blank's input, and the hint or legend that goes below the passage."""
    blank = subquestion.question
    if isinstance(blank, Choice):
        texts, legend = options.menu_texts([option.text for option in blank.options])
        return sheet.menu(ANSWER, texts, subquestion.label), legend
    hint = precision(blank) if isinstance(blank, Number) else convention(blank)
    box = sheet.box(ANSWER, subquestion.label, sheet.id("hint") if hint else "")
    if isinstance(blank, Number) and blank.unit:
        box = format_html("{}<span>&nbsp;{}</span>", box, markup.inline(blank.unit))
    if not hint:
        return box, NOTHING
    return box, format_html('<span class="q-hint" id="{}">{}</span>', sheet.id("hint"), hint)


class BlanksKind(CompositeKind[Blanks]):
    name = "blanks"
    schema = Blanks

    def subquestions(self, question: Blanks) -> list[Subquestion]:
        blanks = [question.blanks[name] for name in _names(question)]
        return [
            Subquestion(f"blank{number}-", f"Blank {number}", self.kinds[blank.kind], blank)
            for number, blank in enumerate(blanks, 1)
        ]

    def wording(self, question: Blanks) -> str:
        return f"{question.prompt} {question.text}"

    def variant(self, question: Blanks, rng: Random) -> Blanks:
        blanks = {name: question.blanks[name] for name in _names(question)}
        varied = {name: self.kinds[blank.kind].variant(blank, rng) for name, blank in blanks.items()}
        return question.model_copy(update={"blanks": varied})

    def inputs(self, question: Blanks, sheet: Sheet) -> SafeString:
        controls, notes = {}, []
        uneven = len({blank.points for blank in question.blanks.values()}) > 1
        for index, subquestion in enumerate(self.subquestions(question)):
            own = sheet.within(subquestion.prefix)
            control, hint = _control(subquestion, own)
            controls[chr(_FIRST_PLACEHOLDER + index)] = format_html(
                '<small class="q-blank-{}" aria-hidden="true">{}</small>{}{}',
                subquestion.kind.name,
                subquestion.label,
                control,
                own.badge(ANSWER),
            )
            weight = f"{self.weight(question, subquestion)}." if uneven else ""
            read_as = own.read_as(ANSWER) if isinstance(subquestion.question, Number) else NOTHING
            if any(
                note := (
                    weight,
                    markup.inline(subquestion.question.prompt),
                    hint,
                    read_as,
                    own.remarks(ANSWER),
                )
            ):
                notes.append((subquestion.label, *note))

        def placed(match: re.Match[str]) -> str:
            if match[1] not in controls:
                return match[0]
            return f'<span class="q-blank">{controls[match[1]]}{match[2]}</span>'

        passage = _PLACEHOLDER.sub(placed, _passage(question))
        return render("blanks", passage=mark_safe(passage), notes=notes)

    def flaws(self, question: Blanks, known: Known) -> Iterator[str]:
        placed = [placeholder for placeholder, _ in _PLACEHOLDER.findall(_passage(question))]
        for index, name in enumerate(_names(question)):
            blank = question.blanks[name]
            if chr(_FIRST_PLACEHOLDER + index) not in placed:
                yield f"[[{name}]] is inside maths, a link's address or an image, where no box can go."
            if blank.figures or (isinstance(blank, Choice) and any(each.figure for each in blank.options)):
                yield f"[[{name}]] has a figure, which a blank cannot show."
        # In code, double brackets are usually a list of lists.
        prose = re.sub(r"(?s)<code.*?</code>", "", _passage(question))
        for name in re.findall(r"\[\[([A-Za-z]\w*)\]\]", prose):
            yield f"[[{name}]] is not among the `blanks`."

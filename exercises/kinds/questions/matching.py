"""Matching each entry on the left with one on the right."""

from collections.abc import Iterator, Sequence
from random import Random

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from exercises import markup
from exercises.kinds.questions import options
from exercises.kinds.questions.base import Known, QuestionKind, repeats
from exercises.kinds.questions.fields import Fields, Judgement, ParsedFields
from exercises.kinds.questions.sheet import Sheet, render
from grader.questions import Matching, Pair


def _offered(question: Matching) -> list[str]:
    return question.shown or question.matches


def _rows(question: Matching) -> dict[str, Pair]:
    return {f"match{number}": pair for number, pair in enumerate(question.pairs, 1)}


class MatchingKind(QuestionKind[Matching]):
    name = "matching"
    schema = Matching

    def variant(self, question: Matching, rng: Random) -> Matching:
        pairs = rng.sample(question.pairs, len(question.pairs)) if question.shuffle else question.pairs
        shown = rng.sample(question.matches, len(question.matches))
        return question.model_copy(update={"pairs": pairs, "shown": shown})

    def inputs(self, question: Matching, sheet: Sheet) -> SafeString:
        texts, legend = options.menu_texts(_offered(question))
        rows = [
            (sheet.id(field), pair.left, sheet.menu(field, texts), sheet.badge(field), sheet.remarks(field))
            for field, pair in _rows(question).items()
        ]
        return render("matching", prompt=sheet.id("prompt"), legend=legend, rows=rows)

    def read(self, question: Matching, fields: Fields) -> ParsedFields:
        offered = _offered(question)
        return {
            field: options.picked(fields.get(field, ""), offered, pair.left)
            for field, pair in _rows(question).items()
        }

    def judge(self, question: Matching, parsed: ParsedFields, known: Known) -> Judgement:
        marks = []
        for field, pair in _rows(question).items():
            right = parsed[field].read_as == pair.right
            marks.append(parsed[field].mark(field, float(right), "" if right else pair.feedback))
        return Judgement(sum(mark.share for mark in marks) / len(marks), marks)

    def reveal(self, question: Matching) -> SafeString:
        pairs = [(markup.inline(pair.left), markup.inline(pair.right)) for pair in question.pairs]
        return format_html("<ul>{}</ul>", format_html_join("", "<li>{} → {}</li>", pairs))

    def key_fields(self, question: Matching) -> dict[str, str]:
        offered = _offered(question)
        return {field: str(offered.index(pair.right) + 1) for field, pair in _rows(question).items()}

    def width(self, question: Matching) -> int:
        return len(question.pairs)

    def fill(self, question: Matching, answers: Sequence[str]) -> dict[str, str]:
        # Letters follow the order that the person sees: the variant's, or else that of the author's file.
        in_file = [*(pair.right for pair in question.pairs), *question.distractors]
        listed = question.shown or list(dict.fromkeys(in_file))
        return {
            field: str(_offered(question).index(listed[int(value) - 1]) + 1)
            for field, answer in zip(_rows(question), answers, strict=True)
            if (value := options.named(answer, listed))
        }

    def flaws(self, question: Matching, known: Known) -> Iterator[str]:
        distinct = dict.fromkeys((pair.left.strip(), pair.right) for pair in question.pairs)
        yield from repeats("left side", [left for left, _ in distinct])
        if len(question.matches) < 2:
            yield "There is only one thing to match with."

    def cautions(self, question: Matching) -> list[str]:
        return list(repeats("pair", [f"{pair.left} → {pair.right}" for pair in question.pairs]))

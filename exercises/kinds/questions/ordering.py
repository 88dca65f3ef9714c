"""Items to put in order. Each item's field holds the place that the student gave it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from math import comb
from random import Random

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from exercises import markup
from exercises.kinds.questions import options
from exercises.kinds.questions.base import Known, QuestionKind, repeats
from exercises.kinds.questions.fields import ANSWER, Fields, Judgement, ParsedField, ParsedFields
from exercises.kinds.questions.sheet import Sheet, render
from grader.questions import Ordering
from grader.results import Unreadable


def _items(question: Ordering) -> dict[str, str]:
    return {f"item{number}": item for number, item in enumerate(question.shown or sorted(question.items), 1)}


def _places(question: Ordering) -> list[str]:
    return [str(place + 1) for place in range(len(question.items))]


def _advice(question: Ordering, order: list[str], swapped: list[tuple[str, str]]) -> str:
    """Return feedback that names one misplaced item but not its place, as it shows before the key does."""
    said = ["Give every item a place."] if len(order) < len(question.items) else []
    if swapped:
        counts = Counter(chain(*swapped))
        worst = max(order, key=counts.__getitem__)
        others = "The others are in order." if counts[worst] == len(swapped) else "It is not the only one."
        said.append(f"“{worst}” is out of place. {others}")
    return " ".join(said)


class OrderingKind(QuestionKind[Ordering]):
    name = "ordering"
    schema = Ordering

    def variant(self, question: Ordering, rng: Random) -> Ordering:
        shown = list(question.items)
        while shown == question.items and len(set(shown)) > 1:
            rng.shuffle(shown)
        return question.model_copy(update={"shown": shown})

    def inputs(self, question: Ordering, sheet: Sheet) -> SafeString:
        items, places = _items(question), _places(question)
        rank = {place: index for index, place in enumerate(places)}
        order = sorted(items, key=lambda field: rank.get(sheet.value(field), len(rank)))
        return render(
            "ordering",
            prompt=sheet.id("prompt"),
            rows=[(sheet.id(field), items[field], sheet.menu(field, places, empty="–")) for field in order],
            badge=sheet.badge(ANSWER),
            remarks=sheet.remarks(ANSWER),
        )

    def read(self, question: Ordering, fields: Fields) -> ParsedFields:
        placed: dict[int, str] = {}
        places = _places(question)
        for field, item in _items(question).items():
            place = options.picked(fields.get(field, ""), places)
            if place.error:
                return {ANSWER: place}
            if place.value in placed:
                return {ANSWER: ParsedField(error=f"Two items are in place {place.read_as}.")}
            if place.value is not None:
                placed[place.value] = item
        order = [placed[place] for place in sorted(placed)]
        return {ANSWER: ParsedField(value=order or None, read_as="; ".join(order))}

    def judge(self, question: Ordering, parsed: ParsedFields, known: Known) -> Judgement:
        order = parsed[ANSWER].value or []
        rank = {item: index for index, item in enumerate(question.items)}
        swapped = [(first, second) for first, second in combinations(order, 2) if rank[first] > rank[second]]
        # Pairs in order less pairs out of order (Kendall's tau), so that a guess earns little.
        share = max(0, (comb(len(order), 2) - 2 * len(swapped)) / comb(len(question.items), 2))
        return Judgement.of(parsed[ANSWER].mark(ANSWER, share, _advice(question, order, swapped)))

    def reveal(self, question: Ordering) -> SafeString:
        items = format_html_join("", "<li>{}</li>", zip(map(markup.inline, question.items)))
        return format_html("<ol>{}</ol>", items)

    def key_fields(self, question: Ordering) -> dict[str, str]:
        return {field: str(question.items.index(item) + 1) for field, item in _items(question).items()}

    def width(self, question: Ordering) -> int:
        return len(question.items)

    def fill(self, question: Ordering, answers: Sequence[str]) -> dict[str, str]:
        # Letters follow the order that the person sees: the variant's, or else that of the author's file.
        listed = question.shown or question.items
        given = [listed[int(options.named(each, listed)) - 1] for each in answers if each.strip()]
        if len(set(given)) < len(given):
            raise Unreadable("An item is given twice.")
        return {
            field: str(given.index(item) + 1) for field, item in _items(question).items() if item in given
        }

    def flaws(self, question: Ordering, known: Known) -> Iterator[str]:
        return repeats("item", [item.strip() for item in question.items])

    def cautions(self, question: Ordering) -> list[str]:
        return ["Two items are always shown swapped, which gives the key away."] * (len(question.items) == 2)

"""Moodle XML."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import quote
from xml.etree.ElementTree import Element

from exercises.importers import cloze, marking
from exercises.importers.conversion import Conversion, Format, from_base64
from exercises.importers.html_to_markdown import gap
from exercises.importers.items import (
    BankQuestion,
    Body,
    Unimportable,
    category_topic,
    decimal,
    require_within_limit,
)
from exercises.importers.marking import Answer
from exercises.importers.xml_parsing import inner

_FORMATS: dict[str | None, Format] = {
    "html": "html",
    "moodle_auto_format": "auto",
    "plain_text": "plain",
    "markdown": "markdown",
}
_UNSUPPORTED = {
    "description": "It is a description, with nothing to answer.",
    "calculated": "It is calculated by Moodle's own formulas. Write it as a generator.",
}


def read(root: Element) -> Iterator[BankQuestion]:
    topic, number = "", 0
    for element in root.iterfind("question"):
        if element.get("type") == "category":
            topic = category_topic(inner(element.find("category/text")))
            continue
        number += 1
        name, start = inner(element.find("name/text")), inner(element.find("questiontext/text"))
        yield BankQuestion(name, topic, f"question {number}", partial(_convert, element), start)


def _convert(element: Element, conversion: Conversion) -> Body:
    return _Question(element, conversion).convert()


def _attached(holder: Element) -> dict[str, bytes]:
    return {
        (file.get("path", "/") + file.get("name", "")).lstrip("/"): from_base64(file.text or "")
        for file in holder.iterfind("file")
    }


class _Question:
    def __init__(self, element: Element, conversion: Conversion) -> None:
        self.element, self.conversion = element, conversion
        if (stem := element.find("questiontext")) is None:
            raise Unimportable("It has no <questiontext>.")
        self.source, self.attached = inner(stem.find("text")), _attached(stem)
        self.written_in = _FORMATS.get(stem.get("format"), "auto")
        # Older exports keep the picture outside the text.
        if image := self.setting("image"):
            self.source += f' <img src="{quote(image)}">'
            self.attached[image] = from_base64(self.setting("image_base64"))

    def setting(self, name: str, default: str = "") -> str:
        return inner(self.element.find(name)) or default

    def flag(self, name: str, default: str = "0") -> bool:
        return self.setting(name, default).lower() in ("1", "true")

    def passage(self, source: str, inline: bool = False) -> str:
        """Convert a piece of the question's own text to Markdown."""
        return self.conversion.markdown(source, self.written_in, inline=inline, attached=self.attached)

    def markdown(self, holder: Element | None, inline: bool = False) -> str:
        if holder is None:
            return ""
        written_in = _FORMATS.get(holder.get("format"), self.written_in)
        source = inner(holder.find("text"))
        return self.conversion.markdown(source, written_in, inline=inline, attached=_attached(holder))

    def plain(self, holder: Element | None) -> str:
        return self.conversion.markdown(inner(holder), "auto", inline=True)

    def each(self, tag: str) -> list[Element]:
        require_within_limit(found := self.element.findall(tag), "answers")
        return found

    def answers(self, typed: bool = False) -> list[Answer]:
        return [
            Answer(
                inner(answer.find("text")) if typed else self.markdown(answer, inline=True),
                marking.share_of(decimal(answer.get("fraction") or "0")),
                self.markdown(answer.find("feedback")),
            )
            for answer in self.each("answer")
        ]

    def convert(self) -> Body:
        kind, points = self.element.get("type", ""), decimal(self.setting("defaultgrade", "1"))
        if kind in ("cloze", "multianswer"):
            body, prompt, weight = cloze.question(self.conversion, self.source, self.passage)
            points = decimal(str(weight))
        elif kind in ("gapselect", "ddwtos"):
            body, prompt = self.missing_words(), ""
        else:
            body, prompt = self.body(kind), self.passage(self.source)
        if any(inner(hint) for hint in self.element.iterfind("hint/text")):
            self.conversion.note("Its hints for later tries were left out.")
        return marking.asked(
            body,
            prompt,
            points,
            self.markdown(self.element.find("generalfeedback")),
            right=self.markdown(self.element.find("correctfeedback")),
            partly=self.markdown(self.element.find("partiallycorrectfeedback")),
            wrong=self.markdown(self.element.find("incorrectfeedback")),
        )

    def body(self, kind: str) -> Body:
        match kind:
            case "multichoice":
                build = marking.choice if self.flag("single", "1") else marking.choices
                return build(self.conversion, self.answers(), self.flag("shuffleanswers"))
            case "truefalse":
                answers = [replace(each, text=each.text.capitalize()) for each in self.answers()]
                return marking.choice(self.conversion, answers, shuffle=False)
            case "shortanswer":
                answers = self.answers(typed=True)
                return marking.text(self.conversion, answers, stars=True, case_sensitive=self.flag("usecase"))
            case "numerical":
                return self.number()
            case "matching" | "match":
                return self.matching()
            case "ordering":
                return self.ordering()
            case "essay":
                return self.essay()
        unsupported = _UNSUPPORTED.get(re.sub("simple$|multi$", "", kind))
        raise Unimportable(unsupported or f"Foldwise has no question like Moodle's “{kind[:40]}”.")

    def number(self) -> Body:
        bands = [
            replace(
                marking.around(each.text, inner(element.find("tolerance"))),
                share=each.share,
                feedback=each.feedback,
            )
            for each, element in zip(self.answers(typed=True), self.each("answer"), strict=True)
        ]
        units = [
            (inner(unit.find("unit_name")), inner(unit.find("multiplier")))
            for unit in self.each("units/unit")
        ]
        if units and self.setting("unitgradingtype", "0") != "0":
            raise Unimportable("It marks the unit as well as the number, and Foldwise marks only the number.")
        unit = next((name for name, multiplier in units if decimal(multiplier or "1") == 1), "")
        if others := [name for name, _ in units if name != unit]:
            self.conversion.note(
                f"An answer in {', '.join(others)[:200]} is handed back at no cost, not converted."
            )
        return marking.number(self.conversion, bands) | marking.given(unit=unit)

    def matching(self) -> Body:
        pairs = [
            (self.markdown(row, inline=True), self.plain(row.find("answer/text")), "")
            for row in self.each("subquestion")
        ]
        asked, offered = [pair for pair in pairs if pair[0]], [pair[1] for pair in pairs]
        return marking.matching(self.conversion, asked, offered, self.flag("shuffleanswers", "1"))

    def missing_words(self) -> Body:
        words = [
            (self.plain(word.find("text")), inner(word.find("group")))
            for word in self.each("selectoption") or self.each("dragbox")
        ]
        pieces = re.split(r"\[\[(\d{1,6})\]\]", self.source)
        require_within_limit(places := [int(piece) - 1 for piece in pieces[1::2]], "blanks")
        if not places or not all(0 <= place < len(words) for place in places):
            raise Unimportable("Each of its gaps must be the number of one of its words, such as [[1]].")
        blanks = [
            marking.menu(
                self.conversion,
                [Answer(word, word == words[place][0]) for word, group in words if group == words[place][1]],
                self.flag("shuffleanswers"),
            )
            for place in places
        ]
        pieces[1::2] = map(gap, range(len(places)))
        return marking.blanks(self.passage("".join(pieces)), blanks)

    def ordering(self) -> Body:
        if self.setting("gradingtype") != "ALL_OR_NOTHING":
            raise Unimportable(
                "It gives part marks for an order by a rule that Foldwise lacks. All or nothing imports."
            )
        items = [self.markdown(answer, inline=True) for answer in self.each("answer")]
        draws_some = self.setting("selecttype", "ALL") != "ALL"
        if draws_some and 0 < decimal(self.setting("selectcount", "0")) < len(items):
            raise Unimportable("It shows each student only some of its items.")
        return {"kind": "ordering", "partial_credit": False, "items": items}

    def essay(self) -> Body:
        if self.setting("responseformat") == "noinline" or self.setting("attachmentsrequired", "0") != "0":
            raise Unimportable("It asks for a file, and an essay here takes only text.")
        # Students eventually see a solution, so these become comments in the file instead.
        for tag, what in (("graderinfo", "For markers"), ("responsetemplate", "Its answer box began with")):
            if said := self.markdown(self.element.find(tag)):
                self.conversion.note(f"{what}: {said}")
        return {
            "kind": "essay",
            "lines": min(max(int(decimal(self.setting("responsefieldlines", "8"))), 2), 40),
        }

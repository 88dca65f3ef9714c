"""QTI 1.2 as Canvas writes it. Where the file's own rules leave something out, marks follow Canvas."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import cached_property, partial
from pathlib import Path
from xml.etree.ElementTree import Element

from exercises.importers import marking
from exercises.importers.conversion import Conversion
from exercises.importers.html_to_markdown import fill_gaps, gap
from exercises.importers.items import (
    BankQuestion,
    Body,
    Unimportable,
    decimal,
    require_within_limit,
    unimportable,
)
from exercises.importers.marking import Answer, Band
from exercises.importers.xml_parsing import inner

MAX_VARIANTS = 1000
_PROFILES = {
    "cc.multiple_choice.v0p1": "multiple_choice_question",
    "cc.multiple_response.v0p1": "multiple_answers_question",
    "cc.true_false.v0p1": "true_false_question",
    "cc.fib.v0p1": "short_answer_question",
    "cc.essay.v0p1": "essay_question",
}
_UNSUPPORTED = {
    "text_only_question": "It is text, with nothing to answer.",
    "file_upload_question": "It asks for a file, and an essay here takes only text.",
    "": "It does not say which of Canvas's types it is, so how it is marked is unknown.",
}
# The rules by which New Quizzes marks a question, and whether each gives part marks.
_PART_MARKS = dict.fromkeys(("AllOrNothing", "DeepEquals"), False) | dict.fromkeys(
    (
        "",
        "PartialScore",
        "PartialDeep",
        "Equivalence",
        "VaryPointsByAnswer",
        "MultipleMethods",
        "Numeric",
        "None",
    ),
    True,
)
_WHOLE_FEEDBACK = ("general_fb", "correct_fb", "general_incorrect_fb")


def _fields(element: Element, path: str = "itemmetadata") -> dict[str, str]:
    fields = element.iterfind(f"{path}//qtimetadatafield")
    return {inner(field.find("fieldlabel")): inner(field.find("fieldentry")) for field in fields}


def read(roots: Sequence[Element], settings: Sequence[Element]) -> Iterator[BankQuestion]:
    """Yield the questions in QTI files. `settings` are the roots of the assessment_meta.xml files."""
    shuffled = {quiz.get("identifier") for quiz in settings if inner(quiz.find("shuffle_answers")) == "true"}
    holders = [holder for root in roots for holder in (root if root.find("item") is None else [root])]
    # A whole course's export has each quiz twice, and its Common Cartridge copy lacks some types.
    typed = {
        each for each in holders if any(label.text == "question_type" for label in each.iter("fieldlabel"))
    }
    whole = {each.get("ident") for each in typed}
    holders = [each for each in holders if each in typed or each.get("ident", "") not in whole]
    known = {each.get("ident"): each for holder in holders for each in (holder, *holder.iter("item"))}
    passages = {_fields(each).get("parent_stimulus_item_ident") for each in known.values()} - {None}
    number = 0
    for holder in holders:
        topic = holder.get("title") or _fields(holder, "qtimetadata").get("bank_title", "")
        for element, group in _contents(holder):
            number += 1
            name, where = element.get("title", ""), f"question {number}"
            if element.tag == "item":
                # A passage goes into each question that is about it.
                if element.get("ident") in passages:
                    continue
                convert = partial(_convert, element, group, holder.get("ident") in shuffled, known)
                yield BankQuestion(name, topic, where, convert, inner(element.find("presentation//mattext")))
            elif element.get("linkrefid", element.get("sourcebank_ref", inner(element))) not in known:
                reason = "It comes from a question bank that is not in this file. Export the whole course."
                yield BankQuestion(name, topic, where, unimportable(reason), topic)


def _contents(section: Element) -> Iterator[tuple[Element, Element | None]]:
    """Yield questions and references to questions, each with the rule of the group that it is drawn from."""
    group = section.find("selection_ordering/selection")
    for element in [*section, *section.iterfind("selection_ordering/selection/sourcebank_ref")]:
        if element.tag == "section":
            yield from _contents(element)
        elif element.tag in ("item", "itemref", "sourcebank_ref", "bankentry_item"):
            yield element, group


def _convert(
    element: Element,
    group: Element | None,
    shuffle: bool,
    known: Mapping[str | None, Element],
    conversion: Conversion,
) -> Body:
    passage = ""
    if ident := _fields(element).get("parent_stimulus_item_ident"):
        if ident not in known:
            raise Unimportable("It is about a passage that is not in this file. Export the whole quiz.")
        instructions = conversion.markdown(known[ident].get("instructions", ""), "plain")
        passage = f"{instructions}\n\n{conversion.markdown(_presented(known[ident]), 'html')}"
    return _Question(element, conversion, shuffle).convert(group, passage)


def _presented(item: Element) -> str:
    materials = [*item.iterfind("presentation/material"), *item.iterfind("presentation/flow/material")]
    return "".join(map(_as_html, materials))


def _score(rule: Element) -> Decimal:
    setting = rule.find("setvar")
    if setting is None:
        return Decimal(0)
    return decimal(inner(setting)) * (-1 if setting.get("action") == "Subtract" else 1)


def _wanted(rule: Element) -> list[tuple[str, str]]:
    """Return each response and value that a rule asks for, leaving out those that it forbids."""
    forbidden = set(rule.iterfind(".//not//varequal"))
    return [
        (test.get("respident", ""), inner(test)) for test in rule.iter("varequal") if test not in forbidden
    ]


class _Question:
    def __init__(self, element: Element, conversion: Conversion, shuffle: bool) -> None:
        self.element, self.conversion, self.shuffle = element, conversion, shuffle
        self.rules = element.findall("resprocessing/respcondition")
        self.responses = element.findall("presentation//response_lid")
        require_within_limit(self.responses, "blanks or pairs")
        self.comments = {each.get("ident"): self.markdown(each) for each in element.iterfind("itemfeedback")}
        self.scores = {
            wanted: _score(rule) for rule in self.rules[::-1] if _score(rule) for wanted in _wanted(rule)
        }
        self.said = {
            wanted: said for rule in self.rules if (said := self.comment(rule)) for wanted in _wanted(rule)
        }
        self.source, self.fields = _presented(element), _fields(element)

    def markdown(self, holder: Element | None, inline: bool = False) -> str:
        return "" if holder is None else self.conversion.markdown(_as_html(holder), "html", inline=inline)

    def comment(self, rule: Element) -> str:
        shown = (each.get("linkrefid") for each in rule.iterfind("displayfeedback"))
        return next((self.comments.get(name, "") for name in shown if name not in _WHOLE_FEEDBACK), "")

    def labels(self, response: Element) -> list[tuple[tuple[str, str], Element]]:
        require_within_limit(labels := list(response.iter("response_label")), "options")
        return [((response.get("ident", ""), label.get("ident", "")), label) for label in labels]

    def options(self, response: Element) -> list[Answer]:
        labels = self.labels(response)
        best = max([Decimal(0), *(self.scores.get(key, Decimal(0)) for key, _ in labels)]) or 1
        return [
            Answer(
                self.markdown(label, True),
                round(float(self.scores.get(key, 0) / Decimal(best)), 9),
                self.said.get(key, ""),
            )
            for key, label in labels
        ]

    def convert(self, group: Element | None, passage: str) -> Body:
        fields = self.fields
        kind = fields.get("question_type") or _PROFILES.get(fields.get("cc_profile", ""), "")
        points = fields.get("points_possible") or fields.get("cc_weighting") or "1"
        if group is not None:
            points = inner(group.find("selection_extension/points_per_item")) or points
            self.conversion.note("It was in a group that Canvas draws from. An exam's `pool` does the same.")
        if kind in ("fill_in_multiple_blanks_question", "multiple_dropdowns_question"):
            body, prompt = self.blanks(typed=kind.startswith("fill")), ""
        elif kind == "calculated_question":
            body, prompt = self.formula()
        else:
            body, prompt = self.body(kind), self.conversion.markdown(self.source, "html")
        if (rule := fields.get("scoring_algorithm", "")) not in _PART_MARKS:
            raise Unimportable(f"It is marked by the rule {rule[:40]}, which Foldwise lacks.")
        if not _PART_MARKS[rule]:
            body["partial_credit"] = False
        prompt = f"{passage}\n\n{prompt}".strip()
        solution, right, wrong = (self.comments.get(name, "") for name in _WHOLE_FEEDBACK)
        # Canvas shows the comment for the answer and the one for the question.
        if both := body.get("feedback", {}).get("right"):
            body["feedback"]["right"] = f"{both}\n\n{right}".strip()
        partly = wrong if body["kind"] in ("choices", "blanks", "matching") else ""
        body = marking.asked(body, prompt, decimal(points), solution, right=right, partly=partly, wrong=wrong)
        if "variants" not in body:
            return body
        header = {key: body.pop(key) for key in ("kind", "points") if key in body}
        return header | {"generator": "generator.py", "parameters": body}

    def body(self, kind: str) -> Body:
        options = self.options(self.responses[0]) if self.responses else []
        match kind:
            case "multiple_choice_question":
                return marking.choice(self.conversion, options, self.shuffle)
            case "true_false_question":
                return marking.choice(self.conversion, options, shuffle=False)
            case "multiple_answers_question":
                return marking.choices(self.conversion, marking.ticks(options), self.shuffle)
            case "short_answer_question":
                answers = [
                    Answer(key[1], 1, self.said.get(key, ""))
                    for rule in self.rules
                    if _score(rule) > 0
                    for key in _wanted(rule)
                ]
                return marking.text(self.conversion, answers, stars=False)
            case "numerical_question":
                return self.number()
            case "matching_question":
                return self.matching()
            case "essay_question":
                return {"kind": "essay"}
        raise Unimportable(_UNSUPPORTED.get(kind) or f"Foldwise has no question like Canvas's “{kind[:40]}”.")

    def number(self) -> Body:
        accepted: list[Band] = []
        open_ends: list[tuple[int, Band]] = []
        require_within_limit(rules := [rule for rule in self.rules if _score(rule) > 0], "answers")
        for rule in rules:
            low, high = ([*rule.iter(f"var{side}e"), *rule.iter(f"var{side}")] for side in ("gt", "lt"))
            if len(low) != len(high) or len(low) > 1 or rule.find(".//not") is not None:
                raise Unimportable(
                    "It accepts numbers by a rule other than a value or a range with two ends."
                )
            bands = [Band.between(decimal(inner(low[0])), decimal(inner(high[0])))] if low else []
            exact = [Band(decimal(value), Decimal(0)) for _, value in _wanted(rule)]
            bands += [each for each in exact if not (low and each.meets(bands[0]))]
            ends = [
                Band(decimal(inner(end)), Decimal(0), 0) for end in low + high if not end.tag.endswith("e")
            ]
            open_ends += [(len(accepted), end) for end in ends if not any(map(end.meets, exact))]
            accepted += [replace(band, feedback=self.comment(rule)) for band in bands]
        # Both ends of a range count here, so an end that the bank leaves out is named as wrong.
        refused = [
            end for own, end in open_ends if not any(map(end.meets, accepted[:own] + accepted[own + 1 :]))
        ]
        return marking.number(self.conversion, refused + list(map(self.as_typed, accepted)))

    @cached_property
    def rounds(self) -> bool:
        """Whether typed numbers are rounded to four places, as in a classic quiz that sets no precision.

        An open end is how a precision is written, and the other signs are of New Quizzes.
        """
        signs = ("vargt", "*[@margintype]", "*[@precisiontype]", "*[@margin_type]")
        return "calculator_type" not in self.fields and all(
            self.element.find(f".//{sign}") is None for sign in signs
        )

    def as_typed(self, band: Band) -> Band:
        """Return the numbers that a student can type in Canvas to land in the band."""
        low, high = (
            ((band.value + side * band.tolerance).scaleb(4).to_integral_value(towards)).scaleb(-4)
            for side, towards in ((-1, ROUND_CEILING), (1, ROUND_FLOOR))
        )
        if not self.rounds or low > high:
            return band
        return replace(band, value=(low + high) / 2, tolerance=(high - low) / 2 + Decimal("0.00005"))

    def matching(self) -> Body:
        if_wrong = {
            test.get("respident"): self.comment(rule)
            for rule in self.rules
            for test in rule.iterfind("conditionvar/not/varequal")
        }
        pairs, offered = [], []
        for response in self.responses:
            options = self.options(response)
            if not (right := next((each for each in options if each.share == 1), None)):
                raise Unimportable("One of its pairs has no right match.")
            left = self.markdown(response.find("material"), inline=True)
            pairs.append((left, right.text, if_wrong.get(response.get("ident"), "")))
            offered = [each.text for each in options]
        return marking.matching(self.conversion, pairs, offered, shuffle=False)

    def blanks(self, typed: bool) -> Body:
        places = {self.place(each): each for each in self.responses}
        if not places or "" in places or len(places) < len(self.responses):
            raise Unimportable("Each of its blanks must be named in its text, in square brackets.")
        source, blanks = self.source, []
        for number, place in enumerate(sorted(places, key=self.source.index)):
            source = source.replace(place, gap(number), 1)
            labels = self.labels(places[place])
            if not typed or any(label.get("answer_type", "openEntry") != "openEntry" for _, label in labels):
                blanks.append(marking.menu(self.conversion, self.options(places[place]), self.shuffle))
            else:
                blanks.append(self.typed_blank(labels))
        return marking.blanks(self.conversion.markdown(source, "html"), blanks)

    def place(self, response: Element) -> str:
        """Return what stands for a blank in the text, or "". New Quizzes labels a blank with its answer."""
        names = response.get("ident", "").removeprefix("response_"), inner(response.find("material/mattext"))
        places = (f"[{html.escape(name, quote=False)}]" for name in names)
        return next((place for place in places if place in self.source), "")

    def typed_blank(self, labels: list[tuple[tuple[str, str], Element]]) -> Body:
        rule = ", ".join(sorted({label.get("scoring_algorithm", "TextInChoices") for _, label in labels}))
        if rule not in ("", "TextInChoices", "TextEquivalence", "TextContainsAnswer"):
            raise Unimportable(f"One of its blanks is marked by the rule {rule[:40]}, which Foldwise lacks.")
        # The file scores only the first of a blank's answers, but Canvas accepts them all.
        answers = [
            Answer(inner(label.find(".//mattext")), 1, self.said.get(key, "")) for key, label in labels
        ]
        if contains := rule == "TextContainsAnswer":
            answers = [
                replace(each, text="*" + each.text.replace("*", r"\*") + "*") for each in answers if each.text
            ]
        return marking.text(
            self.conversion, answers, stars=contains, case_sensitive=rule == "TextEquivalence"
        )

    def formula(self) -> tuple[Body, str]:
        """Return the body and prompt of a calculated question.

        Canvas has worked out the answer for each set of values, and gives a student one of the sets.
        """
        sets = self.element.findall(".//calculated/var_sets/var_set")
        if not 0 < len(sets) <= MAX_VARIANTS:
            raise Unimportable(f"It has {len(sets):,} sets of values, and needs from 1 to {MAX_VARIANTS:,}.")
        margin = inner(self.element.find(".//calculated/answer_tolerance")) or "0"
        if self.element.find(".//calculated/answer_tolerance[@margin_type='percent']") is not None:
            margin = margin.removesuffix("%") + "%"
        variants = [self.variant(each, margin) for each in sets]
        require_within_limit(names := list(variants[0]["values"]), "variables")
        source = self.source
        if len({each["answer"] for each in variants}) > 1 and not any(
            f"[{name}]" in source for name in names
        ):
            raise Unimportable("None of its variables is named in its text, in square brackets.")
        for number, name in enumerate(names):
            source = source.replace(f"[{name}]", gap(number))
        prompt = fill_gaps(self.conversion.markdown(source, "html"), [f"[[{name}]]" for name in names])
        self.conversion.extra_files["generator.py"] = Path(__file__).with_name("formula.py").read_bytes()
        return {"kind": "number", **marking.HIDDEN_TOLERANCE, "variants": variants}, prompt

    def variant(self, values: Element, margin: str) -> Body:
        answer = decimal(inner(values.find("answer")))
        tolerance = decimal(margin.removesuffix("%")) * (answer / 100 if margin.endswith("%") else 1)
        band = self.as_typed(Band(answer, abs(tolerance)))
        return {
            "values": {each.get("name", ""): inner(each) for each in values.iterfind("var")},
            "answer": marking.figure(band.value),
            "tolerance": marking.figure(band.tolerance),
        }


def _as_html(holder: Element) -> str:
    pieces = []
    for each in holder.iter():
        if each.tag == "matimage":
            pieces.append(f'<img src="{html.escape(each.get("uri", ""))}">')
        elif each.tag == "mattext":
            is_html = "html" in each.get("texttype", "")
            pieces.append(
                inner(each) if is_html else html.escape(inner(each), quote=False).replace("\n", "<br>")
            )
    return "".join(pieces)

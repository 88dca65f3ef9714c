"""Moodle's embedded answers, such as `{2:NUMERICAL:=5.17:0.01#Well done}`."""

import html
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from exercises.importers import marking
from exercises.importers.conversion import Conversion
from exercises.importers.html_to_markdown import fill_gaps, gap
from exercises.importers.items import Body, Unimportable, require_within_limit
from exercises.importers.marking import Answer

_OPENING = r"\{(\d{0,6}):([A-Z_]+):"
_BLANK = re.compile(_OPENING + r"(.*?)(?<!\\)\}", re.S)
_SHARE = re.compile(r"\s*(?:(=)|%(-?\d+(?:[.,]\d*)?)%)?")


def question(
    conversion: Conversion, source: str, markdown: Callable[[str, bool], str]
) -> tuple[Body, str, int]:
    """Return the question, its prompt, and its points: the sum of its blanks' weights."""
    require_within_limit(openings := re.findall(_OPENING, source), "blanks")
    found = list(_BLANK.finditer(source))
    if not found or len(found) < len(openings):
        raise Unimportable(
            "It needs embedded answers such as {1:SHORTANSWER:=word}, each with its closing brace."
        )
    weights = [int(each[1] or 1) for each in found]
    blanks = [
        _blank(conversion, each[2], each[3], markdown, alone=len(found) == 1) | marking.worth(weight)
        for each, weight in zip(found, weights, strict=True)
    ]
    gaps = map(gap, range(len(found)))
    passage = markdown(_BLANK.sub(lambda _: next(gaps), source), False)
    # Tick boxes cannot stand in a passage, so then the answers are asked for below it.
    if any(blank["kind"] == "choices" for blank in blanks):
        labels = [f"(part {number})" for number in range(1, len(blanks) + 1)]
        return {"kind": "parts", "parts": blanks}, fill_gaps(passage, labels), sum(weights)
    return marking.blanks(passage, blanks), "", sum(weights)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([}#~])", r"\1", text).strip()


def _blank(
    conversion: Conversion, kind: str, source: str, markdown: Callable[[str, bool], str], alone: bool
) -> Body:
    entries = [entry for entry in re.split(r"(?<!\\)~", source) if entry.strip()]
    require_within_limit(entries, "answers in one blank")
    answers, weighted = [], False
    for entry in entries:
        start = _SHARE.match(entry)
        assert start is not None
        share = marking.share_of(Decimal((start[2] or "0").replace(",", "."))) if not start[1] else 1
        weighted |= bool(start[2] and share)
        text, feedback, *_ = [*re.split(r"(?<![\\&])(?<!&amp;)#", entry[start.end() :], maxsplit=1), ""]
        answers.append(Answer(_unescaped(text), share, markdown(_unescaped(feedback), False)))
    several = re.fullmatch(r"(?:MULTIRESPONSE_?|MR)H?(S?)", kind)
    if not (several or alone) and any(each.share < 0 for each in answers):
        raise Unimportable(
            "A wrong answer in one blank takes marks from the others, and here none scores below 0."
        )
    if kind in ("NUMERICAL", "NM"):
        bands = [
            replace(marking.around(*each.text.split(":", 1)), share=each.share, feedback=each.feedback)
            for each in answers
        ]
        return marking.number(conversion, bands)
    if typed := re.fullmatch(r"(?:SHORTANSWER_?|SA|MW)(C?)", kind):
        answers = [replace(each, text=html.unescape(each.text)) for each in answers]
        return marking.text(conversion, answers, stars=True, case_sensitive=bool(typed[1]))
    options = [replace(each, text=markdown(each.text, True)) for each in answers]
    if one := re.fullmatch(r"(?:MULTICHOICE_?|MC)[VH]?(S?)", kind):
        return marking.choice(conversion, options, bool(one[1]))
    if not several:
        raise Unimportable(f"It has a blank of type {kind}, which Foldwise lacks.")
    if weighted:
        total = sum(each.share for each in options if each.share > 0)
        options = [replace(each, share=each.share / total) if each.share > 0 else each for each in options]
    return marking.choices(conversion, options if weighted else marking.ticks(options), bool(several[1]))

"""A unit typed after a number. It is recognised however it is spelt, and never converted."""

import re
import unicodedata
from contextlib import suppress

from exercises.arithmetic import evaluate
from exercises.markup import plain
from grader.results import Unreadable

MAX_UNIT = 40

_SPELLINGS = {
    r"(?<=[a-z]{2})s": "",
    r"\bper": "/",
    r"\bbpm": "/ min",
    r"\bbeat(?= ?/ ?\w)": "",
    r"\bminute": "min",
    r"\b(hour|hr)": "h",
    r"\b(year|yr)( old)?": "y",
    r"\bcentimet(re|er)": "cm",
    r"\bkilo(gram)?": "kg",
}
_LIKE_A_UNIT = re.compile(r"[/°]? ?[^\W\d](?:[^\W\d]|[/ .·-]|(?<=[^\W\d])\^?-?[123]\b)*")
# Dropping one of these would change the value, even where the question uses the word.
_QUANTITY = re.compile(
    r"(?i)hundred|thousand|illion|dozen|hal[fv]|third|quarter|(four|fif|six|seven|eigh|nin|ten)th"
    r"|squared|cubed|\b(log|ln|sqrt|root)\b"
)
_SYMBOL = re.compile(r"([mM]?)[^\W\d]??([bB]?)(?:ps)?")
# Units that come in several sizes. A symbol's case matters, and a name's does not.
_MEASURE = re.compile(
    r"(?<![^\W\d])(?<!['’\\])(?:[pnµμumcdkKMGT]i?(?:m|g|[lL]|s|B|bps|mol|M|W|V|Hz|J|Pa)|[mg](?= ?[.,;:?)/])"
    r"|(?<=\d )(?:[mgLshMB])|[kMG]b|mol|Hz|min|hrs?|ft|lbs?|oz|°[CF]|(?i:"
    r"(?:nano|micro|milli|centi|deci|kilo|mega|giga|tera)?(?:met(?:re|er)|gram|lit(?:re|er)|byte|bit|watt|mole)s?"
    r"|(?:nano|micro|milli)seconds?|seconds|(?:minute|hour|day|week|month|year|mile|pound|ounce|kilo|cent|dollar)s?"
    r"|inch(?:es)?|feet|hundreds|thousands|millions))(?![^\W\d])"
)


def with_sign(text: str) -> str:
    return re.sub(r"(?i)per ?cent\b", "%", text)


def measure(typed: str, unit: str, wording: str, *, whole: bool) -> float:
    """Return the value of a number that may end in `unit` or, with no unit, in words from the question."""
    typed, unit = with_sign(typed), with_sign(unit)
    # A symbol may stand anywhere, as in $5 or 100% - 15%, but the unit s is not the start of sqrt.
    if len(unit) == 1 and not unit.isalpha():
        typed = typed.replace(unit, "")
    endings = [
        (typed[:cut], re.sub(r"^\((.*)\)$", r"\1", typed[cut:].strip()))
        for cut in range(max(1, len(typed) - MAX_UNIT), len(typed))
        if typed[cut - 1] == " " or not (typed[cut - 1].isalpha() or typed[cut].isdigit())
    ]
    for number, ending in endings if unit else ():
        if _pattern(ending).fullmatch(_normalised(plain(unit))) and not _differs_in_size(ending, unit):
            return evaluate(number, whole=whole)
    try:
        return evaluate(typed, whole=whole)
    except Unreadable as error:
        fault = error
    for number, ending in reversed(endings):
        if not _LIKE_A_UNIT.fullmatch(ending):
            continue
        with suppress(Unreadable):
            value = evaluate(number, whole=whole)
            if _QUANTITY.search(ending):
                fault = Unreadable(f"Write “{ending}” in digits and signs.")
            # A lone letter is more often algebra, as in 2n.
            elif not unit and len(_normalised(ending)) > 1 and _is_the_one_named(ending, wording):
                return value
            else:
                wanted = plain(unit) or "the question's own unit"
                fault = Unreadable(f"Leave out “{ending}”, or convert your answer to {wanted}.")
    raise fault


def _is_the_one_named(ending: str, wording: str) -> bool:
    """Return whether the question uses these words, and names no other unit that it might be asking for."""
    if not _pattern(ending).search(_normalised(wording)):
        return False
    named = _MEASURE.findall(wording)
    words = re.findall(r"°?[^\W\d]+", ending)
    alike = [[word for word in words if _normalised(word) == _normalised(each)] for each in named]
    if not any(alike):
        return True
    return all(
        typed and not _differs_in_size(typed[0], each) for typed, each in zip(alike, named, strict=True)
    )


def _differs_in_size(typed: str, unit: str) -> bool:
    """Return whether two units differ in a letter case that matters: mW and MW, Mb and MB, mm and mM."""
    ours, theirs = (
        [_SYMBOL.fullmatch(word) for word in re.findall(r"[^\W\d]+", each)] for each in (typed, unit)
    )
    return any(
        one and other and (one.groups(), _is_molar(one[0])) != (other.groups(), _is_molar(other[0]))
        for one, other in zip(ours, theirs, strict=False)
    )


def _is_molar(symbol: str) -> bool:
    return len(symbol) == 2 and symbol[0].islower() and symbol[1] == "M"


def _normalised(text: str) -> str:
    text = re.sub(r"[\^*.·${}]", "", unicodedata.normalize("NFKC", text).casefold())
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(rf"{spelling}\b", usual, text)
    return " ".join(text.split())


def _pattern(unit: str) -> re.Pattern[str]:
    """Return a pattern that finds the unit as whole words, with or without spaces inside it."""
    letters = " ?".join(map(re.escape, _normalised(unit).replace(" ", ""))) or "(?!)"
    return re.compile(rf"(?<![a-z]){letters}(?![a-z])")

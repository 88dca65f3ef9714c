"""Building questions that give the same marks as a bank's answers and their shares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from exercises.importers.conversion import Conversion
from exercises.importers.html_to_markdown import fill_gaps
from exercises.importers.items import Body, Unimportable, decimal, require_within_limit

EMPTY = "(blank)"
# An answer that matches any number is written as 0, with this tolerance.
ANYTHING = Decimal("1e300")
# Neither Moodle nor Canvas shows a tolerance, so authors write ones that give the key away, such as 1% of it.
HIDDEN_TOLERANCE = {"show_tolerance": False}
_BY_POSITION = re.compile(r"(?i:\bthe above\b)|^(?i:both |only )?[A-E](,| and| or| &) [A-E]\b")


@dataclass(frozen=True)
class Answer:
    text: str
    share: float
    feedback: str = ""


@dataclass(frozen=True)
class Band:
    """Numbers within `tolerance` of `value`."""

    value: Decimal
    tolerance: Decimal
    share: float = 1
    feedback: str = ""

    @classmethod
    def between(cls, one: Decimal, other: Decimal) -> "Band":
        return cls((one + other) / 2, abs(other - one) / 2)

    def meets(self, other: "Band") -> bool:
        return abs(self.value - other.value) <= self.tolerance + other.tolerance


def around(value: str, tolerance: str = "") -> Band:
    """Return the band for one of Moodle's numerical answers, where `*` is any number."""
    if value.strip() == "*":
        return Band(Decimal(0), ANYTHING)
    return Band(decimal(value), abs(decimal(tolerance.strip() or "0")))


def share_of(percentage: Decimal) -> float:
    if abs(percentage) > 100:
        raise Unimportable(f"An answer is worth {percentage}%, and none can be worth more than the question.")
    return round(float(percentage / 100), 9)


def figure(value: Decimal | float) -> int | float:
    """Return a number as a person would write it: 4, not 4.0."""
    return int(value) if abs(float(value)) < 1e15 and value == int(value) else float(value)


def given(**values: object) -> Body:
    """Return only the values that are not empty."""
    return {key: value for key, value in values.items() if value}


def _floored(conversion: Conversion, share: float) -> float:
    if share < 0:
        conversion.note("The bank takes marks away for a wrong answer. Here nothing scores below 0.")
    return max(share, 0)


def _options(conversion: Conversion, answers: Sequence[Answer]) -> list[Answer]:
    require_within_limit(answers, "options")
    kept = [replace(each, text=each.text or EMPTY) for each in answers if each.text or each.share > 0]
    if len(kept) < len(answers):
        conversion.note("Wrong options with no text were left out.")
    if len(kept) < 2:
        raise Unimportable("It has fewer than two options.")
    return kept


def _order(answers: Sequence[Answer], shuffle: bool | None) -> Body:
    """Return the `shuffle` setting.

    Where the bank does not say, options are shuffled unless one refers to the others by their place.
    """
    if shuffle is None:
        shuffle = not any(_BY_POSITION.search(each.text) for each in answers)
    return {} if shuffle else {"shuffle": False}


def _require_key(shares: Sequence[float]) -> None:
    if 1 not in shares:
        raise Unimportable("None of its answers earns full marks.")


def choice(conversion: Conversion, answers: Sequence[Answer], shuffle: bool | None = None) -> Body:
    answers = list(dict.fromkeys(_options(conversion, answers)))
    _require_key([each.share for each in answers])
    options = [
        given(
            text=each.text,
            correct=each.share == 1,
            credit=each.share < 1 and _floored(conversion, each.share),
            feedback=each.feedback,
        )
        for each in answers
    ]
    return {"kind": "choice", **_order(answers, shuffle), "options": options}


def menu(conversion: Conversion, answers: Sequence[Answer], shuffle: bool) -> Body:
    """Build a blank's drop-down. In a bank it can have one option, beside the choice to leave it empty."""
    if len({each.text for each in answers}) == 1:
        conversion.note(f"A drop-down has only one option, so {EMPTY} was added as a wrong one.")
        answers = [*answers, Answer(EMPTY, 0)]
    return choice(conversion, answers, shuffle)


def true_or_false(conversion: Conversion, truth: bool, if_right: str, if_wrong: str) -> Body:
    answers = [
        Answer(str(said), said == truth, if_right if said == truth else if_wrong) for said in (True, False)
    ]
    return choice(conversion, answers, shuffle=False)


def choices(conversion: Conversion, answers: Sequence[Answer], shuffle: bool | None = None) -> Body:
    """Build a `choices` question, in which the ticked shares are summed and kept between 0 and 1."""
    answers = _options(conversion, answers)
    total, scale = sum(each.share for each in answers if each.share > 0), 1.0
    if total < 0.985:
        raise Unimportable(f"Its right options add up to {total:.0%}, so nobody could earn full marks.")
    if total < 0.9999:
        conversion.note(f"Its right options add up to {total:.1%}, which was taken to mean 100%.")
        scale = 1 / total
    options = [
        {"text": each.text, "weight": figure(max(-1, round(each.share * scale, 9)))}
        | given(feedback=each.feedback)
        for each in answers
    ]
    return {"kind": "choices", **_order(answers, shuffle), "options": options}


def ticks(answers: Sequence[Answer]) -> list[Answer]:
    """Weight the answers so that right ticks share the marks, and each wrong one cancels a right one."""
    step = 1 / max(1, sum(each.share > 0 for each in answers))
    return [replace(each, share=step if each.share > 0 else -step) for each in answers]


def number(conversion: Conversion, bands: Sequence[Band]) -> Body:
    """Build a `number` question, in which the first band that holds the answer decides."""
    require_within_limit(bands, "answers")
    bands = list(bands[: next((at + 1 for at, band in enumerate(bands) if band.tolerance == ANYTHING), None)])
    shares = [_floored(conversion, band.share) for band in bands]
    _require_key(shares)
    key = bands[place := shares.index(1)]
    if key.tolerance == ANYTHING:
        raise Unimportable("It gives full marks for any number, so it has no key.")
    right = key.feedback if shares.count(1) == 1 else ""
    wrong = (
        bands.pop().feedback
        if bands[-1].tolerance == ANYTHING and 0 not in shares[:-1] and not shares[-1]
        else ""
    )
    responses = [
        {"value": figure(band.value), "tolerance": figure(band.tolerance)}
        | given(credit=figure(shares[at]), before_key=at <= place and band.meets(key), feedback=band.feedback)
        for at, band in enumerate(bands)
        if at != place or key.feedback != right
    ]
    # A response that is tried before the key must not overtake those listed before it.
    for early, late in reversed(list(pairwise(responses))):
        early |= given(before_key=late.get("before_key"))
    body = {"kind": "number", "answer": figure(key.value), "tolerance": figure(key.tolerance)}
    return body | HIDDEN_TOLERANCE | given(responses=responses, feedback=given(right=right, wrong=wrong))


def text(
    conversion: Conversion, answers: Sequence[Answer], *, stars: bool, case_sensitive: bool = False
) -> Body:
    """Build a `text` question, in which the first answer that matches decides.

    With `stars`, `*` is a wildcard.
    """
    require_within_limit(answers, "answers")
    distinct: dict[str, Answer] = {}
    for each in answers:
        if words := " ".join(each.text.split()):
            floored = Answer(words, _floored(conversion, each.share), each.feedback)
            distinct.setdefault(words if case_sensitive else words.casefold(), floored)
    answers = list(distinct.values())
    _require_key([each.share for each in answers])
    keys = [each for each in answers if each.share == 1]
    last = answers.index(keys[-1])
    wildcards = stars and any("*" in each.text for each in answers)
    in_order = wildcards and last >= len(keys)
    right = keys[0].feedback if len({key.feedback for key in keys}) == 1 else ""
    responses = [
        given(
            text=each.text,
            credit=figure(each.share),
            before_key=each.share == 1 or (in_order and at < last),
            feedback=each.feedback,
        )
        for at, each in enumerate(answers)
        if each.share < 1 or each.feedback != right or (in_order and at < last)
    ]
    return {"kind": "text", "answers": [key.text for key in keys]} | given(
        case_sensitive=case_sensitive, wildcards=wildcards, responses=responses, feedback=given(right=right)
    )


def matching(
    conversion: Conversion,
    pairs: Sequence[tuple[str, str, str]],
    offered: Sequence[str],
    shuffle: bool = True,
) -> Body:
    """Build a `matching` question. Each pair is its left side, its right side and its feedback."""
    require_within_limit(pairs, "pairs")
    require_within_limit(offered, "matches")
    if len(pairs) < 2:
        raise Unimportable("It has fewer than two pairs.")
    if not all(left and right for left, right, _ in pairs):
        conversion.note(f"A pair has an empty side, shown as {EMPTY}. It counts, as it does in the bank.")
    rights = {right for _, right, _ in pairs}
    return {
        "kind": "matching",
        **_order([], shuffle),
        "pairs": [
            given(left=left or EMPTY, right=right or EMPTY, feedback=said) for left, right, said in pairs
        ],
    } | given(distractors=[each for each in dict.fromkeys(offered) if each and each not in rights])


def worth(points: Decimal | int) -> Body:
    return {} if points == 1 else {"points": figure(Decimal(points))}


def asked(body: Body, prompt: str, points: Decimal | int = 1, solution: str = "", **feedback: str) -> Body:
    """Return a whole question, with its keys in the order in which a person would write them."""
    said = given(**feedback) | body.pop("feedback", {})
    return (
        {"kind": body["kind"]}
        | given(prompt=prompt)
        | worth(points)
        | body
        | given(feedback=said, solution=solution)
    )


def blanks(passage: str, members: Sequence[Body]) -> Body:
    """Build a `blanks` question. `passage` has a gap for each member."""
    named = {f"blank{number}": member for number, member in enumerate(members, 1)}
    return {"kind": "blanks", "text": fill_gaps(passage, [f"[[{name}]]" for name in named]), "blanks": named}

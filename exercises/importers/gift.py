"""Moodle's GIFT format, read as Moodle reads it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import islice

from exercises.importers import marking
from exercises.importers.conversion import Conversion, Format
from exercises.importers.items import (
    BankQuestion,
    Body,
    Unimportable,
    category_topic,
    decimal,
    require_within_limit,
)
from exercises.importers.marking import Answer, Band

ANSWERS = re.compile(r"\{\s*+(?:[=~#}]|(?:T|F|TRUE|FALSE)\s*+[#}])", re.I)

# While a question is parsed, each escaped character is replaced by a Unicode noncharacter.
_HIDDEN = {char: chr(0xFDE0 + index) for index, char in enumerate("\\:#={}~n")}
_RESTORED = str.maketrans({hidden: "\n" if char == "n" else char for char, hidden in _HIDDEN.items()})
_FORMATS: dict[str, Format] = {"html": "html", "moodle": "auto", "plain": "plain", "markdown": "markdown"}
_FORMAT = re.compile(rf"\s*\[({'|'.join(_FORMATS)})\]", re.I)
_WEIGHT = re.compile(r"\s*%(-?\d+(?:[.,]\d*)?)%")


def is_bank(source: str) -> bool:
    """Return whether at least half of the first paragraphs are questions. Code and TeX have braces too."""
    blocks = [block for _, _, block in islice(_blocks(source), 200)]
    return 2 * sum(map(_is_question, blocks)) >= len(blocks)


def _is_question(block: str) -> bool:
    if re.match(r"(?s)::.*?::", block):
        return True
    if not (answers := ANSWERS.search(block)):
        return False
    if answers[0][1:].strip() != "}":
        # After `#` comes a number or general feedback, where a template or Markdown would have words.
        return not re.match(r"\{\s*#\s*[A-Za-z]", block[answers.start() :])
    # An essay's empty braces end it, and are neither a value nor a command's argument.
    return answers.end() == len(block) and not re.search(
        r"(=\s*|\\\w+|\breturn )$", block[: answers.start()][-40:]
    )


def read(source: str) -> Iterator[BankQuestion]:
    for line, topic, block in _blocks(source):
        name = ""
        if titled := re.match(r"::(.*?)::", block, re.S):
            name, block = _restored(titled[1]), block[titled.end() :].strip()
        yield BankQuestion(
            name, topic, f"line {line}", partial(_question, block), _restored(block.partition("{")[0])
        )


def _blocks(source: str) -> Iterator[tuple[int, str, str]]:
    """Yield each question with its first line and topic. An empty line ends one, except between answers."""
    source = re.sub(r"\\([\\:#={}~n])", lambda found: _HIDDEN[found[1]], source)
    lines: list[str] = []
    start, topic, ended, unclosed = 0, "", False, False
    for number, line in enumerate(source.split("\n"), 1):
        if (bare := line.strip()).startswith("//"):
            continue
        if not bare:
            ended = True
            continue
        category = re.match(r"\$CATEGORY:(.*)", bare, re.I)
        follows_on = not unclosed and bare.startswith("::") and lines and lines[-1].rstrip().endswith("}")
        if lines and (category or follows_on or (ended and not (unclosed and bare[0] in "=~#}"))):
            yield start, topic, "\n".join(lines).strip()
            lines, unclosed = [], False
        ended = False
        if category:
            topic = category_topic(_restored(category[1]))
            continue
        start = start if lines else number
        lines.append(line)
        if "{" in line or "}" in line:
            unclosed = line.rfind("{") > line.rfind("}")
    if lines:
        yield start, topic, "\n".join(lines).strip()


def _restored(text: str) -> str:
    return text.translate(_RESTORED).strip()


def _formatted(text: str, default: Format) -> tuple[str, Format]:
    named = _FORMAT.match(text)
    return (
        (_restored(text[named.end() :]), _FORMATS[named[1].lower()]) if named else (_restored(text), default)
    )


def _question(block: str, conversion: Conversion) -> Body:
    braces = re.sub(r"[^{}]+", "", block)
    if not braces:
        raise Unimportable("It is text with no answers in braces, so there is nothing to mark.")
    if braces != "{}":
        raise Unimportable(
            "It needs one { and then one }. Leave an empty line between questions, "
            "and write any other brace as \\{ or \\}."
        )
    before, answers, after = re.split("[{}]", block)
    prompt, written_in = _formatted(before + ("_____" + after if after else ""), "auto")
    answers, general = answers.rsplit("####", 1) if "####" in answers else (answers, "")
    reader = _Answers(conversion, written_in)
    return marking.asked(
        reader.read(answers.strip()),
        conversion.markdown(prompt, written_in),
        solution=reader.markdown(general),
    )


def _entries(answers: str, markers: str) -> list[str]:
    """Return each answer with the sign that starts it."""
    first, *entries = re.split(f"(?=[{markers}])", answers)
    require_within_limit(entries, "answers")
    if first.strip() and entries:
        raise Unimportable(
            f"“{_restored(first)[:40]}” needs = or ~ before it, or the = in it must be written \\=."
        )
    # Moodle would make a right answer of the 5 in "~x = 5".
    if len(re.findall(r"(?m)^[ \t]*[=~]", answers)) > 1 and re.search(r"[^\s=~]=|\S[ \t]++=\s", answers):
        raise Unimportable("An = in the middle of a line would start another right answer. Write it as \\=.")
    return entries or [f"={first}"]


def _weighed(entry: str, default: float) -> tuple[str, float]:
    weight = _WEIGHT.match(entry, 1)
    if not weight:
        return entry[1:], default
    return entry[weight.end() :], marking.share_of(Decimal(weight[1].replace(",", ".")))


class _Answers:
    """Parses the answers between a question's braces."""

    def __init__(self, conversion: Conversion, written_in: Format) -> None:
        self.conversion, self.written_in = conversion, written_in

    def markdown(self, text: str, inline: bool = False) -> str:
        return self.conversion.markdown(*_formatted(text, self.written_in), inline=inline)

    def read(self, answers: str) -> Body:
        if not answers:
            return {"kind": "essay"}
        if answers.startswith("#"):
            return self.number(answers[1:])
        if "~" in answers:
            options = [self.option(entry) for entry in _entries(answers, "=~")]
            return (marking.choice if "=" in answers else marking.choices)(self.conversion, options)
        if "=" in answers and "->" in answers:
            return self.matching(answers)
        said, if_wrong, if_right, *_ = [*answers.split("#", 2), "", ""]
        if (said := said.strip().upper()) in ("T", "TRUE", "F", "FALSE"):
            feedback = self.markdown(if_right), self.markdown(if_wrong)
            return marking.true_or_false(self.conversion, said.startswith("T"), *feedback)
        return marking.text(self.conversion, list(map(self.typed, _entries(answers, "="))), stars=True)

    def option(self, entry: str) -> Answer:
        rest, share = _weighed(entry, entry.startswith("="))
        if entry.startswith("=") and share != 1:
            self.conversion.note(
                "Among options, Moodle gives full marks to one that starts =%…% and shows the percentage. "
                "So does this. For part marks, write ~%…% instead."
            )
            rest, share = entry[1:], 1
        text, _, feedback = rest.partition("#")
        return Answer(self.markdown(text, inline=True), share, self.markdown(feedback))

    def typed(self, entry: str) -> Answer:
        rest, share = _weighed(entry, 1)
        text, _, feedback = rest.partition("#")
        return Answer(_formatted(text, "plain")[0], share, self.markdown(feedback))

    def number(self, answers: str) -> Body:
        answers, otherwise, said = answers.partition("~")
        bands = [_band(self.typed(entry)) for entry in _entries(answers, "=")]
        if otherwise:
            if not re.match(r"\s*(#|$)", said) or "=" in said:
                raise Unimportable(
                    "In a numerical question ~ comes last and takes only feedback, as in ~#Try again."
                )
            bands.append(Band(Decimal(0), marking.ANYTHING, 0, self.markdown(said.partition("#")[2])))
        return marking.number(self.conversion, bands)

    def matching(self, answers: str) -> Body:
        pairs = []
        for entry in _entries(answers, "="):
            left, arrow, right = entry[1:].partition("->")
            if not arrow:
                raise Unimportable(f"The pair “{_restored(left)[:40]}” has no ->.")
            right = self.conversion.markdown(_restored(right), "plain", inline=True)
            pairs.append((self.markdown(left, inline=True), right, ""))
        return marking.matching(
            self.conversion, [pair for pair in pairs if pair[0]], [pair[1] for pair in pairs]
        )


def _band(answer: Answer) -> Band:
    if ".." in answer.text:
        band = Band.between(*map(decimal, answer.text.split("..", 1)))
    else:
        band = marking.around(*answer.text.split(":", 1))
    return replace(band, share=answer.share, feedback=answer.feedback)

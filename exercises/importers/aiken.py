"""The Aiken format: a question, lettered options, and a line that names the right one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase

from exercises.importers import marking
from exercises.importers.conversion import Conversion
from exercises.importers.items import BankQuestion, Body, Unimportable

KEY = re.compile(r"(?im)^[^\S\n]*ANSWER[^\S\n]*:(.*)")
FIRST_OPTION = re.compile(r"(?im)^[^\S\n]*\(?A[.)]")
# Without a space after it, "e." would be the start of "e.g.".
_OPTION = re.compile(r"\(?([A-Za-z])(?:\)|\.(?=\s|$)|(?<=[A-Z])\.)(.*)")


@dataclass
class _Question:
    line: int
    stem: list[str] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)
    key: str | None = None

    def item(self) -> BankQuestion:
        return BankQuestion("", "", f"line {self.line}", self.convert, " ".join(self.stem))

    def convert(self, conversion: Conversion) -> Body:
        letters = "".join(letter for letter, _ in self.options)
        if not letters:
            raise Unimportable("It has no options, each on a line that starts A. or A) and so on.")
        if not ascii_uppercase.startswith(letters):
            raise Unimportable(
                f"Its options are lettered {', '.join(letters[:27])}. They must run from A, one to a line."
            )
        if self.key is None:
            raise Unimportable("It has no line such as ANSWER: B straight after its options.")
        named = _OPTION.fullmatch(self.key) or re.fullmatch(r"([A-Za-z])()", self.key)
        if not named or named[2].strip() not in ("", dict(self.options).get(named[1].upper())):
            raise Unimportable(f"ANSWER must name one letter, not “{self.key[:40]}”.")
        if (key := named[1].upper()) not in letters:
            raise Unimportable(f"Its answer is {key}, but its options end at {letters[-1]}.")
        answers = [
            marking.Answer(conversion.markdown(text, "plain", inline=True), letter == key)
            for letter, text in self.options
        ]
        prompt = conversion.markdown("\n".join(self.stem), "plain")
        return marking.asked(marking.choice(conversion, answers), prompt)


def read(source: str) -> Iterator[BankQuestion]:
    question, is_first, after_space = _Question(0), True, False
    for number, whole_line in enumerate(source.split("\n"), 1):
        if not (line := whole_line.strip()):
            after_space = True
            continue
        if key := KEY.match(line):
            question.key, question.line = key[1].strip(), question.line or number
            yield question.item()
            question, is_first = _Question(0), False
        elif question.stem and (option := _OPTION.fullmatch(line)):
            question.options.append((option[1].upper(), option[2].strip()))
        else:
            under_heading = is_first and after_space and len(question.stem) == 1
            if question.options or under_heading:
                yield question.item()
                question = _Question(0)
            question.line = question.line or number
            question.stem += ["", line] if after_space and question.stem else [line]
        after_space = False
    if question.stem:
        yield question.item()

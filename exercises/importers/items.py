"""The types and helpers that every format's reader shares."""

import re
from collections.abc import Callable, Sized
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from exercises.importers.conversion import Conversion

MAX_ANSWERS = 100
# An exercise.yaml without its title and topic.
Body = dict[str, Any]

_NUMBER = re.compile(r"[-+]?(\d{1,40}([.,]\d{0,40})?|[.,]\d{1,40})([eE][-+]?\d{1,2})?")


class Unimportable(Exception):
    """One question cannot be imported. The message says why."""


@dataclass(frozen=True)
class BankQuestion:
    """A question found in a bank. It is converted later, so that an oversized bank is refused at once."""

    name: str
    topic: str
    where: str
    convert: Callable[["Conversion"], Body]
    # The start of its text, which names it if it has no name and is skipped.
    start: str = ""


def unimportable(reason: str) -> Callable[["Conversion"], NoReturn]:
    def convert(_: "Conversion") -> NoReturn:
        raise Unimportable(reason)

    return convert


def require_within_limit(things: Sized, what: str) -> None:
    if len(things) > MAX_ANSWERS:
        raise Unimportable(f"It has {len(things):,} {what}; the limit is {MAX_ANSWERS}.")


def decimal(text: str) -> Decimal:
    """Parse a number as a `Decimal`, so that the middle of 3.141 to 3.142 is written 3.1415."""
    # New Quizzes writes 1.2e1 as 1.2*10^1.
    text = re.sub(r"(?<=\d) ?\* ?10\^", "e", text.strip().replace("−", "-"))
    if not _NUMBER.fullmatch(text):
        raise Unimportable(f"“{text[:40]}” is not a number.")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise Unimportable(
            f"“{text}” could be a decimal or thousands. Write it with a point, or with no comma."
        )
    return Decimal(text.replace(",", "."))


def category_topic(path: str) -> str:
    """Return the topic in a Moodle category such as `$course$/top/Default for ML/Trees`. `//` is a slash."""
    names = (name.replace("//", "/").strip() for name in re.split(r"(?<!/)/(?!/)", path))
    return " / ".join(name for name in names if not re.fullmatch(r"|\$\w+\$|top|Default for .*", name))

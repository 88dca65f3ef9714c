"""Numbers as people type them: decimals, fractions, percentages and short sums. Nothing is ever executed."""

import decimal
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal

from grader.results import Unreadable

MAX_LENGTH = 300
MAX_DEPTH = 30

# Decimal arithmetic keeps 1000.1 - 1000 at 0.1, and its fixed precision bounds the cost of every step.
_CONTEXT = decimal.Context(prec=34, Emax=300, Emin=-300)
_FUNCTIONS: dict[str, Callable[[Decimal], Decimal]] = {
    "abs": abs,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log10": Decimal.log10,
    "log2": lambda value: value.ln() / Decimal(2).ln(),
    "sqrt": Decimal.sqrt,
}
_EXTREMES: dict[str, Callable[[list[Decimal]], Decimal]] = {"max": max, "min": min}
_CONSTANTS = {"e": _CONTEXT.exp(1), "pi": Decimal("3.141592653589793238462643383279503")}
RESERVED = frozenset({*_FUNCTIONS, *_EXTREMES, *_CONSTANTS, "log"})
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")

_SIGNS = str.maketrans(
    dict.fromkeys("−‐‒–—", "-")
    | dict.fromkeys("×·⋅∙∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | {"[": "(", "{": "(", "]": ")", "}": ")", "’": "'", "٫": ".", "π": " pi "}
)
# Unicode's normal form would turn 3² into 32 and 1½ into 11/2, so these are rewritten first.
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_FRACTION = re.compile(r"(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞])")
_TOKEN = re.compile(
    r"(?:(?:\d{1,3}(?:[ ']\d{3}(?!\d))+|\d+)(?:[.,]\d+)*\.?|[.,]\d+)(?:[eE][-+]?\d+)?"
    # The x of 4x10^3 is a sign, but x1 alone may be a name.
    r"|(?:(?<=[\d)])|(?<=[\d)] ))[xX](?=\d)"
    rf"|{NAME.pattern}|\*\*|\S"
)
_NUMERAL = re.compile(r"[.,]?\d")
_TEX = {
    r"\\(?:times|cdot)": "*",
    r"\\div": "/",
    r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}": r"((\1)/(\2))",
    r"\\[()\[\]]": "$",
    r"\\(?:left|right)?|_": "",
}
_WRITTEN_SUM = re.compile(rf"(?:{'|'.join(_FUNCTIONS)}|[-+*/^().\d ²³]|(?<=\d )x(?= \d))+")
_GROUPED = {
    ",": re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ".": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?"),
}


def evaluate(text: str, *, whole: bool = False, names: Mapping[str, float] | None = None) -> float:
    """Return the value of `text`, or raise `Unreadable`.

    With `whole`, a whole number is expected, so 1,024 is not ambiguous.
    """
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That is too long: the limit is {MAX_LENGTH} characters.")
    parser = _Parser(_tokens(text), whole, names or {})
    try:
        with decimal.localcontext(_CONTEXT):
            value = float(parser.everything())
    except decimal.Overflow:
        value = math.inf
    except decimal.DecimalException:
        raise Unreadable("That arithmetic has no value.") from None
    if not math.isfinite(value):
        raise Unreadable("That number is too large.")
    return value + 0.0


def is_sum(text: str) -> bool:
    """Return whether the text is a sum, as `2 + 2` and `6/3` are, and `-2`, `1/3` and `2e3` are not."""
    text = "".join(_tokens(text)).replace("**", "^")
    text = re.sub(r"(?<=\d)(?:[eE]|[*xX]10\^)\(?[-+]?\d+\)?", "", text)
    if fraction := re.fullmatch(r"[-+]?(\d{1,30})/(\d{1,30})", text):
        return int(fraction[2]) != 0 and int(fraction[1]) % int(fraction[2]) == 0
    return bool(re.search(rf"[\d)][-+*/^xX(]+[\d.a-z]|(?:{'|'.join(_FUNCTIONS)})\(", text))


def values_of_sums(wording: str) -> Iterator[float]:
    """Yield the value of each sum that is written out in some prose or simple TeX."""
    for tex, sign in _TEX.items():
        wording = re.sub(tex, sign, wording)
    for found in _WRITTEN_SUM.findall(wording.translate(_SIGNS)):
        with suppress(Unreadable):
            if is_sum(found := found.strip(" .")):
                yield evaluate(found)


def written(value: float, digits: int = 15) -> str:
    """Format a number to `digits` significant figures, with its whole part in full and no needless zeros."""
    digits = max(digits, min(len(f"{abs(value):.0f}"), 17))
    return f"{value + 0.0:.{digits}g}"


def visible(text: str) -> str:
    """Return the text with single spaces, and without the invisible characters that pasting brings along."""
    kept = (char for char in text if char.isspace() or not unicodedata.category(char).startswith("C"))
    return " ".join("".join(kept).split())


def _tokens(text: str) -> list[str]:
    text = _SUPERSCRIPT.sub(r"^(\g<0>)", visible(text))
    text = _FRACTION.sub(lambda match: f"({match[1] or 0}+{match[2]})", text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return _TOKEN.findall(text.lstrip("=≈~ "))


def _numeral(token: str, whole: bool) -> Decimal:
    digits, e, exponent = token.lower().partition("e")
    if re.search("[ ']", digits):
        digits = re.sub("[ ']", "", digits)
    elif _GROUPED[","].fullmatch(digits):
        if digits.count(",") == 1 and "." not in digits and (e or not whole):
            point, grouped = token.replace(",", "."), token.replace(",", "")
            raise Unreadable(f"{token} could mean {point} or {grouped}. Type the one that you mean.")
        digits = digits.replace(",", "")
    elif _GROUPED["."].fullmatch(digits) and (digits.count(".") > 1 or "," in digits):
        digits = digits.replace(".", "")
    digits = digits.replace(",", ".")
    if digits.count(".") > 1:
        raise Unreadable(f"{token} is not one number. Check its points and commas.")
    return +Decimal(digits + e + exponent)


class _Parser:
    """A recursive-descent parser that evaluates as it reads, with one method for each level of precedence."""

    def __init__(self, tokens: list[str], whole: bool, names: Mapping[str, float]) -> None:
        self.ahead = ["", *reversed(tokens)]
        self.whole = whole
        self.names = names
        self.times = {"*", "x", "X"} - names.keys()
        self.depth = 0

    def take(self, *wanted: str) -> str:
        return self.ahead.pop() if self.ahead[-1] in wanted else ""

    def everything(self) -> Decimal:
        if not self.ahead[-1]:
            raise Unreadable("Type a number.")
        value = self.sum()
        if self.ahead[-1]:
            raise self.unexpected()
        return value

    def sum(self) -> Decimal:
        value = self.product()
        while sign := self.take("+", "-"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self) -> Decimal:
        value = self.signed()
        while True:
            if self.take("/"):
                if not (divisor := self.signed()):
                    raise Unreadable("That divides by zero.")
                value /= divisor
            elif self.take(*self.times) or self.ahead[-1] in ("(", "√") or NAME.match(self.ahead[-1]):
                value *= self.signed()
            else:
                return value

    def signed(self) -> Decimal:
        # Every kind of nesting passes through here.
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"That is nested too deeply: the limit is {MAX_DEPTH} levels.")
        if sign := self.take("+", "-"):
            value = self.signed() if sign == "+" else -self.signed()
        elif self.take("√"):
            value = self.signed().sqrt()
        else:
            value = self.power()
        self.depth -= 1
        return value

    def power(self) -> Decimal:
        value = self.atom()
        if self.take("%"):
            value /= 100
        if self.take("^", "**"):
            exponent = self.signed()
            if not value and exponent < 0:
                raise Unreadable("That divides by zero.")
            value **= exponent
        return value

    def atom(self) -> Decimal:
        token = self.ahead[-1]
        if self.take("("):
            return self.closed(self.sum())
        if _NUMERAL.match(token):
            return _numeral(self.ahead.pop(), self.whole)
        if token in self.names:
            return Decimal(repr(float(self.names[self.ahead.pop()])))
        word = token.lower().replace("log_", "log")
        if word not in RESERVED:
            raise self.unexpected()
        self.ahead.pop()
        return _CONSTANTS[word] if word in _CONSTANTS else self.call(word)

    def call(self, name: str) -> Decimal:
        if name == "log":
            # It is base 2 in a lecture on entropy, e in NumPy and 10 on a calculator.
            raise Unreadable("Say which logarithm you mean: log2, ln or log10.")
        if not self.take("("):
            raise Unreadable(f"Put brackets after {name}, as in {name}(2).")
        values = [self.sum()]
        if name in _EXTREMES:
            while self.take(",", ";"):
                values.append(self.sum())
            if len(values) == 1:
                raise Unreadable(f"Put a comma and a space between the values, as in {name}(1, 2).")
            return self.closed(_EXTREMES[name](values))
        value = self.closed(values[0])
        if name.startswith(("ln", "log")) and value <= 0:
            raise Unreadable("Only a number above zero has a logarithm.")
        return _FUNCTIONS[name](value)

    def closed(self, value: Decimal) -> Decimal:
        if self.take(")"):
            return value
        raise self.unexpected() if self.ahead[-1] else Unreadable("A bracket is not closed.")

    def unexpected(self) -> Unreadable:
        token = self.ahead[-1]
        if not token:
            return Unreadable("A number is missing at the end.")
        if _NUMERAL.match(token):
            return Unreadable(f"Give one number, or put a sign such as + before {token}.")
        if token[0].isalpha():
            return Unreadable(f"“{token[:30]}” is not a number. Write your answer in digits.")
        return Unreadable(f"“{token}” does not belong there. Type a number such as 0.25, 1/4 or 25%.")

"""Converting HTML to Markdown that looks the same: text stays text, and TeX becomes maths."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import nh3
from markdownify import MarkdownConverter

from exercises import markup
from exercises.importers.items import Unimportable

MAX_TAGS = 4000
TAGS = sorted(nh3.ALLOWED_TAGS | {"font", "tfoot", "iframe", "video", "audio"})
TEX = re.compile(
    r"(?<!\\)(?:\\\(((?:[^\\]|\\[^()])++)\\\)|\\\[((?:[^\\]|\\[^\[\]])++)\\\]|\$\$((?:[^$\\]|\\.)++)\$\$)",
    re.S,
)
# Unicode noncharacters are placeholders for markup that can be written only once its surroundings are known.
_INLINE, _DISPLAY, _END, _BOLD, _ITALIC, _GAP = map(chr, range(0xFDD0, 0xFDD6))
_WORD_JOINER = "\u2060"

_CLEANER = nh3.Cleaner(
    tags=set(TAGS) - {"iframe"},
    clean_content_tags={"script", "style", "iframe", "svg", "math"},
    attributes={
        "a": {"href"},
        "img": {"src", "alt", "title", "class", "data-equation-content"},
        "ol": {"start"},
        "td": {"colspan"},
        "th": {"colspan"},
    },
    url_schemes={"http", "https", "mailto", "data"},
)
_WRAPPED_WORDS = re.compile(r"(?:<p>|<div>)*+([^<&]*)(?:</p>|</div>)*")
_SPECIAL = re.compile(
    r"(?P<harmless>(?<=[^\W_])_++(?=[^\W_])|(?<= )_++(?= ))|[\\`*_\[\]$~|]|<(?! )|&(?=#?\w+;)"
)
_BLOCK_START = re.compile(r"^( ?)(?:(\d{1,9})(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=][-= ]*$))")
_SCRIPTS = {
    "^": str.maketrans("0123456789+-−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ"),
    "_": str.maketrans("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎"),
}


def gap(number: int) -> str:
    """Return the placeholder for a blank while its passage is converted."""
    return f"{_GAP}{number}{_GAP}"


def fill_gaps(markdown: str, names: list[str]) -> str:
    for number, name in enumerate(names):
        markdown = markdown.replace(gap(number), name)
    return markdown


def to_markdown(source: str, image: Callable[[str], str | None], inline: bool) -> str:
    if source.count("<") > MAX_TAGS:
        raise Unimportable(f"One of its texts has more than {MAX_TAGS:,} HTML tags.")
    if words := _WRAPPED_WORDS.fullmatch(source):
        text = _escaped(words[1].strip(), inline)
    else:
        # An editor breaks the lines of a long formula with <br>.
        source = TEX.sub(lambda found: re.sub(r"<br ?/?>", " ", found[0]), source)
        try:
            text = _Converter(image, inline).convert(f"<div>{_CLEANER.clean(source)}</div>")
        except RecursionError:
            raise Unimportable("Its HTML is nested too deeply.") from None
        except ValueError:
            raise Unimportable(
                "A list or table in its HTML has a `start` or `colspan` that is no number."
            ) from None
    text = "\n".join(line if line.strip() else "" for line in text.split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    if inline:
        text = "  \n".join(line.rstrip() for line in text.split("\n") if line)
    return _with_emphasis(_with_maths(text, inline)).strip()


def _escaped(text: str, inline: bool) -> str:
    pieces = TEX.split(re.sub(r"[^\S\xa0]+", " ", text))
    # Each formula leaves three groups, one for each kind of bracket.
    for index, piece in enumerate(pieces):
        if index % 4 == 0:
            pieces[index] = _SPECIAL.sub(lambda found: found["harmless"] or "\\" + found[0], piece)
        else:
            pieces[index] = _maths(piece or "", _INLINE if index % 4 == 1 else _DISPLAY)
    return "".join(pieces) if inline else _BLOCK_START.sub(r"\1\2\\", "".join(pieces))


def _maths(tex: str, opening: str = _INLINE) -> str:
    tex = " ".join(tex.split())
    return tex and opening + tex + ("," if re.search(r"(?<!\\)\\$", tex) else "") + _END


def _with_maths(text: str, inline: bool) -> str:
    if not inline:
        text = re.sub(rf"(?m)\n*+^ ?{_DISPLAY}([^{_END}]*){_END} *$\n*", r"\n\n$$\n\1\n$$\n\n", text)
    # A dollar sign that touches a digit is read as money.
    text = re.sub(rf"(?<=\d)(?=[{_INLINE}{_DISPLAY}])|(?<={_END})(?=\d)", _WORD_JOINER, text)
    return re.sub(f"[{_INLINE}{_DISPLAY}{_END}]", "$", text)


def _with_emphasis(text: str) -> str:
    """Replace emphasis placeholders with stars, or drop the emphasis if Markdown would show the stars.

    Markdown cannot put emphasis everywhere that HTML can.
    """
    if (bare := re.sub(f"[{_BOLD}{_ITALIC}]", "", text)) == text:
        return text
    starred = text.replace(_BOLD * 2, "").replace(_ITALIC * 2, "").replace(_BOLD, "**").replace(_ITALIC, "*")
    return starred if markup.block(starred).count("*") == markup.block(bare).count("*") else bare


def _emphasis(mark: str) -> Callable[..., str]:
    def convert(_: Any, el: Any, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags or not (words := text.strip()):
            return text
        return text.replace(words, mark + words.replace(mark, "") + mark, 1)

    return convert


def _script(sign: str) -> Callable[..., str]:
    def convert(_: Any, el: Any, text: str, parent_tags: set[str]) -> str:
        words = el.get_text().strip()
        if all(ord(char) in _SCRIPTS[sign] for char in words):
            return words.translate(_SCRIPTS[sign])
        if "_noformat" in parent_tags or re.search(r"[\\{}$&#^_%~]", words):
            return f"{sign}({text})"
        return _maths(rf"{{}}{sign}{{\text{{{words}}}}}")

    return convert


def _link(label: str, address: str) -> str:
    return f"[{label}]({quote(address, safe='%/:?#&=@+,;~')})"


class _Converter(MarkdownConverter):
    def __init__(self, image: Callable[[str], str | None], inline: bool) -> None:
        super().__init__(heading_style="atx", bullets="-", table_infer_header=True)
        self.image, self.inline = image, inline

    convert_b = convert_strong = _emphasis(_BOLD)
    convert_i = convert_em = convert_u = _emphasis(_ITALIC)
    convert_sup, convert_sub = _script("^"), _script("_")

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return _escaped(text, self.inline)

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        address = el.get("href", "")
        if "_noformat" in parent_tags or "\n" in text or not re.match("https?://|mailto:", address):
            return text
        # After an exclamation mark, a link would be read as an image.
        joiner = _WORD_JOINER if str(el.previous_element)[-1:] == "!" else ""
        return text and joiner + _link(text, address)

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        if "equation_image" in el.get("class", []):
            return _maths(el.get("data-equation-content") or el.get("title") or el.get("alt", ""))
        alt, address = _escaped(el.get("alt", ""), inline=True), el.get("src", "")
        if embedded := self.image(address):
            return f"![{alt}]({embedded})"
        label = f"Image: {alt}" if alt else "Image"
        return _link(label, address) if re.match("(https?:)?//", address) else rf"\[{label}\]"

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        code = text.replace("\xa0", " ").strip("\n").rstrip()
        fence = "`" * max([2, *map(len, re.findall("`+", code))]) + "`"
        if self.inline or "_inline" in parent_tags:
            lines = (line.rstrip().replace(" ", "\xa0") for line in code.splitlines() if line.strip())
            return "".join(
                f"\n{fence} {line} {fence}\n" if "`" in line else f"\n`{line}`\n" for line in lines
            )
        return code and f"\n\n{fence}\n{code}\n{fence}\n\n"

    def convert_td(self, el: Any, text: str, parent_tags: set[str]) -> str:
        # Bars in code and maths would end the cell.
        return super().convert_td(el, re.sub(r"(?<!\\)\|", r"\\|", text), parent_tags)  # type: ignore[misc]

    convert_th = convert_td

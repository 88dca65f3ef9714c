"""Finding TeX in Markdown. KaTeX typesets it in the browser.

No pattern here reads past the next opening mark, so unclosed marks cost no more than closed ones.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from django.utils.html import escape
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

_DOUBLE = r"\$\$(?P<display>(?:[^$\\]|\\.|\$(?!\$))++)\$\$"
# A dollar sign that touches a digit outside or a space inside is money, as in "$5 and $10".
_INLINE = re.compile(
    rf"{_DOUBLE}|(?<!\d)\$(?!\s)(?P<dollars>(?:[^$\\`]|\\.)++)(?<!\s)\$(?!\d)"
    r"|\\\((?P<round>(?:[^\\]|\\[^()])++)\\\)",
    re.S,
)
_BLOCK = re.compile(rf"(?:{_DOUBLE}|\\\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\])[ \t]*$", re.S | re.M)
# Markdown also writes plain square brackets as \[ and \], so these need a space inside or a command.
_LIKE_TEX = re.compile(r"\s.*\s\Z|.*(?<!\\)\\[A-Za-z]", re.S)

_TABLE_RULE = re.compile(r"[ >]*+\|?+(?: *+:?+-++:?+ *+\|)++(?: *+:?+-++:?+)?+ *+")
_BAR = re.compile(r"(?<!\\)\|")
# A noncharacter, which stands for a bar in maths while a table's row is cut into cells.
_HIDDEN_BAR = "\ufdef"


def maths_plugin(markdown: MarkdownIt) -> None:
    markdown.core.ruler.before("block", "hide_bars", _hide_bars)
    markdown.core.ruler.after("block", "restore_bars", _restore_bars)
    markdown.block.ruler.before("fence", "math_block", _block, {"alt": ["paragraph", "blockquote", "list"]})
    markdown.inline.ruler.before("escape", "math_inline", _inline)
    markdown.add_render_rule("math_block", _render_block)
    markdown.add_render_rule("math_inline", _render_inline)


def as_text(tex: str) -> str:
    """Return TeX as it can be read where nothing is typeset, as in a browser's tab: `\\alpha_1` is α_1."""

    def command(found: re.Match[str]) -> str:
        case, name = "CAPITAL" if found[1][0].isupper() else "SMALL", found[1].lower()
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")
        except KeyError:
            return "" if found[2] else found[1]

    return re.sub(r"[{}\\]", "", re.sub(r"\\([A-Za-z]+)(\{)?", command, tex))


def _inline(state: StateInline, silent: bool) -> bool:
    if not (found := _INLINE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.content = found[found.lastgroup or 0].strip()
        token.info = "block" if found["display"] else "inline"
    state.pos = found.end()
    return True


def _block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    found = not state.is_code_block(first) and _BLOCK.match(state.src, start, state.eMarks[end - 1])
    if not found or (found["square"] and not _LIKE_TEX.match(found["square"])):
        return False
    if silent:
        # This `$$` may instead close one that was opened in the paragraph above.
        return state.src.count("$$", state.bMarks[min(state.line, first)], start) % 2 == 0
    state.line = first + found[0].count("\n") + 1
    token = state.push("math_block", "math", 0)
    # Line by line, which leaves out the marks of a quotation around it.
    lines = (state.src[state.bMarks[line] : state.eMarks[line]] for line in range(first + 1, state.line))
    token.content = "\n".join([state.src[start : state.eMarks[first]], *lines]).rstrip()[2:-2].strip()
    token.block, token.map = True, [first, state.line]
    return True


def _hide_bars(state: StateCore) -> None:
    """Keep `$|x|$` in one cell, in each row of a table that would otherwise have too many."""
    lines = state.src.split("\n")
    for number, columns in _table_rows(lines):
        if _cells_in(lines[number]) > columns:
            lines[number] = _INLINE.sub(lambda found: _BAR.sub(_HIDDEN_BAR, found[0]), lines[number])
    state.src = "\n".join(lines)


def _table_rows(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the number of each line that is a row of a table, with the table's number of columns."""
    columns = 0
    for number, line in enumerate(lines):
        if not line.strip():
            columns = 0
        elif columns:
            yield number, columns
        elif number and _TABLE_RULE.fullmatch(line):
            yield number - 1, (columns := _cells_in(line))


def _cells_in(row: str) -> int:
    return len(_BAR.split(row.strip(" >").removeprefix("|").removesuffix("|")))


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_HIDDEN_BAR, "|")


def _render_inline(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    return f'<span class="math {tokens[index].info}">{escape(tokens[index].content)}</span>'


def _render_block(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    return f'<div class="math block">\n{escape(tokens[index].content)}\n</div>\n'

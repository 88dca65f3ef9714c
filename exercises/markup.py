"""Markdown with maths and highlighted code. Raw HTML stays text."""

import re
import sys
from collections.abc import Callable
from functools import lru_cache
from html import unescape
from itertools import islice
from typing import Any

from django.utils.html import escape, strip_tags
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from exercises.caching import MB, SizedCache
from exercises.faults import Unusable
from exercises.maths import maths_plugin

# A list, its item and a paragraph are a level each. Past its own limit, the parser drops the rest.
MAX_LEVEL = 41
TOO_DEEP = f"Lists, quotations and emphasis can be nested at most {MAX_LEVEL // 2} deep."
_DEEP_LINE = re.compile(r"^[ \t>*+\-\d.)]{10}", re.M)
# Parsing takes time for each of these, and ten times as much for a bracket that is not closed.
MAX_BRACKETS = 20_000
_MARKS = (
    (re.compile(r"\["), MAX_BRACKETS, "opening square brackets"),
    (re.compile(r"[\n*_`$|\\<>&~!]"), 100_000, "line breaks and marks such as *, $ and |"),
)
_FORMATTER = HtmlFormatter(nowrap=True)
_lexer = lru_cache(maxsize=32)(get_lexer_by_name)


def highlighted(code: str, language: str = "python", _attributes: str = "") -> SafeString:
    try:
        lexer = _lexer(language)
    except ClassNotFound:
        return escape(code)
    return mark_safe(highlight(code, lexer, _FORMATTER))


def _cell(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    # An empty corner cell is not a heading, and a screen reader should not announce it as one.
    if not tokens[index + 1].content:
        tokens[index].tag = tokens[index + 2].tag = "td"
    # The content security policy refuses inline styles.
    if style := tokens[index].attrs.pop("style", None):
        tokens[index].attrSet("class", style.removeprefix("text-align:"))
    return renderer.renderToken(tokens, index, options, env)


def parser() -> MarkdownIt:
    markdown = MarkdownIt(
        "commonmark", {"html": False, "highlight": highlighted, "maxNesting": MAX_LEVEL + 4}
    )
    markdown.enable(["table", "strikethrough"])
    markdown.use(maths_plugin)
    markdown.add_render_rule("th_open", _cell)
    markdown.add_render_rule("td_open", _cell)
    markdown.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>\n')
    markdown.add_render_rule("table_close", lambda *_: "</table></div>\n")
    return markdown


_PARSER = parser()


def _cached(render: Callable[[str], str]) -> Callable[[str], SafeString]:
    def load(source: str) -> tuple[SafeString, int]:
        html = mark_safe(render(source))
        return html, sys.getsizeof(source) + sys.getsizeof(html) + 200

    return SizedCache(load, lambda: 16 * MB)


_blocks, _lines = _cached(_PARSER.render), _cached(_PARSER.renderInline)


def block(source: str) -> SafeString:
    return _blocks(source)


def inline(source: str) -> SafeString:
    return _lines(source)


def parse_within_limits(source: str, markdown: MarkdownIt = _PARSER) -> list[Token]:
    """Return the tokens. Raise `Unusable` if parsing would take long, or would leave some of the text out."""
    for pattern, most, what in _MARKS:
        if extra := next(islice(pattern.finditer(source), most, None), None):
            line = source.count("\n", 0, extra.start()) + 1
            raise Unusable(line, f"A text can hold at most {most:,} {what}. Split it.")
    for token in (tokens := markdown.parse(source)):
        if token.map and max(each.level for each in (token, *(token.children or ()))) > MAX_LEVEL:
            raise Unusable(token.map[0] + 1, TOO_DEEP)
    return tokens


def require_within_limits(source: str) -> None:
    """Raise `Unusable` as parsing would. Short and shallow text needs no parsing for that."""
    if len(source) > MAX_BRACKETS or _DEEP_LINE.search(source):
        parse_within_limits(source)


def plain(source: str) -> str:
    """Return the plain text of a line of Markdown."""
    return unescape(strip_tags(inline(source)))

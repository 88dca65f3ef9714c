"""Markdown with maths and highlighted code. Raw HTML stays text."""

from functools import lru_cache
from html import unescape
from typing import Any

from django.utils.html import escape, strip_tags
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from exercises.maths import maths_plugin


def highlighted(code: str, language: str = "python", _attributes: str = "") -> SafeString:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return escape(code)
    return mark_safe(highlight(code, lexer, HtmlFormatter(nowrap=True)))


def _cell(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    # An empty corner cell is not a heading, and a screen reader should not announce it as one.
    if not tokens[index + 1].content:
        tokens[index].tag = tokens[index + 2].tag = "td"
    # The content security policy refuses inline styles.
    if style := tokens[index].attrs.pop("style", None):
        tokens[index].attrSet("class", style.removeprefix("text-align:"))
    return renderer.renderToken(tokens, index, options, env)


def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "highlight": highlighted})
    markdown.enable(["table", "strikethrough"])
    markdown.use(maths_plugin)
    markdown.add_render_rule("th_open", _cell)
    markdown.add_render_rule("td_open", _cell)
    markdown.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>\n')
    markdown.add_render_rule("table_close", lambda *_: "</table></div>\n")
    return markdown


_PARSER = parser()


@lru_cache(maxsize=4096)
def block(source: str) -> SafeString:
    return mark_safe(_PARSER.render(source))


@lru_cache(maxsize=4096)
def inline(source: str) -> SafeString:
    return mark_safe(_PARSER.renderInline(source))


def plain(source: str) -> str:
    """Return the plain text of a line of Markdown."""
    return unescape(strip_tags(inline(source)))

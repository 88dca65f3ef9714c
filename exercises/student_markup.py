"""Turns text and HTML that a student wrote into HTML that can run nothing and fetch nothing."""

import re
from collections.abc import Callable
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from exercises import markup
from exercises.faults import Unusable

_TAGS = {
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td", "ul", "ol", "li", "dl", "dt", "dd"),
    *("p", "br", "hr", "pre", "code", "blockquote", "b", "strong", "i", "em", "u", "s", "sub", "sup"),
}
# Notebooks use these for looks alone, so they are left out and their text is kept.
_STYLING = {"font", "span", "div", "center", "small", "mark", "a", *(f"h{level}" for level in range(1, 7))}
_SPANS = {"colspan", "rowspan"}
_OUTPUT = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags={"script", "style", "svg", "button", "title"},
    attributes={"*": set(), "td": _SPANS, "th": _SPANS},
)
# For our own rendering, in which a student's tags have no attributes but may be left open.
_RENDERED = nh3.Cleaner(
    tags=_TAGS | {"a", "div", "span"},
    attributes={"*": {"class", "tabindex"}, "a": {"href"}, "ol": {"start"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https"},
    url_relative="deny",
)
_TAG = re.compile(r"""<(/?)(\w+)(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+))*\s*/?>""")
# What Jupyter typesets beyond a lesson's maths: environments with no dollars, and spaces inside dollars.
_LOOSE_MATHS = re.compile(
    r"(?P<block>\\begin\{(?P<name>[a-z]{1,20}\*?)\}.{1,4000}?\\end\{(?P=name)\})"
    r"|(?<!\d)\$(?!\d)(?P<inline>[^$`]{1,1000})\$(?!\d)",
    re.S,
)


def _loose_maths(state: StateInline, silent: bool) -> bool:
    if not (found := _LOOSE_MATHS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.info = "block" if found["block"] else "inline"
        token.content = found[token.info].strip()
    state.pos = found.end()
    return True


def _typed_tag(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    """Return a formatting tag without its attributes. Any other tag stays text."""
    typed = tokens[index].content
    name = found[2].lower() if (found := _TAG.fullmatch(typed)) else ""
    if found and name in _TAGS:
        return _scrolling(f"<{found[1]}{name}>")
    return "" if name in _STYLING else escape(typed)


def _unfetched_image(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    address = tokens[index].attrs["src"][:100]
    return format_html("<em>(The picture {} is not in the notebook. Paste it into a cell.)</em>", address)


def _scrolling(html: str) -> str:
    return html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )


def _notebook_parser() -> MarkdownIt:
    parser = markup.parser()
    parser.options["html"] = True
    parser.disable("html_block")
    parser.inline.ruler.after("math_inline", "loose_maths", _loose_maths)
    parser.add_render_rule("html_inline", _typed_tag)
    parser.add_render_rule("image", _unfetched_image)
    # A student's headings are no part of the page's outline.
    parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
    parser.add_render_rule("heading_close", lambda *_: "</strong></p>\n")
    return parser


def _essay_parser() -> MarkdownIt:
    """Return a parser for maths, tables and code alone, so that `2*3*4` or `> 5` reads as it was typed."""
    parser = markup.parser()
    parser.options["breaks"] = True
    parser.disable(["code", "blockquote", "hr", "list", "reference", "heading", "lheading"])
    parser.disable(["escape", "emphasis", "strikethrough", "link", "image", "autolink", "entity"])
    return parser


def _rendering(parser: MarkdownIt) -> Callable[[str], SafeString]:
    def render(source: str) -> SafeString:
        try:
            tokens = markup.parse_within_limits(source, parser)
        except Unusable:
            return format_html('<p class="message">{}</p>', source)
        return mark_safe(_RENDERED.clean(parser.renderer.render(tokens, parser.options, {})))

    return render


notebook_markdown = _rendering(_notebook_parser())
essay_text = _rendering(_essay_parser())


def saved_html(html: str) -> SafeString:
    """Return the text and tables of a cell's saved HTML output."""
    cleaned = _OUTPUT.clean(html).replace("<th></th>", "<td></td>")
    return mark_safe(_scrolling(cleaned).strip())

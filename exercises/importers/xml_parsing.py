"""XML, read within limits and without its namespaces."""

from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder, tostring

from defusedxml.ElementTree import DefusedXMLParser, ParseError

from grader.results import Unreadable

MAX_DEPTH = 100


class _Builder(TreeBuilder):
    depth = 0

    def start(self, tag: Any, attributes: Any, /) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"The XML is nested more than {MAX_DEPTH} levels deep.")
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def _refuse(*_: object) -> NoReturn:
    raise Unreadable("The XML declares entities or attributes of its own, which can expand without bound.")


def parse(content: bytes) -> Element:
    parser = DefusedXMLParser(target=_Builder())
    parser.parser.EntityDeclHandler = parser.parser.AttlistDeclHandler = _refuse
    try:
        parser.feed(content.lstrip())
        return parser.close()
    except Unreadable:
        raise
    except (ParseError, ValueError, LookupError) as error:
        raise Unreadable(f"The XML is damaged or is not in the encoding that it names ({error}).") from None


def inner(element: Element | None) -> str:
    """Return its text, with any HTML that was written into it unescaped."""
    if element is None:
        return ""
    return ((element.text or "") + "".join(tostring(child, encoding="unicode") for child in element)).strip()

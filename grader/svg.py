"""Reducing Matplotlib's SVG to the picture alone: smaller, and with nothing that says how it was made."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_NUMBER = re.compile(r"-?\d+\.\d+")
_GEOMETRY = ("d", "x", "y", "width", "height")
_INHERITED = ("fill", "stroke", "stroke-width", "stroke-linejoin", "stroke-opacity", "fill-opacity")


def compact(source: str) -> str:
    """Return the picture with anonymous ids, short numbers and no CSS, which a page's policy may refuse."""
    root = ElementTree.fromstring(source)
    # An id gets its new name when first referred to, so the rest can go.
    ids: dict[str, str] = {}
    for element in root.iter():
        _tidy(element, ids)
    for element in root.iter():
        if name := ids.get(element.attrib.pop("id", "")):
            element.set("id", name)
    _flatten(root)
    root.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "font-family": "sans-serif",
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")


def _tidy(element: Element, ids: dict[str, str]) -> None:
    element.tag = _local(element.tag)
    element.tail = None
    if element.tag not in ("text", "tspan"):
        element.text = None
    style = re.findall(r"([\w-]+): *([^;]+)", element.attrib.pop("style", ""))
    attributes = {_local(name): value for name, value in [*element.attrib.items(), *style]}
    element.attrib = {}
    for name, value in attributes.items():
        if name in _GEOMETRY:
            value = _NUMBER.sub(lambda match: f"{round(float(match[0]), 1):g}", value)
            value = re.sub(r"\s*([A-Za-z])\s*", r"\1", value).strip()
        elif link := re.fullmatch("#(.+)" if name == "href" else r"url\(#(.+)\)", value):
            value = value.replace(link[1], ids.setdefault(link[1], f"i{len(ids)}"))
        if name != "font-family" and not value.startswith("rotate(-0 "):
            element.set(name, value)


def _flatten(parent: Element) -> None:
    children: list[Element] = []
    for child in parent:
        _flatten(child)
        if child.tag in ("g", "defs") and not len(child):
            continue
        if child.tag == "g" and not child.attrib:
            children.extend(child)
        elif child.tag not in ("metadata", "style"):
            children.append(child)
    parent[:] = children
    # A scatter plot repeats its paint on every marker.
    for name in _INHERITED if parent.tag == "g" and len(children) > 1 else ():
        if name in children[0].attrib and len({child.get(name) for child in children}) == 1:
            for child in children:
                parent.set(name, child.attrib.pop(name))


def _local(name: str) -> str:
    return name.rpartition("}")[2]

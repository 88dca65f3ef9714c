"""Changing a YAML file so that its comments, order and layout survive."""

import io
import math
import re
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from grader.runs.cases import PYTHON_AS_TEXT

# Wide enough that no line is folded.
_WIDTH = 1 << 30


def rewrite(text: str, values: Mapping[str, Any]) -> bytes:
    """Return `text`, changed as little as possible to hold `values`."""
    before = YAML(typ="safe", pure=True).load(text)
    if _same(before, values):
        return text.encode()
    yaml = _writer(dashes_indented=not re.search(r"(?m)^- ", text))
    changed = _dump(yaml, _merged(yaml.load(text), before, values))
    # Changing an anchored value also changes every alias of it, so then the file is written afresh.
    if not _same(YAML(typ="safe", pure=True).load(changed), values):
        changed = written(values)
    return changed.encode()


def written(values: Mapping[str, Any]) -> str:
    return _dump(_writer(), _fresh(values))


def one_line(value: Any) -> str:
    """Return a value as it would be typed after a key."""
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.width = True, _WIDTH
    yaml.representer.sort_base_mapping_type_on_output = False
    return _dump(yaml, [value]).strip()[1:-1]


def _writer(dashes_indented: bool = True) -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, _WIDTH
    yaml.indent(mapping=2, sequence=4 if dashes_indented else 2, offset=2 if dashes_indented else 0)
    return yaml


def _dump(yaml: YAML, node: Any) -> str:
    yaml.dump(node, stream := io.StringIO())
    return stream.getvalue()


def _same(one: Any, other: Any) -> bool:
    """Compare two values, treating true and 1 as different."""
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, float) and isinstance(other, float) and math.isnan(one):
        return math.isnan(other)
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _merged(node: Any, before: Any, after: Any) -> Any:
    """Return `node`, which is `before` with its comments, changed to hold `after`."""
    if _same(before, after):
        return node
    if (
        isinstance(node, CommentedMap)
        and isinstance(after, Mapping)
        and not (node.merge or node.anchor.value)
    ):
        for key in before.keys() - after.keys():
            del node[key]
        for key, value in after.items():
            node[key] = _merged(node[key], before[key], value) if key in before else _fresh(value)
        return node
    if isinstance(node, CommentedSeq) and isinstance(after, list) and not node.anchor.value:
        return _merged_list(node, before, after)
    return _fresh(after)


def _merged_list(node: CommentedSeq, before: list[Any], after: list[Any]) -> CommentedSeq:
    """Merge a list, moving each entry's comments with it."""
    unused = list(range(len(before)))
    origins: dict[int, int] = {}
    for place, value in enumerate(after):
        if (old := next((old for old in unused if _same(before[old], value)), None)) is not None:
            origins[place] = old
            unused.remove(old)
    origins |= zip((place for place in range(len(after)) if place not in origins), unused, strict=False)
    entries, comments = list(node), dict(node.ca.items)
    node.clear()
    node.ca.items.clear()
    for place, value in enumerate(after):
        old = origins.get(place)
        node.append(_fresh(value) if old is None else _merged(entries[old], before[old], value))
        if old in comments:
            node.ca.items[place] = comments[old]
    return node


def _fresh(value: Any) -> Any:
    if isinstance(value, Mapping):
        return CommentedMap({key: _fresh(entry) for key, entry in value.items()})
    if isinstance(value, list):
        entries = CommentedSeq(map(_fresh, value))
        if len(str(value)) < 90 and not any(isinstance(entry, Mapping) for entry in value):
            entries.fa.set_flow_style()
        return entries
    if isinstance(value, str) and not value.isprintable():
        is_block = value[0].strip() and value.replace("\n", "").isprintable() and not value.endswith("\n\n")
        return LiteralScalarString(value) if is_block else DoubleQuotedScalarString(value)
    if isinstance(value, str) and PYTHON_AS_TEXT.fullmatch(value):
        return DoubleQuotedScalarString(value)
    return value

"""Parsing YAML within limits on its size, so that no file takes long or fills the memory."""

import re
from itertools import islice
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.events import AliasEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from exercises.faults import Unusable

MAX_VALUES = 50_000
MAX_CHARACTERS = 4_000_000
MAX_DEPTH = 50
_TOO_MANY = f"A file can hold at most {MAX_VALUES:,} values, counting each alias as all that it stands for."
_TOO_LONG = f"With its aliases written out, a file can hold at most {MAX_CHARACTERS:,} characters."
_TOO_DEEP = f"Values can be nested at most {MAX_DEPTH} deep."
# Every value comes after one of these. Counting them takes a thousandth of the time that parsing does.
_BEFORE_A_VALUE = re.compile(r"[,\[{]|[-?:]\s")


def parse(text: str) -> tuple[Node | None, Any]:
    """Return the text's tree of nodes and its values. Raise `Unusable` or `YAMLError`."""
    if extra := next(islice(_BEFORE_A_VALUE.finditer(text), MAX_VALUES, None), None):
        raise Unusable(text.count("\n", 0, extra.start()) + 1, _TOO_MANY)
    yaml = YAML(typ="safe", pure=True)
    yaml.Composer, yaml.Constructor = _Composer, _Constructor
    root = yaml.compose(text)
    return root, root and yaml.constructor.construct_document(root)


class _Size(NamedTuple):
    """What a node comes to with its aliases written out."""

    values: int
    characters: int
    depth: int


class _Composer(Composer):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._sizes: dict[int, _Size] = {}
        self._values = self._characters = self._nesting = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.parser.peek_event()
        line = event.start_mark.line + 1
        self._add(line, _Size(0, 0, 1))
        self._nesting += 1
        node = super().compose_node(parent, index)
        self._nesting -= 1
        if isinstance(event, AliasEvent):
            if id(node) not in self._sizes:
                raise Unusable(line, f"The alias `*{event.anchor:.60}` stands inside what it names.")
            self._add(line, self._sizes[id(node)])
        elif isinstance(node, ScalarNode):
            self._sizes[id(node)] = _Size(1, len(node.value), 1)
            self._add(line, self._sizes[id(node)])
        else:
            children = (
                [each for pair in node.value for each in pair]
                if isinstance(node, MappingNode)
                else node.value
            )
            values, characters, depths = zip(
                _Size(1, 0, 0), *(self._sizes[id(each)] for each in children), strict=True
            )
            self._sizes[id(node)] = _Size(sum(values), sum(characters), 1 + max(depths))
            self._add(line, _Size(1, 0, 1))
        return node

    def _add(self, line: int, size: _Size) -> None:
        self._values += size.values
        self._characters += size.characters
        # Keys are nodes too.
        if self._values > 2 * MAX_VALUES:
            raise Unusable(line, _TOO_MANY)
        if self._characters > MAX_CHARACTERS:
            raise Unusable(line, _TOO_LONG)
        if self._nesting + size.depth > MAX_DEPTH:
            raise Unusable(line, _TOO_DEEP)


class _Constructor(SafeConstructor):
    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, TypeError, LookupError, OverflowError) as error:
            what = f"`{node.value:.60}`" if isinstance(node, ScalarNode) else "This"
            raise Unusable(node.start_mark.line + 1, f"{what} cannot be read: {error!s:.100}.") from None

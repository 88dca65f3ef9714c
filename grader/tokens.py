"""Python source as tokens that stay the same when it is renamed, commented or laid out afresh.

The text may be hostile, so this is one pass of a pattern whose cost grows only with the text's length.
"""

import builtins
import keyword
import re
from itertools import islice, pairwise
from typing import NamedTuple

# About a thousand lines. The rest of a longer program is not read.
MOST_TOKENS = 15_000

# A string's closing quote is optional, so that an unclosed one is never scanned twice.
_PIECE = re.compile(
    r"""(?P<remark>\#[^\n]*
        | [rRbBuUfF]{0,2}\"\"\"(?:[^"\\]+|\\.|"(?!""))*(?:\"\"\")?
        | [rRbBuUfF]{0,2}'''(?:[^'\\]+|\\.|'(?!''))*(?:''')? )
    | (?P<imports>(?:from[ \t]+[\w.]+[ \t]+)?import\b[ \t]*(?:\([^()]*\)|[^\n;\#]*))
    | (?P<text>[rRbBuUfF]{0,2}(?:"(?:[^"\\\n]+|\\.)*"?|'(?:[^'\\\n]+|\\.)*'?))
    | (?P<name>[^\W\d]\w*)
    | (?P<number>\.?\d(?:[eE][-+]|[\w.])*)
    | (?P<sign>[-+*/%<>=!:]=|\*\*|//|->|\.\.\.|[^\s\\;])""",
    re.VERBOSE | re.DOTALL,
)
_BUILT_IN = frozenset(dir(builtins))


class Token(NamedTuple):
    # A keyword, a sign or a library's name is kept as written. Anything that a student chooses becomes its
    # kind.
    word: str
    start: int
    end: int


def tokens_of(source: str) -> list[Token]:
    pieces, library = _pieces(source)
    words = ["", "", *(piece[0] for piece in pieces), ""]
    defined = {name for before, name in pairwise(words) if before in ("def", "class")}
    library -= defined
    tokens: list[Token] = []
    # For each open round bracket, whether it calls a library, whose arguments' names cannot be changed.
    calls: list[bool] = []
    fixed = False
    for index, piece in enumerate(pieces):
        owner, before, word, after = words[index : index + 4]
        if word == "(":
            calls.append(fixed)
        elif word == ")" and calls:
            calls.pop()
        fixed = False
        if piece.lastgroup == "name" and not keyword.iskeyword(word):
            if before == ".":
                fixed = owner != "self" and word not in defined
            elif after == "(":
                fixed = word in library
            else:
                fixed = after == "=" and calls[-1:] == [True]
            word = word if fixed else "<name>"
        elif piece.lastgroup in ("text", "number"):
            word = f"<{piece.lastgroup}>"
        # Formatters add and remove these.
        if word not in ("(", ")", ","):
            tokens.append(Token(word, *piece.span()))
    return tokens


def _pieces(source: str) -> tuple[list[re.Match[str]], set[str]]:
    """Return the code without its comments, docstrings and imports, and the names that it gets from
    libraries.
    """
    library = set(_BUILT_IN)

    def is_code(piece: re.Match[str]) -> bool:
        if piece.lastgroup == "imports":
            names = re.findall(r"\w+", piece[0])
            library.update(name for before, name in pairwise(names) if before != "as")
        return piece.lastgroup not in ("imports", "remark")

    return list(islice(filter(is_code, _PIECE.finditer(source)), MOST_TOKENS)), library

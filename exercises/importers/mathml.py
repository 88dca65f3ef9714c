"""Replacing MathML in a question's text with TeX."""

import html
import re

from bs4 import BeautifulSoup, Tag
from mathml_to_latex.converter import MathMLToLaTeX
from mathml_to_latex.el_to_tex.protocols import InvalidNumberOfChildrenError

from exercises.importers.items import Unimportable

MAX_TAGS = 2000
# No pattern reads past the next opening mark, so unclosed ones cost no more than closed ones.
_MATH = r"<(?:\w+:)?math[\s>](?:(?!</?(?:\w+:)?math[\s>]).)*+</(?:\w+:)?math>"
# MathType writes the characters of XML as others, which no editor would take for HTML.
_DISGUISED = r"«math[\s»](?:(?!«/?math[\s»]).)*+«/math»"
_UNDISGUISED = str.maketrans("«»¨§`", "<>\"&'")
_FORMULA = re.compile(
    # Canvas follows the picture of each equation, which holds its TeX, with the same in MathML.
    rf"(?P<picture><img\b(?=[^<>]*equation_image)[^<>]*+>)\s*+(?:<span\b[^<>]*+>\s*+)?{_MATH}"
    rf"|<img\b(?=[^<>]*?data-mathml=\"(?P<pictured>{_DISGUISED})\")[^<>]*+>|{_MATH}|{_DISGUISED}",
    re.S,
)
_TOKENS = {"mi", "mn", "mo", "mtext", "ms"}
_SCRIPTS = {"msub", "msup", "msubsup"}
_OTHERS = "math mrow mstyle mpadded mphantom mfrac msqrt mroot munder mover munderover mtr mtd menclose"
_SIGNS = {"{": r"\{", "}": r"\}", "‖": r"\|", "||": r"\|", "⟨": r"\langle ", "⟩": r"\rangle "}
_SIGNS |= {sign: sign for sign in "()[]|"} | {"°": r"{}^{\circ}", "": r"\,"}
_IN_TEXT = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def with_tex(source: str, *, is_html: bool) -> str:
    """Return the text with each formula as TeX in round brackets, escaped if it is to stand in HTML."""

    def replacement(found: re.Match[str]) -> str:
        if found["picture"]:
            return found["picture"]
        mathml = found["pictured"] or found[0]
        tex = _tex(html.unescape(mathml).translate(_UNDISGUISED) if mathml.startswith("«") else mathml)
        return tex and rf"\({html.escape(tex, quote=False) if is_html else tex}\)"

    return _FORMULA.sub(replacement, source) if "math" in source else source


def _tex(mathml: str) -> str:
    if mathml.count("<") > MAX_TAGS:
        raise Unimportable(f"One of its formulas has more than {MAX_TAGS:,} MathML tags.")
    math = BeautifulSoup(re.sub(r"(</?)\w+:", r"\1", mathml), "html.parser").math
    assert math is not None
    own = math.select_one('math > semantics:only-child > annotation[encoding="application/x-tex"]')
    try:
        return own.get_text().strip() if own else MathMLToLaTeX.convert(_simplified(math))
    except (InvalidNumberOfChildrenError, RecursionError):
        raise Unimportable("The MathML of one of its formulas is damaged.") from None


def _verbatim(tex: str) -> str:
    """Return MathML that the converter turns into exactly this TeX."""
    return f"<mn>{html.escape(tex)}</mn>"


def _between(before: str, mathml: str, after: str) -> str:
    # The converter puts brackets round a base that has several children, so there are two rows.
    return f"<mrow><mrow>{_verbatim(before)}{mathml}{_verbatim(after)}</mrow></mrow>"


def _simplified(element: Tag) -> str:
    """Return an element as XML, with TeX already in place of whatever the converter gets wrong.

    It would write TeX that cannot be typeset for brackets, tables and words, and drop what it does not know.
    """
    name, children = element.name, element.find_all(True, recursive=False)
    if name in _TOKENS:
        return _token(element)
    if name == "semantics":
        return "".join(map(_simplified, children[:1]))
    if name == "mspace":
        return _verbatim(r"\;")
    parts = [_simplified(each) for each in children]
    if name == "mtable":
        rows = _verbatim(r"\\").join(parts)
        return _between(r"\begin{matrix}", rows, r"\end{matrix}")
    if name == "mfenced":
        ends = str(element.get("open", "(")).strip(), str(element.get("close", ")")).strip()
        opening, closing = (_SIGNS.get(end, end) if end else "." for end in ends)
        separator = str(element.get("separators", ",")).strip()[:1]
        joint = f"<mo>{html.escape(separator)}</mo>" if separator else ""
        return _between(rf"\left{opening}", joint.join(parts), rf"\right{closing}")
    if name == "mfrac" and re.fullmatch(r"0[a-z]*", str(element.get("linethickness"))):
        return _between("{", _verbatim(r"\atop").join(parts), "}")
    if name in _SCRIPTS and children and children[0].name not in _TOKENS:
        parts[0] = _between("{", parts[0], "}")
    elif name not in {*_SCRIPTS, *_OTHERS.split()}:
        raise Unimportable(f"One of its formulas uses MathML's <{name[:40]}>, which cannot be converted.")
    elif any(text.strip() for text in element.find_all(string=True, recursive=False)):
        raise Unimportable("The MathML of one of its formulas is damaged.")
    return f"<{name}{_kept(element, 'notation')}>{''.join(parts)}</{name}>"


def _token(element: Tag) -> str:
    # These four are invisible: times, plus, a comma and a function's application.
    text = re.sub("[\0-\x1f\u2061-\u2064\ufffe\uffff]", " ", element.get_text())
    bare, words = (
        text.strip(),
        re.sub(r"[\\^~{}$&#_%]", lambda sign: _IN_TEXT.get(sign[0], "\\" + sign[0]), text),
    )
    if bare in _SIGNS:
        return _verbatim(_SIGNS[bare])
    if element.name == "mi" and re.fullmatch("[A-Za-z]{2,}", bare):
        return _verbatim(rf"\operatorname{{{bare}}}")
    if element.name in ("mtext", "ms") or (len(bare) > 1 and words != text):
        return _verbatim(rf"\text{{{words}}}")
    return f"<{element.name}{_kept(element, 'mathvariant')}>{html.escape(bare)}</{element.name}>"


def _kept(element: Tag, attribute: str) -> str:
    value = str(element.get(attribute, ""))
    return f' {attribute}="{value}"' if re.fullmatch("[a-z -]+", value) else ""

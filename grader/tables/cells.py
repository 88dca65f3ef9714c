"""What the text in a column means: gaps, numbers, dates or categories, however they are spelt."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from grader.results import Unreadable

MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "<NA>", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)
# Among words, these could be categories.
MISSING_NUMBER = frozenset({"-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "null", "none", "missing"})

NUMBERS = {
    ".": re.compile(r"[-+]?(([1-9]\d{0,2}([, ']\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(([1-9]\d{0,2}([. ']\d{3})+|\d+)(,\d+)?|,\d+)([eE][-+]?\d+)?"),
}
UNIT = re.compile(r"(-?)([$€£¥]?) ?(.*?\d\)?-?)( ?[%$€£]| [^\d\s]{1,8})?")
CODE = re.compile(r"0\d+")
LETTERED_CODE = re.compile(r"[A-Za-z]{1,3}-?\d[\d.]*|\d+-?[A-Z]")
SAY_TEXT = "If the column holds codes or words, make it `text` in `data.types`."
DAYS = (
    *("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
)
CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d.*)?")
DATE = re.compile(r"(\d{1,4}[-/. ]\w{1,9}[-/. ]\d{1,4}|[A-Za-z]{3,9} \d\d?,? \d{4})([T ]\d.*)?")


def name_key(name: str) -> str:
    """Return a key that is equal for `Body mass (g)` and `body_mass_g`."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_.()\[\]]+|(?<=\w)-(?=[^\W\d])", "", plain) or plain


def find_name(among: Iterable[Any], name: str, parameter: str, kind: str = "column") -> str:
    """Return the table's own spelling of `name`, which the author gave as `parameter`."""
    names = list(among)
    same = [name] if name in names else [other for other in names if name_key(other) == name_key(name)]
    if len(same) != 1:
        nearest = difflib.get_close_matches(name, names, 8, 0)
        raise Unreadable(f"`{parameter}` must name a {kind}, such as {', '.join(nearest)}; got {name!r}.")
    return same[0]


def label_key(label: object) -> str:
    """Return a key that is equal for `Yes`, `yes` and `yes.`, and for `1` and `1.0`."""
    text = unicodedata.normalize("NFKC", str(label)).casefold().strip().removesuffix(".").replace("−", "-")
    return re.sub(r"^([-+]?\d+)[.,]0+$", r"\1", text)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that most of these cells can only be read with, if any."""
    lead = sum(
        bool(NUMBERS["."].fullmatch(cell)) - bool(NUMBERS[","].fullmatch(cell))
        for cell in cells
        if "." in cell or "," in cell
    )
    return "." if lead > 0 else "," if lead < 0 else None


def read_column(column: pd.Series, decimal: str | None, kind: str | None = None) -> pd.Series:
    """Return a column that pandas left as text as numbers, ISO dates or tidy text.

    Its index holds row numbers. `kind` is "text", "number" or "date" where the author has said which.
    """
    codes, distinct = pd.factorize(column)
    # The work is done once for each distinct text. The extra one stands for a gap, whose code is -1.
    texts = [str(text).strip() for text in distinct.tolist()] + [""]
    cells = pd.DataFrame({"text": texts, "rows": np.bincount(codes % len(texts), minlength=len(texts))})
    cells = cells[~cells["text"].isin(MISSING)]
    try:
        values = cells["text"] if kind == "text" or (kind and cells.empty) else None
        if values is None and kind != "date":
            values = _numbers(cells, decimal, required=kind == "number")
        if values is None:
            values = _dates(cells, required=kind == "date")
    except _OddCell as odd:
        position, problem = odd.args
        row = column.index[codes == position][0]
        message = f"Column `{column.name}`, row {row}: {texts[position][:60]!r} {problem}"
        raise OddColumn(message, str(column.name), "" if kind else SAY_TEXT) from None
    if values is None:
        values = _one_spelling(cells)
    values = values.reindex(range(len(texts))).take(codes)
    return values.set_axis(column.index).rename(str(column.name))


class OddColumn(Unreadable):
    """A column with a cell that is unlike the rest. It could be read as text."""

    def __init__(self, cause: str, column: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause, self.column = cause, column


class _OddCell(Exception):
    pass


def _refuse(cells: pd.DataFrame, which: pd.Series, problem: str) -> NoReturn:
    raise _OddCell(cells.index[which.to_numpy()][0], problem)


def _bare_number(text: str) -> tuple[str, str]:
    """Return the number without its unit and with an ordinary minus sign, and the unit."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    unit = ""
    if len(text) < 40 and (match := UNIT.fullmatch(text)):
        text, unit = match[1] + match[3], match[2] + (match[4] or "").strip()
    return re.sub(r"^\((.+)\)$|^([^-]+)-$", r"-\1\2", text), unit


def _numbers(cells: pd.DataFrame, decimal: str | None, *, required: bool) -> pd.Series | None:
    cells = cells[~cells["text"].str.casefold().isin(MISSING_NUMBER)]
    first = [_bare_number(text)[0] for text in cells["text"].head(50)]
    has_numbers = any(pattern.fullmatch(text) for text in first for pattern in NUMBERS.values())
    if not (required and first) and (not has_numbers or any(map(CODE.fullmatch, first))):
        return None
    bare = pd.DataFrame(map(_bare_number, cells["text"]), index=cells.index, columns=["text", "unit"])
    readings = {
        mark: pd.to_numeric(
            bare["text"]
            .where(bare["text"].str.fullmatch(pattern))
            .str.replace(rf"[^-+\deE{mark}]", "", regex=True)
            .str.replace(",", "."),
            errors="coerce",
        )
        for mark, pattern in NUMBERS.items()
    }
    mark = max(readings, key=lambda mark: (readings[mark].count(), mark == decimal))
    values = readings[mark]
    usual_unit = bare["unit"][bare["unit"] != ""].mode().head(1).tolist()
    odd = values.isna() | ~bare["unit"].isin(["", *usual_unit])
    if odd.any():
        if required or not _are_codes(cells, odd):
            _refuse(cells, odd, "is not a number like the rest. Correct it, or leave the cell empty.")
        return None
    if decimal is None and readings[","].count() == readings["."].count():
        unclear = readings[","] != readings["."]
        if unclear.any():
            _refuse(cells, unclear, "could hold a decimal mark or a thousands mark. Write 1234 or 1.234.")
    return values.astype(float)


def _are_codes(cells: pd.DataFrame, odd: pd.Series) -> bool:
    """Return whether the cells that are not numbers make this a column of codes, not a damaged one."""
    rows, odd_rows = cells["rows"].sum(), cells["rows"][odd].sum()
    if all(map(LETTERED_CODE.fullmatch, cells["text"][odd])):
        are_ids = rows == len(cells) >= 20 and cells["text"][~odd].str.isdigit().all()
        if are_ids or (odd_rows > 2 and odd_rows * 20 >= rows):
            return True
    # There are many words, or a common one such as "3+".
    return odd_rows * 5 > rows or (odd_rows > 2 and (odd.sum() > 5 or len(cells) <= 25))


def _dates(cells: pd.DataFrame, *, required: bool) -> pd.Series | None:
    texts = cells["text"]
    dated = [text for text in texts.head(50) if DATE.fullmatch(text)]
    if not required and len(dated) * 2 <= min(len(texts), 50):
        return None

    def parse(some: pd.Series, form: str) -> pd.Series:
        return pd.to_datetime(some, format=form, errors="coerce", utc=True)

    if not dated or ISO_DATE.fullmatch(dated[0]):
        forms = ["ISO8601"]
    else:
        example = pd.Series(dated[:1])
        forms = [day + clock for day in DAYS for clock in CLOCKS if parse(example, day + clock).count()]
    if not (forms or required):
        return None
    readings = sorted((parse(texts, form) for form in forms or ["ISO8601"]), key=lambda dates: -dates.count())
    dates = readings[0]
    if not required and cells["rows"][dates.isna()].sum() * 2 > cells["rows"].sum():
        return None
    if dates.hasnans:
        _refuse(cells, dates.isna(), "is not a date like the rest. Write dates as 2024-12-31.")
    for other in readings[1:]:
        if not other.hasnans and (other != dates).any():
            _refuse(cells, other != dates, "could be day first or month first. Write dates as 2024-12-31.")
    return dates.dt.tz_localize(None).astype(str)


def _one_spelling(cells: pd.DataFrame) -> pd.Series:
    """Return the texts with `male`, `Male` and `Male.` all spelt as the commonest of them."""
    if len(cells) > 100:
        return cells["text"]
    usual: dict[str, tuple[str, int]] = {}
    spellings = {}
    for text, rows in cells.groupby("text")["rows"].sum().sort_values(ascending=False, kind="stable").items():
        common, most = usual.setdefault(label_key(text), (str(text), rows))
        # Case can be all that tells short codes apart, as in the genotypes AA and Aa.
        is_slip = most > 1 and (len(common) > 2 or (rows == 1 and most >= 10))
        spellings[text] = common if is_slip else text
    return cells["text"].map(spellings)

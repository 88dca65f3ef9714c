"""The one reader of tables: data sets, prediction files and rosters."""

import io
import re
import unicodedata
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from grader.archives import is_zip, read_zip
from grader.data.spec import DataSpec
from grader.decoding import decode
from grader.results import Unreadable
from grader.tables.cells import CODE, MISSING, OddColumn, find_name, name_key, read_column
from grader.tables.formats import gunzip, parquet_text, with_standard_quotes
from grader.tables.layout import NUMBER, Layout, find_layout, split_rows
from grader.tables.workbooks import workbook_text

MAX_BYTES = 200_000_000
MAX_CELLS = 60_000_000
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".data", ".dat", ".xlsx", ".xls", ".arff", ".parquet")
INDEX_NAME = re.compile(r"(Unnamed: 0(\.\d+)*)?")
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x93NUMPY": "a NumPy file",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
}


def read_table(
    content: bytes,
    filename: str,
    *,
    columns: Sequence[str] | None = None,
    as_text: bool = False,
    expect: Collection[str] = (),
) -> pd.DataFrame:
    """Return a table's rows, as numbers and text (dates in ISO form), with NaN for a gap.

    `columns` names the columns of a table with no header. `as_text` keeps each cell as trimmed text, "" when
    empty. `expect` lists names that the header may hold, which settles where it is among lines of text.
    """
    sheet = open_table(content, filename, columns=columns, expect=expect)
    table = sheet.texts() if as_text else sheet.values()
    return table.reset_index(drop=True)


def read_data(content: bytes, filename: str, data: DataSpec) -> pd.DataFrame:
    """Return a data set's table, read as its author says."""
    sheet = open_table(content, filename, columns=data.columns, sheet=data.sheet)
    unused = [*data.drop, *filter(None, [data.id])]
    return sheet.values(data.types, unused).reset_index(drop=True)


def open_table(
    content: bytes,
    filename: str,
    *,
    columns: Sequence[str] | None = None,
    expect: Collection[str] = (),
    sheet: str | None = None,
) -> "Sheet":
    """Return a table that is found but not yet parsed, for a caller who wants only some columns of it."""
    text = unicodedata.normalize("NFC", _text(content, filename, sheet))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\0", "").replace("\u200b", "").replace("\ufeff", "").replace("\xa0", " ")
    if re.match(r"\s*(\{\s*\"|\[\s*[{\[]|<[!?]|<html|<table)", text[:200], re.IGNORECASE):
        raise Unreadable(f"{filename} holds JSON, HTML or XML, not a table. Save it as CSV or .xlsx.")
    text = with_standard_quotes(text)
    layout = find_layout(text, columns, expect)
    width = max(len(layout.names), *(len(row.cells) for row in layout.sample))
    if text.count("\n") * width > MAX_CELLS:
        raise Unreadable(f"The table has more than the limit of {MAX_CELLS:,} cells.")
    body = text[layout.sample[0].start : _end_of_rows(text, layout)]
    return Sheet(body.encode(), layout, width)


def _text(content: bytes, filename: str, sheet: str | None, *, nested: bool = False) -> str:
    if len(content) > MAX_BYTES:
        raise Unreadable(f"{filename} is larger than the limit of {MAX_BYTES / 1e6:g} MB.")
    for signature, kind in OTHER_FORMATS.items():
        if content.startswith(signature):
            raise Unreadable(f"{filename} is {kind}. Save the table as CSV or .xlsx.")
    if content.startswith(b"\x1f\x8b") and not nested:
        return _text(gunzip(content, MAX_BYTES), filename, sheet, nested=True)
    if content.startswith(b"PAR1\x15"):
        return parquet_text(content, MAX_BYTES)
    if not is_zip(content):
        return decode(content)
    files = read_zip(content, max_bytes=MAX_BYTES)
    if "xl/workbook.xml" in files:
        return workbook_text(content, sheet)
    tables = [name for name in files if PurePosixPath(name).suffix.lower() in TABLE_SUFFIXES]
    tables = tables or [name for name in files if name.lower().endswith(".txt")]
    if len(tables) != 1 or nested:
        found = ", ".join(tables[:5]) if len(tables) > 1 else "none"
        raise Unreadable(f"{filename} must hold exactly one CSV or .xlsx table, but holds {found}.")
    return _text(files[tables[0]], tables[0], sheet, nested=True)


def _end_of_rows(text: str, layout: Layout) -> int:
    """Return where the data stops: before a last row of totals, or the fence of a pasted code block."""
    offset = max(len(text) - 100_000, layout.sample[0].end)
    tail = text[offset:].rstrip(f" \n{layout.separator}")
    start = tail.rfind("\n") + 1
    label, *rest = [
        cell for row in split_rows(tail[start:], layout.separator) for cell in row.cells if cell
    ] or [""]
    is_total = re.fullmatch(r"(grand )?totals?:?|sum:?", label.casefold()) and len(layout.names) > 1
    # A category may be called "total" too, and then it is unlikely to turn up in the last row alone.
    is_total = (
        is_total
        and all(map(NUMBER.fullmatch, rest))
        and label not in text[layout.sample[0].start : offset + start]
    )
    return offset + start if label == "```" or is_total else len(text.rstrip("\n"))


@dataclass(frozen=True)
class Sheet:
    """The rows below a header. Its frames are indexed by row number, as a spreadsheet shows it."""

    body: bytes
    layout: Layout
    width: int

    def texts(self) -> pd.DataFrame:
        cells = self._parse(dtype=str, na_filter=False).apply(lambda column: column.str.strip())
        return self._named(cells, cells != "", keep_empty=True)

    def raw(self, text_columns: Collection[str] = (), category_columns: Collection[str] = ()) -> pd.DataFrame:
        """Return the cells as pandas reads them: numbers where a whole column is, and NaN where empty."""
        kinds = dict.fromkeys(text_columns, "str") | dict.fromkeys(category_columns, "category")
        dtype = {index: kinds[name] for index, name in enumerate(self.layout.names) if name in kinds}
        cells = self._parse(dtype=dtype, na_values=[""])
        return self._named(cells, cells.notna(), keep_empty=True)

    @property
    def has_index(self) -> bool:
        """Whether the first column is the row numbers that pandas saves."""
        return self._is_index(0)

    def values(self, types: Mapping[str, str] | None = None, unused: Collection[str] = ()) -> pd.DataFrame:
        """Return the cells as numbers and text. An odd cell in an `unused` column makes that column text."""
        names = self.layout.names
        kinds = {find_name(names, name, "data.types"): kind for name, kind in (types or {}).items()}
        # pandas would drop the zeros of a code such as 000123, and take 1.234 for a fraction beside 5,6.
        doubtful = re.compile(CODE.pattern + r"|-?\d+\.\d{3}" * (self.layout.decimal == ","))
        texts = {
            i for row in self.layout.sample for i, cell in enumerate(row.cells) if doubtful.fullmatch(cell)
        }
        texts |= {index for index, name in enumerate(names) if kinds.get(name) in ("text", "date")}
        cells = self._parse(dtype=dict.fromkeys(texts, str), na_values=list(MISSING))
        self._restore_late_codes(cells, kinds)
        filled = cells.notna()
        if not filled[len(self.layout.names) - 1].all():
            self._check_short_rows(max((i + 1 for i in range(self.width) if filled[i].any()), default=0))
        table = self._named(cells, filled, keep_empty=False)
        lenient = set(map(name_key, unused)) - set(map(name_key, kinds))

        def read(name: str) -> pd.Series:
            try:
                return self._read(table[name], kinds.get(name))
            except OddColumn:
                if name_key(name) not in lenient:
                    raise
                return read_column(table[name], None, "text")

        table = pd.DataFrame({name: read(name) for name in table.columns}, copy=False)
        return _filled_rows(table, table.notna())

    def _restore_late_codes(self, cells: pd.DataFrame, kinds: dict[str, str]) -> None:
        """Mark as text each column in which 042, below the first rows, was merged with 42."""
        gap = re.escape(self.layout.separator).encode()
        if not any(re.search(rb'%s"?0\d+["\n%s]' % (start, gap), self.body) for start in (gap, b"\n")):
            return
        names = dict(enumerate(self.layout.names))
        numbers = [i for i in names if cells[i].dtype.kind in "if" and names[i] not in kinds]
        texts = self._parse(dtype=str, na_values=list(MISSING), usecols=numbers) if numbers else cells
        for index in numbers:
            distinct = texts[index].dropna().unique()
            if len(distinct) > cells[index].nunique() and all(map(str.isdigit, distinct)):
                cells[index], kinds[names[index]] = texts[index], "text"

    @property
    def _decimal(self) -> str | None:
        """Decimal commas in a workbook or a comma-separated file say nothing about its other columns."""
        return None if self.layout.decimal == self.layout.separator else self.layout.decimal

    def _read(self, column: pd.Series, kind: str | None) -> pd.Series:
        if column.dtype.kind not in "iuf":
            column = read_column(column, self._decimal, kind)
        if column.dtype.kind == "f" and (endless := np.isinf(column)).any():
            raise OddColumn(
                f"Column `{column.name}`, row {column.index[endless][0]}: a value is infinite. "
                "Correct it, or leave the cell empty.",
                str(column.name),
            )
        return column

    def _parse(self, **options: Any) -> pd.DataFrame:
        first = self.layout.sample[0].line
        try:
            with warnings.catch_warnings(action="ignore"):
                cells = pd.read_csv(
                    io.BytesIO(self.body),
                    sep=self.layout.separator,
                    decimal=self._decimal or ".",
                    header=None,
                    names=range(self.width),
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    keep_default_na=False,
                    low_memory=False,
                    **options,
                )
        except pd.errors.ParserError as error:
            if long := re.search(r"in line (\d+), saw (\d+)", str(error)):
                raise self._ragged(first + int(long[1]) - 1, int(long[2])) from error
            if unclosed := re.search(r"starting at row (\d+)", str(error)):
                raise Unreadable(
                    f"Row {first + int(unclosed[1])} opens a quote that never closes."
                ) from error
            raise Unreadable("The file is not a table that we can read. Save it as CSV or .xlsx.") from error
        cells.index += first
        return cells

    def _check_short_rows(self, width: int) -> None:
        """Refuse a short row, which pandas would fill with gaps, hiding a lost cell or a cut-off file."""
        for row in split_rows(self.body.decode(), self.layout.separator):
            if len(row.cells) < min(width, len(self.layout.names)) and row.filled:
                raise self._ragged(self.layout.sample[0].line + row.line - 1, len(row.cells))

    def _ragged(self, row: int, cells: int) -> Unreadable:
        return Unreadable(
            f"Row {row} has {cells} cells, but the header has {len(self.layout.names)}. Every row needs one "
            f"cell for each column, and a cell that holds {self.layout.separator!r} needs quotes."
        )

    def _is_index(self, index: int) -> bool:
        cells = (row.cells[index] for row in self.layout.sample if row.cells[index:])
        return bool(INDEX_NAME.fullmatch(self.layout.names[index])) and all(map(str.isdigit, cells))

    def _named(self, cells: pd.DataFrame, filled: pd.DataFrame, *, keep_empty: bool) -> pd.DataFrame:
        """Return the cells under the header's names, without empty rows or columns, or pandas' index."""
        names: dict[int, str] = {}
        for index in range(self.width):
            name = self.layout.names[index] if index < len(self.layout.names) else None
            used = filled[index].any()
            if name is None and used:
                raise self._ragged(cells.index[filled[index]][0], index + 1)
            if not used and not (name and keep_empty):
                continue
            if not name or INDEX_NAME.fullmatch(name):
                if not names and self._is_index(index):
                    continue
                name = f"column {index + 1}"
            if name in names.values():
                raise Unreadable(f"Two columns are named `{name}`. Rename or remove one.")
            names[index] = name
        return _filled_rows(cells[list(names)].rename(columns=names), filled[list(names)])


def _filled_rows(cells: pd.DataFrame, filled: pd.DataFrame) -> pd.DataFrame:
    rows = filled.any(axis=1)
    if not rows.any():
        raise Unreadable("The table has a header but no rows.")
    return cells if rows.all() else cells[rows]

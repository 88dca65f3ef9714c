"""Where a table lies in a text: its separator, its header and its first row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import NamedTuple

from grader.results import Unreadable
from grader.tables.cells import MISSING, MISSING_NUMBER, decimal_mark, name_key

MAX_COLUMNS = 2_000
SAMPLE_CHARACTERS = 1_000_000
SAMPLE_ROWS = 120
MAX_TITLE_ROWS = 30
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")

csv.field_size_limit(SAMPLE_CHARACTERS)


class NoHeader(Unreadable):
    """It carries the first rows, for whoever is asked to name the columns."""

    def __init__(self, message: str, rows: list[list[str]]) -> None:
        super().__init__(message)
        self.rows = rows


class Row(NamedTuple):
    cells: list[str]
    # Counted from 1, as an editor shows it.
    line: int
    # Where the row starts and ends in the text.
    start: int
    end: int

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class Layout:
    separator: str
    # "" for a column that the header leaves unnamed.
    names: list[str]
    # The first rows of data.
    sample: list[Row]
    decimal: str | None


def split_rows(text: str, separator: str) -> Iterator[Row]:
    source = io.StringIO(text)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    line, start = 1, 0
    try:
        for cells in reader:
            yield Row([cell.strip() for cell in cells], line, start, source.tell())
            line, start = reader.line_num + 1, source.tell()
    except csv.Error as error:
        raise Unreadable(f"Line {line} has an endless cell. Is a closing quote missing?") from error


def find_layout(text: str, columns: Sequence[str] | None, expect: Collection[str]) -> Layout:
    head = text[:SAMPLE_CHARACTERS]
    separator = _separator(head, columns)
    rows = [
        row
        for row in islice(split_rows(head, separator), SAMPLE_ROWS)
        if row.filled and not row.cells[0].startswith(("sep=", "```"))
    ]
    rows = list(dropwhile(lambda row: row.cells[0].startswith("# ") and row.filled == 1, rows))
    if not rows:
        raise Unreadable("The file is empty.")
    if max(len(row.cells) for row in rows) > MAX_COLUMNS:
        raise Unreadable(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")
    if columns:
        names, sample = list(columns), _without_titles(rows, columns)
    else:
        header = _header(rows, expect)
        names, sample = [" ".join(cell.split()) for cell in rows[header].cells], rows[header + 1 :]
    if not sample:
        raise Unreadable("The table has a header but no rows.")
    return Layout(separator, names, sample, decimal_mark(cell for row in sample for cell in row.cells))


def _separator(head: str, columns: Sequence[str] | None) -> str:
    if stated := re.match(r'"?sep=([^\w"\n])', head):
        return stated[1]

    def fit(separator: str) -> tuple[bool, float]:
        rows = [row.cells for row in islice(split_rows(head, separator), SAMPLE_ROWS) if row.filled]
        # From the end, so that the table wins a tie with its titles.
        widths = Counter(len(cells) for cells in reversed(rows))
        if not widths:
            return False, 0
        width, count = widths.most_common(1)[0]
        return width > 1, count / len(rows)

    # A comma loses ties, because it also turns up inside numbers and names.
    fits = {separator: fit(separator) for separator in "\t;|,"}
    best = max(fits, key=lambda separator: fits[separator])
    if fits[best][0]:
        return best
    last = head[: head.rfind("\n") + 1 or None].strip().rpartition("\n")[2].split()
    numbers = sum(bool(NUMBER.fullmatch(word)) for word in last)
    if len(last) > 1 and fit(" ")[0] and (numbers * 2 >= len(last) or len(last) == len(columns or ())):
        return " "
    return next((separator for separator in "\t;," if separator in head.partition("\n")[0]), ",")


def _number_columns(rows: list[Row]) -> list[int]:
    """Return the columns that hold numbers in the lower rows, which titles do not reach."""
    lower = rows[min(len(rows) // 2, MAX_TITLE_ROWS) :][:20]
    votes: Counter[int] = Counter()
    for row in lower:
        for column, cell in enumerate(row.cells):
            if cell not in MISSING:
                votes[column] += 1 if NUMBER.fullmatch(cell) else -1
    return [column for column, vote in votes.items() if vote > 0]


def _share_of_numbers(row: Row, columns: list[int]) -> float:
    cells = [row.cells[column] if column < len(row.cells) else "" for column in columns]
    cells = [cell for cell in cells if cell not in MISSING and cell.casefold() not in MISSING_NUMBER]
    return sum(bool(NUMBER.fullmatch(cell)) for cell in cells) / max(len(cells), 1)


def _fullness(row: Row) -> int:
    # pandas leaves the name of its index column empty.
    return row.filled + (not row.cells[0] and row.filled == len(row.cells) - 1)


def _header(rows: list[Row], expect: Collection[str]) -> int:
    top = rows[:MAX_TITLE_ROWS]
    wanted = {name_key(name) for name in expect}
    found = [len(wanted & {name_key(cell) for cell in row.cells}) for row in top]
    if any(found):
        return max(range(len(top)), key=lambda index: (found[index], top[index].filled))

    numeric = _number_columns(rows)
    fullest = max(map(_fullness, top))
    # A line such as "Rows, 344" among the titles is not data.
    data = (
        index
        for index, row in enumerate(top)
        if _share_of_numbers(row, numeric) == 1 and (row.filled > 2 or row.filled == fullest)
    )
    first = next(data, None)
    above = top[:first]
    if above:
        # Above numbers, the header is the row after a gap; among words, only coming first marks it.
        after_gap = [bool(first and i and row.line > top[i - 1].line + 1) for i, row in enumerate(above)]
        index = max(
            range(len(above)),
            key=lambda i: (_fullness(above[i]), after_gap[i] and not _share_of_numbers(above[i], numeric)),
        )
        header = rows[index]
        recurring = {
            column
            for row in rows[index + 1 :]
            if row.cells != header.cells
            for column, (name, cell) in enumerate(zip(header.cells, row.cells, strict=False))
            if name and name == cell
        }
        is_data = _share_of_numbers(header, numeric) > 0.5 and header.cells[0] not in ("", "id")
        is_title = header.filled == 1 and fullest > 2
        if not (is_data or is_title or len(recurring) * 2 > header.filled):
            return index
    row = rows[first or 0]
    raise NoHeader(
        f"The table seems to have no header: line {row.line} holds values ({', '.join(row.cells[:3])[:60]}) "
        "where the columns' names should be. Add a line of names or, for a data set, give `data.columns`.",
        [each.cells for each in rows[first or 0 :][:5]],
    )


def _without_titles(rows: list[Row], columns: Sequence[str]) -> list[Row]:
    """Return the rows of a table whose names are given, without any titles or header."""
    width = max(max(i for i, cell in enumerate(row.cells, 1) if cell) for row in rows[len(rows) // 2 :])
    if not width <= len(columns) <= max(len(row.cells) for row in rows):
        raise Unreadable(f"`data.columns` names {len(columns)} columns, but the table has {width}.")
    numeric = _number_columns(rows)
    keys = [name_key(name) for name in columns]
    for index, row in enumerate(rows):
        words = [row.cells[column] for column in numeric if column < len(row.cells)]
        is_title = row.filled <= 2 and row.filled * 2 <= width and not _share_of_numbers(row, numeric)
        is_header = [name_key(cell) for cell in row.cells[: len(keys)]] == keys or (
            any(word not in MISSING for word in words) and not _share_of_numbers(row, numeric)
        )
        if not (is_title or is_header or (len(row.cells) <= 2 < width)):
            return rows[index:]
    return []

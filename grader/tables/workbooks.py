"""An Excel workbook's table, as CSV text."""

import csv
import io
import warnings

from grader.results import Unreadable
from grader.tables.cells import find_name

MAX_CELLS = 5_000_000


class SeveralSheets(Unreadable):
    def __init__(self, names: list[str]) -> None:
        super().__init__(
            f"The workbook has several tables ({', '.join(names)}). Keep one sheet or, for a data set, "
            "name it with `data.sheet`."
        )
        self.names = names


def workbook_text(content: bytes, wanted: str | None = None) -> str:
    """Return the `wanted` sheet, or else the one visible sheet that holds a table.

    The caller has bounded the workbook's expanded size.
    """
    import openpyxl  # Slow to import, and most tables are not workbooks.

    tables = {}
    cells = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            if wanted is not None:
                sheets = [workbook[find_name(workbook.sheetnames, wanted, "data.sheet", "sheet")]]
            for sheet in sheets:
                sheet.reset_dimensions()  # Some programs state the wrong size.
                rows = []
                for row in sheet.iter_rows(values_only=True):
                    cells += len(row) + 1
                    if cells > MAX_CELLS:
                        raise Unreadable(f"The workbook has over {MAX_CELLS:,} cells. Save it as CSV.")
                    rows.append(row)
                if any(cell is not None for row in rows for cell in row):
                    tables[sheet.title] = rows
    except Unreadable:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise Unreadable("The workbook is damaged. Save it again, or as CSV.") from error

    # Sheets of notes have a single column.
    tables = {name: rows for name, rows in tables.items() if max(map(len, rows)) > 1} or tables
    if len(tables) > 1:
        raise SeveralSheets(list(tables))
    rows = next(iter(tables.values()), [])
    width = max(map(len, rows), default=0)
    if width * len(rows) > MAX_CELLS:
        raise Unreadable(f"The workbook has over {MAX_CELLS:,} cells. Save it as CSV.")
    text = io.StringIO()
    csv.writer(text).writerows([*row, *[None] * (width - len(row))] for row in rows)
    return text.getvalue()

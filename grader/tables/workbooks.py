"""An Excel workbook's table, as CSV text."""

import csv
import io
import warnings

from grader.results import Unreadable

MAX_CELLS = 5_000_000


def workbook_text(content: bytes) -> str:
    """The one visible sheet that holds a table. The caller has bounded the workbook's expanded size."""
    import openpyxl  # Slow to import, and most tables are not workbooks.

    tables = {}
    cells = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                if sheet.sheet_state != "visible":
                    continue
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
        raise Unreadable(f"The workbook has several tables ({', '.join(tables)}). Keep one sheet.")
    rows = next(iter(tables.values()), [])
    width = max(map(len, rows), default=0)
    if width * len(rows) > MAX_CELLS:
        raise Unreadable(f"The workbook has over {MAX_CELLS:,} cells. Save it as CSV.")
    text = io.StringIO()
    csv.writer(text).writerows([*row, *[None] * (width - len(row))] for row in rows)
    return text.getvalue()

"""Write CSV that a spreadsheet opens safely.

A spreadsheet runs a cell that starts with `=`, `+`, `-` or `@` as a formula, so such text gets a
leading apostrophe. Pass numbers as numbers: then `-0.5` stays one.
"""

import csv
import io
from collections.abc import Iterable

# The full-width forms start a formula in East Asian editions of Excel.
FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def _cell(value: object) -> object:
    # A hyphen alone is no formula, and is how Moodle spells "no grade".
    if not isinstance(value, str) or value == "-":
        return value
    is_risky = value.lstrip().startswith(FORMULA_STARTS) or value.startswith(("\t", "\r"))
    return "'" + value if is_risky else value


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Return `rows` as CSV. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()

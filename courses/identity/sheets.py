"""Reading the people in a sheet, whichever system it came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from courses.identity.rows import HANDLES, LABELS, MAX_CELL, NUMBERS, Row, full_name, name_words, row_from
from grader.results import Unreadable

MAX_PEOPLE = 5_000
MAX_MB = 10

# Each field, and the headings that it goes by. Of two in one sheet, the earlier here is read.
HEADINGS = {
    "name": ["Name", "Full name", "Student name", "Student"],
    "first_name": ["First name", "Given name", "Forename", "First", "Vorname"],
    "last_name": ["Last name", "Surname", "Family name", "Last", "Nachname"],
    "username": ["Username", "Login", "Login ID", "NetID", "Anmeldename"],
    "email": ["Email", "Email address", "Mail", "E-Mail-Adresse"],
    "student_id": ["Student ID", "ID number", "Student number", "SID", "OrgDefinedId", "ID-Nummer"],
    "sis_user_id": ["SIS User ID", "Student SIS ID", "SIS ID"],
    "sis_login_id": ["SIS Login ID"],
    "canvas_id": ["Canvas ID", "Canvas User ID", "ID"],
    "section": ["Section", "Sections", "Section name", "Groups", "Group", "Gruppen"],
    "role": ["Role", "Roles"],
}
# Canvas and Google Classroom put these where a name would be.
NOT_PEOPLE = {"points possible", "date", "points", "class average"}
_SUFFIX = re.compile(r"(sn?r|jn?r|senior|junior|ii|iii|iv|v|vi|esq|esquire|ph\.?d)\.?", re.IGNORECASE)

# For each field beyond a person's, such as "mark", the headings that it goes by.
Extra = Mapping[str, Sequence[str]]


class Table(NamedTuple):
    headings: list[str]
    cells: list[list[str]]


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    # The heading that was read for each field, and those that were not read.
    columns: dict[str, str]
    ignored: list[str]


def read_sheet(content: bytes, filename: str, extra: Extra, optional: Extra | None = None) -> Sheet:
    """Return a row for each line that names a person. The sheet must have the `extra` fields."""
    fields = {**extra, **(optional or {})}
    table = read_cells(content, filename, fields)
    sheet = sheet_from(table, guess_columns(table.headings, fields))
    if missing := extra.keys() - sheet.columns.keys():
        raise _lacks(table, f"`{min(missing)}`")
    return sheet


def _lacks(table: Table, column: str) -> Unreadable:
    return Unreadable(f"The sheet needs a {column} column. This one has: {', '.join(table.headings):.200}.")


def read_roster(content: bytes, filename: str, chosen: Mapping[str, str] | None = None) -> Sheet:
    """Return each person once. `chosen` gives the field of any heading, or "" to ignore it."""
    table = read_cells(content, filename)
    return roster_from(table, choose_columns(table.headings, chosen or {}))


def read_cells(content: bytes, filename: str, extra: Extra | None = None) -> Table:
    # Imported here, because it imports pandas.
    from grader.tables.reading import read_table

    if len(content) > MAX_MB << 20:
        raise Unreadable(f"A sheet of people can be at most {MAX_MB} MB.")
    expected = [name for names in {**HEADINGS, **(extra or {})}.values() for name in names]
    table = read_table(content, filename, as_text=True, expect=expected)
    if len(table) > MAX_PEOPLE:
        raise Unreadable(f"A sheet can list at most {MAX_PEOPLE:,} people. Import it in parts.")
    return Table(list(table.columns), table.to_numpy().tolist())


def guess_columns(headings: list[str], extra: Extra | None = None) -> dict[str, str]:
    """Return the heading of each field that the sheet has."""
    from grader.tables.cells import name_key

    present = {name_key(heading): heading for heading in headings}
    is_canvas = not {"sisloginid", "sisuserid"}.isdisjoint(present) or (
        "section" in present and ("student" in present or "LastName" in headings)
    )
    if not is_canvas:
        # Anyone else's `ID` may be no more than the number of the row.
        present.pop("id", None)
    columns = {}
    if {"studentsisid", "studentid"} <= present.keys():
        # In Canvas's Class Roster, this is Canvas's own number.
        columns["canvas_id"] = present.pop("studentid")
    for field, names in {**(extra or {}), **HEADINGS}.items():
        if field not in columns and (key := next(filter(present.get, map(name_key, names)), None)):
            columns[field] = present.pop(key)
    return columns


def choose_columns(headings: list[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Return the heading of each field: as chosen, and otherwise as guessed."""
    from grader.tables.cells import find_name

    chosen = {find_name(headings, heading, "--column"): field for heading, field in chosen.items()}
    columns = {field: heading for field, heading in guess_columns(headings).items() if heading not in chosen}
    for heading, field in chosen.items():
        if field and field not in HEADINGS:
            raise Unreadable(f"A column is read as one of {', '.join(HEADINGS)}, not as “{field[:60]}”.")
        if field and columns.get(field) in chosen:
            raise Unreadable(f"“{columns[field]}” and “{heading}” cannot both be: {LABELS[field]}.")
        if field:
            columns[field] = heading
    return columns


def sheet_from(table: Table, columns: dict[str, str]) -> Sheet:
    if columns.keys().isdisjoint({*HANDLES, *NUMBERS, "name", "first_name", "last_name"}):
        raise _lacks(table, "`username`, `email` or `name`")
    places = {field: table.headings.index(heading) for field, heading in columns.items()}
    is_canvas = "canvas_id" in columns
    is_brightspace = any(re.fullmatch("(?i)OrgDefinedId|End-of-Line Indicator", h) for h in table.headings)
    rows = []
    for number, line in enumerate(table.cells, 1):
        if (cells := {field: line[place] for field, place in places.items()}) == columns:
            continue
        given = {field: cell for field, cell in cells.items() if field in HEADINGS and cell not in ("", "-")}
        extra = {field: cell for field, cell in cells.items() if field not in HEADINGS}
        given = _from_canvas(given) if is_canvas else _from_brightspace(given) if is_brightspace else given
        if _is_person(given, is_canvas):
            rows.append(replace(row_from(given), extra=extra))
        elif not (given or is_canvas) and any(extra.values()):
            raise Unreadable(f"Row {number} below the header names nobody. Mend or remove it.")
    if not rows:
        raise Unreadable("The sheet lists nobody.")
    return Sheet(rows, columns, [heading for heading in table.headings if heading not in columns.values()])


def roster_from(table: Table, columns: dict[str, str]) -> Sheet:
    sheet = sheet_from(table, columns)
    return replace(sheet, rows=_without_repeats(sheet.rows))


def _from_canvas(given: dict[str, str]) -> dict[str, str]:
    """Split a name written as "Last, First", "Last, Jr., First" or "Last, First, Jr."."""
    parts = [part.strip() for part in given.get("name", "").split(",")]
    suffix = [parts.pop()] if _SUFFIX.fullmatch(parts[-1]) and (len(parts) > 2 or " " in parts[0]) else []
    if len(parts) < 2:
        return given
    last, first = ", ".join(parts[:-1]), parts[-1]
    return given | {
        "sortable_name": given["name"],
        "first_name": ", ".join([first, *suffix]),
        "last_name": last,
        "name": ", ".join([f"{first} {last}".strip(), *suffix]),
    }


def _from_brightspace(given: dict[str, str]) -> dict[str, str]:
    """Remove the # with which Brightspace keeps a spreadsheet from reading an identifier as a number."""
    bare = {name: given[name].removeprefix("#") for name in ("username", "student_id") if name in given}
    return {name: cell for name, cell in (given | bare).items() if cell}


def _is_person(given: dict[str, str], is_canvas: bool) -> bool:
    name = full_name(given).casefold()
    # Canvas and Blackboard list the accounts behind their student views.
    if (
        is_canvas
        and name == "test student"
        and re.fullmatch("([0-9a-f]{16,})?", given.get("sis_login_id", ""))
    ):
        return False
    if given.get("username", "").lower().endswith("_previewuser"):
        return False
    return bool(given.keys() & {*HANDLES, *NUMBERS}) or bool(name and name not in NOT_PEOPLE)


def _without_repeats(rows: list[Row]) -> list[Row]:
    """Merge the rows of someone who is listed once for each of their sections."""
    people: dict[str, Row] = {}
    owners: dict[str, Row] = {}
    for row in rows:
        for mark in dict.fromkeys([row.key, *row.handles, *row.numbers]):
            first = owners.setdefault(mark, row)
            if first is not row and not (row.handles or row.numbers):
                raise Unreadable(f"“{row.name}” is listed twice. Add a `username` column to tell them apart.")
            if (first.key, name_words(first.name), first.role) != (row.key, name_words(row.name), row.role):
                raise Unreadable(
                    f"Two rows that differ both have {mark}: “{first.name or first.key}” and "
                    f"“{row.name or row.key}”. Mend or remove one."
                )
        known = people.setdefault(row.key, row)
        if row.section not in ("", known.section, *known.section.split(", ")):
            section = ", ".join(filter(None, [known.section, row.section]))
            people[row.key] = replace(known, section=section[:MAX_CELL])
    return list(people.values())

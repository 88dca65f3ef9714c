"""Reading the people in a roster, whichever system it came from."""

import re
import unicodedata
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from grader.results import Unreadable

MAX_PEOPLE = 5_000
MAX_MB = 10
MAX_CELL = 200

# Each field, and the headings that it goes by. Of two in one sheet, the earlier here is read.
HEADINGS = {
    "username": ["Username", "Login", "Login ID", "NetID"],
    "email": ["Email", "Email address", "Mail"],
    "name": ["Name", "Full name", "Student name", "Student"],
    "first_name": ["First name", "Given name", "Forename", "First"],
    "last_name": ["Last name", "Surname", "Family name", "Last"],
    "canvas_id": ["ID"],
    "sis_user_id": ["SIS User ID"],
    "sis_login_id": ["SIS Login ID"],
    "student_id": ["Student ID", "ID number", "Student number"],
    "section": ["Section", "Sections", "Groups", "Group"],
    "role": ["Role", "Roles"],
}
HANDLES = ("username", "sis_login_id", "email")
NUMBERS = ("sis_user_id", "student_id", "canvas_id")
ROLES = {
    "student": ["", "student", "learner"],
    "assistant": ["assistant", "ta", "teaching assistant", "non-editing teacher", "grader"],
    "instructor": ["instructor", "teacher"],
}
# Canvas and Google Classroom put these where a name would be.
NOT_PEOPLE = {"points possible", "date", "points", "class average"}


def handles_in(identity: dict[str, str]) -> list[str]:
    """Return the usernames and addresses, which different systems use interchangeably."""
    return list(dict.fromkeys(identity[field].lower() for field in HANDLES if field in identity))


def numbers_in(identity: dict[str, str]) -> list[str]:
    """Return the id numbers, without the leading zeros that a spreadsheet may have lost."""
    return [
        ("canvas-" if field == "canvas_id" else "student-") + identity[field].lower().lstrip("0")
        for field in NUMBERS
        if field in identity
    ]


def name_words(name: str) -> tuple[str, ...]:
    """Return a name's words, normalised so that `Zoë O'Béta` equals `obeta, zoe`."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    return tuple(sorted(filter(None, re.split(r"[\s,._-]+", plain))))


@dataclass(frozen=True)
class Row:
    identity: dict[str, str]
    section: str = ""
    # Empty leaves a member's role as it is.
    role: str = ""

    @property
    def name(self) -> str:
        return self.identity.get("name", "")

    @property
    def handles(self) -> list[str]:
        return handles_in(self.identity)

    @property
    def numbers(self) -> list[str]:
        return numbers_in(self.identity)

    @property
    def key(self) -> str:
        """Return what identifies the row in its sheet. An account made for it gets this username."""
        return next(iter(self.handles + self.numbers), None) or ".".join(self.name.lower().split())


def read_roster(content: bytes, filename: str) -> list[Row]:
    # Imported here, because they import pandas.
    from grader.tables.cells import name_key
    from grader.tables.reading import read_table

    if len(content) > MAX_MB << 20:
        raise Unreadable(f"A roster can be at most {MAX_MB} MB.")
    table = read_table(
        content, filename, as_text=True, expect=[n for names in HEADINGS.values() for n in names]
    )
    if len(table) > MAX_PEOPLE:
        raise Unreadable(f"A roster can list at most {MAX_PEOPLE:,} people. Import it in parts.")
    present = {name_key(column): column for column in table.columns}
    columns = {
        field: present[key]
        for field, names in HEADINGS.items()
        for key in map(name_key, reversed(names))
        if key in present
    }
    is_canvas = "id" in present and (
        not {"sisloginid", "sisuserid"}.isdisjoint(present)
        or ("section" in present and ("student" in present or "LastName" in table.columns))
    )
    if not is_canvas:
        # Anyone else's `ID` may be no more than the number of the row.
        columns.pop("canvas_id", None)
    if not columns.keys() - {"section", "role"}:
        raise Unreadable(
            "A roster needs a `username`, `email` or `name` column. "
            f"This one has: {', '.join(table.columns)[:200]}."
        )
    rows = []
    for cells in table[list(columns.values())].to_numpy().tolist():
        if cells != list(columns.values()):
            given = {field: cell for field, cell in zip(columns, cells, strict=True) if cell not in ("", "-")}
            if _is_person(given := _from_canvas(given) if is_canvas else given, is_canvas):
                rows.append(row_from(given))
    if not rows:
        raise Unreadable("The sheet lists nobody.")
    return _without_repeats(rows)


def _from_canvas(given: dict[str, str]) -> dict[str, str]:
    last, comma, first = given.get("name", "").rpartition(",")
    if not comma:
        return given
    parts = {"sortable_name": given["name"], "first_name": first.strip(), "last_name": last.strip()}
    return given | parts | {"name": f"{first} {last}".strip()}


def _name_in(given: dict[str, str]) -> str:
    return given.get("name") or f"{given.get('first_name', '')} {given.get('last_name', '')}".strip()


def _is_person(given: dict[str, str], is_canvas: bool) -> bool:
    name = _name_in(given).casefold()
    # Canvas lists the account behind its student view, whose login is a long hexadecimal number.
    if (
        is_canvas
        and name == "test student"
        and re.fullmatch("([0-9a-f]{16,})?", given.get("sis_login_id", ""))
    ):
        return False
    return bool(given.keys() & {*HANDLES, *NUMBERS}) or bool(name and name not in NOT_PEOPLE)


def _tidy(field: str, cell: str) -> str:
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell).split())
    # pandas adds ".0" to whole numbers when their column has a gap.
    return text.removesuffix(".0") if field in NUMBERS else text


def row_from(given: dict[str, str]) -> Row:
    """Return a row from the fields of `HEADINGS`, as a sheet or a form gives them."""
    identity = {field: _tidy(field, cell) for field, cell in (given | {"name": _name_in(given)}).items()}
    identity = {field: cell for field, cell in identity.items() if cell}
    section, role = identity.pop("section", ""), identity.pop("role", "").lower()
    if not identity:
        raise Unreadable("Give a name, a username or an email address.")
    who = (identity.get("name") or next(iter(identity.values())))[:60]
    if any(len(cell) > MAX_CELL for cell in (section, *identity.values())):
        raise Unreadable(f"“{who}”: a cell can hold at most {MAX_CELL} characters.")
    if " " in identity.get("username", ""):
        raise Unreadable(f"“{who}”: a username cannot hold a space, as “{identity['username']}” does.")
    if email := identity.get("email"):
        try:
            validate_email(email)
        except ValidationError:
            raise Unreadable(
                f"“{who}”: “{email}” is not an email address. Mend it or leave it out."
            ) from None
    if not (ours := next((ours for ours, names in ROLES.items() if role in names), None)):
        raise Unreadable(f"“{who}”: a role is one of {', '.join(ROLES)}, not “{role[:60]}”.")
    return Row(identity, section, role and ours)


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

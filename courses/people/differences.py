"""What a roster's row changes in that which earlier rosters said."""

from typing import NamedTuple

from courses.identity.rows import LABELS, NUMBERS, Identity, Row

# They repeat what another field shows.
_UNLISTED = ("first_name", "last_name", "sortable_name", "issuer")


class Difference(NamedTuple):
    what: str
    old: str
    new: str
    # Why the old value stays, if it does.
    obstacle: str = ""

    def __str__(self) -> str:
        if self.obstacle:
            return f"{self.what} stays {self.old or 'empty'}. {self.obstacle}"
        return f"{self.what}: {self.old or 'none'} → {self.new or 'none'}"


def updated_identity(old: Identity, row: Row) -> Identity:
    new = dict(old)
    if row.name and row.name != old.get("name"):
        # Parts of the old name would be exported in place of the new one.
        for part in ("first_name", "last_name", "sortable_name"):
            new.pop(part, None)
    if "sis_user_id" in row.identity and old.get("student_id") == row.identity.get("canvas_id"):
        # Canvas's Class Roster calls its own number "Student ID", which was once read as such.
        new.pop("student_id", None)
    return new | {
        name: value
        for name, value in row.identity.items()
        # A spreadsheet may have dropped the zeros that the LMS needs.
        if not (name in NUMBERS and new.get(name, "").lstrip("0") == value)
    }


def differences(old: dict[str, str], new: dict[str, str]) -> list[Difference]:
    changed = [name for name in LABELS if old.get(name, "") != new.get(name, "")]
    shown = [name for name in changed if name not in _UNLISTED] or changed
    return [Difference(LABELS[name], old.get(name, ""), new.get(name, "")) for name in shown]

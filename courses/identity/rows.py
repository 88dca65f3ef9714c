"""A person as a sheet, a form or an LMS describes them, and comparing two such descriptions."""

import re
import unicodedata
from dataclasses import dataclass, field
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from grader.results import Unreadable

MAX_CELL = 200
# What OpenID Connect allows a subject.
MAX_SUBJECT = 255

HANDLES = ("username", "sis_login_id", "email")
NUMBERS = ("sis_user_id", "student_id", "canvas_id")
ROLES = {
    "student": ["", "student", "learner"],
    "assistant": ["assistant", "ta", "teaching assistant", "non-editing teacher", "grader"],
    "instructor": ["instructor", "teacher"],
}
# What pages call each field.
LABELS = {
    "name": "Full name",
    "first_name": "First name",
    "last_name": "Last name",
    "sortable_name": "Sortable name",
    "username": "Username",
    "email": "Email address",
    "student_id": "Student ID",
    "sis_user_id": "SIS user ID",
    "sis_login_id": "SIS login ID",
    "canvas_id": "Canvas ID",
    "issuer": "LMS",
    "subject": "ID in the LMS",
    "section": "Section",
    "role": "Role",
}

# The fields of `LABELS` but section and role, as `Member.identity` keeps them.
Identity = dict[str, str]


def handles_in(identity: Identity) -> list[str]:
    """Return the usernames and addresses, which different systems use interchangeably."""
    return list(dict.fromkeys(identity[name].lower() for name in HANDLES if name in identity))


def numbers_in(identity: Identity) -> list[str]:
    """Return the id numbers, without the leading zeros that a spreadsheet may have lost."""
    return [
        ("canvas-" if name == "canvas_id" else "student-") + identity[name].lower().lstrip("0")
        for name in NUMBERS
        if name in identity
    ]


def address_in(identity: Identity) -> str:
    """Return the email address or, failing that, a login that is one."""
    return identity.get("email") or next(filter(is_address, handles_in(identity)), "")


def subject_in(identity: Identity) -> tuple[str, str] | None:
    """Return the LMS that described the person, with its id for them."""
    return (identity["issuer"], identity["subject"]) if {"issuer", "subject"} <= identity.keys() else None


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True


def name_words(name: str) -> tuple[str, ...]:
    """Return a name's words, normalised so that `Zoë O'Béta` equals `obeta, zoe`."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    return tuple(sorted(filter(None, re.split(r"[\s,._-]+", plain))))


def conflict(one: Identity, other: Identity) -> str:
    """Return what says that these are two people: "LMS account", "ID", "name", or "" for nothing.

    An ID that agrees outweighs the name, since names change.
    """
    ours, theirs = subject_in(one), subject_in(other)
    if ours and theirs and ours[0] == theirs[0]:
        return "" if ours == theirs else "LMS account"
    if {*numbers_in(one)} & {*numbers_in(other)}:
        return ""
    if any(name in one and name in other for name in NUMBERS):
        return "ID"
    words, others = ({*name_words(each.get("name", ""))} for each in (one, other))
    return "name" if words and others and words.isdisjoint(others) else ""


@dataclass(frozen=True)
class Row:
    identity: Identity
    section: str = ""
    # Empty leaves a member's role as it is.
    role: str = ""
    # The cells of a sheet that is more than a roster, such as a mark.
    extra: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.identity.get("name", "")

    @property
    def handles(self) -> list[str]:
        return handles_in(self.identity)

    @property
    def logins(self) -> list[str]:
        """Return the handles that their owner cannot choose."""
        return handles_in({name: value for name, value in self.identity.items() if name != "email"})

    @property
    def numbers(self) -> list[str]:
        return numbers_in(self.identity)

    @property
    def address(self) -> str:
        return address_in(self.identity)

    @property
    def subject(self) -> tuple[str, str] | None:
        return subject_in(self.identity)

    @property
    def username(self) -> str:
        """Return the username that an account made for the row would like."""
        return next(iter(self.handles + self.numbers), None) or ".".join(self.name.lower().split())

    @property
    def key(self) -> str:
        """Return what tells the row from the others in its list."""
        if self.subject:
            return f"lms-{sha256(' '.join(self.subject).encode()).hexdigest()[:12]}"
        return self.username

    @property
    def label(self) -> str:
        """Return what a message calls the row."""
        return (self.name or self.username or self.identity.get("subject", ""))[:60]


def full_name(given: dict[str, str]) -> str:
    return given.get("name") or f"{given.get('first_name', '')} {given.get('last_name', '')}".strip()


def row_from(given: dict[str, str]) -> Row:
    """Return a row from the fields of `LABELS`, as a sheet, a form or an LMS gives them."""
    identity = {name: _tidy(name, cell) for name, cell in (given | {"name": full_name(given)}).items()}
    identity = {name: cell for name, cell in identity.items() if cell}
    section, role = identity.pop("section", ""), identity.pop("role", "").lower()
    if not identity:
        raise Unreadable("Give a name, a username or an email address.")
    who = Row(identity).label
    for name, cell in (identity | {"section": section}).items():
        if len(cell) > (most := MAX_SUBJECT if name in ("issuer", "subject") else MAX_CELL):
            raise Unreadable(f"“{who}”: a cell can hold at most {most} characters.")
    if " " in identity.get("username", ""):
        raise Unreadable(f"“{who}”: a username cannot hold a space, as “{identity['username']}” does.")
    if (email := identity.get("email")) and not is_address(email):
        raise Unreadable(f"“{who}”: “{email}” is not an email address. Mend it or leave it out.")
    if not (ours := next((ours for ours, names in ROLES.items() if role in names), None)):
        raise Unreadable(f"“{who}”: a role is one of {', '.join(ROLES)}, not “{role[:60]}”.")
    return Row(identity, section, role and ours)


def _tidy(name: str, cell: str) -> str:
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell).split())
    # pandas adds ".0" to whole numbers when their column has a gap.
    return text.removesuffix(".0") if name in NUMBERS else text

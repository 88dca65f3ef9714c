"""Importing a roster by page: the file, its preview, and the decisions made there."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courses.identity.rows import LABELS, MAX_CELL, Row, row_from
from courses.identity.sheets import (
    HEADINGS,
    MAX_MB,
    MAX_PEOPLE,
    Table,
    choose_columns,
    guess_columns,
    read_cells,
    roster_from,
)
from courses.people.roster import NONE_OF_THEM, Decisions, enrol
from courses.policy.student_state import StudentState
from courses.web.access import instructor_in
from courses.web.http import Request
from courses.web.people.forms import PersonForm
from exercises.submissions import Refused
from grader.results import Unreadable

# The preview's form carries the sheet, and a gradebook's export can have hundreds of columns of marks.
MOST_TO_CHOOSE_FROM = 30


def upload(request: Request, course: str) -> HttpResponse:
    """Take a file, or the same sheet again with other columns chosen, and show its preview."""
    state, problem, columns = instructor_in(request.user, course), "", None
    if request.method == "POST":
        try:
            table, ignored = _sent_table(request, state)
            chosen = {
                heading: str(request.POST[f"column:{place}"])
                for place, heading in enumerate(table.headings)
                if f"column:{place}" in request.POST
            }
            columns = _columns_form(state, table, ignored, chosen)
            sheet = roster_from(table, choose_columns(table.headings, chosen))
            return preview(request, state, sheet.rows, columns=columns, ignored=sheet.ignored + ignored)
        except (Unreadable, Refused) as error:
            problem = str(error)
    context = {
        "state": state,
        "problem": problem,
        "columns": columns,
        "max_people": f"{MAX_PEOPLE:,}",
        "max_mb": MAX_MB,
    }
    return render(request, "people/upload.html", context, status=400 if problem else 200)


def _sent_table(request: Request, state: StudentState) -> tuple[Table, list[str]]:
    """Return the columns that can be chosen, and the headings of the rest."""
    if "table" in request.POST:
        table, rest = _unsigned(request, state, "table")
        return Table(*table), rest
    if not (file := request.FILES.get("file")):
        raise Unreadable("Choose a file that is not empty.")
    headings, cells = read_cells(file.read(), file.name or "")
    offered = {*headings[:MOST_TO_CHOOSE_FROM], *guess_columns(headings).values()}
    places = [place for place, heading in enumerate(headings) if heading in offered]
    table = Table(
        [headings[p] for p in places], [[line[p][: 2 * MAX_CELL] for p in places] for line in cells]
    )
    return table, [heading for heading in headings if heading not in offered]


def _columns_form(
    state: StudentState, table: Table, rest: list[str], chosen: dict[str, str]
) -> dict[str, Any]:
    read_as = {heading: field for field, heading in guess_columns(table.headings).items()} | chosen
    examples = (next(filter(None, cells), "") for cells in zip(*table.cells[::-1], strict=True))
    return {
        "table": _signed(state, "table", [table, rest]),
        "fields": [(field, LABELS[field]) for field in HEADINGS],
        "listed": [
            (heading, example, read_as.get(heading, ""))
            for heading, example in zip(table.headings, examples, strict=True)
        ],
    }


def add(request: Request, course: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    form = PersonForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            rows = [row_from(form.cleaned_data)]
            changes = enrol(state.course, rows, Decisions(by=request.user), dry_run=True)
            if not changes.added:
                return preview(request, state, rows, whole=False)
            for member in enrol(state.course, rows, Decisions(by=request.user)).added:
                messages.success(request, f"{member.user} has been added.")
                return redirect("member", course, member.pk)
        except (Unreadable, Refused) as error:
            form.add_error(None, str(error))
    return render(request, "people/add.html", {"state": state, "form": form})


def preview(
    request: Request,
    state: StudentState,
    rows: list[Row],
    *,
    whole: bool = True,
    columns: dict[str, Any] | None = None,
    ignored: Sequence[str] = (),
) -> HttpResponse:
    """Show what an import would do. If the rows are the `whole` class, offer to drop everyone else.

    The rows are kept in the form, so an abandoned roster is stored nowhere.
    """
    changes = enrol(state.course, rows, Decisions(by=request.user), dry_run=True)
    context = {
        "state": state,
        "changes": changes,
        "rows": rows,
        "sheet": _signed(state, "sheet", [[astuple(row) for row in rows], ignored]),
        "columns": columns,
        "ignored": ignored,
        **{
            group: [(member, changes.differences.get(member.user)) for member in members]
            for group, members in {"updated": changes.updated, "added": changes.added}.items()
        },
        "unlisted": changes.unlisted if whole else [],
        "likely": sum(1 for match in changes.doubtful if match.likely),
        "none_of_them": NONE_OF_THEM,
    }
    return render(request, "people/preview.html", context)


@require_POST
def confirm(request: Request, course: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    rows, ignored = _unsigned(request, state, "sheet")
    decisions = replace(_decisions(request.POST), by=request.user)
    changes = enrol(state.course, [Row(*row) for row in rows], decisions, ignored_columns=ignored)
    messages.success(request, f"Imported: {changes.summary()}")
    if changes.doubtful:
        messages.warning(request, "The doubtful rows were left out. Import the sheet again to settle them.")
    return redirect("people", course)


def _signed(state: StudentState, field: str, value: object) -> str:
    return signing.dumps(value, salt=f"roster {field}:{state.course.pk}", compress=True)


def _unsigned(request: Request, state: StudentState, field: str) -> Any:
    try:
        return signing.loads(request.POST.get(field, ""), salt=f"roster {field}:{state.course.pk}")
    except signing.BadSignature:
        raise Refused("That preview is not this course's. Choose the file again.", 400) from None


def _decisions(posted: QueryDict) -> Decisions:
    def named(prefix: str) -> dict[str, str]:
        answers = ((name, str(posted[name]).strip()) for name in posted if name.startswith(prefix))
        return {name.removeprefix(prefix): answer for name, answer in answers if answer}

    corrections = {key.lower(): username for username, key in named("row:").items()}
    if len(corrections) < len(named("row:")):
        raise Refused("Two members cannot be the same person on the sheet. Go back and mend one.", 400)
    return Decisions(
        named("account:") | corrections,
        accept_likely="likely" in posted,
        drop=set(posted.getlist("drop")),
        restore=set(posted.getlist("restore")),
    )

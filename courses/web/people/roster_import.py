"""Importing a roster by page: the file, its preview, and the decisions made there."""

from dataclasses import astuple, replace

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courses.people.roster import NONE_OF_THEM, Decisions, enrol
from courses.people.sheets import MAX_MB, MAX_PEOPLE, Row, read_roster, row_from
from courses.policy.student_state import StudentState
from courses.web.access import instructor_in
from courses.web.http import Request
from courses.web.people.forms import PersonForm
from exercises.submissions import Refused
from grader.results import Unreadable


def upload(request: Request, course: str) -> HttpResponse:
    state, problem = instructor_in(request.user, course), ""
    if request.method == "POST":
        try:
            if not (file := request.FILES.get("file")):
                raise Unreadable("Choose a file that is not empty.")
            return _preview(request, state, read_roster(file.read(), file.name or ""), whole=True)
        except (Unreadable, Refused) as error:
            problem = str(error)
    context = {"state": state, "problem": problem, "max_people": f"{MAX_PEOPLE:,}", "max_mb": MAX_MB}
    return render(request, "people/upload.html", context, status=400 if problem else 200)


def add(request: Request, course: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    form = PersonForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            rows = [row_from(form.cleaned_data)]
            changes = enrol(state.course, rows, Decisions(), dry_run=True)
            if not changes.added:
                return _preview(request, state, rows, whole=False)
            for member in enrol(state.course, rows, Decisions()).added:
                messages.success(request, f"{member.user} has been added.")
                return redirect("member", course, member.pk)
        except (Unreadable, Refused) as error:
            form.add_error(None, str(error))
    return render(request, "people/add.html", {"state": state, "form": form})


def _preview(request: Request, state: StudentState, rows: list[Row], *, whole: bool) -> HttpResponse:
    """Show what an import would do.

    The rows are kept in the form, so an abandoned roster is stored nowhere.
    """
    changes = enrol(state.course, rows, Decisions(), dry_run=True)
    context = {
        "state": state,
        "changes": changes,
        "rows": rows,
        "sheet": signing.dumps([astuple(row) for row in rows], salt=_salt(state), compress=True),
        "unlisted": changes.unlisted if whole else [],
        "likely": sum(1 for match in changes.doubtful if match.likely),
        "none_of_them": NONE_OF_THEM,
    }
    return render(request, "people/preview.html", context)


@require_POST
def confirm(request: Request, course: str) -> HttpResponse:
    state = instructor_in(request.user, course)
    try:
        rows = [Row(*row) for row in signing.loads(request.POST.get("sheet", ""), salt=_salt(state))]
    except signing.BadSignature:
        raise Refused("That preview is not this course's. Choose the file again.", 400) from None
    changes = enrol(state.course, rows, replace(_decisions(request.POST), by=request.user))
    messages.success(request, f"Imported: {changes.summary()}")
    if changes.doubtful:
        messages.warning(request, "The doubtful rows were left out. Import the sheet again to settle them.")
    return redirect("people", course)


def _salt(state: StudentState) -> str:
    return f"roster:{state.course.pk}"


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

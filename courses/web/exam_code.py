"""Code on an exam paper: the editor, Run, and a handed-in answer with its report."""

from django.http import Http404, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from courses.assignments import attempts
from courses.exams import room, sittings
from courses.exams.code import source_in
from courses.models import Work
from courses.policy.kinds import kind_of
from courses.web.access import work_for
from courses.web.assignments.code import run_response, typed_entry
from courses.web.assignments.code_context import task_context
from courses.web.http import Request, address_of
from courses.web.once import repeatable
from exercises.definitions import Definition
from exercises.kinds import Entry
from exercises.models import Submission, definition_of
from exercises.submissions import Refused
from grader.results import Result


@repeatable
@require_POST
def run(request: Request, work: int) -> HttpResponse:
    """Try the editor's code on the visible cases or the training rows."""
    state, found = work_for(request.user, work)
    if not (found.item and found.exercise.is_code and kind_of(exam := found.item.assignment).has_sittings):
        raise Http404
    if not ((sitting := state.sittings.get(exam.pk)) and sittings.is_running(sitting, state.now)):
        raise Refused("This exam has ended, so the code was not run.", 409)
    room.require_room(state.member, exam, address_of(request))
    return run_response(request, attempts.run(state, found.exercise.version_id, typed_entry(request)))


def code_form(work: Work) -> SafeString:
    """Render a coding question as it is sat: its task, its data, and the editor with the saved code."""
    definition = work.exercise.definition
    entry = Entry({"source": source_in(work.draft, definition)})
    context = task_context(definition, reverse("round", args=[work.pk])) | {
        "work": work,
        "editor": definition.kind.form(definition.spec, entry, f"w{work.pk}"),
    }
    return render_to_string("exams/code_form.html", context)


def code_sheet(definition: Definition, source: str, result: Result | None = None) -> SafeString:
    """Render a coding question's task with code that cannot be edited and, given a result, its report."""
    report = definition.kind.explain(definition.spec, result) if result else ""
    context = {"task": definition.spec, "source": source, "result": result, "report": report}
    return render_to_string("exams/code_sheet.html", context)


def submitted_sheet(submission: Submission, result: Result | None) -> SafeString:
    return code_sheet(definition_of(submission.version_id), submission.content.decode(), result)

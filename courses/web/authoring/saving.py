"""What the editor's pages share: drawing a form, reading it back, and saving it in the draft."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from courses.authoring.drafts import save
from courses.authoring.schemas import JsonSchema
from courses.authoring.yaml_edits import written
from courses.web.authoring.edit_session import EditSession
from courses.web.authoring.editor import Editor
from courses.web.authoring.forms import Form
from courses.web.drafts import discard_page_draft
from courses.web.http import Request
from exercises.documents import Document
from exercises.faults import Fault, InvalidCourse
from exercises.submissions import Refused

# Django takes 1,000 fields and 2.5 MB of them in a request. What is larger opens as a file.
MAX_FIELDS = 900
MAX_FORM_CHARACTERS = 400_000

Values = dict[str, Any]


def saved(request: Request, url: str) -> HttpResponse:
    discard_page_draft(request)
    messages.success(request, "Saved in the draft. Students will see it once it is published.")
    return redirect(url)


def form_page(
    editor: Editor,
    session: EditSession,
    path: str,
    schema: Callable[[Values], JsonSchema],
    write: Callable[[dict[str, str]], str | None],
    faults: Callable[[], list[Fault]],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """Draw the form for the session's text at `path`, or read it and save. `write` may name the next page.

    `faults` gives what would keep the saved text from being published.
    """
    request, values = editor.request, values_in(session.texts[path])
    if request.method == "POST":
        values = Form(schema(values)).read(values, request.POST)
        session.texts[path] = written(values)
        following: list[str | None] = []
        if not request.POST.get("action") and session.save_edits(
            lambda edited: following.append(write(edited))
        ):
            return saved(request, following[0] or request.path)
    form = Form(schema(values), context["lists"]).draw(values)
    if request.method != "POST" and (
        form.size > MAX_FIELDS or len(session.texts[path]) > MAX_FORM_CHARACTERS
    ):
        messages.info(request, "This is too large for a form, so here is its file.")
        return redirect(editor.file_url(path))
    if request.method != "POST" and not context.get("locked") and (found := editor.findings(faults())):
        # Show the faults in place of the message that says it was saved.
        list(messages.get_messages(request))
        context |= {"unfit": found, "messages": ()}
    context |= {"session": session, "form": form, "path": path, "text": session.texts[path]}
    return editor.page(template, context, session.status)


def values_in(text: str) -> Values:
    try:
        return Document("The form", text).values
    except InvalidCourse as error:
        raise Refused(str(error), 400) from None


def save_files(editor: Editor, files: dict[str, bytes | None], message: str) -> None:
    seen = {path: editor.draft.manifest.get(path) for path in files}
    save(editor.member, files, editor.request.POST.get("message", "").strip() or message, seen)

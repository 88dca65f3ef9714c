"""The pages that bring a notebook, and an exercise's files, into the draft."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from courses.authoring import drafts, jobs
from courses.authoring.contents import document
from courses.authoring.notebook_uploads import arranged
from courses.authoring.paths import exercise_path
from courses.authoring.yaml_edits import rewrite
from courses.web.authoring.editor import Editor
from courses.web.authoring.previews import pending_page
from courses.web.authoring.saving import saved
from courses.web.http import Request
from exercises.faults import Fault
from exercises.folders import MAX_FILE_MB
from exercises.submissions import Refused


def upload(request: Request, course: str) -> HttpResponse:
    (editor := Editor(request, course)).require_instructor()
    if request.method != "POST":
        return editor.page("notebook_upload", {"megabytes": MAX_FILE_MB})
    try:
        manifest = drafts.keep_all(arranged(_uploads(request)))
    except Refused as error:
        return editor.page("notebook_upload", {"megabytes": MAX_FILE_MB, "error": error}, error.status)
    return redirect(
        "edit-notebook-import", course, jobs.send(editor.member, "notebooks", manifest, reuse=False).pk
    )


def imported(request: Request, course: str, number: int) -> HttpResponse:
    """Follow an import, and then show the exercise that it made or why it made none."""
    (editor := Editor(request, course)).require_instructor()
    job = get_object_or_404(editor.member.editor_jobs, pk=number)
    if job.arguments["task"] != "notebooks":
        raise Http404
    if waiting := pending_page(editor, job, {"back": editor.home}, whole_page=True):
        return waiting
    made, faults = job.outcome["made"], [Fault(**fault) for fault in job.outcome["faults"]]
    if len(made) == 1 and not faults:
        messages.success(request, f"The notebook is in the draft. {' '.join(made[0]['notes'])}")
        return redirect("edit-exercise", course, made[0]["slug"])
    return editor.page("notebook_upload", {"megabytes": MAX_FILE_MB, "made": made, "faults": faults})


@require_POST
def add_files(request: Request, course: str, slug: str) -> HttpResponse:
    """Put files in an exercise's folder, and give them to students. A notebook replaces its source."""
    (editor := Editor(request, course)).require_instructor()
    editor.require(path := exercise_path(slug))
    home, values = f"exercises/{slug}/", document(editor.folder.manifest, path).values
    listed = list(values["files"]) if isinstance(values.get("files"), list) else []
    changes: dict[str, bytes | None] = {}
    for name, content in _uploads(request):
        namesakes = [each for each in editor.folder.under(home) if each.rpartition("/")[2] == name]
        if "source" in values and name.endswith(".ipynb"):
            name = str(values["source"])
        elif len(namesakes) == 1:
            name = namesakes[0]
        elif name not in listed:
            listed.append(name)
        changes[home + name] = content
    if path in changes:
        raise Refused("exercise.yaml is the exercise itself, so it cannot be one of its files.", 400)
    changes[path] = rewrite(editor.folder.text(path), values | ({"files": listed} if listed else {}))
    drafts.save(editor.member, changes, f"Upload files for {slug}", {path: editor.folder.manifest[path]})
    return saved(request, f"{editor.home}{home}")


def _uploads(request: Request) -> list[tuple[str, bytes]]:
    if not (files := request.FILES.getlist("file")):
        raise Refused("Choose a file.", 400)
    return [(file.name or "", file.read()) for file in files]


upload.max_upload_mb = add_files.max_upload_mb = MAX_FILE_MB  # type: ignore[attr-defined]

"""Pages for the draft's files: editing them as text, and uploading data and images."""

import tempfile
from collections.abc import Collection
from pathlib import PurePosixPath

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from courses.authoring.consequences import without_new_faults
from courses.authoring.drafts import free_slug, save, table_file_name
from courses.authoring.import_export import replace_draft, write_zip
from courses.authoring.paths import TEXT_SUFFIXES, exercise_path
from courses.spec.lessons import IMAGE_SUFFIXES
from courses.web.authoring.edit_session import EditSession
from courses.web.authoring.editor import Editor
from courses.web.authoring.saving import saved
from courses.web.http import Request, attachment
from exercises import images
from exercises.folders import MAX_FILE_MB, digest
from exercises.submissions import Refused


def uploaded(request: Request) -> UploadedFile:
    if not isinstance(upload := request.FILES.get("file"), UploadedFile):
        raise Refused("Choose a file.", 400)
    return upload


def listing(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    if path := request.GET.get("new", "").strip():
        if not path.endswith(TEXT_SUFFIXES):
            raise Refused(f"A file that you write here ends in {', '.join(TEXT_SUFFIXES)}.", 400)
        return redirect(editor.file_url(path))
    rows = [(path, path in editor.folder and editor.file_url(path)) for path in sorted(editor.draft.manifest)]
    return editor.page("files", {"rows": rows, "limit": MAX_FILE_MB})


def file(request: Request, course: str, path: str) -> HttpResponse:
    editor = Editor(request, course)
    is_text, seen = path.endswith(TEXT_SUFFIXES), {path: editor.draft.manifest.get(path)}
    if not editor.guard.may_read(path) or not (is_text or path in editor.folder):
        raise Http404
    if "download" in request.GET:
        editor.require(path)
        return attachment(PurePosixPath(path).name, editor.folder.read(path))
    if "remove" in request.POST:
        with without_new_faults(editor.member):
            save(editor.member, {path: None}, f"Remove {path}", {path: request.POST["remove"]})
        return redirect("edit-files", course)
    text = editor.folder.text(path) if is_text and path in editor.folder else ""
    session = EditSession({path: text} if is_text else {}, request.POST)

    def write(edited: dict[str, str]) -> None:
        message = request.POST.get("message", "").strip() or f"Edit {path}"
        save(editor.member, {name: text.encode() for name, text in edited.items()}, message, seen)

    if request.method == "POST" and session.save_edits(write):
        return saved(request, request.path)
    context = {
        "title": path,
        "path": path,
        "key": seen[path],
        "session": session,
        "text": session.texts.get(path),
    }
    return editor.page("file", context | {"locked": not editor.guard.may_write(path)}, session.status)


@require_POST
def upload(request: Request, course: str) -> HttpResponse:
    (editor := Editor(request, course)).require_instructor()
    sent, folder = uploaded(request), request.POST.get("folder", "").strip().strip("/")
    if path := request.POST.get("path"):
        return _replace(editor, path, sent)
    paths = [f"{folder}/{name}".removeprefix("/") for name in (sent.name, table_file_name(sent.name or ""))]
    path = next((path for path in paths if path in editor.folder), paths[0])
    if path in editor.folder and not request.POST.get("replace"):
        raise Refused(f"There is already a file {path}. Tick “Replace” to put this one in its place.", 409)
    save(editor.member, {path: sent.read()}, f"Upload {path}", {path: editor.folder.manifest.get(path)})
    messages.success(request, f"Uploaded {path}.")
    return redirect("edit-files", course)


def _replace(editor: Editor, path: str, sent: UploadedFile) -> HttpResponse:
    editor.require(path)
    if PurePosixPath(sent.name or "").suffix.lower() != (suffix := PurePosixPath(path).suffix.lower()):
        raise Refused(f"What replaces {path} must also be a {suffix} file.", 400)
    if not save(
        editor.member, {path: sent.read()}, f"Replace {path}", {path: editor.request.POST.get("key")}
    ):
        messages.warning(editor.request, f"{sent.name} is the same as this file, so nothing has changed.")
        return redirect(editor.file_url(path))
    return saved(editor.request, editor.file_url(path))


@require_POST
def upload_image(request: Request, course: str) -> HttpResponse:
    """Store an image, and answer with the Markdown that shows it in a lesson or in the named exercise."""
    editor, sent = Editor(request, course), uploaded(request)
    if slug := request.GET.get("exercise"):
        editor.require(exercise_path(slug))
        if (sent.size or 0) > images.MAX_MB << 20:
            raise Refused(f"An exercise can show at most {images.MAX_MB} MB of images. Shrink this one.", 413)
        address = _keep_image(editor, sent, f"exercises/{slug}/", images.SUFFIXES)
    else:
        address = "../images/" + _keep_image(editor, sent, "images/", IMAGE_SUFFIXES)
    return JsonResponse({"markdown": f"![Describe the image here]({address})"})


def _keep_image(editor: Editor, sent: UploadedFile, folder: str, suffixes: Collection[str]) -> str:
    """Store an image under a name that replaces no other file, and return that name."""
    given, content = PurePosixPath(sent.name or ""), sent.read()
    if (suffix := given.suffix.lower()) not in suffixes:
        raise Refused(f"An image here ends in {', '.join(suffixes)}.", 400)
    name = free_slug(given.stem, []) + suffix
    if editor.folder.manifest.get(folder + name) != digest(content):
        taken = (PurePosixPath(each).stem for each in editor.draft.manifest if each.startswith(folder))
        name = free_slug(given.stem, taken) + suffix
        path = folder + name
        save(editor.member, {path: content}, f"Upload {path}", {path: None})
    return name


def archive(request: Request, course: str) -> HttpResponse | FileResponse:
    (editor := Editor(request, course)).require_instructor()
    if request.method == "POST":
        edit = replace_draft(editor.member, uploaded(request).read(), bool(request.POST.get("overwrite")))
        messages.success(request, "The draft is now the zip's files." if edit else "The zip changes nothing.")
        return redirect("edit-publish", course)
    zipped = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it.
    write_zip(course, editor.draft.manifest, zipped)
    zipped.seek(0)
    return FileResponse(zipped, as_attachment=True, filename=f"{course}.zip")


upload.max_upload_mb = archive.max_upload_mb = MAX_FILE_MB  # type: ignore[attr-defined]

"""The functions that a worker runs for the editor's jobs. Their names are stored in waiting jobs."""

import posixpath
from dataclasses import asdict
from functools import partial

from django.db.models.functions import Length

from courses.authoring import drafts
from courses.authoring.contents import changes_between
from courses.authoring.drafts import locked_draft
from courses.authoring.jobs import Finish, Outcome, failure, reporter
from courses.authoring.notebook_uploads import beside, notebooks_in
from courses.authoring.paths import COURSE, UPLOAD
from courses.marks.previews import run_if_confirmed
from courses.models.authoring import Edit, EditorJob
from courses.models.gradebook import Change
from courses.publishing import commit
from courses.publishing.build import draw_lesson, rows_for
from courses.publishing.steps import in_callers_thread
from courses.spec.lessons import read_lesson
from exercises.definitions import Definition
from exercises.faults import Fault, InvalidCourse
from exercises.folders import Folder
from exercises.grading import grade, make_variants
from exercises.importers.notebooks import import_notebook
from exercises.kinds import Entry
from exercises.kinds.model import ModelTask
from exercises.models import SMALL_BYTES, Blob, stored
from exercises.preparing import Preparer
from exercises.reading import read_exercise
from exercises.submissions import Refused
from grader.sandbox import Sandbox


def publish(editor_job: EditorJob, sandbox: Sandbox) -> Finish:
    arguments, manifest = editor_job.arguments, editor_job.arguments["manifest"]
    checked = commit.check_for_site(_folder(manifest), sandbox, reporter(editor_job))
    if not checked.report.errors:
        commit.store_files(checked.built)
    warnings = {"warnings": [asdict(fault) for fault in checked.report.warnings]}

    def commit_draft() -> list[Change]:
        draft, by = locked_draft(checked.course), editor_job.member.user
        # These files were chosen on top of one publication, and would undo a later one.
        if draft.base_id != arguments["base"]:
            raise InvalidCourse(Fault(COURSE, 1, commit.OVERTAKEN))
        count = len(changes_between(draft.published, manifest))
        changes = commit.commit(checked.course, checked.built, by, reason=arguments.get("reason", ""))
        draft.base = checked.course.revisions.latest("pk")
        draft.save(update_fields=["base"])
        message = f"Publish {count} file{'s' * (count != 1)}"
        Edit.objects.create(course=checked.course, author=by, message=message)
        return changes

    def finish() -> Outcome:
        if checked.report.errors:
            return failure(*checked.report.errors) | warnings
        try:
            preview = run_if_confirmed(commit_draft, arguments.get("confirmed"))
        except InvalidCourse as error:
            return failure(*error.faults)
        return warnings | {"preview": preview and asdict(preview)}

    return finish


def _folder(manifest: dict[str, str]) -> Folder:
    """Return the folder, with its small files fetched in one query and the others when they are read."""
    blobs = Blob.objects.filter(pk__in=manifest.values()).annotate(size=Length("content"))
    small = dict(blobs.filter(size__gt=0, size__lte=SMALL_BYTES).values_list("pk", "content"))
    read = in_callers_thread(Blob.read)
    return Folder(manifest, lambda path: bytes(small.get(manifest[path]) or read(manifest[path])))


def lesson(editor_job: EditorJob, sandbox: Sandbox) -> Finish:
    folder = stored(editor_job.arguments["manifest"])
    source, faults = read_lesson(folder, editor_job.arguments["slug"])
    faults.raise_any()
    draw_lesson(source, Preparer(folder, sandbox))
    return lambda: {"lesson": asdict(source)}


def variants(editor_job: EditorJob, sandbox: Sandbox) -> Finish:
    definition = Definition.model_validate(editor_job.arguments["definition"])
    try:
        questions = make_variants(definition, editor_job.arguments["seeds"], sandbox)
    except ValueError as error:
        raise InvalidCourse(Fault("", 0, str(error))) from None
    return lambda: {"questions": [question.model_dump_json() for question in questions]}


def code(editor_job: EditorJob, sandbox: Sandbox) -> Finish:
    """Prepare a coding exercise on the split that publishing would give it, and grade any try at it."""
    arguments, course = editor_job.arguments, editor_job.member.course
    preparer = Preparer(stored(arguments["manifest"]), sandbox)
    source = read_exercise(preparer.folder, f"exercises/{arguments['slug']}")
    dataset = None
    if isinstance(source.definition.spec, ModelTask):
        rows = rows_for(course.secret, source, lambda: commit.split_so_far(course, [source]))
        dataset = preparer.split(source, rows)
    context = preparer.prepare(source, dataset)
    outcome = context.definition.model_dump(mode="json", include={"facts", "downloads", "expected"})
    if "source" in arguments:
        entry = Entry(filename="editor.py", content=arguments["source"].encode())
        if upload := arguments.get("upload"):
            entry = Entry(filename=upload, content=preparer.folder.read(UPLOAD))
        task = context.definition.spec
        if dataset:
            task = task.model_copy(update={"accepts": ["code"]})
        result = grade(context.definition, task, entry, context, hidden=arguments["hidden"])
        outcome["result"] = (result.without("holdout") if dataset else result).model_dump_json()

    def finish() -> Outcome:
        for content in preparer.blobs.values():
            Blob.keep(content)
        return outcome

    return finish


def notebooks(editor_job: EditorJob, sandbox: Sandbox) -> Finish:
    """Make an exercise of each uploaded notebook whose solution runs."""
    member, uploads = editor_job.member, stored(editor_job.arguments["manifest"])
    course, used = drafts.draft_folder(member.course), drafts.used_exercise_slugs(member.course)
    files: dict[str, bytes] = {}
    made: list[Outcome] = []
    faults: list[Fault] = []

    def read(home: str, name: str) -> bytes | None:
        path = posixpath.normpath(posixpath.join(home, name))
        return uploads.read(path) if path in uploads else None

    for path in notebooks_in(uploads.manifest):
        home, name = posixpath.split(path)
        try:
            result = import_notebook(
                name, beside(path, uploads.manifest), partial(read, home), course, sandbox, used
            )
        except InvalidCourse as error:
            faults += [Fault(path, 0, fault.message) for fault in error.faults]
            continue
        faults += [Fault(path, 0, skipped.reason) for skipped in result.skipped]
        made += [{"slug": each.slug, "title": each.title, "notes": each.notes} for each in result.imported]
        used += [each.slug for each in result.imported]
        files |= result.files

    def finish() -> Outcome:
        try:
            drafts.save(
                member, files, f"Import {', '.join(each['slug'] for each in made)}", dict.fromkeys(files)
            )
        except Refused as error:
            return {"made": [], "faults": [asdict(Fault("", 0, str(error)))]}
        return {"made": made, "faults": [asdict(fault) for fault in faults]}

    return finish

"""The functions that a worker runs for the editor's jobs. Their names are stored in waiting jobs."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import Max

from courses.authoring.contents import changes_between
from courses.authoring.drafts import locked_draft
from courses.authoring.jobs import Finish, Outcome, failure, reporter
from courses.authoring.paths import COURSE
from courses.models.authoring import Edit, Errand
from courses.models.gradebook import Change
from courses.publishing import commit
from courses.publishing.build import draw_lesson, rows_for
from courses.spec.lessons import read_lesson
from exercises.definitions import Definition
from exercises.faults import Fault, InvalidCourse
from exercises.folders import Folder
from exercises.grading import grade, make_variants
from exercises.kinds import Entry
from exercises.kinds.model import ModelTask
from exercises.models import Blob, stored
from exercises.preparing import Preparer
from exercises.reading import read_exercise
from grader.sandbox import Sandbox


def publish(errand: Errand, sandbox: Sandbox) -> Finish:
    manifest = errand.arguments["manifest"]
    # Checks run in threads, each of which would otherwise open a connection of its own.
    contents = dict(Blob.objects.filter(pk__in=manifest.values()).values_list("pk", "content"))
    folder = Folder(manifest, lambda path: bytes(contents[manifest[path]]))
    checked = commit.check_for_site(folder, sandbox, reporter(errand))
    warnings = {"warnings": [asdict(fault) for fault in checked.report.warnings]}

    def finish() -> Outcome:
        if checked.report.errors:
            return failure(*checked.report.errors) | warnings
        try:
            with transaction.atomic():
                draft = locked_draft(checked.course)
                # These files were chosen on top of one publication, and would undo a later one.
                if draft.base_id != errand.arguments["base"]:
                    raise InvalidCourse(Fault(COURSE, 1, commit.OVERTAKEN))
                count = len(changes_between(draft.published, manifest))
                record = Change.objects.filter(member__course=checked.course, made_by=None)
                last = record.aggregate(last=Max("pk", default=0))["last"]
                draft.base = commit.commit(checked.course, checked.built).revisions.latest("pk")
                draft.save(update_fields=["base"])
                moved = record.filter(pk__gt=last, member__role="student").count()
                message = f"Publish {count} file{'s' * (count != 1)}"
                Edit.objects.create(course=checked.course, author=errand.member.user, message=message)
        except InvalidCourse as error:
            return failure(*error.faults)
        return warnings | {"moved": moved}

    return finish


def lesson(errand: Errand, sandbox: Sandbox) -> Finish:
    folder = stored(errand.arguments["manifest"])
    source, faults = read_lesson(folder, errand.arguments["slug"])
    faults.raise_any()
    draw_lesson(source, Preparer(folder, sandbox))
    return lambda: {"lesson": asdict(source)}


def variants(errand: Errand, sandbox: Sandbox) -> Finish:
    definition = Definition.model_validate(errand.arguments["definition"])
    try:
        questions = make_variants(definition, errand.arguments["seeds"], sandbox)
    except ValueError as error:
        raise InvalidCourse(Fault("", 0, str(error))) from None
    return lambda: {"questions": [question.model_dump_json() for question in questions]}


def code(errand: Errand, sandbox: Sandbox) -> Finish:
    """Prepare a coding exercise on the split that publishing would give it, and grade any try at it."""
    arguments, course = errand.arguments, errand.member.course
    preparer = Preparer(stored(arguments["manifest"]), sandbox)
    source = read_exercise(preparer.folder, f"exercises/{arguments['slug']}")
    dataset = None
    if isinstance(source.definition.spec, ModelTask):
        rows = rows_for(course.secret, source, lambda: commit.split_so_far(course, [source]))
        dataset = preparer.split(source, rows)
    context = preparer.prepare(source, dataset)
    outcome = context.definition.model_dump(mode="json", include={"facts", "downloads"})
    if "source" in arguments:
        entry = Entry(filename="editor.py", content=arguments["source"].encode())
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

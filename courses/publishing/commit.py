"""Putting a built course on the site: all of it, or none."""

import uuid
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet

from courses.assignments.variant_pool import carry_stock_over, fill_pool
from courses.marks.deadline_changes import changing_course
from courses.marks.locks import lock_course
from courses.marks.record import Record
from courses.models import Assignment, Course, CourseData, Exercise, Item, Lesson, Member, Revision, User
from courses.models.gradebook import Change
from courses.policy.outline import Outline, outline_of
from courses.publishing.build import BuiltCourse, Published, build
from courses.publishing.changes import follow_changes
from courses.publishing.check import Report, review
from courses.publishing.competitions import follow_publication
from courses.publishing.groups import require_groups_kept
from courses.publishing.steps import Progress, in_callers_thread, silent, warm_up
from courses.spec.course import External, in_zone
from courses.spec.reading import CourseSource, read_course, read_partial_course
from exercises.documents import Document
from exercises.faults import Fault, InvalidCourse
from exercises.folders import Folder
from exercises.models import Blob, Version
from exercises.reading import Source
from exercises.submissions import stored_dataset
from grader.data.datasets import DataSet
from grader.sandbox import Sandbox

M = TypeVar("M", bound=Model)
OVERTAKEN = "Someone else published this course meanwhile. Try again."


@dataclass(frozen=True)
class Checked:
    """A course that is ready to commit, unless its report has errors."""

    course: Course
    built: BuiltCourse
    report: Report


def publish(folder: Folder, sandbox: Sandbox, progress: Progress = silent) -> Course:
    """Publish a course that can be built, without trying its generators, solutions or snippets."""
    warm_up(sandbox)
    course, site = _on_site(source := read_course(folder))
    built = build(source, sandbox, course.secret, site, progress)
    built.faults.raise_any()
    commit(course, built)
    return Course.objects.get(slug=course.slug)


def check_for_site(folder: Folder, sandbox: Sandbox, progress: Progress = silent) -> Checked:
    """Check what has changed since the last publication. This writes nothing."""
    # A small change may need no sandbox at all.
    if not Course.objects.filter(slug=slug_of(folder)).exists():
        warm_up(sandbox)
    reading = read_partial_course(folder)
    course, site = _on_site(reading.course)
    built = build(reading.course, sandbox, course.secret, site, progress)
    return Checked(course, built, review(reading, built, progress, site))


def store_files(built: BuiltCourse) -> None:
    """Store the course's files, and those that were made from them.

    Committing does this too. Done beforehand, it keeps large files out of that transaction.
    """
    folder = built.source.folder
    kept = Blob.keep_stored([*built.blobs, *folder.manifest.values()])
    for key in built.blobs.keys() - kept:
        Blob.keep(built.blobs[key])
    for path, key in folder.manifest.items():
        if key not in kept and Blob.keep(folder.read(path)) != key:
            raise InvalidCourse(Fault(path, 1, "This file changed while it was being checked. Try again."))


def split_so_far(course: Course, group: list[Source]) -> DataSet | None:
    """Return the split that students already have of the rows behind these exercises."""
    data = _data_behind(course, group)
    return replace(stored_dataset(data.blob_id), key=data.key) if data else None


def _on_site(source: CourseSource) -> tuple[Course, Published]:
    """Return the course, which may be new, and what is published of it."""
    course = Course.objects.filter(slug=source.spec.slug).first() or Course(slug=source.spec.slug)
    if not (revision := course.pk and course.revisions.last()):
        return course, Published()
    lessons = {row.slug: row for row in course.lessons.filter(retired=False)}
    blocks = (block for row in lessons.values() for block in row.blocks)
    return course, Published(
        manifest=revision.manifest,
        definitions={row.slug: row.definition for row in course.exercises.filter(retired=False)},
        drawn=_take_over_drawings(source, revision.manifest, lessons),
        snippets={block["code"] for block in blocks if block["type"] == "snippet"},
        split_of=in_callers_thread(partial(split_so_far, course)),
        dataset=in_callers_thread(stored_dataset),
    )


def _take_over_drawings(source: CourseSource, was: dict[str, str], published: dict[str, Lesson]) -> set[str]:
    """Give each unchanged lesson the figures, labs and values that were published. Return their slugs."""
    now, drawn = source.folder.manifest, set()
    for lesson in source.lessons:
        row = published.get(lesson.slug)
        if row and all(was.get(path) == now.get(path) for path in (lesson.path, lesson.code_path)):
            lesson.blocks, lesson.sections = row.blocks, row.sections
            drawn.add(lesson.slug)
    return drawn


def commit(
    course: Course, built: BuiltCourse, by: User | None = None, what: str = "Published", reason: str = ""
) -> list[Change]:
    """Publish the built course, and return the entries that this wrote in the record."""
    # A copy, so that the caller's still stands for the old edition if this is rolled back.
    course, changes = copy(course), []
    with transaction.atomic():
        stored = Course.objects.filter(slug=course.slug).values_list("pk", flat=True).first()
        # The splits were made from those of one edition, and would be wrong on top of another.
        if stored and lock_course(stored).edition != course.edition:
            raise InvalidCourse(Fault("course.yaml", 1, OVERTAKEN))
        if not stored:
            _store(course, built)
            follow_publication(course, None, built.source.document)
        else:
            was = outline_of(course)
            affected = course.members.all() if _can_affect_students(was, built) else Member.objects.none()
            with changing_course(course, affected, None, what, by, reason) as record:
                _store(course, built)
                record.course = course
                require_groups_kept(course, built.source.document)
                for item in follow_publication(course, was, built.source.document):
                    _note_rescoring(record, item)
                follow_changes(record, was)
            changes = record.changes
            carry_stock_over(was, outline_of(course))
        fill_pool(course)
    return changes


def _can_affect_students(was: Outline, built: BuiltCourse) -> bool:
    """Return False if neither the course's rules nor any exercise has changed, as when a lesson is mended."""
    versions = {slug: context.definition.digest for slug, context in built.contexts.items()}
    rules = {"timezone", "assignments", "late_days", "grading"}
    return versions != {slug: row.version_id for slug, row in was.exercises.items()} or (
        was.spec.model_dump(include=rules) != built.source.spec.model_dump(include=rules)
    )


def _note_rescoring(record: Record, item: Item) -> None:
    entrants = item.works.filter(used__gt=0).values_list("member", flat=True)
    record.mention(list(entrants), item.assignment)
    record.causes[item.assignment_id] = f"{record.what}: every entry is being rescored"


def slug_of(folder: Folder) -> str:
    return str(Document("course.yaml", folder.text("course.yaml")).values.get("slug"))


def published_from(folder: Folder) -> Course | None:
    """Return the folder's course, if these very files are what it was last published from."""
    revision = Revision.objects.filter(course__slug=slug_of(folder)).last()
    return revision.course if revision and revision.manifest == folder.manifest else None


def _data_behind(course: Course, group: list[Source]) -> CourseData | None:
    """Return their rows, found by name or, if a mended file was renamed, by the exercises that used it."""
    if not course.pk:
        return None
    keys = [source.definition.spec.data.key for source in group]
    slugs = [source.definition.slug for source in group]
    return course.data.filter(key__in=keys).first() or course.data.filter(exercises__slug__in=slugs).first()


def _store(course: Course, built: BuiltCourse) -> None:
    source, spec = built.source, built.source.spec
    course.title, course.description, course.timezone = spec.title, spec.description, spec.timezone.key
    course.edition, course.published = uuid.uuid4(), True
    course.save(
        update_fields=["title", "description", "timezone", "edition", "published"] if course.pk else None
    )
    store_files(built)
    manifest = dict(source.folder.manifest)
    Revision.objects.create(course=course, manifest=manifest)

    _sync(
        course.lessons.all(),
        (
            Lesson(
                course=course,
                slug=lesson.slug,
                title=lesson.title,
                position=position,
                blocks=lesson.blocks,
                sections=lesson.sections,
                files={path: manifest[path] for path in lesson.files},
            )
            for position, lesson in enumerate(source.lessons)
        ),
    )
    exercises = _sync(course.exercises.all(), _exercises(course, built))
    assignments = _sync(course.assignments.all(), _assignments(course, source))
    _sync(
        Item.objects.filter(assignment__course=course),
        (
            Item(assignment=assignment, exercise=exercises[slug], position=position)
            for assignment in assignments.values()
            for position, pool in enumerate(assignment.rules.pools)
            for slug in pool.pool
        ),
        key=lambda item: (item.assignment_id, item.exercise_id),
    )


def _exercises(course: Course, built: BuiltCourse) -> Iterable[Exercise]:
    data_of: dict[str, CourseData] = {}
    # All are looked up before any is changed, as exercises may have moved between data sets.
    for group, data in [(group, _data_behind(course, group)) for group in built.sharing]:
        definition = built.contexts[group[0].definition.slug].definition
        if data is None or data in data_of.values():
            data = CourseData(course=course)
        data.key, data.blob_id = definition.spec.data.key, definition.dataset
        data.save()
        data_of |= {source.definition.slug: data for source in group}
    topics = built.source.practice_topics()
    for slug, context in built.contexts.items():
        definition = context.definition
        yield Exercise(
            course=course,
            slug=slug,
            title=definition.header.title,
            kind=definition.header.kind,
            points=definition.points,
            generated=definition.generated,
            withholds_results=definition.withholds_results,
            practice_topic=topics.get(slug, ""),
            version_id=Version.keep(definition),
            data=data_of.get(slug),
        )


def _assignments(course: Course, source: CourseSource) -> Iterable[Assignment]:
    zone = source.spec.timezone
    for position, rules in enumerate(source.spec.assignments):
        worth = sum(pool.draw * source.exercises[pool.pool[0]].definition.points for pool in rules.pools)
        yield Assignment(
            course=course,
            slug=rules.slug,
            title=rules.title,
            kind=rules.kind,
            position=position,
            opens=rules.opens and in_zone(rules.opens, zone),
            due=rules.due and in_zone(rules.due, zone),
            points=rules.points if isinstance(rules, External) else worth,
            settings=rules.model_dump(mode="json", exclude_unset=True),
        )


def _sync(
    stored: QuerySet[M], wanted: Iterable[M], key: Callable[[Any], Any] = lambda row: row.slug
) -> dict[Any, M]:
    """Make `stored` match `wanted`. What is no longer wanted is retired, so the work on it is kept."""
    ids = {key(row): row.pk for row in stored}
    rows = {key(row): row for row in wanted}
    stored.update(retired=True)
    for name, row in rows.items():
        row.pk = ids.get(name)
        row.save()
    return rows

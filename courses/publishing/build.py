"""Running a course's own code once: splitting its data, calling its solutions, drawing its figures."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from pydantic import ValidationError

from courses.publishing.steps import Progress, Step, run_steps, silent
from courses.spec.course import Competition, Exam
from courses.spec.lessons import LessonSource, illustrate
from courses.spec.reading import CourseSource
from courses.spec.sharing import can_share
from exercises.context import GradingContext
from exercises.definitions import Definition
from exercises.faults import Fault, Faults, InvalidCourse
from exercises.folders import Folder
from exercises.kinds.model import ModelTask
from exercises.labs import compute_lab
from exercises.preparing import Preparer, Rows, data_recipe
from exercises.reading import Source
from grader.data.datasets import DataSet
from grader.illustrations import Illustrations
from grader.results import Unreadable
from grader.runs.authors import generate
from grader.sandbox import Sandbox
from grader.schema import Limits

# The secret for commands that have no site. A site gives each course a random one.
FIXED_SECRET = "foldwise"


def _no_data(key: str) -> DataSet:
    raise LookupError(key)


@dataclass(frozen=True)
class Published:
    """What a site already has of a course, and so need not build or check again."""

    # The digest of each file by its path, and each exercise's definition by its slug.
    manifest: Mapping[str, str] = field(default_factory=dict)
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    # The slugs of the lessons whose figures and values have been taken over.
    drawn: Collection[str] = ()
    snippets: Collection[str] = ()
    # Returns the split that students have of these exercises' rows, if there is one.
    split_of: Callable[[list[Source]], DataSet | None] = lambda _: None
    dataset: Callable[[str], DataSet] = _no_data

    def has(self, source: Source, folder: Folder) -> bool:
        """Return whether the exercise was published from the same files."""
        read, was = source.definition, self.definitions.get(source.definition.slug)
        if was is None or was.model_dump(exclude=Definition.PREPARED) != read.model_dump(
            exclude=Definition.PREPARED
        ):
            return False
        return all(self.manifest.get(path) == folder.manifest.get(path) for path in source.secrets(folder))


def seed_for(secret: str, name: str, purpose: bytes) -> int:
    key = hashlib.sha256(secret.encode()).digest()
    return int.from_bytes(hashlib.blake2b(name.encode(), key=key, person=purpose, digest_size=16).digest())


def rows_for(secret: str, source: Source, previous: Callable[[], DataSet | None] = lambda: None) -> Rows:
    name = source.definition.spec.data.key
    return Rows(seed_for(secret, name, b"split"), seed_for(secret, name, b"simulation"), previous)


@dataclass
class BuiltCourse:
    source: CourseSource
    preparer: Preparer
    # The model exercises, grouped by the rows that they share.
    sharing: list[list[Source]]
    # An exercise that could not be prepared has no context, and has a fault that says why.
    contexts: dict[str, GradingContext] = field(default_factory=dict)
    faults: Faults = field(default_factory=Faults)
    # The slugs of the exercises that differ from the site's. The others' contexts may hold no data.
    changed: list[str] = field(default_factory=list)

    @property
    def blobs(self) -> dict[str, bytes]:
        """Return the content of every blob that the definitions name."""
        return self.preparer.blobs


def build(
    course: CourseSource,
    sandbox: Sandbox,
    secret: str,
    site: Published | None = None,
    progress: Progress = silent,
) -> BuiltCourse:
    """Prepare every exercise and lesson that the `site` lacks. The caller must check `faults`."""
    preparer = Preparer(course.folder, sandbox)
    built = BuiltCourse(course, preparer, _sharing(course))
    known = site or Published()
    same = {slug for slug, source in course.exercises.items() if known.has(source, course.folder)}
    for group in built.sharing:
        built.faults.extend(_sharing_faults(course, group))
        if not same.issuperset(slugs := [source.definition.slug for source in group]):
            same.difference_update(slugs)
    contexts = {slug: GradingContext(preparer.sandbox, known.definitions[slug]) for slug in same}

    def split(group: list[Source]) -> None:
        with (faults := Faults()).gathering():
            rows = rows_for(secret, group[0], lambda: known.split_of(group))
            dataset = preparer.split(group[0], rows)
            stored = preparer.keep(dataset.pack())
            for source in group:
                with faults.gathering():
                    contexts[source.definition.slug] = preparer.prepare(source, dataset, stored)
        faults.raise_any()

    def prepare(source: Source) -> None:
        contexts[source.definition.slug] = preparer.prepare(source)

    def step(name: str, work: Callable[..., None], *arguments: object) -> Step[Faults]:
        def run() -> Faults:
            with (faults := Faults()).gathering():
                work(*arguments)
            return faults

        return name, run

    # Rows that need no generator come first, so that they are split while the sandbox starts.
    steps = [
        step(f"Splitting the rows of {group[0].definition.slug}", split, group)
        for group in sorted(built.sharing, key=lambda group: bool(group[0].definition.spec.data.generator))
        if group[0].definition.slug not in same
    ]
    steps += [
        step(f"Drawing {lesson.slug}", draw_lesson, lesson, preparer)
        for lesson in course.lessons
        if lesson.slug not in known.drawn
    ]
    steps += [
        step(f"Preparing {slug}", prepare, source)
        for slug, source in course.exercises.items()
        if not (slug in same or isinstance(source.definition.spec, ModelTask))
    ]
    built.faults.extend(chain.from_iterable(run_steps(steps, sandbox, progress)))
    built.contexts = {slug: contexts[slug] for slug in course.exercises if slug in contexts}
    built.changed = [
        slug
        for slug, context in built.contexts.items()
        if slug not in same
        and (slug not in known.definitions or known.definitions[slug].digest != context.definition.digest)
    ]
    return built


def draw_lesson(lesson: LessonSource, preparer: Preparer) -> None:
    for block in lesson.of_type("lab"):
        block["lab"] = compute_lab(block["name"], preparer.sandbox)
    illustrate(lesson, _illustrations(lesson, preparer))


def _sharing(course: CourseSource) -> list[list[Source]]:
    groups = defaultdict(list)
    for source in course.exercises.values():
        if isinstance(source.definition.spec, ModelTask):
            groups[data_recipe(source, course.folder)].append(source)
    return list(groups.values())


def _sharing_faults(course: CourseSource, group: list[Source]) -> Iterable[Fault]:
    first = group[0].definition.slug
    for source in group[1:]:
        if not can_share(source.definition.spec, group[0].definition.spec):
            message = (
                f"`{first}` uses the same rows, so `split` and the `id`, `columns`, `types` and `image_size` "
                "of `data` must match its own."
            )
            yield source.fault(
                ["split"], message + " Otherwise one's hidden rows are the other's training rows."
            )
    slugs = {source.definition.slug for source in group}
    uses = [(rules, at) for rules, slug, at in course.uses() if slug in slugs]
    for rules, at in uses:
        if isinstance(rules, Competition) and len(uses) > 1:
            yield course.document.fault(
                at, "A competition's data cannot be used by any other exercise or assignment."
            )
        elif isinstance(rules, Exam) and any(other is not rules for other, _ in uses):
            message = "An exam's data cannot be used by another assignment, whose scores would tell of it."
            yield course.document.fault(at, message)


def _illustrations(lesson: LessonSource, preparer: Preparer) -> Illustrations:
    if lesson.code_path not in preparer.folder:
        return Illustrations()
    try:
        code = preparer.folder.text(lesson.code_path)
        return Illustrations.model_validate(
            generate(preparer.sandbox, lesson.code_path, code, [0], {}, Limits())[0]
        )
    except Unreadable as error:
        raise InvalidCourse(Fault.traced(lesson.code_path, str(error))) from None
    except ValidationError:
        raise InvalidCourse(Fault(lesson.code_path, 1, "`generate` must return `Illustrations`.")) from None

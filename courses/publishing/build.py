"""Running a course's own code once: splitting its data, calling its solutions, drawing its figures."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import chain

from pydantic import ValidationError

from courses.publishing.steps import Progress, Step, run_steps, silent
from courses.spec.course import Competition
from courses.spec.lessons import LessonSource, illustrate
from courses.spec.reading import CourseSource
from courses.spec.sharing import can_share
from exercises.context import GradingContext
from exercises.faults import Fault, Faults, InvalidCourse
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

# Returns the already published split of the rows that these exercises use, if there is one.
History = Callable[[list[Source]], DataSet | None]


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

    @property
    def blobs(self) -> dict[str, bytes]:
        """Return the content of every blob that the definitions name."""
        return self.preparer.blobs


def build(
    course: CourseSource,
    sandbox: Sandbox,
    secret: str,
    history: History = lambda _: None,
    progress: Progress = silent,
    drawn: Collection[str] = (),
) -> BuiltCourse:
    """Prepare every exercise, and every lesson not already `drawn`. The caller must check `faults`."""
    preparer = Preparer(course.folder, sandbox)
    built = BuiltCourse(course, preparer, _sharing(course))
    contexts: dict[str, GradingContext] = {}

    def split(group: list[Source], previous: DataSet | None) -> None:
        faults = Faults(_sharing_faults(course, group))
        with faults.gathering():
            dataset = preparer.split(group[0], rows_for(secret, group[0], lambda: previous))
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
        step(f"Splitting the rows of {group[0].definition.slug}", split, group, history(group))
        for group in sorted(built.sharing, key=lambda group: bool(group[0].definition.spec.data.generator))
    ]
    steps += [
        step(f"Drawing {lesson.slug}", draw_lesson, lesson, preparer)
        for lesson in course.lessons
        if lesson.slug not in drawn
    ]
    steps += [
        step(f"Preparing {slug}", prepare, source)
        for slug, source in course.exercises.items()
        if not isinstance(source.definition.spec, ModelTask)
    ]
    built.faults.extend(chain.from_iterable(run_steps(steps, sandbox, progress)))
    built.contexts = {slug: contexts[slug] for slug in course.exercises if slug in contexts}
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

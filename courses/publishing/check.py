"""Checking a course for everything that can be found wrong before students see it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from pydantic import BaseModel

from courses.publishing.build import BuiltCourse, Published, build
from courses.publishing.checks import data, lessons, notebooks, questions, solutions
from courses.publishing.checks.cautions import Caution
from courses.publishing.steps import Progress, Step, run_steps, silent, warm_up
from courses.spec.reading import PartialCourse, read_partial_course
from exercises.faults import Fault, Faults
from exercises.folders import Folder
from exercises.formulas import Formula
from exercises.kinds.model import ModelTask
from exercises.reading import Source
from grader.data.overlaps import Fingerprints
from grader.sandbox import Sandbox


class Listed(BaseModel):
    slug: str
    kind: str
    generated: bool


class Report(BaseModel):
    lessons: int = 0
    exercises: list[Listed] = []
    errors: list[Fault] = []
    warnings: list[Fault] = []


def check_course(folder: Folder, sandbox: Sandbox, secret: str, progress: Progress = silent) -> Report:
    warm_up(sandbox)
    reading = read_partial_course(folder)
    return review(reading, build(reading.course, sandbox, secret, progress=progress), progress)


def review(
    reading: PartialCourse, built: BuiltCourse, progress: Progress, site: Published | None = None
) -> Report:
    """Run the checks. For a `site`, only on what has changed, and without the slow trials on other seeds."""
    course, sandbox, known = built.source, built.preparer.sandbox, site or Published()
    changed = built.changed
    steps = [
        *_code_steps(built, changed, on_site=site is not None),
        *_data_steps(built, changed, known),
        *_question_steps(built, changed),
        *(
            _step(f"Running {lesson.path}", lessons.snippet(lesson, block, sandbox))
            for lesson in course.lessons
            for block in lesson.of_type("snippet")
            if block["code"] not in known.snippets
        ),
    ]
    found = {*reading.faults, *built.faults, *chain.from_iterable(run_steps(steps, sandbox, progress))}
    # A file that could not be read may be the one that uses another, so then nothing is reported as unused.
    if not any(fault.file == "course.yaml" or fault.file.endswith(".md") for fault in reading.faults):
        found.update(lessons.unused(course))
    return Report(
        lessons=len(course.lessons),
        exercises=[
            Listed(slug=slug, kind=source.definition.header.kind, generated=source.definition.generated)
            for slug, source in course.exercises.items()
        ],
        errors=sorted(fault for fault in found if not isinstance(fault, Caution)),
        warnings=sorted(fault for fault in found if isinstance(fault, Caution)),
    )


def _step(name: str, check: Iterable[Fault]) -> Step[Faults]:
    """Wrap a check as a step. Checks are generators, so none starts before its step does."""

    def run() -> Faults:
        with (faults := Faults()).gathering():
            faults.extend(check)
        return faults

    return name, run


def _code_steps(built: BuiltCourse, changed: list[str], on_site: bool) -> Iterator[Step[Faults]]:
    for slug in changed:
        source, context = built.source.exercises[slug], built.contexts[slug]
        if source.definition.notebook:
            yield _step(f"Grading {slug}", notebooks.check(source, context, built.preparer))
        elif source.definition.kind.runs_code:
            yield _step(f"Grading {slug}", solutions.check(source, context, built.preparer, on_site))
        if isinstance(source.definition.spec, ModelTask):
            yield _step(
                f"Reading the rows of {slug}",
                chain(data.holdout(source, context), data.leaks(source, context)),
            )


def _data_steps(built: BuiltCourse, changed: list[str], site: Published) -> Iterator[Step[Faults]]:
    # Each data set is checked through one of its exercises: a changed one, if there is any.
    chosen = (max(group, key=lambda source: source.definition.slug in changed) for group in built.sharing)
    sources = [source for source in chosen if source.definition.slug in built.contexts]
    new = [
        (source, dataset, Fingerprints(dataset))
        for source in sources
        if source.definition.slug in changed and (dataset := built.contexts[source.definition.slug].dataset)
    ]
    for source, dataset, rows in new:
        others = [(other, theirs) for other, _, theirs in new if other is not source]
        checks = chain(data.notes(source, dataset, rows), data.handed_out(source, rows, others))
        yield _step(f"Comparing the rows of {source.definition.slug}", checks)

    def compare_with_new(old: Source) -> Iterator[Fault]:
        theirs = Fingerprints(site.dataset(built.contexts[old.definition.slug].definition.dataset))
        for source, _, rows in new:
            yield from data.handed_out(source, rows, [(old, theirs)])
            yield from data.handed_out(old, theirs, [(source, rows)])

    for source in sources if new else ():
        if source.definition.slug not in changed:
            yield _step(f"Comparing the rows of {source.definition.slug}", compare_with_new(source))


def _question_steps(built: BuiltCourse, changed: list[str]) -> Iterator[Step[Faults]]:
    recipes, ready_made = defaultdict(list), []
    for slug in changed:
        source = built.source.exercises[slug]
        if isinstance(source.definition.spec, Formula):
            yield _step(f"Drawing {slug}", questions.drawn(source))
        elif source.definition.generated:
            recipes[questions.recipe(source)].append(source)
        elif not source.definition.kind.queued:
            ready_made.append(source)
    for twins in recipes.values():
        yield _step(
            f"Generating {twins[0].definition.slug}", questions.generated(twins, built.preparer.sandbox)
        )
    yield _step(
        "Reading the ready-made questions", chain.from_iterable(map(questions.ready_made, ready_made))
    )

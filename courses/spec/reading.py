"""Reading a course's folder, with every check that needs no code to run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from courses.spec.category_faults import category_faults
from courses.spec.competition_faults import competition_faults
from courses.spec.course import CourseSpec, Exam, Pool, Rules, in_zone
from courses.spec.lessons import IMAGE_SUFFIXES, LessonSource, read_lesson
from exercises.documents import Document, Location, suggestion
from exercises.faults import Fault, Faults, InvalidCourse
from exercises.folders import Folder
from exercises.given_files import secrets_given
from exercises.images import NOT_AN_IMAGE, is_image
from exercises.kinds.code import CODE_SUFFIXES
from exercises.reading import Source, read_exercise


@dataclass(frozen=True)
class CourseSource:
    folder: Folder
    document: Document
    spec: CourseSpec
    lessons: list[LessonSource]
    exercises: dict[str, Source]

    def uses(self) -> Iterator[tuple[Rules, str, Location]]:
        """Yield each assignment with each of its exercises, and where course.yaml lists it."""
        for index, rules in enumerate(self.spec.assignments):
            for position, pool in enumerate(rules.pools):
                for place, slug in enumerate(pool.pool):
                    yield rules, slug, ["assignments", index, "exercises", position, "pool", place]

    def practice_topics(self) -> dict[str, str]:
        """Return the topic of each question that is open for practice.

        A question is open only if the author offers it, and never if its key could earn marks.
        """
        offered = dict.fromkeys(self.spec.practice, "More questions")
        offered |= {slug: rules.title for rules, slug, _ in self.uses() if not rules.opens}
        offered |= {
            block["name"]: lesson.title for lesson in self.lessons for block in lesson.of_type("exercise")
        }
        marked = {
            slug
            for rules, slug, _ in self.uses()
            if isinstance(rules, Exam) or not self.exercises[slug].definition.generated
        }
        return {
            slug: self.exercises[slug].definition.header.topic or topic
            for slug, topic in offered.items()
            if slug not in marked and not self.exercises[slug].definition.kind.queued
        }


@dataclass(frozen=True)
class PartialCourse:
    """As much of a course as could be read, and the faults in the rest."""

    course: CourseSource
    faults: Faults


def read_course(folder: Folder) -> CourseSource:
    reading = read_partial_course(folder)
    reading.faults.raise_any()
    return reading.course


def read_partial_course(folder: Folder) -> PartialCourse:
    faults = Faults()
    try:
        document = Document("course.yaml", folder.text("course.yaml"))
        spec = document.validate(CourseSpec)
    except InvalidCourse as error:
        faults.extend(error.faults)
        # With no list of lessons, read every lesson file.
        document = Document("course.yaml", "{}")
        lessons = [name.removesuffix(".md") for name in folder.under("lessons/") if name.endswith(".md")]
        spec = CourseSpec.model_construct(slug="", title="", lessons=lessons)
    course = CourseSource(folder, document, spec, [], {})
    slugs = [path.partition("/")[0] for path in folder.under("exercises/") if path.endswith("/exercise.yaml")]
    for slug in slugs:
        with faults.gathering():
            course.exercises[slug] = read_exercise(folder, f"exercises/{slug}")
    for slug in dict.fromkeys(spec.lessons):
        if f"lessons/{slug}.md" not in folder:
            at: Location = ["lessons", spec.lessons.index(slug)]
            faults.append(document.fault(at, f"There is no file lessons/{slug}.md."))
            continue
        with faults.gathering():
            lesson, unread = read_lesson(folder, slug)
            course.lessons.append(lesson)
            faults.extend(unread)
    faults.extend([*_unknown_exercises(course, slugs), *_repeats(course), *category_faults(document, spec)])
    faults.extend([*_secrets_shown(course), *_broken_images(course)])
    # These checks need every exercise that the course names to have been read.
    if not faults:
        faults.extend([*competition_faults(course), *_assignment_faults(course), *_placement_faults(course)])
    return PartialCourse(course, faults)


def _broken_images(course: CourseSource) -> Iterator[Fault]:
    for lesson in course.lessons:
        for path, line in lesson.files.items():
            if path.lower().endswith(IMAGE_SUFFIXES) and not is_image(path, course.folder.read(path)):
                yield lesson.fault(line, f"`{path}` {NOT_AN_IMAGE}")


def _secrets_shown(course: CourseSource) -> Iterator[Fault]:
    """Yield a fault wherever one exercise's hidden file is given by another, or a lesson leads to it."""
    folder, sources = course.folder, course.exercises.values()
    coding = [source for source in sources if source.definition.kind.queued]
    named = [
        path
        for source in coding
        for name in source.definition.kind.hidden_files(source.definition.spec)
        for path in (name, source.path(name))
    ]
    for source in sources:
        if source.definition.given:
            yield from secrets_given(folder, source.document, source.definition.given, named)
    if linked := [(lesson, path) for lesson in course.lessons for path in lesson.files]:
        paths = ["course.yaml", *(path for source in sources for path in source.secrets(folder))]
        hidden = {folder.manifest[path] for path in paths if path in folder}
        hidden.update(key for source in coding for key in source.definition.test_files.values())
        for lesson, path in linked:
            if folder.manifest[path] in hidden:
                message = f"`{path}` holds hidden labels, answers or tests, so a lesson cannot show it."
                yield lesson.fault(lesson.files[path], message)


def _offers(course: CourseSource) -> Iterator[tuple[str, str, int]]:
    """Yield each exercise that a lesson or the practice list names, with the file and line."""
    for lesson in course.lessons:
        for block in lesson.of_type("exercise"):
            yield block["name"], lesson.path, block["line"]
    for index, slug in enumerate(course.spec.practice):
        yield slug, "course.yaml", course.document.fault(["practice", index], "").line


def _unknown_exercises(course: CourseSource, known: list[str]) -> Iterator[Fault]:
    def missing(slug: str) -> str:
        return f"There is no file exercises/{slug}/exercise.yaml.{suggestion(slug, known)}"

    yield from (
        course.document.fault(at, missing(slug)) for _, slug, at in course.uses() if slug not in known
    )
    yield from (Fault(file, line, missing(slug)) for slug, file, line in _offers(course) if slug not in known)


def _repeats(course: CourseSource) -> Iterator[Fault]:
    spec = course.spec
    lists: list[tuple[Location, list[str]]] = [
        (["lessons"], spec.lessons),
        (["assignments"], [rules.slug for rules in spec.assignments]),
    ]
    for index, rules in enumerate(spec.assignments):
        lists.append((["assignments", index, "exercises"], rules.slugs))
    for location, slugs in lists:
        for slug, count in Counter(slugs).items():
            if count > 1:
                yield course.document.fault(location, f"`{slug}` is listed {count} times.")


def _assignment_faults(course: CourseSource) -> Iterator[Fault]:
    zone = course.spec.timezone
    for index, rules in enumerate(course.spec.assignments):
        at: Location = ["assignments", index]
        if rules.opens and rules.due and in_zone(rules.opens, zone) >= in_zone(rules.due, zone):
            yield course.document.fault([*at, "opens"], "`opens` must come before `due`.")
        for position, pool in enumerate(rules.exercises):
            if not isinstance(pool, Pool):
                continue
            if not isinstance(rules, Exam):
                yield course.document.fault(
                    [*at, "exercises", position], "Only an exam can draw from a pool."
                )
            elif len({course.exercises[slug].definition.points for slug in pool.pool}) > 1:
                message = "The questions of a pool must be worth the same points."
                yield course.document.fault([*at, "exercises", position], message)


def _placement_faults(course: CourseSource) -> Iterator[Fault]:
    uses = Counter(slug for _, slug, _ in course.uses())
    examined = set()
    for rules, slug, at in course.uses():
        if course.exercises[slug].definition.withholds_results and not rules.due:
            message = f"`{slug}` shows its hidden tests' results after the due time, so this needs a `due`."
            yield course.document.fault(at, message)
        if not isinstance(rules, Exam):
            continue
        examined.add(slug)
        definition = course.exercises[slug].definition
        if definition.kind.queued and definition.kind.name not in ("function", "model"):
            message = f"An exam holds questions, functions and models, and `{slug}` is handed in as a file."
            yield course.document.fault(at, message)
        elif definition.kind.queued and CODE_SUFFIXES[0] not in definition.spec.suffixes:
            yield course.document.fault(at, f"An exam takes no uploads, so `{slug}` must accept `code`.")
        elif uses[slug] > 1 and not definition.generated:
            yield course.document.fault(
                at, f"`{slug}` is also in another assignment, which would give it away."
            )
    for slug, file, line in _offers(course):
        if slug in examined:
            yield Fault(file, line, f"`{slug}` is an exam question, so it cannot be offered here.")
        elif course.exercises[slug].definition.kind.queued and not uses[slug]:
            yield Fault(file, line, f"`{slug}` is a coding exercise, so it must also be in an assignment.")

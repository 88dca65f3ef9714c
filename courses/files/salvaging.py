"""What can still be read of a faulty course, so that one run finds the faults in that too."""

from contextlib import suppress
from dataclasses import dataclass

from courses.files.lessons import parse_lesson
from courses.files.reading import CourseSource, _repeats, _unknown_exercises, read_course
from courses.files.schema import CourseSpec
from exercises.documents import Document
from exercises.faults import Faults, Faulty
from exercises.folders import Folder
from exercises.reading import read_exercise


@dataclass(frozen=True)
class Reading:
    course: CourseSource
    faults: Faults


def read_what_can_be(folder: Folder) -> Reading:
    with (faults := Faults()).gathering():
        return Reading(read_course(folder), faults)
    try:
        document = Document("course.yaml", folder.text("course.yaml"))
        spec = document.validate(CourseSpec)
    except Faulty:
        # With no list to go by, every lesson file counts.
        document = Document("course.yaml", "{}")
        lessons = [name.removesuffix(".md") for name in folder.under("lessons/") if name.endswith(".md")]
        spec = CourseSpec.model_construct(slug="", title="", lessons=lessons)
    course = CourseSource(folder, document, spec, [], {})
    slugs = [path.partition("/")[0] for path in folder.under("exercises/") if path.endswith("/exercise.yaml")]
    for slug in slugs:
        with faults.gathering():
            course.exercises[slug] = read_exercise(folder, f"exercises/{slug}")
    for slug in dict.fromkeys(spec.lessons):
        # A missing file is already reported where it is listed.
        with suppress(Faulty):
            lesson, unread = parse_lesson(folder, slug)
            course.lessons.append(lesson)
            faults.extend(unread)
    faults.extend([*_unknown_exercises(course, slugs), *_repeats(course)])
    return Reading(course, faults)

"""Everything that can be found wrong with a course before a student meets it."""

from pydantic import BaseModel

from courses.files.building import build
from courses.files.reading import read_course
from exercises.faults import Fault, Faulty
from exercises.folders import Folder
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


def check_course(folder: Folder, sandbox: Sandbox, secret: str) -> Report:
    report = Report()
    try:
        course = read_course(folder)
        report.lessons = len(course.lessons)
        report.exercises = [
            Listed(slug=slug, kind=source.definition.header.kind, generated=source.definition.generated)
            for slug, source in course.exercises.items()
        ]
        build(course, sandbox, secret)
    except Faulty as error:
        report.errors = list(error.faults)
    return report

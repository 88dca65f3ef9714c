"""Checking the settings of competitions in course.yaml."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from courses.spec.course import Competition, in_zone
from exercises.documents import Location, suggestion
from exercises.faults import Fault
from exercises.kinds.model import ModelTask

if TYPE_CHECKING:
    from courses.spec.reading import CourseSource


def competition_faults(course: "CourseSource") -> Iterator[Fault]:
    for index, rules in enumerate(course.spec.assignments):
        if isinstance(rules, Competition):
            for at, message in _problems(course, rules):
                yield course.document.fault(["assignments", index, *at], message)


def _problems(course: "CourseSource", rules: Competition) -> Iterator[tuple[Location, str]]:
    zone = course.spec.timezone
    if rules.open_sign_up and not rules.public:
        yield ["open_sign_up"], "People sign up on the public page, so `open_sign_up` needs `public: true`."
    if rules.merge_deadline and rules.due and in_zone(rules.merge_deadline, zone) > in_zone(rules.due, zone):
        yield ["merge_deadline"], "`merge_deadline` cannot come after `due`."
    slugs = rules.slugs
    if len(slugs) > 1:
        yield ["exercises"], f"A competition has exactly one model exercise, and this lists {len(slugs)}."
    elif source := course.exercises.get(slugs[0]):
        definition = source.definition
        if not isinstance(definition.spec, ModelTask):
            kind = definition.header.kind
            yield (
                ["exercises", 0],
                f"A competition needs a model exercise, and `{slugs[0]}` is a {kind} exercise.",
            )
            return
        if (first := definition.spec.criteria[0]).is_about_another:
            yield (
                ["exercises", 0],
                f"The first criterion of `{slugs[0]}` ranks the board, so it cannot be {first.metric}.",
            )
        for name, file in rules.baselines.items():
            if file not in definition.files:
                missing = f"There is no Python file exercises/{slugs[0]}/{file}."
                yield ["baselines", name], missing + suggestion(file, definition.files)

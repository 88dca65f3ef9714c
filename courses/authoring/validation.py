"""Quick checks of a draft, which find what they can without running any code."""

from courses.authoring.contents import document, spec_of
from courses.authoring.paths import COURSE, unit_of
from courses.authoring.yaml_edits import written
from courses.spec.category_faults import category_faults
from courses.spec.reading import read_partial_course
from exercises.faults import Fault, Faults
from exercises.folders import Folder
from exercises.reading import read_exercise


def exercise_faults(folder: Folder, slug: str) -> list[Fault]:
    with (faults := Faults()).gathering():
        read_exercise(folder, f"exercises/{slug}")
    return faults


def settings_faults(folder: Folder) -> list[Fault]:
    return list(category_faults(document(folder.manifest, COURSE), spec_of(folder.manifest)))


def assignment_faults(folder: Folder, slug: str) -> list[Fault]:
    """Return the faults of a course cut down to this assignment and those that share its exercises.

    A whole course is slow to read. The faults' line numbers in course.yaml are therefore not the draft's.
    """
    whole, spec = document(folder.manifest, COURSE).values, spec_of(folder.manifest)
    held = [set(rules.slugs) for rules in spec.assignments]
    own = next(names for rules, names in zip(spec.assignments, held, strict=True) if rules.slug == slug)
    places = [
        place for place, names in enumerate(held) if names & own or spec.assignments[place].slug == slug
    ]
    course = whole | {
        "lessons": [],
        "practice": [name for name in spec.practice if name in own],
        "assignments": [whole["assignments"][place] for place in places],
    }
    units = {COURSE, *(f"exercises/{name}/" for place in places for name in held[place])}
    part = Folder(
        {path: key for path, key in folder.manifest.items() if unit_of(path) in units},
        lambda path: written(course).encode() if path == COURSE else folder.read(path),
    )
    return read_partial_course(part).faults

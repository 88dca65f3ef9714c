import json
import re
from collections import Counter

import pytest

from courses.spec.bundled import BUNDLED
from courses.spec.reading import read_course
from exercises.folders import on_disk
from tests.sites import Site


@pytest.mark.thorough
def test_the_bundled_course_passes_its_own_check_with_no_warning(tmp_path):
    """Which runs every snippet, generator, solution, starter and wrong solution in the sandbox."""
    report = json.loads(Site(tmp_path).run("check", "--json", check=False).stdout)
    assert (report["errors"], report["warnings"], report["lessons"]) == ([], [], 23)
    kinds = Counter(exercise["kind"] for exercise in report["exercises"])
    assert kinds["function"] >= 12
    assert kinds["model"] >= 10
    assert kinds["notebook"] >= 6


@pytest.mark.thorough
def test_it_is_complete_and_self_paced():
    course = read_course(on_disk(BUNDLED))
    definitions = [source.definition for source in course.exercises.values()]
    assert len({each.spec.generator for each in definitions if each.generated}) >= 40
    assert sum(not (each.generated or each.kind.queued) for each in definitions) >= 60
    for each in definitions:
        if each.kind.name in ("function", "model"):
            assert {"starter.py", "solution.py"} <= each.files.keys(), each.slug
    for lesson in course.lessons:
        assert all(lesson.of_type(kind) for kind in ("figure", "snippet", "exercise")), lesson.slug
    assert len({block["name"] for lesson in course.lessons for block in lesson.of_type("lab")}) == 10
    [project] = (each for each in course.spec.assignments if each.kind == "homework" and each.team_size > 1)
    assert any(course.exercises[slug].definition.header.rubric for slug in project.exercises)
    assert not any(rules.opens or rules.due for rules in course.spec.assignments)


@pytest.mark.thorough
def test_homework_and_exams_link_to_lessons_that_exist():
    spec = read_course(on_disk(BUNDLED)).spec
    for rules in spec.assignments:
        linked = set(re.findall(r"\(\.\./\.\./lessons/(.*?)/\)", rules.description))
        assert rules.kind == "competition" or (linked and linked <= set(spec.lessons)), rules.slug


@pytest.mark.thorough
def test_no_number_of_keys_is_a_safe_guess():
    definitions = [source.definition for source in read_course(on_disk(BUNDLED)).exercises.values()]
    written = [each.spec for each in definitions if each.kind.name == "choices" and not each.generated]
    keys = Counter(sum(option.correct for option in question.options) for question in written)
    assert len(keys) >= 4 and max(keys.values()) < 0.4 * len(written)

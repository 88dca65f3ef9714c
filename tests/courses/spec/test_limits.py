"""Files that would take long, fill the memory or lose text are refused with their line."""

import pytest

from courses.spec.reading import read_partial_course
from exercises import markup
from exercises.documents import Document
from exercises.faults import InvalidCourse
from tests.courses.example import FILES, example

LESSON = next(path for path in FILES if path.endswith(".md"))
QUESTION = "exercises/gini-by-hand/exercise.yaml"


def nested_list(depth):
    return "".join(f"{'  ' * level}- item\n" for level in range(depth))


YAML = {
    "aliases of a long text": (f"a: &a {'x' * 50_000}\nb:\n" + "- *a\n" * 10_000, 81, "characters"),
    "aliases of aliases": (
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
        15,
        "values",
    ),
    "an alias in itself": ("a: 1\nb: &b [*b]", 2, "inside what it names"),
    "a long list": ("a:\n" + "- 1\n" * 500_000, 50_001, "values"),
    "deep brackets": ("a: 1\nb: " + "[" * 300, 2, "nested"),
    "a day that is not": ("a: 1\nb: 2\ndue: 2027-02-30", 3, "`2027-02-30` cannot be read: day"),
    "a long number": ("a: 1\nb: " + "9" * 5000, 2, "cannot be read"),
}


@pytest.mark.parametrize("name", YAML)
def test_yaml_is_refused_at_its_line(name):
    text, line, words = YAML[name]
    with pytest.raises(InvalidCourse) as raised:
        Document("course.yaml", text)
    [fault] = raised.value.faults
    assert (fault.line, words in fault.message) == (line, True)


def test_ordinary_aliases_and_merges_are_read():
    values = Document("course.yaml", "a: &a {x: 1, y: [2]}\nb: {<<: *a, x: 3}\nc: *a").values
    assert values == {"a": {"x": 1, "y": [2]}, "b": {"x": 3, "y": [2]}, "c": {"x": 1, "y": [2]}}


def faults_in(changes):
    return [(fault.file, fault.line, fault.message) for fault in read_partial_course(example(changes)).faults]


@pytest.mark.parametrize(("text", "line"), [(nested_list(30), 23), (f"{'*' * 1000}a{'*' * 1000}", 3)])
def test_markdown_that_is_nested_too_deeply_is_refused_at_its_line(text, line):
    assert (LESSON, line, markup.TOO_DEEP) in faults_in({LESSON: f"# Title\n\n{text}\n\nThe end."})


@pytest.mark.parametrize(("unit", "line"), [("[", 3), ("$$ a\n", 33_335)])
def test_markdown_that_would_take_long_is_refused_unparsed(unit, line):
    faults = faults_in({LESSON: "# Title\n\n" + unit * 300_000})
    assert [at for _, at, message in faults if "can hold at most" in message] == [line]


def test_a_deep_list_loses_nothing_or_is_refused():
    assert "The end." in markup.block(f"{nested_list(20)}\nThe end.")
    question = f"kind: number\ntitle: Deep\nanswer: 1\nprompt: '{'> ' * 50}text'"
    assert (QUESTION, 4, markup.TOO_DEEP) in faults_in({QUESTION: question})


@pytest.mark.parametrize("due", ["9999-12-31", "9999-12-31 23:59", "9999-12-31 23:59:00", "0001-01-01"])
def test_a_date_at_the_end_of_the_calendar_is_refused_at_its_line(due):
    course = f"slug: c\ntitle: C\nassignments:\n- slug: a\n  title: A\n  due: {due}\n  exercises: [tumours]"
    [(file, line, message)] = faults_in({"course.yaml": course})
    assert (file, line, "the year must be between" in message) == ("course.yaml", 6, True)

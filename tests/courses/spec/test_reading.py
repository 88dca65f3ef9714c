import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses.spec.reading import read_course
from exercises.faults import InvalidCourse
from exercises.folders import on_disk
from tests.courses.example import FILES, edited, example

TUMOURS, LESSON = "exercises/tumours/exercise.yaml", "lessons/mixing.md"


def faults(changes):
    with pytest.raises(InvalidCourse) as raised:
        read_course(example(changes))
    return raised.value.faults


@pytest.mark.parametrize(
    ("path", "old", "new", "says"),
    [
        (TUMOURS, "limits:", "limtis:", "Unknown key `limtis`. Did you mean `limits`?"),
        (TUMOURS, "test: 0.25", "test: 20", "20"),
        (TUMOURS, "metric: sensitivity", "metric: recal", "recal"),
        (TUMOURS, "kind: model", "kind: modle", "must be one of"),
        (TUMOURS, "prompt: Find", "prompt: a: Find", "Not valid YAML"),
        ("exercises/node-gini/exercise.yaml", "trees.impurity", "trees.impurty", "`trees.impurity`?"),
        ("course.yaml", "due: 2099-03-01", "due: 01/03/2099", "write a time as"),
        ("course.yaml", "due: 2099-03-01", "due: '2099-02-30'", " range"),
        ("course.yaml", "opens: 2099-01-15", "opens: 2099-05-15", "must come before"),
        ("course.yaml", "America/New_York", "Mars/Olympus", "timezone"),
        ("course.yaml", "attempts: 3", "minutes: 3", "Unknown key"),
        ("course.yaml", "[irises, node-gini]", "[irisis, node-gini]", "Did you mean `irises`?"),
        ("course.yaml", "[irises, node-gini]", "[irises, irises]", "listed 2 times"),
        ("course.yaml", "draw: 1", "draw: 3", "at most the pool's 2"),
        ("course.yaml", "- exam-first", "- irises", "give it away"),
        ("course.yaml", "[mixing]", "[mixing, absent]", "lessons/absent.md"),
        (LESSON, "exercise which-measure", "exercise exam-first", "exam question"),
        (LESSON, "::: exercise which-measure", "::: quiz which-measure", "After `:::`"),
        (LESSON, "The peak", "![x](../../../etc/passwd.png) The peak", "not an image in the course"),
    ],
)
def test_a_fault_names_its_file_and_line(path, old, new, says):
    line = FILES[path][: FILES[path].index(old)].count("\n") + 1
    [fault] = faults(edited(path, old, new))
    assert (fault.file, fault.line) == (path, line)
    assert says in fault.message


def test_faults_in_several_files_come_together():
    found = faults(
        edited(TUMOURS, "title:", "titel:") | edited("course.yaml", "slug: example", "slug: no good")
    )
    assert {fault.file for fault in found} == {TUMOURS, "course.yaml"}


def test_files_saved_on_windows_read_the_same():
    windows = {path: text.replace("\n", "\r\n").encode("utf-8-sig") for path, text in FILES.items()}
    plain, saved = read_course(example()), read_course(example(windows))
    assert (saved.spec, saved.lessons) == (plain.spec, plain.lessons)
    assert [each.definition for each in saved.exercises.values()] == [
        e.definition for e in plain.exercises.values()
    ]


def test_yaml_that_expands_or_nests_without_bound_is_refused():
    doubling = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    assert "at most 50,000 values" in faults({TUMOURS: doubling})[0].message
    assert "nested at most 50 deep" in faults({TUMOURS: "a: " + "[" * 5000})[0].message


def test_a_link_out_of_the_folder_is_refused(tmp_path):
    (tmp_path / "secret").write_text("x")
    (tmp_path / "course").mkdir()
    (tmp_path / "course/data.csv").symlink_to(tmp_path / "secret")
    with pytest.raises(InvalidCourse, match="not a file inside"):
        on_disk(tmp_path / "course")


@pytest.mark.thorough
@given(st.sampled_from(["course.yaml", TUMOURS, LESSON]), st.data())
def test_a_mangled_file_gives_a_course_or_a_fault_with_a_line(path, data):
    text = FILES[path]
    start = data.draw(st.integers(0, len(text)))
    mangled = (
        text[:start]
        + data.draw(st.text(":-[]{}*&!|#\n 0a$`", max_size=4))
        + text[start + data.draw(st.integers(0, 9)) :]
    )
    try:
        assert read_course(example({path: mangled})).spec.slug
    except InvalidCourse as error:
        assert all(fault.line >= 1 and fault.message for fault in error.faults)

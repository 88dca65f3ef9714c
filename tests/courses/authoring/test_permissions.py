"""An assistant edits lessons and questions, and has no way to the hidden labels."""

import pytest

from courses.authoring.drafts import draft_folder, save
from courses.web.authoring import urls
from tests.courses.authoring.pages import HOME, Fields, Tab, drafted, publish_draft, settled, upload
from tests.courses.example import FILES

SECRET = "hidden-label"
DATA = [
    "datasets/t.csv",
    "images/table.png",
    "lessons/table.md",
    "lessons/simulate.py",
    "exercises/gini-by-hand/simulate.py",
]


def model(path):
    origin = "generator" if path.endswith(".py") else "file"
    return (
        f"kind: model\ntitle: M\nprompt: P\ndata: {{{origin}: ./{path}, target: y}}\n"
        "criteria: [{metric: accuracy, at_least: 0.9}]\n"
    )


@pytest.fixture
def data(instructor):
    for number, path in enumerate(DATA):
        files = {
            path: f"x,y\n1,{SECRET}".encode(),
            f"exercises/m{number}/exercise.yaml": model(path).encode(),
        }
        save(instructor.member, files, "Add data")


def write(person, path, text):
    return person.client.post(f"{HOME}files/{path}", {f"text:{path}": text}).status_code


@pytest.mark.thorough
def test_data_is_closed_wherever_it_lies_and_after_its_exercise_has_gone(
    data, instructor, assistant, course, drain
):
    def leaks(person):
        pages = [
            f"{place}/{path}{query}"
            for path in DATA
            for place, query in [("files", ""), ("files", "?download"), ("images", "")]
        ]
        pages += [f"history/{edit.pk}/" for edit in course.edits.all()]
        pages += ["", "publish/", "zip/", "lessons/table/", "lessons/simulate/", "exercises/gini-by-hand/"]
        return [page for page in pages if SECRET.encode() in person.client.get(HOME + page).getvalue()]

    assert len(leaks(instructor)) > 10
    assert leaks(assistant) == []
    save(instructor.member, {f"exercises/m{n}/exercise.yaml": None for n in range(len(DATA))}, "Remove")
    assert leaks(assistant) == []
    assert [assistant.client.get(HOME + page).status_code for page in ("zip/", "previews/table/")] == [
        404,
        404,
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("exercises/mine/exercise.yaml", model("datasets/t.csv")),
        ("exercises/mine/exercise.yaml", 'kind: "\\x6dodel"\n"\\x64ata": {file: datasets/t.csv}'),
        ("exercises/which-measure/exercise.yaml", model("datasets/t.csv")),
        (
            "exercises/tumours/exercise.yaml",
            FILES["exercises/tumours/exercise.yaml"] + "accepts: [predictions]",
        ),
        ("exercises/tumours/exercise.yaml", "kind: essay\ntitle: Harmless"),
        ("exercises/tumours/solution.py", "print('rows')"),
        ("exercises/tumours/wrong/probe.py", "print('rows')"),
        ("exercises/gini-by-hand/exercise.yaml", "kind: number\ntitle: T\ngenerator: simulate.py"),
        ("lessons/mixing.md", "# T\n![](../images/table.png)"),
        ("lessons/simulate.py", "print('rows')"),
        ("course.yaml", FILES["course.yaml"].replace("attempts: 3", "attempts: 300")),
        ("course.yaml", FILES["course.yaml"].replace("[node-gini]", "[node-gini, tumours]")),
        ("course.yaml", FILES["course.yaml"] + "late_days: 9"),
    ],
)
def test_an_assistant_cannot_write_a_way_to_the_labels(data, assistant, course, path, text):
    before = draft_folder(course).manifest
    assert write(assistant, path, text) in (403, 404)
    assert draft_folder(course).manifest == before


def test_an_assistant_cannot_get_there_by_going_back_uploading_or_trying(data, instructor, assistant, course):
    assert write(instructor, "exercises/tumours/starter.py", "# Mended") == 302
    before, (first, *_, last) = draft_folder(course).manifest, course.edits.order_by("pk")
    statuses = [
        assistant.client.post(f"{HOME}history/{last.pk}/"),
        assistant.client.post(f"{HOME}history/{first.pk}/", {"restore": last.pk}),
        assistant.client.post(f"{HOME}arrange/", {"action": "remove exercises m0"}),
        assistant.client.post(f"{HOME}add/", {"kind": "model", "title": "Mine"}),
        upload(assistant, "upload/", "t.csv", b"x", folder="datasets", replace="on"),
        upload(assistant, "zip/", "c.zip", b"x"),
        assistant.client.get(f"{HOME}exercises/tumours/try/"),
        assistant.client.get(f"{HOME}exercises/tumours/try/files/train.csv"),
    ]
    assert [response.status_code for response in statuses] == [403] * 4 + [404] * 4
    assert draft_folder(course).manifest == before


@pytest.mark.thorough
def test_an_assistant_publishes_their_own_work_and_not_an_instructors(instructor, assistant, course, drain):
    Tab(instructor, "exercises/tumours/").send({"f.title": "Half done"})
    Tab(instructor, "lessons/mixing/").send({"text:lessons/mixing.md": "# Half done"})
    held_back, _ = Fields(instructor.page(f"{HOME}publish/")).sent["unit"]
    assert assistant.client.post(f"{HOME}publish/", {"unit": held_back}).status_code == 403
    assert Tab(assistant, "exercises/gini-by-hand/").send({"f.title": "Mended"}) == 302
    assert "Students have it now" in publish_draft(assistant, drain)
    titles = {*course.exercises.values_list("title", flat=True), course.lessons.get().title}
    assert "Mended" in titles
    assert "Half done" not in titles
    assert "Half done" in drafted(course, "exercises/tumours/exercise.yaml")


def test_what_is_said_of_a_model_exercise_is_for_instructors(instructor, assistant, drain):
    write(instructor, "exercises/tumours/exercise.yaml", f"kind: model\ntitle: T\n{SECRET}: 1")
    assert SECRET in settled(instructor, f"{HOME}exercises/tumours/card/", drain)
    assert SECRET not in settled(assistant, f"{HOME}exercises/tumours/card/", drain)


def test_a_lesson_that_shows_data_is_not_published(instructor, drain):
    files = {
        "t.png": "x,y\n1,a",
        "exercises/m/exercise.yaml": model("t.png"),
        "lessons/mixing.md": "# T\n![](../t.png)",
    }
    save(instructor.member, {path: text.encode() for path, text in files.items()}, "Add")
    assert "holds hidden labels" in publish_draft(instructor, drain)


@pytest.mark.thorough
def test_the_editor_does_not_exist_for_students_and_outsiders(student, outsider, instructor):
    filled = {
        "<slug:slug>": "tumours",
        "<slug:kind>": "exam",
        "<int:number>": "1",
        "<path:path>": "course.yaml",
    }
    for route in urls.editing:
        page = str(route.pattern).replace("<str:name>", "trees.impurity")
        for part, value in filled.items():
            page = page.replace(part, value)
        for person in (student, outsider):
            assert person.client.get(HOME + page).status_code in (404, 405), page
            assert person.client.post(HOME + page).status_code == 404, page

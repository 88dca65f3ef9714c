from base64 import b64encode

import pytest

from courses.authoring import scaffolds
from courses.authoring.drafts import draft_folder, save
from courses.authoring.yaml_edits import written
from courses.policy.outline import outline_of
from courses.spec.course import LateStep
from exercises.documents import Document
from exercises.kinds import KINDS
from tests.courses.authoring.pages import HOME, Fields, Tab, drafted, publish_draft, settled, upload
from tests.courses.example import FILES, GINI, SOLUTION
from tests.courses.gradebook.pages import answer
from tests.exercises.importers.banks import PNG
from tests.exercises.kinds.examples import GUIDE, SOURCES

LESSON = "lessons/mixing.md"
QUESTION = "exercises/q/exercise.yaml"
COMMENTED = """# Asked every year.
kind: choice
title: 'Rare disease'   # keep it short
prompt: Which figure exposes it?
options:
  - {text: Sensitivity, correct: true}  # the key
  - {text: Accuracy}
  - {text: 0.50}
"""


def values(course, path):
    return Document(path, drafted(course, path)).values


def test_a_form_changes_only_what_was_typed(instructor, course):
    save(instructor.member, {QUESTION: COMMENTED.encode()}, "Add")
    assert Tab(instructor, "exercises/q/").send({"f.prompt": "Which one?"}) == 302
    assert drafted(course, QUESTION) == COMMENTED.replace("Which figure exposes it?", "Which one?")


def test_rows_are_added_moved_and_removed_with_their_comments(instructor, course):
    save(instructor.member, {QUESTION: COMMENTED.encode()}, "Add")
    tab = Tab(instructor, "exercises/q/")
    for action in ("remove f.options.1", "down f.options.0", "add0 f.options", "add0 f.options"):
        assert tab.send(action=action) == 200
    assert drafted(course, QUESTION) == COMMENTED
    assert tab.send({"f.options.2.text": "no", "f.options.2.credit": "0.5"}) == 302
    assert values(course, QUESTION)["options"] == [
        {"text": 0.5},
        {"text": "Sensitivity", "correct": True},
        {"text": "no", "credit": 0.5},
    ]
    assert "correct: true}  # the key" in drafted(course, QUESTION)


@pytest.mark.thorough
def test_every_example_in_the_guide_comes_through_its_form_unchanged(instructor, course):
    assert len(SOURCES) > 10
    texts = [part.partition("```")[0] for part in GUIDE.split("```yaml\n")[1:]]
    texts += [FILES[f"exercises/{name}/exercise.yaml"] for name in ("tumours", "gini-function", "node-gini")]
    for text in texts:
        text = text if "\ntitle:" in text else f"title: Old\n{text}"
        save(instructor.member, {QUESTION: text.encode()}, "Add")
        assert Tab(instructor, "exercises/q/").send({"f.title": "New"}) == 302
        assert values(course, QUESTION) == Document("", text).values | {"title": "New"}


def test_a_model_form_keeps_its_cut_and_its_baselines(instructor, course):
    task = {
        "kind": "model",
        "title": "Wine",
        "prompt": "Is it good?",
        "data": {"sklearn": "diabetes", "target": "target", "positive_from": 150},
        "criteria": [{"metric": "accuracy", "at_least": 0.7, "points": 5, "baseline": 0.55}],
    }
    save(instructor.member, {QUESTION: written(task).encode()}, "Add")
    assert Tab(instructor, "exercises/q/").send({"f.criteria.0.at_least": "0.75"}) == 302
    task["criteria"][0]["at_least"] = 0.75
    assert values(course, QUESTION) == task


def test_a_question_shows_an_uploaded_image(assistant, student, course, drain):
    def add(name, content):
        return upload(assistant, "upload-image/?exercise=gini-by-hand", name, content)

    assert (add("tree.svg", b"<svg/>").status_code, add("huge.png", bytes(6 << 20)).status_code) == (400, 413)
    assert add("A tree.PNG", PNG).json() == {"markdown": "![Describe the image here](a-tree.png)"}
    tab = Tab(assistant, "exercises/gini-by-hand/")
    tab.send({"f.prompt": "![A tree](../../images/a-tree.png)"})
    assert "image in the exercise" in assistant.page(f"{HOME}exercises/gini-by-hand/card/")
    tab.send({"f.prompt": "Like `![this](one.png)`: ![A tree](a-tree.png)"})
    assert "base64" not in tab.html
    assert "Students have it now" in publish_draft(assistant, drain)
    shown = f'<img src="data:image/png;base64,{b64encode(PNG).decode()}" alt="A tree"'
    assert shown in student.page("/courses/example/lessons/mixing/")


@pytest.mark.thorough
def test_weights_may_be_percentages_and_categories_match_in_any_case(instructor, course, drain):
    tab = Tab(instructor, "settings/")
    for _ in range(2):
        tab.send(action="add0 f.grading.categories")
    names = {"f.grading.categories.0#key": "Homework", "f.grading.categories.1#key": "EXAM"}
    weights = {"f.grading.categories.0.weight": "40%", "f.grading.categories.1.weight": "0.6"}
    assert tab.send(names | weights) == 400
    assert "write 0.6 as a percentage too" in tab.html
    assert tab.send({"f.grading.categories.1.weight": "60 %"}) == 302
    assert "Students have it now" in publish_draft(instructor, drain)
    course.refresh_from_db()
    outline = outline_of(course)
    weighed = {name: outline.spec.grading.categories[name].weight for name in outline.categories}
    assert weighed == {"Homework": 40, "EXAM": 60}
    assert LateStep(days=1, penalty="10%").penalty == 0.1


@pytest.mark.thorough
def test_publishing_a_mended_key_leads_to_regrading(instructor, student, at, drain):
    at("2099-01-20 10:00")
    answer(student, "trees/gini-by-hand", answer="0.5")
    Tab(instructor, "lessons/mixing/").send({f"text:{LESSON}": "# Mixing\n"})
    assert "gradebook/regrades/" not in publish_draft(instructor, drain)
    Tab(instructor, "exercises/gini-by-hand/").send({"f.answer": "0.5"})
    assert "gradebook/regrades/" in publish_draft(instructor, drain)


@pytest.mark.thorough
def test_every_kind_starts_from_an_example_that_publishes(instructor, course, drain):
    for kind in KINDS:
        assert (
            instructor.client.post(f"{HOME}add/", {"kind": kind, "title": f"New {kind}"}).status_code == 302
        )
    assert "Students have it now" in publish_draft(instructor, drain)
    assert {row.kind for row in course.exercises.filter(slug__startswith="new-")} == set(KINDS)


def test_a_half_done_exercise_is_kept_and_its_fault_leads_to_its_editor(instructor, student, course, drain):
    assert Tab(instructor, "exercises/gini-by-hand/").send({"f.answer": "about half"}) == 302
    assert "about half" in instructor.page(f"{HOME}exercises/gini-by-hand/card/")
    Tab(instructor, "lessons/mixing/").send({f"text:{LESSON}": "# Unheard of"})
    page = publish_draft(instructor, drain)
    assert "Nothing was published" in page
    assert f'href="{HOME}exercises/gini-by-hand/"' in page
    assert "Unheard of" not in student.page("/courses/example/")


def test_students_see_an_edit_only_once_it_is_published(instructor, student, drain):
    instructor.client.post(f"{HOME}add/", {"kind": "lesson", "title": "Forests"})
    instructor.client.post(f"{HOME}arrange/", {"action": "up lessons forests"})
    assert student.client.get("/courses/example/lessons/forests/").status_code == 404
    assert "Students have it now" in publish_draft(instructor, drain)
    assert "Lesson 1 of 2" in student.page("/courses/example/lessons/forests/")
    assert "All published" in instructor.page(HOME)


def test_an_exercise_is_removed_only_once_no_assignment_holds_it(instructor, course):
    def remove(what):
        return instructor.client.post(f"{HOME}arrange/", {"action": f"remove {what}"}).status_code

    assert [remove("exercises irises"), remove("assignments own-pace"), remove("exercises irises")] == [
        409,
        302,
        302,
    ]
    assert not draft_folder(course).under("exercises/irises/")
    # A new one of that name must not inherit the work done on the old.
    response = instructor.client.post(f"{HOME}add/", {"kind": "text", "title": "Irises"})
    assert response["Location"].endswith("/irises-2/")


def test_an_exam_with_a_pool_is_built_in_its_form(instructor, course):
    tab = Tab(instructor, "new/exam/")
    tab.send({"f.title": "Final", "f.exercises.0": "exam-count"}, "add1 f.exercises")
    tab.send(action="add0 f.exercises.1.pool")
    tab.send(action="add0 f.exercises.1.pool")
    pool = {"f.exercises.1.pool.0": "exam-gini", "f.exercises.1.pool.1": "exam-entropy"}
    assert tab.send(pool | {"f.due": "2099-05-01T09:30"}) == 400
    assert "“Minutes” is missing" in tab.html
    assert tab.send({"f.minutes": "45"}) == 302
    assert values(course, "course.yaml")["assignments"][-1] == {
        "slug": "final",
        "kind": "exam",
        "title": "Final",
        "due": "2099-05-01 09:30",
        "minutes": 45,
        "exercises": ["exam-count", {"pool": ["exam-gini", "exam-entropy"]}],
    }


def test_grading_and_late_days_are_set_in_the_settings(instructor, course):
    tab = Tab(instructor, "settings/")
    tab.send({"f.late_days": "3"}, "add0 f.grading.categories")
    tab.send(
        {"f.grading.categories.0#key": "homework", "f.grading.categories.0.weight": "60"},
        "add0 f.grading.letters",
    )
    assert tab.send({"f.grading.letters.0#key": "A", "f.grading.letters.0": "90"}) == 302
    assert values(course, "course.yaml") == Document("", FILES["course.yaml"]).values | {
        "late_days": 3,
        "grading": {"categories": {"homework": {"weight": 60}}, "letters": {"A": 90}},
    }


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("page", "field", "path"),
    [
        ("lessons/mixing/", f"text:{LESSON}", LESSON),
        ("exercises/gini-by-hand/", "f.prompt", "exercises/gini-by-hand/exercise.yaml"),
        ("assignments/later/", "f.title", "course.yaml"),
        ("files/lessons/mixing.py", "text:lessons/mixing.py", "lessons/mixing.py"),
    ],
)
def test_nobody_overwrites_an_edit_unseen(instructor, assistant, course, page, field, path):
    first, second = Tab(instructor, page), Tab(assistant, page)
    assert first.send({field: "First words"}) == 302
    assert second.send({field: "Second words"}) == 409
    assert "First words" in second.html
    assert "First words" in drafted(course, path)
    assert second.send() == 302
    assert "Second words" in drafted(course, path)


@pytest.mark.thorough
def test_edits_of_different_parts_both_stand(instructor, assistant, course):
    tabs = (
        Tab(instructor, "assignments/trees/"),
        Tab(assistant, "assignments/later/"),
        Tab(instructor, "settings/"),
    )
    assert [tab.send({"f.title": title}) for tab, title in zip(tabs, "ABC", strict=True)] == [302] * 3
    now = values(course, "course.yaml")
    assert [now["assignments"][0]["title"], now["assignments"][1]["title"], now["title"]] == list("ABC")
    first, second = (Tab(person, "exercises/gini-function/") for person in (instructor, assistant))
    first.send({"text:exercises/gini-function/starter.py": "# Start"})
    second.send(action="wrong")
    assert second.send({"f.points": "7"}) == 302
    assert drafted(course, "exercises/gini-function/starter.py") == "# Start"
    assert drafted(course, "exercises/gini-function/wrong/mistake.py") == GINI


def test_every_edit_has_an_author_a_difference_and_a_way_back(instructor, course):
    tab = Tab(instructor, "lessons/mixing/")
    tab.send({f"text:{LESSON}": "# One", "message": "Try a title"})
    tab.send({f"text:{LESSON}": "# Two"})
    loaded, one, two = (f"{HOME}history/{edit.pk}/" for edit in course.edits.order_by("pk"))
    assert all(text in instructor.page(one) for text in ("Try a title", "Test instructor", "+# One"))
    assert "Try a title" in instructor.page(f"{HOME}history/?file={LESSON}")
    assert instructor.client.post(one).status_code == 409
    stale = course.edits.latest("pk").pk
    instructor.client.post(two)
    assert drafted(course, LESSON) == "# One"
    assert instructor.client.post(loaded, {"restore": stale}).status_code == 409
    instructor.client.post(loaded, {"restore": course.edits.latest("pk").pk})
    assert drafted(course, LESSON) == FILES[LESSON]


def test_only_what_was_shown_and_ticked_is_published(instructor, course, drain, publish):
    def ticked():
        return Fields(instructor.page(f"{HOME}publish/")).sent["unit"]

    save(instructor.member, {LESSON: b"# One", QUESTION: b"kind: number"}, "Begin")
    shown = ticked()
    save(instructor.member, {LESSON: b"# Two"}, "Go on")
    assert instructor.client.post(f"{HOME}publish/", {"unit": shown}).status_code == 409
    instructor.client.post(f"{HOME}publish/", {"unit": ticked()[1]})
    drain()
    assert course.lessons.get().title == "Two"
    instructor.client.post(f"{HOME}publish/", {"discard": ticked()[0]})
    assert QUESTION not in draft_folder(course)


def test_a_waiting_publication_does_not_undo_a_load(instructor, course, drain, publish):
    save(instructor.member, {QUESTION: COMMENTED.encode()}, "Add")
    page = publish_draft(instructor, lambda: (publish({LESSON: "# Loaded"}), drain()))
    assert "Someone else published" in page
    assert course.lessons.get().title == drafted(course, LESSON)[2:] == "Loaded"
    assert QUESTION in draft_folder(course)


def test_a_lesson_is_previewed_as_typed_and_then_whole(instructor, student, drain):
    markdown = upload(instructor, "upload-image/", "My Plot.PNG", PNG).json()["markdown"]
    text = f"{FILES[LESSON]}\n{markdown}\n\n![x](../../elsewhere.png)"
    typed = instructor.press(f"{HOME}lessons/mixing/as-typed/", **{f"text:{LESSON}": text}).content.decode()
    assert '"../../images/images/my-plot.png"' in typed
    assert "is not an image in the course" in typed
    assert instructor.client.get(f"{HOME}images/images/my-plot.png").content == PNG
    assert student.client.get("/courses/example/images/images/my-plot.png").status_code == 404
    whole = settled(instructor, f"{HOME}previews/mixing/", drain)
    assert "image/svg+xml" in whole
    assert "/card/" in whole


def test_answers_are_tried_on_a_draft_question(instructor, course):
    files = scaffolds.new_exercise("number", "Accuracy")
    save(instructor.member, {QUESTION: files["exercise.yaml"].encode()}, "Add")
    url = f"{HOME}exercises/q/card/"
    [field] = Fields(instructor.page(url)).sent.keys() - {"csrfmiddlewaretoken"}
    assert "1 of 1 point" in instructor.press(url, **{field: "45/60"}).content.decode()
    assert "0 of 1 point" in instructor.press(url, **{field: "0.5"}).content.decode()
    assert not instructor.member.works.exists()


def test_a_model_is_tried_without_its_holdout(instructor, drain):
    url = f"{HOME}exercises/tumours/try/"
    assert "training rows" in settled(instructor, url, drain)
    assert instructor.client.get(f"{url}files/train.csv").content.count(b"\n") > 200
    instructor.press(url, source=SOLUTION, _action="submit")
    drain()
    editor_job = instructor.member.editor_jobs.latest("pk")
    assert "Provisional" in instructor.page(f"{HOME}tries/{editor_job.pk}/")
    assert editor_job.outcome["result"].count('"holdout"') == 1


def test_a_generator_is_flipped_through_and_then_used(assistant, course, drain):
    url = f"{HOME}generators/trees.impurity/"
    assert "trees.impurity" in assistant.page(f"{HOME}generators/")
    assert "<option>entropy</option>" in assistant.page(url)
    cards = [settled(assistant, f"{url}card/?f.measure=entropy&variant={n}", drain) for n in (1, 2, 1)]
    prompts = [card.partition("<fieldset")[2].partition("</fieldset>")[0] for card in cards]
    assert prompts[0] == prompts[2] != prompts[1]
    assert "entropy" in prompts[0]
    assert "classes" in settled(assistant, f"{url}card/?f.classes=9", drain).partition("cannot be shown")[2]
    assistant.client.post(f"{url}?f.measure=entropy", {"title": "Q"})
    assert values(course, QUESTION)["parameters"] == {"measure": "entropy"}


@pytest.mark.parametrize("folder", ["..", "a/../..", "a\\b", "C:", ".git", "Lessons", "course.yaml", "a//b"])
def test_a_path_must_be_one_that_a_folder_can_hold(instructor, course, folder):
    assert upload(instructor, "upload/", "t.csv", b"a,b", folder=folder).status_code == 400
    assert len(draft_folder(course).manifest) == len(FILES)


@pytest.mark.parametrize("text", ["title: [", "slug: other\ntitle: T", "slug: example"])
def test_a_broken_course_file_is_refused_and_stays_on_the_page(instructor, course, text):
    tab = Tab(instructor, "files/course.yaml")
    assert tab.send({"text:course.yaml": text}) == 400
    assert text in tab.html
    assert drafted(course, "course.yaml") == FILES["course.yaml"]

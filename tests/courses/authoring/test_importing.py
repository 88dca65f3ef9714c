"""The page that imports a question bank."""

from django.core.files.uploadedfile import SimpleUploadedFile

from courses.authoring import importing
from courses.authoring.drafts import draft_folder
from courses.spec.reading import read_course
from tests.courses.authoring.pages import HOME, publish_draft

URL = "/courses/example/edit/import/"
BANK = "::<i>Purity::Gini of a pure node? {#0}\n\n::Second::Is it? {=yes ~%-50%no}\n\n::Broken::{#ten}"


def upload(person, content=BANK):
    return person.client.post(URL, {"bank": SimpleUploadedFile("week.gift", content.encode())})


def test_staff_import_into_the_draft_and_hear_of_every_question(assistant, course, monkeypatch):
    monkeypatch.setattr(importing, "QUESTIONS_A_STEP", 1)
    page = upload(assistant).content.decode()
    for words in (
        "2 questions imported",
        "&lt;i&gt;Purity",
        "Choose one option",
        "nothing scores below 0",
        "“ten” is not a number",
    ):
        assert words in page
    draft = read_course(draft_folder(course))
    assert {"ipurity", "second"} <= draft.exercises.keys() - draft.practice_topics().keys()
    assert "exercises/second/exercise.yaml" not in course.revisions.last().manifest
    assert "2 were in the course already" in upload(assistant).content.decode()
    assert draft_folder(course).manifest == draft.folder.manifest


def test_an_imported_question_never_inherits_the_work_on_a_removed_one(instructor, course, drain):
    upload(instructor)
    publish_draft(instructor, drain)
    instructor.client.post(f"{HOME}arrange/", {"action": "remove exercises second"})
    assert "exercises/second-2/" in upload(instructor, "::Second::Another? {=a ~b}").content.decode()
    assert not draft_folder(course).under("exercises/second/")


def test_an_unreadable_bank_is_explained(instructor):
    response = upload(instructor, "<quiz>")
    assert (response.status_code, "The XML is damaged" in response.content.decode()) == (400, True)
    assert instructor.client.post(URL).status_code == 400


def test_only_staff_find_the_page(student, outsider):
    for person in (student, outsider):
        assert person.client.get(URL).status_code == upload(person).status_code == 404

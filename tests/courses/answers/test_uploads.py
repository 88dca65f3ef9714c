"""An exercise of `kind: file`, from the upload to what its marker sees."""

import io
import re
import zipfile
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from courses.people.erasure import erase_person
from courses.people.personal_data import export_person
from exercises import storage
from exercises.models import Blob, Rendition, Submission
from tests.courses.answers.uploads import (
    BIKES,
    BLUE,
    RED,
    REPORT,
    code,
    notebook,
    pdf,
    picture,
    shown,
    with_answer,
)
from tests.zips import zipped

pytestmark = pytest.mark.thorough
LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


def pictures_in(page):
    return re.findall(r'<img src="(/submissions/[^"]+)"', page)


def opened(person, address):
    return Image.open(io.BytesIO(person.client.get(address).content))


def colours(person, page):
    """Return the colour at the middle of each picture, as pure as it was drawn."""
    images = (opened(person, address).convert("RGB") for address in pictures_in(page))
    middles = (image.getpixel((image.width // 2, image.height // 2)) for image in images)
    return [tuple(255 * round(part / 255) for part in colour) for colour in middles]


def test_a_pdf_is_shown_as_pictures_to_its_student_and_staff_alone(
    set_homework, graded, student, classmate, assistant
):
    set_homework()
    result = graded(student, REPORT, content := pdf(RED, BLUE), "report.pdf")
    assert (result["verdict"], result["score"], result["max_score"]) == ("graded", None, 10)
    assert (student.work(REPORT).used, student.work(REPORT).unmarked) == (1, True)
    assert "for-markers" not in student.page(REPORT)
    for person in (student, assistant):
        assert colours(person, person.page(f"/submissions/{result['id']}/")) == [RED, BLUE]
        assert person.client.get(f"/submissions/{result['id']}/file").content == content

    first = pictures_in(student.page(REPORT))[0]
    assert student.client.get(first)["Cache-Control"].startswith("private, max-age")
    assert "Cookie" in student.client.get(first)["Vary"]
    assert classmate.client.get(first).status_code == 404
    # Naming a stored file in an answer of one's own does not open it.
    name = first.rpartition("/")[2]
    own = graded(classmate, REPORT, notebook(name), "mine.ipynb")["id"]
    assert classmate.client.get(f"/submissions/{own}/pictures/{name}").status_code == 404


def test_what_cannot_be_read_is_named_and_costs_no_attempt(set_homework, graded, student):
    set_homework("accepts: [pdf, pictures]")
    for name, content, cause in [
        (
            "report.docx",
            zipped({"[Content_Types].xml": "<a/>"}),
            "“report.docx” is not what this exercise takes",
        ),
        ("report.pdf", b"<script>alert(1)</script>", "Export it as a PDF"),
        ("plot.svg", b"<svg/>", "a PDF or pictures"),
        ("work.ipynb", notebook("Hello"), "a PDF or pictures"),
        ("photo.heic", b"\0\0\0\x18ftypheic", "save it as a JPEG"),
        ("report.pdf", b"", "is empty"),
        ("report.pdf", pdf(RED)[:40], "“report.pdf” is damaged"),
        ("report.pdf", pdf(RED, trailer=LOCK), "protected by a password"),
        ("photo.png", picture()[:60], "“photo.png” is damaged"),
        ("all.zip", zipped({"a.png": picture(), "b.exe": "MZ"}), "“b.exe” is not"),
        ("all.zip", zipped({f"{n}.png": picture() for n in range(21)}), "21 files, and the limit is 20"),
    ]:
        result = graded(student, REPORT, content, name)
        assert (result["verdict"], cause in result["message"]) == ("invalid", True), result["message"]
    assert student.work(REPORT).used == 0

    # The name does not decide the type.
    for colour in (RED, BLUE):
        assert graded(student, REPORT, pdf(colour), "scan")["verdict"] == "graded"
    assert student.send(REPORT, pdf(RED), "third.pdf").status_code == 429


def test_several_photos_are_previewed_upright_and_in_order_for_nothing(
    set_homework, drain, student, assistant
):
    set_homework()
    (turned := Image.Exif())[0x0112] = 6
    photos = {"page 10.jpg": picture(BLUE, "JPEG", exif=turned), "page 2.png": picture(RED)}
    files = [SimpleUploadedFile(name, content) for name, content in photos.items()]
    student.press(f"/work/{student.work(REPORT).pk}/send/", file=files, _action="run")
    drain()
    page = student.page(f"/runs/{Submission.objects.get().pk}/")
    assert "not handed in yet" in page
    assert colours(student, page) == [RED, BLUE]
    assert [opened(student, address).size for address in pictures_in(page)] == [(40, 20), (20, 40)]
    assert assistant.client.get(pictures_in(page)[0]).status_code == 404
    assert student.work(REPORT).used == 0


@patch("grader.runs.pages.MOST_PAGES", 2)
def test_a_pdf_with_too_many_pages_is_taken_and_says_that_some_are_not_shown(set_homework, graded, student):
    set_homework()
    graded(student, REPORT, pdf(RED, BLUE, RED), "long.pdf")
    page = student.page(REPORT)
    assert colours(student, page) == [RED, BLUE]
    assert "Some of this file is not shown" in page


def test_an_upload_is_exported_kept_and_erased_with_its_pictures(set_homework, graded, student):
    set_homework()
    graded(student, REPORT, content := pdf(RED), "report.pdf")
    with export_person(student.user) as file, zipfile.ZipFile(file) as archive:
        assert content in map(archive.read, archive.namelist())
    for _ in range(2):
        storage.free_unused(timedelta(0))
    assert colours(student, student.page(REPORT)) == [RED]
    [[name]] = Rendition.objects.values_list("pictures", flat=True)
    erase_person(student.user)
    assert not Blob.objects.filter(pk=name.partition(".")[0]).exists()
    assert not Rendition.objects.exists()


def test_a_written_answer_is_shown_with_the_code_around_it_without_reading_the_notebook(
    set_homework, graded, student
):
    set_homework()
    handout = student.client.get(f"{student.url(BIKES)}starter.ipynb").content
    more = code("plot()", shown(image_png=picture(RED)))
    sent = with_answer(handout, "So $x^2$.", more, outputs=[shown(image_png=picture(BLUE))])
    graded(student, BIKES, sent, "bikes.ipynb")
    with patch("exercises.kinds.notebook.read_cells", side_effect=AssertionError):
        page = student.page(BIKES)
    answer, before = page.partition("What the marker sees")[2].split("The code before it")
    assert '<span class="math inline">x^2</span>' in answer
    assert (colours(student, answer), colours(student, before)) == ([RED], [BLUE])
    assert "spread" in before
    assert "foldwise_client" not in answer + before

    # One that was graded without this question gets the same when it is first shown.
    stored = list(Rendition.objects.values_list("sections"))
    Rendition.objects.all().delete()
    student.page(BIKES)
    assert list(Rendition.objects.values_list("sections")) == stored

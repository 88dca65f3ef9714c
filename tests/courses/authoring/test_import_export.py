import json
import shutil
import zipfile
from contextlib import nullcontext

import jsonschema
import pytest
from click.testing import CliRunner
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from courses.authoring import scaffolds
from courses.authoring.contents import spec_of
from courses.authoring.drafts import draft_folder, save
from courses.models import Course, Member, Revision
from courses.publishing.commit import slug_of
from courses.spec.bundled import BUNDLED
from exercises.documents import Document
from exercises.folders import on_disk
from exercises.kinds import KINDS
from exercises.models import Blob
from foldwise.cli import main
from tests.courses.authoring.pages import HOME, Tab, drafted, publish_draft, upload
from tests.courses.example import EXAMPLE, FILES, example
from tests.exercises.kinds.examples import SOURCES
from tests.sites import Site
from tests.zips import zipped

LESSON = "lessons/mixing.md"
QUESTION = "exercises/gini-by-hand/exercise.yaml"


@pytest.fixture
def run(db, sandbox, monkeypatch):
    """A command, on this process's database and its warm sandbox."""
    monkeypatch.setattr("exercises.context.new_sandbox", lambda *_, **__: nullcontext(sandbox))
    for module in ("course", "new"):
        monkeypatch.setattr(f"foldwise.cli.{module}.open_site", lambda: None)

    def run(*arguments, status=0):
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run


@pytest.fixture
def folder(tmp_path):
    """An author's copy of the example course, with a question retitled."""
    root = shutil.copytree(EXAMPLE, tmp_path / "course")
    (root / QUESTION).write_text(FILES[QUESTION] + "topic: Retitled\n")
    return root


@pytest.fixture
def maker(instructor):
    instructor.user.user_permissions.add(Permission.objects.get(codename="add_course"))
    return instructor


def create(person, **fields):
    return person.client.post("/new-course/", {"title": "Next", **fields})


@pytest.mark.thorough
def test_the_bundled_course_exported_and_loaded_again_is_unchanged(run, tmp_path):
    # A revision of its files is all that `export` and `load` go by; building them is tested elsewhere.
    bundled = on_disk(BUNDLED)
    course = Course.objects.create(slug=slug_of(bundled), title="Bundled", timezone="UTC")
    Revision.objects.create(
        course=course, manifest={path: Blob.keep(bundled.read(path)) for path in bundled.manifest}
    )
    run("export", course.slug, tmp_path / "out")
    assert len(bundled.manifest) > 200
    assert on_disk(tmp_path / "out").manifest == bundled.manifest
    assert "is up to date" in run("load", tmp_path / "out")


def test_load_says_what_will_change_and_a_dry_run_changes_nothing(run, folder, course):
    (folder / "lessons/mixing.py").rename(folder / "lessons/other.py")
    said = run("load", folder, status=1)
    assert all(
        line in said
        for line in (f"changed {QUESTION}", "removed lessons/mixing.py", "added   lessons/other.py")
    )
    (folder / "lessons/other.py").rename(folder / "lessons/mixing.py")
    assert "dry run" in run("load", folder, "--dry-run")
    assert course.revisions.count() == 1
    run("load", folder)
    assert "Retitled" in drafted(course, QUESTION)


def test_load_leaves_an_unpublished_edit_of_another_file_in_the_draft(run, folder, instructor, course):
    save(instructor.member, {LESSON: b"# Unpublished"}, "Rewrite")
    run("load", folder)
    assert drafted(course, LESSON) == "# Unpublished"
    assert course.lessons.get().title != "Unpublished"


def test_load_stops_at_an_unpublished_edit_of_the_same_file(run, folder, instructor, course):
    Tab(instructor, "exercises/gini-by-hand/").send({"f.title": "Mine"})
    assert f"{QUESTION}, by Test instructor" in run("load", folder, status=1)
    assert QUESTION in run("export", "example", folder, status=1)
    assert "Retitled" in (folder / QUESTION).read_text()
    run("load", folder, status=1)
    run("load", folder, "--overwrite")
    assert "Retitled" in drafted(course, QUESTION)


@pytest.mark.thorough
def test_a_published_edit_is_exported_into_a_folder_that_then_loads(run, folder, instructor, course, drain):
    save(instructor.member, {LESSON: b"# Published"}, "Rewrite")
    publish_draft(instructor, drain)
    assert f"{LESSON}, by Test instructor" in run("load", folder, status=1)
    run("export", "example", folder)
    assert (folder / LESSON).read_text() == "# Published"
    (folder / LESSON).write_text("# Published, then mended")
    run("load", folder)
    assert course.lessons.get().title == "Published, then mended"
    assert "Retitled" in drafted(course, QUESTION)


def test_export_writes_through_no_link_and_into_no_stranger_folder(run, course, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (root := tmp_path / "out").mkdir()
    (root / "lessons").symlink_to(elsewhere)
    assert "behind a link" in run("export", "example", root, status=1)
    assert not list(elsewhere.iterdir())
    (elsewhere / "notes.txt").write_text("Mine")
    assert "holds other files" in run("export", "example", elsewhere, status=1)


def test_a_zip_goes_out_and_comes_back(instructor, course):
    content = instructor.client.get(f"{HOME}zip/").getvalue()
    upload(instructor, "zip/", "example.zip", content)
    assert draft_folder(course).manifest == example().manifest
    save(instructor.member, {LESSON: b"# Newer"}, "Rewrite")
    assert upload(instructor, "zip/", "example.zip", content).status_code == 409
    assert upload(instructor, "zip/", "example.zip", content, overwrite="on").status_code == 302
    assert draft_folder(course).manifest == example().manifest


def link():
    entry = zipfile.ZipInfo("datasets/link.csv")
    entry.external_attr = 0o120777 << 16
    return entry


@pytest.mark.thorough
@pytest.mark.parametrize(
    "files",
    [
        FILES | {"../outside.txt": ""},
        FILES | {"/outside.txt": ""},
        FILES | {link(): "../../outside.txt"},
        FILES | {"course.yaml": "title: ["},
        {"a/course.yaml": "", "b/course.yaml": ""},
        {"notes.txt": ""},
    ],
)
def test_a_zip_that_is_not_one_whole_course_changes_nothing(maker, course, files):
    assert upload(maker, "zip/", "c.zip", zipped(files)).status_code == 400
    assert create(maker, origin="zip", file=SimpleUploadedFile("c.zip", zipped(files))).status_code == 400
    assert draft_folder(course).manifest == example().manifest
    assert Course.objects.count() == 1


def test_a_new_course_is_hidden_until_it_is_published(maker, student, assistant, drain):
    assert create(assistant, origin="empty").status_code == 404
    assert create(maker, origin="empty", slug="example").status_code == 400
    create(maker, origin="empty", zone="Europe/London")
    course = Course.objects.get(slug="next")
    student.client.post("/join/", {"code": course.join_code})
    Member.objects.create(course=course, user=student.user)
    assert "Next" not in student.page("/")
    assert student.client.get("/courses/next/").status_code == 404
    for page in ("", "edit/", "people/", "gradebook/", "insight/", "practice/", "edit/publish/"):
        maker.page(f"/courses/next/{page}")
    publish_draft(maker, drain, "/courses/next/edit/")
    assert "Next" in student.page("/courses/next/")


@pytest.mark.thorough
def test_next_year_has_new_dates_new_splits_and_none_of_the_people(maker, student, course, drain):
    save(
        maker.member, {"course.yaml": (FILES["course.yaml"] + "grading: {ends: 2099-05-01}").encode()}, "End"
    )
    assert create(maker, origin="copy-example").status_code == 400
    create(maker, origin="copy-example", started="2099-01-12", starts="2099-09-07")
    assert "Students have it now" in publish_draft(maker, drain, "/courses/next/edit/")
    copy = Course.objects.get(slug="next")
    assert [member.user for member in copy.members.all()] == [maker.user]
    # 34 weeks on, and across the change to summer time.
    due = {row.slug: row.due and f"{row.due.astimezone(copy.zone):%F %R}" for row in copy.assignments.all()}
    assert due == {
        "trees": "2099-09-27 23:59",
        "later": "2099-10-25 23:59",
        "own-pace": None,
        "midterm": "2099-11-25 12:00",
    }
    assert str(spec_of(draft_folder(copy).manifest).grading.ends) == "2099-12-25"
    assert copy.assignments.get(slug="midterm").rules.access_code not in ("", "Oak")
    old, new = (
        each.exercises.get(slug="tumours").definition.downloads["train.csv"] for each in (course, copy)
    )
    assert set(Blob.read(old).splitlines()) != set(Blob.read(new).splitlines())


def test_only_its_instructor_copies_a_course(assistant):
    assistant.user.user_permissions.add(Permission.objects.get(codename="add_course"))
    assert create(assistant, origin="copy-example", starts="2099-09-07").status_code == 400


@pytest.mark.thorough
def test_the_bundled_course_is_laid_out_over_a_term(maker):
    assert "Give the first day of term" in create(maker, origin="bundled").text
    create(maker, origin="bundled", starts="2099-09-07", weeks=12)
    folder = draft_folder(Course.objects.get(slug="next"))
    assignments = spec_of(folder.manifest).assignments
    due = [rules.due for rules in assignments if rules.kind != "competition"]
    assert due == sorted(due)
    assert all(each.opens and each.show_answers == "after_due" for each in assignments if each.kind == "exam")
    assert {f"{moment:%a %R}" for moment in due} == {"Sun 23:59"}
    assert f"{max(rules.due for rules in assignments):%F}" == "2099-11-29"
    assert folder.manifest.keys() == on_disk(BUNDLED).manifest.keys()


@pytest.mark.thorough
def test_a_new_course_in_files_passes_its_checks(run, tmp_path):
    # In a process of its own, where Django has no settings.
    Site(tmp_path).run("new", "course", root := tmp_path / "intro-ml")
    assert "becomes an address" in run("new", "course", tmp_path / "intro ml", status=1)
    run("new", "exercise", root / "recall", "--kind", "text")
    assert "already holds files" in run("new", "course", root, status=1)
    report = json.loads(run("check", root, "--json"))
    assert [each["slug"] for each in report["exercises"]] == ["honest-rows", "recall", "write-accuracy"]
    named = (root / "exercises/recall/exercise.yaml").read_text().partition("$schema=")[2].split()[0]
    assert json.loads((root / "exercises/recall" / named).read_text()) == json.loads(
        run("schema", "exercise")
    )


@pytest.mark.thorough
def test_the_json_schemas_accept_what_loads_and_refuse_a_misspelt_key(run):
    def as_json(text):
        return json.loads(json.dumps(Document("", text).values, default=str))

    course, exercise = (
        jsonschema.Draft202012Validator(json.loads(run("schema", name))) for name in ("course", "exercise")
    )
    texts = [text for path, text in FILES.items() if path.endswith("exercise.yaml")]
    texts += [scaffolds.new_exercise(kind, "T")["exercise.yaml"] for kind in KINDS]
    cases = [
        (exercise, values) for values in (*map(as_json, texts), *(each | {"title": "T"} for each in SOURCES))
    ]
    cases += [
        (course, as_json(text)) for text in (FILES["course.yaml"], (BUNDLED / "course.yaml").read_text())
    ]
    for validator, values in cases:
        validator.validate(values)
        assert not validator.is_valid(values | {"titel": "T"})

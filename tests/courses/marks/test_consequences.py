"""Whatever moves a mark or access shows whose first, and is then in the record under a name."""

import re
import shutil
from contextlib import nullcontext

import pytest
from click.testing import CliRunner

from courses.authoring.drafts import save
from courses.exams import sittings
from courses.models import Member
from courses.models.gradebook import Change
from courses.publishing.commit import publish as publish_folder
from foldwise.cli import main
from tests.cast import Person, preview_key, sweep
from tests.courses.competitions.example_competition import CUP, WITHIN_REACH, answers, files, folder
from tests.courses.example import EXAMPLE, SOLUTION
from tests.courses.gradebook.pages import (
    BOOK,
    EXAM,
    MARKS,
    answer,
    course_with,
    option,
    post,
    right,
    row_of,
    said,
    sit,
    text,
)

MIDTERM = f"{BOOK}time/midterm/"
LATER = """  - slug: later
    title: Later work
    opens: 2099-01-15
    due: 2099-03-01
    exercises: [node-gini]
"""


@pytest.fixture
def preview_of(drain):
    """Return a function that asks the editor to publish these files, and returns the preview's address."""

    def preview_of(staff, changed):
        save(staff.member, {path: content.encode() for path, content in changed.items()}, "Edit")
        url = f"/courses/{staff.course.slug}/edit/publish/"
        units = re.findall(r'name="unit" value="(\w+)"', staff.page(url))
        url = staff.client.post(url, {"unit": units})["Location"]
        drain()
        assert "Nothing has changed yet" in said(staff, url)
        return url

    return preview_of


@pytest.fixture
def confirm(drain):
    def confirm(staff, url, **fields):
        staff.client.post(url, {"_confirmed": preview_key(staff.client.get(url)), **fields})
        drain()
        return said(staff, url)

    return confirm


@pytest.fixture
def worked(student, at):
    """The student has 1 of 19 in Trees and 2 of 2 in Later work, which have both closed."""
    at("2099-01-20 10:00")
    answer(student, "trees/gini-by-hand", answer="4/9")
    work = student.work("later/node-gini")
    answer(student, "later/node-gini", answer=right(work.variant.question))
    at("2099-03-02 10:00")


def test_removing_marked_homework(worked, student, instructor, preview_of, confirm):
    url = preview_of(instructor, course_with(LATER, ""))
    assert "Test student Later work 2 → – 14.29% → 5.26%" in said(instructor, url)
    assert row_of(student, instructor)["Total"] == "14.29"
    assert "Published" in confirm(instructor, url, reason="It was set in error")
    assert row_of(student, instructor)["Total"] == "5.26"
    entry = "Later work · Published: it was removed It was set in error .* 14.29% → 5.26% .* Test instructor"
    assert re.search(entry, said(student, MARKS))


def test_a_confirmation_covers_only_those_whom_it_showed(worked, course, instructor, preview_of, confirm):
    url = preview_of(instructor, course_with(LATER, ""))
    Person("latecomer", course)
    page = confirm(instructor, url)
    assert "would now do something else" in page
    assert "Test latecomer" in page
    assert not Change.objects.exists()


def test_removing_a_question_from_an_exam_that_was_sat(student, instructor, at, preview_of, confirm):
    at("2099-03-01 10:00")
    sit(student, count=right)
    at("2099-04-02 10:00")
    url = preview_of(instructor, course_with("      - exam-first\n", ""))
    assert "Midterm 1 / 3 → 1 / 2" in said(instructor, url)
    confirm(instructor, url)
    assert re.search("its exercises or their points changed .* 1 / 3 → 1 / 2", said(student, MARKS))


def test_changing_a_past_late_penalty(student, instructor, publish, at, preview_of, confirm):
    late = "    attempts: 3\n", "    attempts: 3\n    late: [{days: 1, penalty: 0.25}]\n"
    publish(course_with(*late))
    at("2099-02-02 10:00")
    answer(student, "trees/gini-by-hand", answer="4/9")
    confirm(instructor, preview_of(instructor, course_with(*late, "0.25", "0.5")))
    assert re.search("its late penalties changed .* Test instructor 0.75 → 0.5", said(student, MARKS))


def test_backdating_the_end_of_term(worked, instructor, preview_of):
    url = preview_of(instructor, course_with(more="grading: {ends: 2099-01-01}"))
    assert "Test student At your own pace – → 0 14.29% → 10.71%" in said(instructor, url)


def test_a_preview_tells_nothing_of_a_locked_holdout(student, instructor, graded, at, preview_of, confirm):
    at("2099-01-22 10:00")
    number = graded(student, "trees/tumours", SOLUTION)["id"]
    url = preview_of(instructor, course_with("2099-02-01", "2099-01-21"))
    assert re.search(r"Trees [\d.]+ → holdout mark Follows the holdout", said(instructor, url))
    assert student.result(number)["score"] is None
    confirm(instructor, url)
    assert student.result(number)["score"]


@pytest.mark.parametrize("change", ["sign-up", "removal"])
def test_shutting_a_competitions_guests_out(db, sandbox, preview_of, change):
    texts = files(criterion=WITHIN_REACH, public="true", open_sign_up="true")
    host, guest = Person("host", publish_folder(folder(texts), sandbox), "instructor"), Person("guest")
    guest.client.post("/competitions/cup-course/cup/enter/")
    source = texts["course.yaml"]
    source = (
        source.partition("  - slug: cup")[0]
        if change == "removal"
        else source.replace("up: true", "up: false")
    )
    page = said(host, preview_of(host, {"course.yaml": source}))
    assert "The cup Now: Due Sun 1 Mar 2099, 23:59 EST Then: No access Test guest" in page


def test_a_mistyped_year_can_be_mended_after_a_practice_entry(db, sandbox, drain):
    student = Person("student", publish_folder(folder(files(due="2009-03-01")), sandbox))
    entry = answers(0.7).to_csv(index=False)
    assert not student.send(CUP, entry, "entry.csv", practice=True).json()["counts"]
    drain()
    student.page("cup")
    publish_folder(folder(files(due="2099-03-01")), sandbox)
    assert student.send(CUP, entry, "entry.csv").json()["counts"]


def test_a_dropped_student_cannot_go_on_entering_an_open_competition(db, sandbox):
    course = publish_folder(folder(files(public="true", open_sign_up="true")), sandbox)
    student, host = Person("student", course), Person("host", course, "instructor")
    post(host, f"/courses/cup-course/people/{student.member.pk}/drop/")
    assert student.client.post("/competitions/cup-course/cup/enter/").status_code == 403
    assert student.send(CUP, answers(0.7).to_csv(index=False), "entry.csv").status_code == 404


@pytest.mark.thorough
def test_a_grant_to_a_section_takes_nothing_from_anyone(student, classmate, instructor, assistant, at):
    Member.objects.update(section="A")
    at("2099-03-01 10:00")
    post(instructor, MIDTERM, students="student", minutes=90)
    post(instructor, f"{BOOK}time/", students="student", percent=50)
    sit(student, hand_in=False)
    sit(classmate)
    post(instructor, MIDTERM, students="classmate", day="2099-04-20", resit="new")
    post(assistant, MIDTERM, sections="A", day="2099-04-05")
    post(assistant, f"{BOOK}time/", sections="A", percent=25)
    sitting = student.member.sittings.get()
    assert (sitting.ends_at - sitting.started_at).total_seconds() == 135 * 60
    at("2099-04-19 10:00")
    assert "sit this exam again" in said(classmate, EXAM)


@pytest.mark.thorough
@pytest.mark.parametrize("grant", [{"minutes": 45}, {"day": "2099-04-25"}], ids=["minutes", "date"])
def test_a_grant_to_a_section_keeps_a_later_date_and_leave_to_sit_again(
    student, instructor, assistant, at, grant
):
    Member.objects.update(section="A")
    at("2099-03-01 10:00")
    sit(student)
    post(instructor, MIDTERM, students="student", day="2099-04-20", resit="new")
    assert "Granted to 1 student" in post(assistant, MIDTERM, sections="A", **grant)
    at("2099-04-19 10:00")
    assert "sit this exam again" in said(student, EXAM)


@pytest.mark.thorough
@pytest.mark.parametrize("change", ["restore", "later due"])
def test_released_marks_stay_out(student, classmate, instructor, publish, at, change):
    at("2099-03-01 10:00")
    sit(student, first=option("Splitting the rows"))
    post(instructor, MIDTERM, students="classmate", day="2099-04-20")
    at("2099-04-02 10:00")
    home = f"/courses/example/people/{classmate.member.pk}/"
    assert row_of(student, instructor)["Midterm"] == ""
    instructor.client.confirms = False
    assert "Test student Midterm Same 0% → 4.17%" in post(instructor, f"{home}drop/")
    instructor.client.confirms = True
    post(instructor, f"{home}drop/")
    if change == "restore":
        post(instructor, f"{home}restore/")
    else:
        publish(course_with("2099-04-01", "2099-05-01"))
    assert row_of(student, instructor)["Midterm"] == "1.0"
    assert "Add the two groups" not in said(student, EXAM)


def test_going_back_from_a_preview_keeps_what_was_typed(student, assistant):
    assistant.client.confirms = False
    fields = {"students": "student", "day": "2099-02-09", "reason": "A broken laptop"}
    assert "Then: Due Mon 9 Feb 2099" in post(assistant, f"{BOOK}time/trees/", **fields)
    page = assistant.client.post(f"{BOOK}time/trees/", fields | {"_back": "yes"}).text
    assert 'value="A broken laptop"' in page
    assert "Nobody has one" in text(page)


def test_one_sitting_that_fails_to_hand_in_stops_no_other(student, classmate, at, monkeypatch):
    at("2099-03-01 10:00")
    sit(student, hand_in=False)
    sit(classmate, hand_in=False)
    works_of = sittings.works_of
    monkeypatch.setattr(sittings, "works_of", lambda s: 1 / 0 if s.member == student.member else works_of(s))
    at("2099-03-01 11:00")
    sweep()
    assert [bool(each.member.sittings.get().handed_in_at) for each in (student, classmate)] == [False, True]


@pytest.mark.thorough
def test_load_lists_whose_marks_would_move(worked, student, instructor, sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr("foldwise.cli.course.open_site", lambda: None)
    monkeypatch.setattr("exercises.context.new_sandbox", lambda *_: nullcontext(sandbox))
    shutil.copytree(EXAMPLE, copy := tmp_path / "course")
    (copy / "course.yaml").write_text(course_with(LATER, "")["course.yaml"])
    line = "student: Later work: 2 → – (total 14.29% → 5.26%)"
    assert line in CliRunner().invoke(main, ["load", str(copy), "--dry-run"]).output
    assert row_of(student, instructor)["Total"] == "14.29"
    assert line in CliRunner().invoke(main, ["load", str(copy), "--reason", "Set in error"]).output
    assert re.search(r"Loaded by \w+: it was removed Set in error", said(student, MARKS))

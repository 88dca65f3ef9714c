import re
from datetime import UTC, datetime

from courses.models import Member
from tests.cast import Person, grant_extension
from tests.courses.example import GINI
from tests.courses.insight.pages import INSIGHT, answer, of, rows, save, start_exam, text
from tests.courses.insight.simulated import SimulatedTerm, enrol


def stalled(staff):
    section = staff.page(INSIGHT).split("May have stalled")[1].split("</section>")[0]
    return {
        name: text(reasons) for name, reasons in re.findall(r'/students/\d+/">(.*?)</a>(.*?)</div>', section)
    }


def test_an_exam_shows_who_is_saving_quiet_done_or_absent(course, assistant, at):
    at("2099-03-01 10:00")
    saving, quiet, done, _, gone = (
        Person(name, course) for name in ("saving", "quiet", "done", "absent", "gone")
    )
    Member.objects.filter(pk=quiet.member.pk).update(extra_time=50)
    works = [start_exam(person) for person in (saving, quiet, done, gone, assistant)]
    Member.objects.filter(pk=gone.member.pk).update(dropped=True)
    at("2099-03-01 10:11:30")
    save(saving, works[0], answer="12")
    done.client.post(f"{done.url('midterm')}hand-in/")
    at("2099-03-01 10:12:40")
    page = assistant.page(f"{INSIGHT}assignments/midterm/")
    assert rows(page) == {
        "Test quiet": ["Quiet", "0 of 3", "12 min ago", "32 min"],
        "Test absent": ["Not started", "–", "–", "31 days"],
        "Test saving": ["At work", "1 of 3", "1 min ago", "17 min"],
        "Test done": ["Handed in", "0 of 3", "12 min ago", "–"],
    }
    assert "Started 3 of 4 Handed in 1 Last sitting ends in 32 min" in text(page)
    assert list(rows(assistant.page(f"{INSIGHT}assignments/midterm/?state=quiet"))) == ["Test quiet"]
    assert list(rows(assistant.page(f"{INSIGHT}assignments/midterm/?name=SAV&page=x"))) == ["Test saving"]
    assert "Midterm" in assistant.page(INSIGHT).split("May have stalled")[0]


def test_a_deadline_shows_the_queue_and_each_student_s_own_time(
    course, student, classmate, assistant, at, drain
):
    at("2099-02-01 22:00:30")
    url = f"{INSIGHT}assignments/trees/"
    student.send("trees/gini-function", GINI)
    page = assistant.page(url)
    assert rows(page)["Test student"][:2] == ["At work 1 in the queue", "1 of 3"]
    assert rows(page)["Test student"][-1] == "1 h 59 min"
    assert "Waiting to be graded 1" in text(page)
    assert "No grader is running" in page
    drain()
    at("2099-02-02 00:00:30")
    assert "hx-trigger" not in assistant.page(url)
    grant_extension(
        classmate.member, course.assignments.get(slug="trees"), datetime(2099, 2, 2, 8, tzinfo=UTC), None
    )
    page = assistant.page(url)
    assert [(cells[0], cells[-1]) for cells in rows(page).values()] == [
        ("Not started", "3 h 0 min"),
        ("Out of time", "–"),
    ]
    assert "hx-trigger" in page


def test_each_sign_of_stalling_is_given_its_reason(course, student, classmate, assistant, at):
    keen, stuck = Person("keen", course), Person("stuck", course)
    at("2099-01-20 10:00")
    answer(student, "trees/gini-by-hand", "0.1")
    at("2099-02-01 10:00")
    for person in (keen, stuck, Person("third", course)):
        answer(person, "trees/gini-by-hand", "4/9")
    for typed in "23456":
        answer(stuck, "own-pace/node-gini", typed)
    assert stalled(assistant) == {
        "Test classmate": "Has never opened an exercise, while most of the class has. "
        "Has not opened “Trees”, which is due within a day.",
        "Test stuck": "Has tried “The impurity of a node” 5 times, and has under half its marks.",
        "Test student": "Nothing saved or sent for 12 days, while most of the class worked.",
    }
    assert "for 12 days" in assistant.page(of(student))
    # Now that everyone is silent, silence is no sign.
    at("2099-03-05 10:00")
    assert stalled(assistant) == {"Test classmate": "Handed in nothing for “Trees” or “Later work”."}
    classmate.member.overrides.create(
        assignment=course.assignments.get(slug="trees"), excused=True, reason="Ill"
    )
    assert not stalled(assistant)


def test_a_long_class_list_comes_in_pages(course, assistant):
    SimulatedTerm(course, enrol(course, 60)).play("midterm")
    pages = [rows(assistant.page(f"{INSIGHT}assignments/midterm/?page={number}")) for number in (1, 2)]
    assert [len(page) for page in pages] == [50, 10]
    assert len(pages[0] | pages[1]) == 60

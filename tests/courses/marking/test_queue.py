"""Marking essays one by one, and letting the marks go out."""

import io
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Person
from tests.courses.gradebook.pages import BOOK, MARKS, answer, row_of, said
from tests.courses.marking.pages import MARKING, next_answer, opened, question_url, release

WHY = "later/why"


@pytest.fixture
def queue(set_essay, student, classmate):
    set_essay()
    answer(student, WHY, answer="To <b>test</b> on unseen rows.")
    answer(classmate, WHY, answer="An early draft.")
    answer(classmate, WHY, answer="No idea.")


def everything_shown_to(student):
    archive = zipfile.ZipFile(io.BytesIO(student.client.post("/account/data/").getvalue()))
    pages = (said(student, url) for url in (WHY, MARKS, f"{MARKS}later/", f"{MARKS}later/why/"))
    result = student.result(student.work(WHY).attempts.last().pk)
    return " ".join([*pages, str(result), *(archive.read(name).decode() for name in archive.namelist())])


def test_a_mark_shows_nowhere_and_counts_for_nothing_until_it_is_released(
    queue, student, assistant, instructor, at
):
    at("2099-03-05 10:00")
    assert "2 written answers are waiting" in said(assistant, BOOK)
    page = next_answer(assistant, WHY)
    assert "unseen rows." in page
    assert "Give from 0 to 4" in page.send(points="5")
    assert "Tick an item, or type the points." in page.send(comment="Only words.")
    following = page.send(points="1.25", comment="A first thought.")
    assert "No idea." in following and "1 of 2 marked" in following
    opened(assistant, page.url).send(points="3.25/4", ticks=["Well put"], comment="Name the leak.")
    assert row_of(student, assistant)["Later work"] == ""
    assert "Waiting to be marked" in said(student, MARKS)
    assert "1 hand mark is not released" in said(assistant, BOOK)
    shown = everything_shown_to(student)
    assert not [secret for secret in ("3.25", "0.8125", "Name the leak", "Well put") if secret in shown]
    assert "1.25 → 3.25 on this question, while held" in said(assistant, f"{BOOK}record/")

    instructor.client.confirms = False
    preview = release(instructor, "later")
    assert preview.moves == {"Test student": "– → 3.25"}
    assert row_of(student, assistant)["Later work"] == ""
    preview.confirm()
    assert row_of(student, assistant)["Later work"] == "3.25"
    assert "Well put Name the leak." in said(student, WHY)
    assert "Hand marks were released" in said(student, MARKS)
    assert "A first thought." not in everything_shown_to(student)
    assert "Every answer to “Why split?” is marked" in following.send(points="0")
    assert "Take the mark away" not in opened(assistant, page.url)
    assert "This mark has gone out" in opened(assistant, page.url).send(remove="yes")


def test_two_markers_get_different_essays_and_neither_overwrites_unseen(
    queue, student, assistant, instructor
):
    release(instructor, "later")
    page = next_answer(assistant, WHY)
    assert next_answer(instructor, WHY).url != page.url
    stale = opened(instructor, page.url)
    page.send(points="3")
    refused = stale.send(points="1", comment="Kept as typed")
    assert "Someone has just given this 3 of 4" in refused and "Kept as typed" in refused
    assert row_of(student, assistant)["Later work"] == "3.0"
    refused.send()
    assert "marked by hand: 1 of 4 Kept as typed" in said(student, f"{MARKS}later/")
    assert "3 → 1" in said(student, f"{MARKS}later/")
    disagreement = "One marker replaced another's mark Test assistant gave 3 · Test instructor gave 1 2 apart"
    assert disagreement in said(assistant, question_url(assistant.course, WHY))


def test_an_unchanged_essay_keeps_its_mark_and_a_changed_one_is_marked_again(queue, student, instructor):
    release(instructor, "later")
    next_answer(instructor, WHY).send(points="3").send(points="0")
    answer(student, WHY, answer="Something else.")
    assert "1 written answer is waiting" in said(instructor, BOOK)
    assert "3 of 4 points" in answer(student, WHY, answer="To <b>test</b> on unseen rows.")
    assert "waiting to be marked" not in said(instructor, BOOK)
    assert row_of(student, instructor)["Later work"] == "3.0"


@pytest.mark.thorough
@pytest.mark.parametrize(("on_time", "late", "mark"), [("4", "4", "4.0"), ("1", "4", "2.0")])
def test_of_an_essay_sent_in_time_and_mended_late_the_better_outcome_counts(
    set_essay, student, instructor, at, on_time, late, mark
):
    set_essay("late: [{days: 1, penalty: 0.5}]")
    release(instructor, "later")
    at("2099-03-01 23:00")
    answer(student, WHY, answer="A first draft.")
    answer(student, WHY, answer="To tset on unseen rows.")
    at("2099-03-02 00:01")
    answer(student, WHY, answer="To test on unseen rows.")
    page = next_answer(instructor, WHY)
    for words, points in ("To tset", on_time), ("To test", late):
        assert "being marked" in said(student, MARKS) or "Waiting to be marked" in said(student, MARKS)
        assert words in page and "The better outcome counts" in page
        page = page.send(points=points)
    assert "Every answer to “Why split?” is marked" in page
    assert row_of(student, instructor)["Later work"] == mark


def test_an_essay_that_staff_wrote_as_a_trial_is_not_queued(queue, instructor):
    answer(instructor, WHY, answer="Just trying.")
    assert "0 of 2 marked" in said(instructor, MARKING)


def write(course, texts, section=""):
    people = [Person(f"writer-{section}{number}", course) for number in range(len(texts))]
    for person, words in zip(people, texts, strict=True):
        course.members.filter(user=person.user).update(section=section)
        answer(person, WHY, answer=words)
    return people


@pytest.mark.thorough
def test_one_decision_marks_like_answers_and_different_marks_for_them_are_shown(
    set_essay, course, assistant, instructor
):
    set_essay()
    people = write(course, ["To test it.", "to  TEST it.", "To test it.\n", "To test it.", "To train it."])
    release(instructor, "later")
    next_answer(instructor, WHY).send(points="1")
    assistant.client.confirms = False
    page = opened(assistant, question_url(course, WHY)).follow("Mark these together")
    preview = page.send(ticks=["No leak named"])
    assert list(preview.moves) == ["Test writer-1", "Test writer-2", "Test writer-3"]
    assert "To train it." in preview.confirm()
    assert [row_of(each, instructor)["Later work"] for each in people] == ["1.0", "3.0", "3.0", "3.0", ""]
    compared = opened(assistant, question_url(course, WHY))
    assert "different marks Test assistant gave 3 to 3 answers · Test instructor gave 1 2 apart" in compared
    assert "Mean points 1 3 Ticks “No leak named” 0% 100%" in compared
    preview = compared.follow("Test assistant gave").send(marked_too="on")
    assert preview.moves == {"Test writer-0": "1 → 3"}


@pytest.mark.thorough
def test_work_is_shared_evenly_within_sections_with_like_answers_together(
    set_essay, course, assistant, instructor
):
    set_essay()
    write(course, ["a1", "a2", "same", "Same"], "A")
    write(course, ["b1", "b2", "b3"], "B")
    limited = Person("limited", course, "assistant")
    course.members.filter(user=limited.user).update(section="A")
    assert "0 of 4 marked" in said(limited, MARKING)
    page = opened(instructor, f"{MARKING}assignments/later/").send("form[action$='share/']")
    assert "Test assistant0 marked · 3 left" in page and "Test limited0 marked · 4 left" in page
    page, seen = next_answer(limited, WHY), []
    while "/answers/" in page.url:
        seen.append(page.soup.select_one("[aria-label='The answer'] p").get_text())
        page = page.send(points="2")
    assert seen == ["a1", "a2", "same", "Same"]
    assert "Test limited4 marked · 0 left" in said(instructor, f"{MARKING}assignments/later/")
    others = next_answer(assistant, WHY)
    assert limited.client.get(others.url).status_code == 404
    assert limited.client.post(others.url, others.fields(points="4")).status_code == 404
    others.send(ticks=["Vague"])
    refused = opened(limited, question_url(course, WHY, "rubric")).send(points_2="-3")
    assert "marks in other sections" in refused and "writer-B" not in refused


@pytest.mark.thorough
def test_marking_takes_as_many_queries_in_a_larger_class(set_essay, course, assistant):
    set_essay()

    def queries():
        page = next_answer(assistant, WHY)
        with CaptureQueriesContext(connection) as made:
            assert "/answers/" in page.send(ticks=["Vague"], comment="Thin.").url
            for url in (MARKING, f"{MARKING}assignments/later/", question_url(course, WHY)):
                assistant.page(url)
        return len(made)

    write(course, ["one", "two", "three"], "A")
    queries()
    few = queries()
    write(course, [f"Essay {number}" for number in range(8)], "B")
    assert queries() == few


def test_a_student_previews_an_essay_as_its_marker_sees_it(set_essay, student, assistant):
    set_essay()
    essay = "<b>2*3*4</b> is $x^2$\r\nin `code`"
    preview = student.press("/essay-preview/", text=essay).text
    assert "&lt;b&gt;2*3*4&lt;/b&gt;" in preview and "<code>code</code>" in preview
    answer(student, WHY, answer=essay)
    assert preview.strip() in next_answer(assistant, WHY).response.text
    assert "the limit is 30,000" in student.press("/essay-preview/", text="x" * 30_001).text

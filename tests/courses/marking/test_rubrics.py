from random import Random

import pytest
from ruamel.yaml import YAML

from exercises.faults import InvalidCourse
from tests.cast import Person
from tests.courses.gradebook.pages import MARKS, answer, row_of, said
from tests.courses.marking.pages import next_answer, opened, question_url, release

WHY = "later/why"


@pytest.fixture
def two_essays(set_essay, student, classmate):
    set_essay()
    answer(student, WHY, answer="To test.")
    answer(classmate, WHY, answer="No idea.")


def rubric_page(marker):
    return opened(marker, question_url(marker.course, WHY, "rubric"))


def test_repricing_an_item_shows_and_moves_every_mark_that_uses_it(
    two_essays, student, classmate, assistant, instructor
):
    assistant.client.confirms = False
    # The second departs from the rubric's 1 by half a point, and keeps that difference.
    next_answer(assistant, WHY).send(ticks=["Vague"]).send(ticks=["Vague", "No leak named"], points="1.5")
    held = rubric_page(assistant).send(points_1="-0.5")
    assert held.moves == {"Test classmate": "1.5 → 2 on this question, not released"}
    held.confirm()
    release(instructor, "later")
    preview = rubric_page(assistant).send(points_2="-3", text_2="Too vague")
    assert preview.moves == {"Test student": "2 → 1", "Test classmate": "2 → 1"}
    assert row_of(student, assistant)["Later work"] == "2.0"
    preview.confirm()
    assert row_of(student, assistant)["Later work"] == row_of(classmate, assistant)["Later work"] == "1.0"
    assert "“Too vague” went from −2 to −3" in said(student, MARKS)
    assert "Too vague (−3)" in said(student, WHY)
    rubric_page(assistant).send(remove_2="on").confirm()
    assert row_of(student, assistant)["Later work"] == "4.0"
    assert "vague" not in said(student, f"{MARKS}later/why/")


def test_an_item_is_added_while_marking_and_a_price_is_never_used_unseen(
    two_essays, student, assistant, instructor
):
    release(instructor, "later")
    page = next_answer(assistant, WHY).send(
        new_text="<i>Off</i> topic", new_points="−1.5", comment="Half typed"
    )
    assert "<i>Off</i> topic" in page.items and "Half typed" in page and "0 of 2 marked" in page
    stale = rubric_page(assistant)
    rubric_page(instructor).send(points_4="-2.5")
    assert "Someone has just changed this rubric" in stale.send(points_1="-4")
    refused = page.send()
    assert "An item that you ticked has just been changed" in refused and "Half typed" in refused
    assert "Half typed" in refused.send().soup.select_one("#comments").get_text()
    assert row_of(student, assistant)["Later work"] == "1.5"


@pytest.mark.thorough
def test_clearing_the_only_deduction_gives_full_marks(two_essays, student, instructor):
    release(instructor, "later")
    (page := next_answer(instructor, WHY)).send(ticks=["Vague"])
    opened(instructor, page.url).send(ticks=[])
    assert row_of(student, instructor)["Later work"] == "4.0"


def test_a_rubric_made_on_the_site_can_be_put_in_a_file(set_essay, instructor):
    set_essay(rubric="rubric: [{text: Rambles, points: -0.5}]")
    page = rubric_page(instructor).send(new_text='Says: "leak" # twice', new_points="3", from_zero="yes")
    written = page.soup.select_one("details pre").get_text()
    assert YAML().load(written)["rubric"] == [
        {"text": 'Says: "leak" # twice', "points": 3},
        {"text": "Rambles", "points": -0.5},
    ]


def test_the_file_gives_the_rubric_only_until_marking_begins(set_essay, two_essays, student, instructor):
    set_essay(rubric="rubric: [{text: Names a leak, points: 3}, {text: Rambles, points: -0.5}]")
    release(instructor, "later")
    following = next_answer(instructor, WHY).send(ticks=["Names a leak", "Rambles"])
    assert row_of(student, instructor)["Later work"] == "2.5"
    set_essay(rubric="rubric: [{text: Other, points: 1}]")
    assert list(opened(instructor, following.url).items) == ["Names a leak", "Rambles"]
    rubric_page(instructor).send(from_zero="")
    assert row_of(student, instructor)["Later work"] == "4.0"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("rubric", "fault"),
    [
        ("[{text: Bad, points: -5}]", "more than the question's 4 points"),
        ("[{text: Bad, question: q1}]", "There is no question `q1`"),
        ("[{points: -1}]", "text"),
    ],
)
def test_a_faulty_rubric_is_not_published(set_essay, rubric, fault):
    with pytest.raises(InvalidCourse, match=fault):
        set_essay(rubric=f"rubric: {rubric}")


@pytest.mark.thorough
def test_marks_follow_any_series_of_prices(set_essay, course, instructor):
    set_essay(rubric="rubric: [{text: a, points: -1}, {text: b, points: -1}, {text: c, points: -1}]")
    release(instructor, "later")
    rng, prices, ticks = Random(1), dict.fromkeys("abc", -1), {}
    for number in range(5):
        answer(person := Person(f"writer-{number}", course), WHY, answer=f"Essay {number}")
        ticks[person] = rng.sample("abc", rng.randint(1, 3))
        next_answer(instructor, WHY).send(ticks=ticks[person])
    for _ in range(8):
        prices[name := rng.choice("abc")] = rng.choice([-4, -2.5, -0.25, 0, 1])
        rubric_page(instructor).send(**{f"points_{'abc'.index(name) + 1}": str(prices[name])})
        for person, ticked in ticks.items():
            expected = min(4, max(0, 4 + sum(prices[each] for each in ticked)))
            assert float(row_of(person, instructor)["Later work"]) == expected

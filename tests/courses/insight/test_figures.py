import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

from courses.models import Attempt, Member
from tests.cast import Person, sweep
from tests.courses.example import TREE
from tests.courses.insight.pages import about, answer, rows, text
from tests.courses.insight.simulated import SimulatedTerm, enrol


def first_tries(assignment):
    """Points by student and exercise, from the stored results and not from what the pages read."""
    attempts = Attempt.objects.filter(
        work__item__assignment__slug=assignment, work__member__role="student", work__member__dropped=False
    )
    table = pd.DataFrame(
        (
            each.work.member_id,
            each.work.exercise.slug,
            result.provisional_score or result.score,
            result.max_score,
        )
        for each in attempts.select_related("submission", "work__exercise").order_by("pk")
        if (result := each.submission.result)
    )
    return table.pivot_table(2, 0, 1, "first"), table.pivot_table(3, 0, 1, "first")


@pytest.mark.thorough
@pytest.mark.parametrize("assignment", ["trees", "midterm"])
def test_difficulty_and_discrimination_equal_scipy_s(course, assistant, at, assignment):
    at("2099-05-01 10:00")
    SimulatedTerm(course, members := enrol(course, 80)).play(assignment)
    Member.objects.filter(pk__in=[each.pk for each in members[:6]]).update(dropped=True)
    Member.objects.filter(pk__in=[each.pk for each in members[6:12]]).update(role="assistant")
    points, out_of = first_tries(assignment)
    for slug in points:
        given = points[slug].notna()
        own, rest = points[slug][given], points.drop(columns=slug).sum(axis=1)[given]
        expected = pearsonr(own, rest)
        figures = assistant.client.get(about(f"{assignment}/{slug}")).context["figures"]
        assert len(figures.first) == given.sum()
        assert figures.mean == pytest.approx(np.mean(own / out_of[slug][given]))
        assert figures.link == pytest.approx((expected.statistic, *expected.confidence_interval()))


@pytest.mark.thorough
def test_a_wrong_key_is_flagged_and_the_strong_students_answer_shows(course, assistant, at):
    at("2099-05-01 10:00")
    SimulatedTerm(course, enrol(course, 300), wrong_keys=["gini-by-hand"]).play("trees", tries=1)
    table = rows(assistant.page(about("trees")))
    assert [title for title, cells in table.items() if cells[-1].startswith("Check")] == ["Gini by hand"]
    answers = rows(assistant.page(about("trees/gini-by-hand")))
    right = next(cells for cells in answers.values() if cells[0] == "Right")
    assert answers["0.918"][0] == "Wrong"
    assert int(answers["0.918"][-1][:-1]) > int(right[-1][:-1])


def test_a_few_answers_give_a_mean_and_no_verdict_and_mistakes_are_counted_by_student(
    student, classmate, assistant, graded
):
    for person, typed in ((student, "0.918"), (student, "0.9181"), (student, "4/9"), (classmate, "0.918")):
        answer(person, "trees/gini-by-hand", typed)
    answer(assistant, "trees/gini-by-hand", "0.918")
    graded(student, "trees/gini-function", "def gini(c):\n    p = c[0] / sum(c)\n    return 2 * p * (1 - p)")
    graded(classmate, "trees/gini-function", "def gini(c): return 1 / 0")
    table = rows(assistant.page(about("trees")))
    assert table["Gini by hand"] == ["2", "0%", "50%", "–", "Too few to tell"]
    assert table["Entropy for Gini"] == ["2", "1"]
    assert table["Fails hidden case 2: three classes"] == ["1", "1"]
    assert table["Stopped with an error"] == ["1", "0"]


def test_only_opened_holdouts_are_drawn(course, student, classmate, instructor, graded):
    sent = graded(student, "own-pace/irises", TREE.format(depth=1))
    graded(classmate, "own-pace/irises", TREE.format(depth=3))
    assert "2 holdouts are still locked" in instructor.page(about("own-pace/irises"))
    student.client.post(f"/work/{student.work('own-pace/irises').pk}/open/")
    scores = student.result(sent["id"])["metrics"]
    page = instructor.page(about("own-pace/irises"))
    assert re.findall(r"<circle [^>]*><title>(.*?)<", page) == ["Test student"]
    assert (
        f"{scores['test']['accuracy']:.2%} on the test rows and {scores['holdout']['accuracy']:.2%}"
        in text(page)
    )
    assert "1 more is still locked" in page


def test_a_holdout_stays_out_of_the_picture_while_its_student_has_an_extension(course, instructor, at):
    at("2099-02-05 10:00")
    late = Person("sim-2", course)
    SimulatedTerm(course, [late.member, *enrol(course, 1)], seed=1).play("trees", turnout=1)
    trees = course.assignments.get(slug="trees")
    late.member.extensions.create(assignment=trees, due="2099-02-09T00:00Z", after_opening=False)
    sweep()
    page = instructor.page(about("trees/tumours"))
    assert set(re.findall(r"<circle [^>]*><title>(.*?)<", page)) == {"Test student 0000"}

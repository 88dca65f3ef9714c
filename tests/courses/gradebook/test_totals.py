import random
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import combinations
from math import floor
from zoneinfo import ZoneInfo

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from courses.assignments import attempts
from courses.gradebook.overrides import set_override
from courses.marks.work import open_work
from courses.policy.student_state import StudentState
from courses.policy.totals import best_to_keep
from exercises.faults import InvalidCourse
from exercises.kinds import Entry
from exercises.submissions import Refused
from tests.cast import Person, grant_extension
from tests.courses.example import FILES, GINI, SOLUTION, TREE
from tests.courses.gradebook.pages import (
    BOOK,
    MARKS,
    answer,
    course_with,
    exported,
    mark_page,
    post,
    right,
    row_of,
    said,
    sit,
)

GRADING = """grading:
  categories:
    homework: {weight: 60}
    exam: {weight: 40}
    warm-up: {weight: 0}
  letters: {B: 50, A: 90, F: 0}
"""


@pytest.fixture
def weighted(course, publish):
    publish(course_with("At your own pace\n", "At your own pace\n    category: warm-up\n", more=GRADING))


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 30)), min_size=1, max_size=7), st.integers(1, 7))
def test_what_is_dropped_is_what_helps_most(pairs, count):
    def ratio(scores):
        return Fraction(sum(score[0] for score in scores), sum(score[1] for score in scores))

    scores = [(*pair, key) for key, pair in enumerate(pairs)]
    kept = best_to_keep(scores, count)
    assert len(kept) == min(count, len(scores))
    assert ratio(kept) == max(map(ratio, combinations(scores, len(kept))))


class GeneratedTerm:
    """A random term, and its totals by exact arithmetic on whole days, using none of the product's rules."""

    FIRST = datetime(2099, 2, 20, 23, 59, tzinfo=ZoneInfo("America/New_York"))  # The clocks change in it.
    TODAY = 24

    def __init__(self, rng):
        self.rng, self.budget = rng, rng.choice([0, 2, 4])
        self.categories = {name: (rng.choice([10, 25, 40]), rng.randrange(3)) for name in ("a", "b")}
        self.categories["free"] = (0, 0)
        self.work = {
            f"w{number}": {
                "due": 3 * number + rng.randrange(3),
                "category": rng.choice(["a", "a", "b", "b", "free"]),
                "late": rng.choice([[], [(2, 25)], [(1, 10), (3, 50)]]),
                "worth": rng.sample([1, 2, 3, 7], 2),
            }
            for number in range(10)
        }

    def moment(self, day):
        return self.FIRST + timedelta(days=day)

    def files(self):
        lines = [
            f"slug: term\ntitle: Term\ntimezone: America/New_York\nlate_days: {self.budget}\nassignments:"
        ]
        for slug, each in self.work.items():
            steps = [{"days": days, "penalty": penalty / 100} for days, penalty in each["late"]]
            lines.append(
                f"- {{slug: {slug}, title: {slug}, due: {self.moment(each['due']):%F}, late: {steps}, "
                f"category: {each['category']}, exercises: {[f'q{worth}' for worth in each['worth']]}}}"
            )
        categories = {name: {"weight": w, "drop_lowest": k} for name, (w, k) in self.categories.items()}
        lines.append(f"grading: {{categories: {categories}, letters: {{Good: 60, Poor: 0}}}}")
        question = "kind: number\ntitle: One\nprompt: One?\nanswer: 1\nresponses: [{value: 2, credit: 0.5}]\n"
        questions = {f"exercises/q{n}/exercise.yaml": f"{question}points: {n}" for n in (1, 2, 3, 7)}
        return {"course.yaml": "\n".join(lines), **questions}

    def student(self):
        """Extensions in days, overrides, and answers of (day, assignment, worth, typed) in order."""
        rng = self.rng
        extensions = {slug: rng.randint(1, 4) for slug in rng.sample(list(self.work), 2)}
        overrides = dict(zip(rng.sample(list(self.work), 2), ["EX", rng.randrange(4)], strict=True))
        answers = [
            (day, slug, worth, typed)
            for slug, each in self.work.items()
            for worth in each["worth"]
            for typed in rng.sample("1234", rng.choice([0, 1, 1, 2]))
            if (day := each["due"] + rng.choice([-9, -1, 0, 0, 1, 2, 3, 6])) < self.TODAY
        ]
        return extensions, overrides, sorted(answers)

    def total(self, extensions, overrides, answers):
        spent, best = dict.fromkeys(self.work, 0), {}

        def kept(slug, day):
            """The late days used and the share kept, or None if it is too late."""
            late = max(0, day - self.work[slug]["due"] - extensions.get(slug, 0))
            free = self.budget - sum(spent.values()) + spent[slug]
            for days, penalty in [(0, 0), *self.work[slug]["late"]]:
                if late <= free + days:
                    return min(late, free), Fraction(100 - penalty, 100)
            return None

        for day, slug, worth, typed in answers:
            if price := kept(slug, day):
                spent[slug] = max(spent[slug], price[0])
                earned = {"1": 1, "2": Fraction(1, 2)}.get(typed, 0) * worth * price[1]
                best[slug, worth] = max(best.get((slug, worth), 0), earned)

        def hundredths(value):
            return Fraction(floor(value * 100 + Fraction(1, 2)), 100)

        total = weights = 0
        for name, (weight, drops) in self.categories.items():
            scores = []
            for slug, each in self.work.items():
                done = [worth for worth in each["worth"] if (slug, worth) in best]
                counted = each["worth"] if slug in overrides or not kept(slug, self.TODAY) else done
                if each["category"] == name and overrides.get(slug) != "EX" and counted:
                    earned = overrides.get(slug, sum(best[slug, worth] for worth in done))
                    scores.append((hundredths(earned), sum(counted)))
            if scores:
                choices = combinations(scores, max(1, len(scores) - drops))
                total += weight * max(sum(e for e, _ in each) / sum(p for _, p in each) for each in choices)
                weights += weight
        return float(hundredths(100 * total / weights)), self.budget - sum(spent.values())


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(5))
def test_totals_equal_an_independent_calculation_over_a_generated_term(seed, publish, at):
    term = GeneratedTerm(random.Random(seed))
    at("2099-01-01 12:00")
    course = publish(dict.fromkeys(FILES) | term.files())
    teacher, expected = Person("teacher", course, "instructor"), {}
    for number in range(4):
        person, (extensions, overrides, answers) = Person(f"s{number}", course), term.student()
        outline = StudentState(person.member).outline
        for slug, days in extensions.items():
            due = term.moment(term.work[slug]["due"] + days)
            grant_extension(person.member, outline.assignments[slug], due, teacher.user)
        for day, slug, worth, typed in answers:
            item = outline.items_of(outline.assignments[slug])[term.work[slug]["worth"].index(worth)]
            work = open_work(person.member, item.exercise, item)
            try:
                attempts.answer(StudentState(person.member, term.moment(day)), work, Entry({"answer": typed}))
            except Refused as error:
                assert "deadline passed" in str(error)
        for slug, value in overrides.items():
            points = None if value == "EX" else value
            set_override(person.member, outline.assignments[slug], teacher.user, "Why", points, value == "EX")
        expected[person] = term.total(extensions, overrides, answers)
    at(f"{term.moment(term.TODAY):%F} 12:00")
    for person, (percent, days_left) in expected.items():
        row, letter = row_of(person, teacher), "Good" if percent >= 60 else "Poor"
        assert (float(row["Total"]), row["Letter"]) == (percent, letter)
        page = said(person, "/courses/term/marks/")
        assert f"Total so far {percent:g}% · {letter}" in page
        assert not term.budget or f"Late days left {days_left} of {term.budget}" in page


def test_undone_work_is_zero_only_once_it_has_closed(student, instructor, at):
    at("2099-01-20 10:00")
    assert row_of(student, instructor)["Total"] == ""
    answer(student, "trees/gini-by-hand", answer="4/9")
    row = row_of(student, instructor)
    assert (row["Trees"], row["Later work"], row["Total"]) == ("1.0", "", "100.0")
    assert row["Notes"] == "Trees: 1 of its 19 points count so far."
    at("2099-03-02 00:00")
    assert float(row_of(student, instructor)["Total"]) == round(100 / (19 + 2), 2)
    assert "Not handed in 0 / 2" in said(student, MARKS)


def test_undated_work_is_zero_after_the_term_ends(student, instructor, publish, at):
    publish(course_with(more="grading: {ends: 2099-01-10}"))
    at("2099-01-10 23:59")
    assert row_of(student, instructor)["At your own pace"] == ""
    at("2099-01-11 00:00")
    assert float(row_of(student, instructor)["At your own pace"]) == 0


def test_an_excuse_is_not_a_zero_and_an_override_needs_a_reason(student, instructor, at):
    at("2099-01-20 10:00")
    work = student.work("later/node-gini")
    answer(student, "later/node-gini", answer=right(work.variant.question))
    at("2099-03-02 00:00")
    page = mark_page(student, "trees")
    assert "required" in post(instructor, page, action="excuse")
    assert "Give from 0 to 38" in post(instructor, page, points="85", reason="A typo")
    for fields, total in (
        ({"action": "excuse"}, 100),
        ({"points": "8,5"}, 50),
        ({"points": "19/19"}, 100),
        ({"points": "0"}, 9.52),
        ({"action": "lift"}, 9.52),
    ):
        post(instructor, page, reason="Was <ill>", **fields)
        assert float(row_of(student, instructor)["Total"]) == total
    for record in (said(student, f"{MARKS}trees/"), said(instructor, f"{BOOK}record/")):
        assert "Mark set to 19 Was <ill>" in record
        assert "Test instructor 8.5 → 19" in record


def test_a_locked_holdout_gives_only_its_provisional_score(student, instructor, graded, at):
    at("2099-01-20 10:00")
    result = graded(student, "trees/tumours", TREE.format(depth=1))
    # The real share is made plain to tell from any other number.
    student.member.works.update(share=0.1234)
    post(instructor, f"{BOOK}time/trees/", students="student", day="2099-02-03")
    row = row_of(student, instructor)
    assert float(row["Trees"]) == pytest.approx(result["provisional_score"], abs=0.0051)
    assert "Trees: provisional" in row["Notes"]
    assert "Total so far, provisional" in said(student, MARKS)
    assert "Provisional until the holdout opens: Trees" in said(instructor, f"{BOOK}export/")
    for url in (BOOK, f"{BOOK}record/", mark_page(student, "trees")):
        assert "1.23" not in said(instructor, url)
    at("2099-02-04 00:00")
    assert row_of(student, instructor)["Trees"] == "1.23"


def test_an_exam_mark_is_in_no_total_until_it_is_released(weighted, student, instructor, at):
    at("2099-01-20 10:00")
    answer(student, "trees/gini-by-hand", answer="4/9")
    work = student.work("own-pace/node-gini")
    answer(student, "own-pace/node-gini", answer=str(work.variant.question.answer + 0.2))
    sit(student, count=right)
    assert "(1)" in said(instructor, BOOK)
    post(instructor, mark_page(student, "midterm"), points="2.25", reason="Second was right")
    for url in (MARKS, f"{MARKS}midterm/"):
        assert not any(secret in said(student, url) for secret in ("2.25", "Second was", "Count the people"))
    row = row_of(student, instructor)
    assert (row["Midterm"], row["Total"], row["Letter"]) == ("", "100.0", "A")
    at("2099-04-01 12:01")
    assert float(row_of(student, instructor)["Total"]) == round(60 * 1 / 21 + 40 * 2.25 / 3, 2)
    assert "Second was right" in said(student, MARKS)


def test_a_question_taken_from_an_exam_costs_those_who_drew_it_nothing(student, instructor, publish, at):
    at("2099-03-01 10:00")
    sit(student, count=right)
    drawn = student.member.works.get(exercise__slug__in=["exam-gini", "exam-entropy"]).exercise.slug
    left = ({"exam-gini", "exam-entropy"} - {drawn}).pop()
    publish(course_with("[exam-gini, exam-entropy]", f"[{left}]"))
    at("2099-04-02 10:00")
    assert row_of(student, instructor)["Midterm"] == "1.5"
    assert "2 points are scaled to 3" in said(student, f"{MARKS}midterm/")
    assert "1 → 1.5" in said(student, MARKS)


@pytest.mark.parametrize(
    ("changes", "line", "message"),
    [
        (
            course_with("Trees\n", "Trees\n    category: homwork\n", more=GRADING),
            8,
            "Did you mean `homework`",
        ),
        (
            course_with(more="grading: {categories: {homework: {weight: 1}}}"),
            19,
            "`midterm` needs a `category`",
        ),
        (course_with(more="grading: {letters: {A: 0.9, B: 0.8}}"), 29, "write percentages"),
        (course_with(more="grading: {categories: {exam: {weight: 0}}}"), 29, "above 0"),
    ],
)
def test_faulty_grading_names_its_line(publish, changes, line, message):
    with pytest.raises(InvalidCourse) as caught:
        publish(changes)
    [fault] = caught.value.faults
    assert (fault.file, fault.line) == ("course.yaml", line)
    assert message in fault.message


@pytest.mark.thorough
def test_a_larger_class_takes_no_more_queries(weighted, course, student, instructor, graded, at):
    def counts():
        for url in (BOOK, f"{BOOK}?sort=_total", f"{BOOK}export.csv", f"{BOOK}record/", MARKS):
            person = student if url == MARKS else instructor
            person.page(url)
            with CaptureQueriesContext(connection) as queries:
                person.page(url)
            yield len(queries)

    def take_part(person):
        at("2099-01-20 10:00")
        graded(person, "trees/tumours", SOLUTION)
        graded(person, "trees/gini-function", GINI)
        sit(person)
        with transaction.atomic():
            set_override(person.member, course.assignments.get(slug="later"), instructor.user, "Why", 1)
        at("2099-04-02 10:00")

    take_part(student)
    few = list(counts())
    for number in range(2):
        take_part(Person(f"other-{number}", course))
    assert list(counts()) == few
    assert len(exported(instructor)) == 4


def test_what_the_categories_add_makes_the_total_as_printed(student, instructor, publish, at):
    grading = "grading: {categories: {homework: {weight: 1}, other: {weight: 1}, exam: {weight: 1}}}"
    publish(course_with("title: Later work", "title: Later work\n    category: other", more=grading))
    at("2099-01-20 10:00")
    for assignment, full in {"trees": 19, "later": 2, "midterm": 3}.items():
        post(instructor, mark_page(student, assignment), points=full, reason="Why")
    page = said(student, MARKS)
    assert "33.33% of the course" in page
    assert "Homework 100% 33.33% 33.33 Other 100% 33.33% 33.34 Exam 100% 33.33% 33.33 Total 100%" in page

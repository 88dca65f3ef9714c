import re
from datetime import UTC, datetime

import pytest

from exercises.models import Variant
from tests.cast import grant_extension
from tests.courses.example import edited

BY_HAND, GENERATED = "trees/gini-by-hand", "own-pace/node-gini"
SOLUTION = "One minus a ninth"


def press(person, exercise, action, **fields):
    response = person.press(f"/work/{person.work(exercise).pk}/{action}/", **fields)
    return response.content.decode() if response.status_code == 200 else response.json()["message"]


def counts_in(page):
    return [int(count) for count in re.findall(r"<td[^>]*>(\d+)</td>", page)]


def test_a_named_mistake_is_explained_without_the_key_and_the_best_try_counts(student):
    card = press(student, BY_HAND, "answer", answer="0.918")
    assert "entropy for Gini" in card
    assert "2 attempts left" in card
    assert "0.444" not in card
    assert SOLUTION in press(student, BY_HAND, "answer", answer="4/9")
    press(student, BY_HAND, "answer", answer="0.1")
    assert "1 / 1" in student.page("trees")


def test_an_unreadable_answer_costs_nothing_and_is_not_lost(student):
    card = press(student, BY_HAND, "answer", answer="about half")
    assert "cost you no attempt" in card
    assert "3 attempts left" in card
    assert 'value="about half"' in student.page(BY_HAND)


def test_a_double_click_counts_once_and_tries_run_out(student):
    for typed in ("0.1", "0.1", "0.2", "0.3"):
        card = press(student, BY_HAND, "answer", answer=typed)
    assert "No attempts left" in card
    assert press(student, BY_HAND, "answer", answer="4/9") == "You have no attempts left."


def test_the_key_waits_until_the_last_extension_in_the_class_has_ended(student, classmate, at):
    trees = student.course.assignments.get(slug="trees")
    grant_extension(classmate.member, trees, datetime(2099, 2, 10, tzinfo=UTC), None)
    for moment in ("2099-02-01 12:00", "2099-02-05 12:00"):
        at(moment)
        assert press(student, BY_HAND, "reveal") == "The solution is not available yet."
    assert "deadline passed" in press(student, BY_HAND, "answer", answer="4/9")
    assert "Correct." in press(classmate, BY_HAND, "answer", answer="4/9")
    at("2099-02-11 12:00")
    assert SOLUTION in press(student, BY_HAND, "reveal")


def test_seeing_the_key_ends_credit(student):
    press(student, GENERATED, "reveal")
    assert "seen this question's solution" in press(student, GENERATED, "answer", answer="0.3")


def test_a_variant_is_kept_on_reload_differs_from_others_and_is_marked_on_its_own_numbers(student, classmate):
    mine = counts_in(student.page(GENERATED))
    assert counts_in(student.page(GENERATED)) == mine
    assert classmate.work(GENERATED).variant_id != student.work(GENERATED).variant_id
    gini = 1 - sum((count / sum(mine)) ** 2 for count in mine)
    assert "2 of 2 points" in press(student, GENERATED, "answer", answer=f"{gini:.3f}")


def test_with_no_stock_the_page_waits_for_the_worker_instead_of_generating(student, drain):
    Variant.objects.all().delete()
    assert "Preparing a question" in student.page(GENERATED)
    assert not Variant.objects.exists()
    drain()
    assert "Gini impurity" in student.page(f"/work/{student.work(GENERATED).pk}/card/")


def test_a_generator_that_crashes_is_not_the_students_problem(student, publish, drain):
    crashing = edited("exercises/node-gini/exercise.yaml", "measure: gini", "measure: nothing")
    publish(crashing)
    drain()
    assert "no fault of yours" in student.page(GENERATED)


def test_begun_work_keeps_its_version_and_untouched_work_follows_the_author(student, classmate, publish):
    press(student, BY_HAND, "answer", answer="0.1")
    classmate.page(BY_HAND)
    publish(edited("exercises/gini-by-hand/exercise.yaml", "six tumours", "six growths"))
    assert "six tumours" in student.page(BY_HAND)
    assert "six growths" in classmate.page(BY_HAND)


def test_another_student_cannot_touch_the_work(student, classmate):
    work = student.work(BY_HAND)
    assert classmate.press(f"/work/{work.pk}/answer/", answer="1").status_code == 404
    assert classmate.client.get(f"/work/{work.pk}/card/").status_code == 404


def test_questions_can_have_fewer_tries_than_code(student, publish):
    publish(edited("course.yaml", "attempts: 3", "attempts: 3\n    question_attempts: 1"))
    assert "No attempts left" in press(student, BY_HAND, "answer", answer="0.1")
    assert "3 attempts left" in student.page("trees/gini-function")


@pytest.mark.thorough
@pytest.mark.parametrize(("rule", "tries"), [("", 1), ("attempts: 9", 1), ("question_attempts: 2", 2)])
@pytest.mark.parametrize("in_parts", [False, True])
def test_by_default_homework_gives_a_choice_no_marks_by_elimination(publish, student, rule, tries, in_parts):
    choice = "kind: choice, shuffle: false, options: [{text: A}, {text: B}, {text: C, correct: true}]"
    body = f"kind: parts, parts: [{{{choice}}}]" if in_parts else choice
    publish(
        edited("course.yaml", "exercises: [irises, node-gini]", f"{rule}\n    exercises: [pick, sum]")
        | {"exercises/pick/exercise.yaml": f"{{title: Pick, prompt: Pick one., {body}}}"}
        | {"exercises/sum/exercise.yaml": "{kind: number, title: Sum, prompt: Sum., answer: 2}"}
    )
    field, work = "part1-answer" if in_parts else "answer", student.work("own-pace/pick")
    assert f"{tries} attempt{'s' * (tries > 1)} left" in student.page("own-pace/pick")
    sent = [student.press(f"/work/{work.pk}/answer/", **{field: option}).status_code for option in "123"]
    assert sent == [200] * tries + [429] * (3 - tries)
    assert ("1 attempt at a question with options" in student.page("own-pace")) == (tries == 1)
    number = student.work("own-pace/sum")
    assert [student.press(f"/work/{number.pk}/answer/", answer=each).status_code for each in "12"] == [
        200
    ] * 2

from tests.courses.example import edited

PRACTICE = "/courses/example/practice/"


def next_round(person, drain):
    drain()
    url = person.client.post(f"{PRACTICE}next/", {"topic": "Mixed nodes"}).url
    return person.member.works.get(pk=url.split("/")[2])


def answer(person, work, right):
    kind, question = work.exercise.definition.kind, work.variant.question
    entry = kind.key(question) if right else kind.foreseen(question)[0][1]
    return person.press(f"/work/{work.pk}/answer/", **entry.fields).content.decode()


def test_practice_never_ends_and_offers_nothing_that_is_marked(student, drain):
    rounds = []
    for _ in range(8):
        rounds.append(work := next_round(student, drain))
        assert "Correct." in answer(student, work, right=True)
    assert {work.exercise.slug for work in rounds} == {"node-gini", "which-measure"}
    assert len({work.variant_id for work in rounds}) == 8
    assert "100% mastery after 8 questions" in student.page(PRACTICE)
    assert "0 of 2 handed in" in student.page("/courses/example/")


def test_mastery_goes_by_first_tries(student, drain):
    answer(student, next_round(student, drain), right=True)
    second = next_round(student, drain)
    answer(student, second, right=False)
    assert "Correct." in answer(student, second, right=True)
    assert "1 of 2 right so far" in student.page(PRACTICE)


def test_a_question_that_moves_to_an_exam_leaves_practice(student, publish):
    student.page("/courses/example/lessons/mixing/")
    work = student.member.works.get(exercise__slug="which-measure")
    lesson = edited("lessons/mixing.md", "::: exercise which-measure\n:::", "")
    publish(lesson | edited("course.yaml", "- exam-first", "- which-measure"))
    assert student.press(f"/work/{work.pk}/reveal/").status_code == 404


def test_a_question_that_nothing_names_is_not_offered(course, publish):
    publish(edited("course.yaml", "      - exam-first\n", ""))
    assert course.exercises.get(slug="exam-first").practice_topic == ""


def test_an_untried_question_waits_until_it_is_skipped(student, drain):
    first = next_round(student, drain)
    assert {next_round(student, drain) for _ in range(8)} == {first}
    student.client.post(f"{PRACTICE}next/", {"topic": "Mixed nodes", "skip": ""})
    assert next_round(student, drain).exercise != first.exercise


def test_a_question_links_to_the_lesson_of_its_topic(student, drain):
    page = student.page(f"/work/{next_round(student, drain).pk}/")
    assert '<a href="/courses/example/lessons/mixing/">lesson 1: Mixed nodes</a>' in page


LESSON = "/courses/example/lessons/mixing/"
MEASURE = "exercises/which-measure/exercise.yaml"
SWAPPED_KEY = {
    MEASURE: "kind: choice\ntitle: Which measure?\nprompt: Which of these uses a logarithm?\n"
    "options: [{text: Entropy}, {text: Gini impurity, correct: true}]"
}


def in_lesson(person, slug="which-measure"):
    person.page(LESSON)
    return person.member.works.filter(exercise__slug=slug, item=None).last()


def choose(person, work, words):
    position = [option.text for option in work.variant.question.options].index(words) + 1
    return person.press(f"/work/{work.pk}/answer/", answer=position)


def test_a_mended_key_marks_a_lesson_question_that_was_already_tried(student, publish):
    publish(SWAPPED_KEY)
    assert "Not correct." in choose(student, in_lesson(student), "Entropy").text
    assert "0 of 1 right" in student.page(PRACTICE)
    publish()
    assert "1 of 1 right" in student.page(PRACTICE)
    assert "Correct." in student.page(LESSON)


def test_a_lesson_left_open_is_marked_by_the_mended_key(student, publish):
    publish(SWAPPED_KEY)
    work = in_lesson(student)
    publish()
    assert "Correct." in choose(student, work, "Entropy").text


def test_a_tried_lesson_question_that_now_asks_something_else_starts_afresh(student, publish):
    choose(student, work := in_lesson(student), "Gini impurity")
    publish(edited(MEASURE, "solution:", "  - {text: Variance}\nsolution:"))
    assert choose(student, work, "Entropy").status_code == 409
    assert "Variance" in student.page(LESSON)
    assert "Correct." in choose(student, in_lesson(student), "Entropy").text


def test_mastery_follows_the_order_of_the_answers_and_not_of_the_questions(student, drain):
    waiting = in_lesson(student)
    work = in_lesson(student, "node-gini")
    for right in [False] * 3 + [True] * 4:
        answer(student, work, right)
        drain()
        student.press(f"/work/{work.pk}/again/")
        work = in_lesson(student, "node-gini")
    answer(student, waiting, right=True)
    assert "100% mastery" in student.page(PRACTICE)


def test_repeating_a_shown_solution_is_no_first_try_until_the_next_day(student, at):
    at("2099-01-10 10:00")
    student.press(f"/work/{(work := in_lesson(student)).pk}/reveal/")
    for _ in range(5):
        student.press(f"/work/{work.pk}/again/")
        work = in_lesson(student)
        assert "Correct." in answer(student, work, right=True)
    assert "0 of 1 right so far" in student.page(PRACTICE)
    at("2099-01-11 10:00")
    student.press(f"/work/{work.pk}/again/")
    answer(student, in_lesson(student), right=True)
    assert "1 of 2 right so far" in student.page(PRACTICE)


def test_a_topic_of_one_fixed_question_can_be_mastered(student, publish):
    publish(edited(MEASURE, "title:", "topic: Logarithms\ntitle:"))
    answer(student, in_lesson(student), right=True)
    assert "100% mastery after 1 question<" in student.page(PRACTICE)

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

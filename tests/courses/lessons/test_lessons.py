from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Person
from tests.courses.example import FILES, SOLUTION

LESSON = "/courses/example/lessons/mixing/"


def test_a_lesson_has_maths_and_computed_values_while_money_and_html_stay_text(student):
    page = student.page(LESSON)
    assert '<span class="math inline">p_j</span>' in page
    assert "Tests cost $5 and $10. &lt;script&gt;" in page
    assert "The peak is at 0.5." in page
    assert 'href="#1-a-picture"' in page


def test_a_homework_question_in_a_lesson_is_the_same_work(student):
    assert "counts towards" in student.page(LESSON)
    work = student.member.works.get(exercise__slug="gini-by-hand")
    student.press(f"/work/{work.pk}/answer/", answer="0.2")
    assert "2 attempts left" in student.page("trees/gini-by-hand")


def test_a_snippet_runs_in_the_sandbox(student, drain):
    url = student.press("/courses/example/snippets/", source="print(6 * 7)").context["outcome"]["url"]
    drain()
    assert ">42" in student.page(url)


def test_finishing_a_lesson_shows_on_the_course_page(student):
    assert "0 of 1 lesson finished" in student.page("/courses/example/")
    student.client.post(f"{LESSON}finish/")
    assert "1 of 1 lesson finished" in student.page("/courses/example/")


def test_search_finds_the_section_that_holds_every_word(student):
    assert f"{LESSON}#1-a-picture" in student.page("/courses/example/search/?q=PEAK+pict")
    assert "Nothing was found" in student.page("/courses/example/search/?q=peak+(tests")


def test_search_forgives_a_typo_and_finds_the_assignments_that_have_opened(student):
    assert "Found for “picture”" in student.page("/courses/example/search/?q=pictrue")
    assert "Exam: Midterm" in student.page("/courses/example/search/?q=midtrem")
    for query in ("later", "latter"):
        assert "Nothing was found" in student.page(f"/courses/example/search/?q={query}")


@pytest.mark.thorough
@pytest.mark.parametrize(
    "query", ["standardize", "neighbors", "center", "anemia", "generalisation", "kNN", "What is k-NN?"]
)
def test_search_forgives_another_spelling_and_a_question(student, publish, query):
    section = "\n## Wording\n\nStandardise anaemia's centre for k-NN, whose neighbours aid generalization.\n"
    publish({"lessons/mixing.md": FILES["lessons/mixing.md"] + section})
    assert "-wording" in student.page(f"/courses/example/search/?{urlencode({'q': query})}")


def test_only_the_images_that_lessons_use_are_served_and_only_to_members(student, outsider, publish):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    lesson = FILES["lessons/mixing.md"] + "\n![A dot](../images/a%20dot.svg)"
    publish({"lessons/mixing.md": lesson, "images/a dot.svg": svg, "images/key.svg": svg})
    assert 'src="../../images/images/a%20dot.svg"' in student.page(LESSON)
    response = student.client.get("/courses/example/images/images/a%20dot.svg")
    assert "sandbox" in response["Content-Security-Policy"]
    assert outsider.client.get("/courses/example/images/images/a%20dot.svg").status_code == 404
    for path in ("images/key.svg", "exercises/tumours/solution.py"):
        assert student.client.get(f"/courses/example/images/{path}").status_code == 404


@pytest.mark.thorough
def test_a_students_pages_make_as_many_queries_however_much_the_class_has_done(student, course, graded):
    def queries():
        urls = ("/courses/example/", LESSON, "trees", "trees/tumours", "/courses/example/practice/")
        for url in urls:
            student.page(url)
        with CaptureQueriesContext(connection) as captured:
            for url in urls:
                student.page(url)
        return len(captured)

    graded(student, "trees/tumours", SOLUTION)
    before = queries()
    for person in [student, *(Person(f"other-{number}", course) for number in range(4))]:
        graded(person, "trees/tumours", SOLUTION)
    assert queries() == before


def test_maths_stays_in_a_lessons_title_and_contents(student, publish):
    publish({"lessons/mixing.md": "# $k$-means\n\n## Choosing $\\lambda$\n", "lessons/mixing.py": None})
    page = student.page(LESSON)
    assert '<h1><span class="math inline">k</span>-means</h1>' in page
    assert 'Choosing <span class="math inline">\\lambda</span></a>' in page
    assert "k-means: Choosing λ" in student.page("/courses/example/search/?q=choosing")


def test_a_finished_lesson_says_so(student):
    student.client.post(f"{LESSON}finish/")
    assert "✓ Finished" in (page := student.page(LESSON)) and "Finish this lesson" not in page


def test_search_finds_exercises_but_not_an_exams(student, course):
    def found(words):
        return student.page(f"/courses/example/search/?{urlencode({'q': words})}")

    assert "Trees: Gini as a function" in found("gini function")
    assert f'{LESSON}#exercise-which-measure"' in found("uses a logarithm")
    secret = course.exercises.get(slug="exam-first")
    assert "exam-first" not in found(secret.title) + found(secret.definition.spec.prompt)

import re

from courses.models import Attempt, Sitting, Work
from tests.courses.example import GINI
from tests.courses.insight.pages import answer, of, save, start_exam, text


def test_staff_see_the_variant_each_answer_with_its_marks_and_what_is_only_saved(student, assistant):
    work = answer(student, "own-pace/node-gini", "0.987")
    answer(student, "own-pace/node-gini", str(work.variant.question.answer))
    save(student, work, answer="<b>typing")
    assert f'href="{of(student)}work/{work.pk}/"' in assistant.page(of(student))
    page = assistant.page(f"{of(student)}work/{work.pk}/")
    prompt = re.search(r'class="q-prompt"[^>]*>(.*?)</div>', student.page("own-pace/node-gini"), re.DOTALL)[1]
    assert page.count(prompt) == 3
    assert re.findall(r'<input[^>]* value="([^"]*)"', page) == [
        "&lt;b&gt;typing",
        str(work.variant.question.answer),
        "0.987",
    ]
    assert re.findall(r">(\d) / 2<", page) == ["2", "0"]
    assert "data-draft" not in page


def test_staff_see_a_lesson_s_practice(student, assistant):
    student.page("/courses/example/lessons/mixing/")
    work = student.member.works.get(item=None, exercise__slug="which-measure").pk
    student.press(f"/work/{work}/answer/", answer="1")
    assert "first try" in assistant.page(of(student))
    assert "Sent " in assistant.page(f"{of(student)}work/{work}/")


def test_a_running_exam_is_read_only_and_its_marks_show_before_their_release(student, assistant, at):
    at("2099-03-01 10:00")
    work = start_exam(student)
    save(student, work, answer=f"{work.variant.question.answer:.0f}")
    paper = f"{of(student)}exams/midterm/"
    assert "being sat now" in assistant.page(paper)
    at("2099-03-01 11:00")
    before = list(Work.objects.values()), list(Sitting.objects.values())
    page = assistant.page(paper)
    assert f'value="{work.variant.question.answer:.0f}"' in page
    assert page.count("<fieldset disabled>") == 3
    assert (list(Work.objects.values()), list(Sitting.objects.values())) == before
    assert not Attempt.objects.exists()
    assert "1 / 3" not in student.page("midterm")
    assert "Midterm 1 / 3" in text(assistant.page(of(student)))
    assert sorted(re.findall(r">(\d) / 1<", assistant.page(paper))) == ["0", "0", "1"]


def test_staff_see_submissions_the_editor_and_a_run_s_output(student, assistant, graded, drain):
    sent = graded(student, "trees/gini-function", GINI)
    work = student.work("trees/gini-function")
    student.press(f"/work/{work.pk}/send/", source=f"print(6 * 7, '<i>')\n{GINI}", _action="run")
    drain()
    save(student, work, source="def gini(<script>")
    page = assistant.page(f"{of(student)}work/{work.pk}/")
    assert f'href="/submissions/{sent["id"]}/"' in page
    assert "def gini(&lt;script&gt;" in page
    assert "42 &lt;i&gt;" in page

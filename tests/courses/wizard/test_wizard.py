import io
import re

import numpy as np
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from courses.authoring.drafts import draft_folder
from courses.models.wizard import WizardFile
from courses.publishing.check import check_course
from courses.spec.reading import read_course
from courses.tasks import TASKS
from exercises import queue
from grader.data.shipped import sklearn_table
from tests.cast import Person
from tests.courses.authoring.pages import HOME, publish_draft
from tests.courses.example import FILES, edited, example
from tests.courses.wizard.pages import START, visits
from tests.zips import zipped

pytestmark = pytest.mark.thorough

CUT = {"target": "grade", "use": "cut", "cut": 3}


@pytest.fixture
def errors(course, sandbox, monkeypatch):
    """What `foldwise check` holds against one exercise of the draft. Other seeds only ever warn."""
    monkeypatch.setattr("courses.publishing.checks.solutions.OTHER_SEEDS", 0)

    def errors(slug):
        draft = draft_folder(course)
        files = dict.fromkeys(FILES) | {
            path: draft.read(path)
            for path in draft.manifest
            if path.startswith((f"exercises/{slug}/", "datasets/"))
        }
        files["course.yaml"] = f"slug: c\ntitle: C\nassignments: [{{slug: a, title: A, exercises: [{slug}]}}]"
        report = check_course(example(files), sandbox, "foldwise")
        assert [each.slug for each in report.exercises] == [slug]
        return report.errors

    return errors


def test_a_messy_table_becomes_an_exercise_that_passes_check(upload, course, errors):
    table = visits().assign(
        ward=["north", "south", None] * 100,
        seen=pd.date_range("2024-01-01", periods=300).strftime("%d %B %Y"),
        smoker=[True, False] * 150,
        patient_id=range(500, 800),
    )
    table['the "nurse\'s" note'] = [f"came in on day {day} with a cough" for day in range(300)]
    table.loc[::17, "age"] = np.nan
    table.loc[:1, "grade"] = np.nan
    walk = upload(table)
    read = {column.name: (column.type, column.gaps) for column in walk.response.context["profile"].columns}
    assert (read["age"], read["ward"], read["seen"]) == (("number", 18), ("category", 100), ("date", 0))

    assert "7 models on 3 splits" in walk.choose(**CUT, way="time", by="seen").text
    walk.save(place="trees", accepts="both")
    source = read_course(draft_folder(course))
    data = source.exercises["visits"].definition.spec.data
    assert (data.positive_from, data.id, data.unlabelled) == (3, "patient_id", "skip")
    assert ("trees", "visits") in [(rules.slug, slug) for rules, slug, _ in source.uses()]
    assert not errors("visits")
    assert not WizardFile.objects.exists()


def test_a_table_is_shared_only_with_its_split_and_never_with_a_competition(upload, course):
    table = visits().assign(patient=np.arange(300) // 3)
    upload(table).choose(target="grade", use="quantity", way="group", by="patient", test=30).save()
    second = upload(table, "copy.csv").choose(**CUT, test=10)
    assert "Select a valid choice" in second.save(place="+competition").text
    second.save(audience="open")
    first, copy = (read_course(draft_folder(course)).exercises[s].definition.spec for s in ("visits", "copy"))
    assert copy.data.file == first.data.file
    assert copy.split == first.split and (copy.split.test, copy.split.group) == (0.3, "patient")


def test_a_new_exercise_never_inherits_the_work_on_a_removed_one(upload, publish, course):
    publish(edited("course.yaml", "slug: own-pace", "slug: irises"))
    gone = edited("course.yaml", "[irises, node-gini]", "[node-gini]")
    publish(gone | dict.fromkeys(path for path in FILES if path.startswith("exercises/irises/")))
    upload(visits()).choose(**CUT).save(title="Irises")
    rules = read_course(draft_folder(course)).spec.assignments[-1]
    assert (rules.slug, rules.exercises) == ("irises-2", ["irises-2"])


def test_rows_that_another_exercise_hides_are_refused(upload):
    walk = upload(sklearn_table("iris")).choose(target="target")
    assert "has some of the same rows" in walk.text


def test_a_large_table_is_sampled_and_can_be_a_competition(upload, instructor, course, errors, monkeypatch):
    monkeypatch.setattr("grader.trials.measuring.MOST_ROWS", 600)
    table = visits(5000).assign(grade=lambda rows: (rows["dose"] + rows["age"] > 2.8).astype(int))
    walk = upload(table).choose(target="grade")
    study = walk.response.context["study"]
    assert 600 < study.sampled <= 650 and sum(study.rows.values()) == 5000
    # The sample has extra rare rows, but accuracy is that of the whole table.
    assert study.values("guess", "accuracy") == pytest.approx([1 - table["grade"].mean()] * 3, abs=1e-3)
    assert {"sensitivity", "generalization_gap"} < set(study.metrics)
    walk.save(place="+competition", due="2030-05-01", audience="open", own_estimate_points="1")
    rules = read_course(draft_folder(course)).spec.assignments[-1]
    assert (rules.kind, rules.due.isoformat()) == ("competition", "2030-05-01T23:59:00")
    assert rules.public and rules.open_sign_up
    assert not errors("visits")
    again = SimpleUploadedFile("again.csv", table.to_csv(index=False).encode())
    assert instructor.client.post(START, {"file": again}).status_code == 409


def test_add_competition_leads_to_one_ranked_as_its_host_meant(
    upload, instructor, course, drain, monkeypatch
):
    monkeypatch.setattr("courses.publishing.checks.solutions.OTHER_SEEDS", 0)
    start = instructor.client.get(f"{HOME}new/competition/").url
    walk = upload(visits(), start=start).choose(target="grade", use="quantity")
    assert walk.goals()["place"] == "+competition"
    chosen = {"place": "+competition", "audience": "open", "due": "2099-05-01", "r2_points": "2,5"}
    assert "some points, or rank by another" in walk.save(**chosen, mae_points=0, ranking="mae").text
    # Goals so easy that the luck of the site's split cannot matter.
    walk.save(**chosen, rmse=1.25, r2=0.1, rmse_points=20, ranking="")
    assert "ranked by Root mean squared error" in instructor.page(walk.response.url)
    source = read_course(draft_folder(course))
    task = source.exercises["visits"].definition.spec
    assert [(each.metric, each.points) for each in task.criteria] == [("rmse", 20), ("r2", 2.5)]
    assert "predictions" in task.accepts and "file of your predictions" in task.prompt
    assert source.spec.assignments[-1].baselines == {"Starter": "starter.py"}
    assert 'value="2099-05-01T23:59" type="datetime-local"' in instructor.page(f"{HOME}assignments/visits/")
    assert "http://testserver/competitions/example/visits/" in publish_draft(instructor, drain)


def test_the_measure_that_is_chosen_ranks_the_board(upload, course):
    upload(visits()).choose(**CUT).save(place="+competition", ranking="auc", auc_points=1)
    criteria = read_course(draft_folder(course)).exercises["visits"].definition.spec.criteria
    assert [each.metric for each in criteria] == ["auc", "balanced_accuracy"]


def test_moving_a_threshold_shows_who_passes_and_cannot_outrun_the_solution(upload, course):
    walk = upload(visits()).choose(**CUT)

    def passes(**fields):
        reply = walk.client.post(f"{walk.home}goals/", walk.goals() | fields, headers={"HX-Request": "true"})
        return {model["label"]: (model["passes"], model["roles"]) for model in reply.context["models"]}

    assert passes()["Linear model"] == (3, ["Solution"])
    easy = passes(balanced_accuracy=0.51, auc=0.51)
    assert (easy["Shallow tree"], easy["Constant guess"]) == ((3, []), (0, ["Starter"]))
    assert passes(auc=1)["Linear model"][0] == 0
    assert "would miss full marks" in walk.save(auc=1, title="Kept").text
    assert 'value="Kept"' in walk.text
    assert "Correct the marked numbers" in walk.save(auc="high").text
    assert "changed in another window" in walk.save(turn=0).text
    assert "exercises/kept/exercise.yaml" not in draft_folder(course)


def test_a_leak_is_named_and_without_it_nothing_beats_the_baseline(upload):
    table = visits(120).assign(outcome=np.random.default_rng(5).choice(["ill", "well"], 120))
    walk = upload(table.assign(treated=table["outcome"].map({"ill": "yes", "well": "no"}), row=range(120)))
    walk.choose(target="outcome", id="", holdout=7)
    assert "<code>treated</code> gives the target away" in walk.text
    assert "<code>row</code> looks like an id" in walk.text
    assert "The holdout is too small" in walk.text
    walk.choose(target="outcome", id="", holdout=40).post("drop", column=["treated", "row"])
    assert "No model beats the baseline" in walk.text


def test_nothing_shown_depends_on_a_fixed_holdout(upload):
    """The holdout's labels are shuffled among its rows, which must not move a single dot."""
    table = visits().assign(part=["train"] * 160 + ["test"] * 70 + ["holdout"] * 70)
    shuffled = table.copy()
    shuffled.loc[270:, "grade"] = np.roll(table.loc[270:, "grade"], 1)
    pages = [upload(each).choose(**CUT, way="column", by="part").text for each in (table, shuffled)]
    first, second = (re.findall(r'<circle cx="([^"]+)"', page) for page in pages)
    assert first and first == second


def test_a_file_with_no_header_asks_for_names(upload):
    walk = upload(visits().to_csv(index=False, header=False).encode())
    assert "It has 3 columns" in walk.text
    assert "names 2 columns, but the table has 3" in walk.post("columns", names="a, b").text
    assert "Two columns are named" in walk.post("columns", names="a, b, a").text
    assert "300 rows and 3 columns" in walk.post("columns", names="dose\r\nage\r\ngrade").text


def test_a_workbook_is_read_and_its_text_stays_text(upload):
    table = visits(20).rename(columns={"age": "<b>age</b>"})
    pd.concat([table, table.head(3)]).to_excel(content := io.BytesIO(), index=False)
    walk = upload(content.getvalue(), "Visits.xlsx")
    assert "23 rows and 3 columns. 3 rows repeat another" in walk.text
    assert b"<b>age" not in walk.response.content


def test_what_cannot_be_read_or_split_names_the_cause(upload, monkeypatch):
    assert "is a PDF" in upload(b"%PDF-1.7", "visits.pdf").text
    walk = upload(visits())
    assert "runs from 0 to 4; got 9" in walk.choose(**CUT | {"cut": 9}).text
    assert "Choose the column to split by" in walk.choose(**CUT, way="time").text
    assert "is the target" in walk.choose(**CUT, drop=["grade"]).text
    monkeypatch.setattr("grader.tables.reading.MAX_BYTES", 100_000)
    assert "expands to more than the limit" in upload(zipped({"rows.csv": "0" * 200_000}), "rows.zip").text


def test_the_worker_shows_progress_and_forgets_a_task_that_was_changed(upload, sandbox):
    walk = upload(visits())
    walk.drain = lambda: queue.perform(queue.claim(), sandbox, TASKS)
    assert "Fitting 7 models on split 1 of 3" in walk.choose(**CUT).text
    job = queue.claim()
    walk.drain = lambda: queue.perform(job, sandbox, TASKS)
    assert "Waiting for a worker" in walk.choose(target="grade", use="quantity").text


def test_its_pages_bring_no_pandas_into_the_web_process(site):
    assert site.script("import sys, foldwise.urls; print('pandas' in sys.modules)") == "False\n"


def test_only_its_own_instructor_reaches_a_wizard(upload, course, assistant, student, outsider):
    walk, colleague = upload(visits()), Person("colleague", course, "instructor")
    steps = [walk.home + step for step in ("", "columns/", "task/", "goals/", "drop/", "discard/")]
    for person in (assistant, student, outsider, colleague):
        for url in steps + [START] * (person is not colleague):
            assert person.client.post(url).status_code == 404
    walk.post("discard")
    assert not WizardFile.objects.exists()


@pytest.mark.parametrize("keys", [{}, {"way": "time", "by": "day"}])
def test_generalization_is_offered_and_the_solution_states_its_estimate(upload, course, errors, keys):
    table = visits(500).assign(
        day=range(500), sex=["f", "m"] * 250, grade=lambda rows: (rows["grade"] > 2) * 1
    )
    walk = upload(table).choose(target="grade", id="", **keys)
    assert "in the worst group by sex" in walk.text
    [by_sex] = [name for key, name in walk.response.context["goals"].names.items() if key.endswith("=sex")]
    walk.save(own_estimate_points="2", **{f"{by_sex}_points": "1"})
    criteria = read_course(draft_folder(course)).exercises["visits"].definition.body["criteria"]
    assert criteria[-2].keys() == {"metric", "worst", "at_least", "points"}
    assert criteria[-1] == {"metric": "own_estimate", "points": 2}
    assert not errors("visits")
    assert "saved to the draft" in walk.client.get(f"{walk.home}goals/").text


def test_a_column_with_an_odd_cell_can_be_read_as_text(upload):
    walk = upload(visits().assign(ends=["open", *(f"2024-01-{10 + n % 20}" for n in range(299))]))
    assert "is not a date" in walk.text
    walk.post("columns", remedy="Read “ends” as text").choose(target="grade", drop=["ends"])
    assert walk.response.context["wizard"].data["types"] == {"ends": "text"}

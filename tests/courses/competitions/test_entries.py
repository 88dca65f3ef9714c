"""Prediction files as people save them, through the API."""

import pytest

from courses.publishing.commit import publish
from exercises.folders import on_disk
from tests.cast import Person
from tests.courses.competitions.example_competition import CUP, answers
from tests.zips import zipped

CLEAN = answers(0.8).reset_index(drop=True)


def text(table, **options):
    return table.to_csv(index=False, **options)


@pytest.mark.thorough
def test_untidy_files_score_as_the_clean_one(entrants, graded):
    student, _ = entrants(1, board="exact")
    forms = {
        "shuffled.csv": text(CLEAN.sample(frac=1, random_state=0)),
        "index.csv": CLEAN.to_csv(),
        "floats.csv": text(CLEAN.astype({"ill": float})),
        "capitals.csv": text(CLEAN.rename(columns=str.upper)),
        "bom.csv": "\ufeff" + text(CLEAN),
        "semicolons.csv": text(CLEAN, sep=";"),
        "mac.zip": zipped({"entry.csv": text(CLEAN), "__MACOSX/._entry.csv": b"\0\5\x16\7"}),
    }
    scores = {
        name: graded(student, CUP, content, name)["metrics"]["test"]["accuracy"]
        for name, content in forms.items()
    }
    assert scores == dict.fromkeys(forms, 0.8)


def test_faulty_files_are_invalid_with_the_cause_and_cost_nothing(entrants, graded):
    student, _ = entrants(1, attempts=1)
    first, is_first = CLEAN.id[0], CLEAN.index == 0
    for cause, content in [
        ("these look like probabilities", text(CLEAN.assign(ill=0.91))),
        (f"1 missing ({first})", text(CLEAN[1:])),
        (f"1 repeated ({first})", text(CLEAN) + f"{first},1\n"),
        ("1 unknown (9999)", text(CLEAN) + "9999,1\n"),
        (f"in 1 row (id {first})", text(CLEAN.assign(ill=CLEAN.ill.mask(is_first)))),
        (f"in 1 row (id {first})", text(CLEAN.assign(ill=CLEAN.ill.mask(is_first)), na_rep="NaN")),
    ]:
        result = graded(student, CUP, content, "entry.csv")
        assert result["verdict"] == "invalid"
        assert cause in result["message"]
    sample = student.api.get(f"/api{student.url(CUP)}files/sample.csv").content
    assert graded(student, CUP, sample, "sample.csv")["verdict"] == "graded"


@pytest.mark.django_db
def test_the_sample_courses_competition_works_as_it_stands(samples, sandbox, graded):
    student = Person("student", publish(on_disk(samples / "course"), sandbox))
    code = (samples / "course/exercises/screening-model/solution.py").read_text()
    first, again = (graded(student, "cup/screening-model", code) for _ in range(2))
    [entry] = student.api.get("/api/courses/sample/assignments/cup/leaderboard").json()["entries"]
    assert (entry["rank"], entry["score"], entry["mine"]) == (1, first["metrics"]["test"]["accuracy"], True)
    assert (again["provisional_score"], list(again["metrics"])) == (None, ["train"])

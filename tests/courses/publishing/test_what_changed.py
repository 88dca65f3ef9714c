"""Publishing costs what changed, and keeps the rest."""

import pytest

from courses.models import Exercise
from courses.publishing.commit import check_for_site
from exercises import variants
from exercises.preparing import Preparer
from tests.courses.example import edited, example

COUNT = "exercises/exam-count/exercise.yaml"


@pytest.fixture
def prepared(course, monkeypatch):
    """Return the slugs of the exercises that have been prepared."""
    slugs, prepare = [], Preparer.prepare

    def noting(self, source, *arguments):
        slugs.append(source.definition.slug)
        return prepare(self, source, *arguments)

    monkeypatch.setattr(Preparer, "prepare", noting)
    return slugs


def test_only_what_changed_is_prepared(sandbox, prepared):
    assert not check_for_site(example({"lessons/notes.txt": "Two\nlines"}), sandbox).report.errors
    assert prepared == []
    changes = edited("exercises/gini-function/solution.py", "def gini", "# Mended.\ndef gini")
    assert check_for_site(example(changes), sandbox).built.changed == prepared == ["gini-function"]


def test_stock_survives_a_mended_title_but_not_a_mended_generator(course, publish):
    def stock():
        return set(variants.stock(Exercise.objects.get(slug="exam-count").version_id).values_list("seed"))

    before, retitled = stock(), edited(COUNT, "title: ", "title: Mended ")
    publish(retitled)
    assert stock() == before != set()
    publish(retitled | edited("exercises/exam-count/generator.py", "100, 900", "1000, 9000"))
    assert stock() == set()

from itertools import count

import pytest

from courses.models import CourseData
from exercises.models import Blob
from exercises.submissions import stored_dataset
from grader.data.building import build_dataset
from grader.data.spec import DataSpec, SplitSpec

PATH = "exercises/irises/exercise.yaml"
SIMULATED = """kind: model
title: Anaemia
prompt: Find the cause ({1}).
data: {{generator: anaemia.causes, parameters: {{patients: {0}}}, target: cause}}
criteria: [{{metric: accuracy, at_least: 0.8}}]
"""


@pytest.mark.thorough
def test_a_published_course_keeps_its_rows_when_a_release_changes_their_generator(publish):
    editions = count()

    def published(patients):
        course = publish({PATH: SIMULATED.format(patients, next(editions))})
        return stored_dataset(course.exercises.get(slug="irises").definition.dataset)

    # The rows that an earlier release's generator made.
    table = published(200).table
    earlier = build_dataset(
        table.assign(mcv=table.mcv + 7), DataSpec(file="rows", target="cause"), SplitSpec(), 1
    )
    CourseData.objects.filter(key__startswith="generator:").update(blob_id=Blob.keep(earlier.pack()))
    assert published(200).pack() == earlier.pack()
    assert len(published(300).table) == 300

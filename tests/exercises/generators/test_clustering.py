import re

import numpy as np
import pytest
from scipy.cluster.vq import kmeans2

from exercises.generators import clustering
from tests.exercises.generators.harness import checks, table


@pytest.mark.thorough
@checks(clustering.k_means_step, {}, {"patients": 9})
def test_k_means_step(shown, patients=6):
    rows = np.array(table(shown.prompt)[1:])
    assert len(rows) == patients
    start = np.array(re.findall(r"at \((\d), (\d)\)", shown.prompt), float)
    centres, clusters = kmeans2(rows[:, 1:].astype(float), start, iter=1, minit="matrix")
    return [rows[clusters == 0, 0].tolist(), centres]

import re

import numpy as np

from exercises.generators import big_data
from tests.exercises.generators.harness import checks


@checks(big_data.map_and_reduce, {}, {"machines": 2})
def test_map_and_reduce(shown, machines=3):
    assert f"{machines} machines" in shown.prompt
    clinic = re.search(r"key \*(\w+)\*", shown.text)[1]
    waits = np.array(re.findall(rf"\({clinic},&nbsp;(\d+)\)", shown.prompt), int)
    return {"total": waits.sum(), "count": len(waits), "mean": waits.mean()}

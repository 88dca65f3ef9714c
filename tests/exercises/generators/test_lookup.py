import math
import re
import statistics

from exercises.generators import lookup
from tests.exercises.generators.harness import checks, numbers, table


@checks(lookup.prediction)
def test_prediction(shown):
    header, *rows = table(shown.prompt)
    patient = set(re.findall(r"\*\*([^*]+) = (\w+)\*\*", shown.prompt))
    assert len(patient) == 2
    votes = [row[-1] for row in rows if patient <= set(zip(header, row, strict=True))]
    (winner,) = statistics.multimode(votes)
    return [votes.count(shown.parts[0].prompt.split("*")[1]) / len(votes), winner]


@checks(lookup.rows_needed, distinct=0.65)
def test_rows_needed(shown):
    binary, levels, each = numbers(shown.prompt)[:3]
    return math.prod([2] * int(binary) + [levels, each])

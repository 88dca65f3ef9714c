import subprocess
import sys

import pytest
from pydantic import ValidationError

from grader.data.spec import DataSpec, SplitSpec
from grader.marking.criteria import Criterion


@pytest.mark.parametrize(
    ("schema", "given", "cause"),
    [
        (DataSpec, {"target": "y"}, "exactly one of"),
        (DataSpec, {"file": "a.csv", "sklearn": "iris"}, "got file and sklearn"),
        (DataSpec, {"file": "a/../../b.csv", "target": "y"}, "inside the course"),
        (DataSpec, {"sklearn": "iris", "parameters": {"rows": 5}}, "goes with `data.generator`"),
        (DataSpec, {"file": "a.csv", "target": "y", "drop": ["y"]}, "cannot also be"),
        (SplitSpec, {"test": 20}, "`split.test` must be between 0 and 1, got 20"),
        (SplitSpec, {"train": 0.8, "test": 0.2}, "leave rows for every part"),
        (SplitSpec, {"train": 0.5, "test": 0.2, "holdout": 0.2}, "got 0.9"),
        (SplitSpec, {"column": "part", "test": 0.2}, "got both"),
        (SplitSpec, {"group": "patient", "time": "day"}, "got group and time"),
        (Criterion, {"metric": "acuracy", "at_least": 0.9}, "one of accuracy"),
        (Criterion, {"metric": "accuracy", "at_least": 92}, "between 0 and 1, got 92"),
        (Criterion, {"metric": "rmse", "at_least": 3}, "takes `at_most`"),
        (Criterion, {"metric": "generalization_gap", "at_most": 0}, "above 0"),
    ],
)
def test_a_mistake_is_named(schema, given, cause):
    with pytest.raises(ValidationError, match=cause):
        schema(**given)


def test_unstated_shares_divide_what_is_left():
    assert SplitSpec().shares == (0.6, 0.2, 0.2)
    assert SplitSpec(train=0.5).shares == (0.5, 0.25, 0.25)


def test_the_key_names_the_rows_and_not_the_exercise():
    assert DataSpec(file="./d/a.csv", target="y").key == DataSpec(file="d/a.csv", target="z", drop=["y"]).key
    keys = {DataSpec(generator="heart", parameters={"rows": rows}, target="y").key for rows in (10, 20)}
    assert len(keys) == 2


def test_what_the_web_process_loads_stays_light():
    code = (
        "import sys, grader.data.spec, grader.marking.criteria; print({'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

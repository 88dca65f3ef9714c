import io

import numpy as np
import pandas as pd
import pytest

from grader.data.handouts import rows_to_predict, sample_predictions
from grader.marking.prediction_files import read_predictions
from grader.results import Unreadable
from tests.grader.cohorts import build, cohort, spec
from tests.zips import zipped

# The label can be told from a feature, so a file's answers can be checked against the problem's rows.
TABLE = cohort().assign(status=lambda table: (table["marker"] > 0.5).astype(int))
DATA = spec(positive=None)
DATASET = build(TABLE, DATA)
ROWS = pd.read_csv(io.BytesIO(rows_to_predict(DATASET, DATA)))
RIGHT = pd.DataFrame({"id": ROWS["id"], "status": (ROWS["marker"] > 0.5).astype(int)})


def read(file, scores="none", dataset=DATASET, data=DATA):
    file = file.to_csv(index=False) if isinstance(file, pd.DataFrame) else file
    return read_predictions(file.encode() if isinstance(file, str) else file, "p.csv", dataset, data, scores)


def assert_right(predictions, dataset=DATASET, data=DATA):
    problem = dataset.problem(data)
    assert list(predictions) == ["test", "holdout"]
    for part, each in predictions.items():
        assert [problem.labels[index] for index in each.values] == problem.targets[part].tolist()


SAVED = {
    "clean": RIGHT,
    "another order": RIGHT.sort_values("status").iloc[:, ::-1],
    "pandas index": RIGHT.to_csv(),
    "floats": RIGHT.astype(float),
    "booleans": RIGHT.astype({"status": bool}),
    "Excel": RIGHT.astype(float)
    .rename(columns=str.upper)
    .to_csv(index=False, sep=";", decimal=",")
    .encode("utf-8-sig"),
    "title and gaps": "My entry\n\n" + RIGHT.to_csv(index=False).replace("\n", "\n\n"),
    "another name": RIGHT.rename(columns={"status": "Prediction"}),
    "with the features": ROWS.assign(status=RIGHT["status"]),
    "zip": zipped({"p.csv": RIGHT.to_csv(index=False), "__MACOSX/._p.csv": "x"}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way):
    assert_right(read(SAVED[way]))


@pytest.mark.parametrize(
    ("ids", "changes"), [(TABLE["id"].map("{:07}".format), {}), (TABLE["id"], {"id": None, "drop": ["id"]})]
)
def test_padded_and_opaque_ids_survive_pandas(ids, changes):
    data = spec(positive=None, **changes)
    dataset = build(TABLE.assign(id=ids), data)
    rows = pd.read_csv(io.BytesIO(rows_to_predict(dataset, data)))
    assert_right(read(rows.assign(status=rows["marker"] > 0.5), "none", dataset, data), dataset, data)


def first_cell(column, value):
    file = RIGHT.astype(object)
    file.loc[0, column] = value
    return file


@pytest.mark.parametrize(
    ("file", "scores", "cause"),
    [
        (RIGHT.assign(status=0.91), "none", "these look like probabilities"),
        (RIGHT[7:], "none", rf"7 missing \({RIGHT['id'][0]}, "),
        (pd.concat([RIGHT, RIGHT[:2]]), "none", "2 repeated"),
        (first_cell("id", "x7"), "none", r"1 unknown \(x7\); 1 missing"),
        (first_cell("id", None), "none", r"id is empty in 1 of the rows \(row 2\)"),
        (first_cell("status", None), "none", rf"empty or NaN in 1 row \(id {RIGHT['id'][0]}\)"),
        (first_cell("status", "NaN"), "none", "empty or NaN in 1 row"),
        (first_cell("status", "ill"), "none", "classes are 1, 0, but `status` holds ill"),
        (RIGHT[["status"]], "none", "column named `id`"),
        (RIGHT.to_csv(index=False, header=False), "none", "no header"),
        (ROWS, "none", "column named `status`"),
        (RIGHT, "ranking", "Add `probability_1`"),
        (RIGHT[["id"]].assign(probability_0=0.3), "ranking", "Add `probability_1`"),
        (RIGHT.assign(probability=1.2), "probabilities", "not between 0 and 1 in 80 rows"),
        (RIGHT.assign(p_0=0.9, p_1=0.9), "probabilities", "do not add up to 1"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_faulty_file_is_refused_with_the_cause(file, scores, cause):
    with pytest.raises(Unreadable, match=cause):
        read(file, scores)


@pytest.mark.parametrize(
    "columns",
    [
        {"status": RIGHT["status"], "probability_1": ROWS["marker"]},
        {"status": ROWS["marker"]},
        {"Probability": ROWS["marker"]},
        {"0": 1 - ROWS["marker"], "1": ROWS["marker"]},
    ],
)
def test_probabilities_are_of_the_positive_class(columns):
    predictions = read(ROWS[["id"]].assign(**columns), "probabilities")
    assert_right(predictions)
    marker = DATASET.problem(DATA).features["holdout"]["marker"]
    np.testing.assert_allclose(predictions["holdout"].scores, np.column_stack([marker, 1 - marker]))


def test_quantities_are_read_with_decimal_commas():
    data = spec(target="weight", positive=None)
    file = TABLE.loc[TABLE["id"].isin(ROWS["id"]), ["id", "weight"]].to_csv(index=False, sep=";", decimal=",")
    np.testing.assert_allclose(read(file, data=data)["test"].values, DATASET.problem(data).targets["test"])


@pytest.mark.parametrize(
    "status", [[1, -1], ["yes", "no"], [True, False], ["None", "Mild", "Severe", "None"]]
)
def test_the_sample_file_is_accepted(status):
    dataset = build(TABLE.assign(status=status * (200 // len(status))), DATA)
    predictions = read(sample_predictions(dataset, DATA, "probabilities"), "probabilities", dataset)
    assert predictions["test"].scores.sum(axis=1) == pytest.approx(np.ones(40), abs=1e-5)

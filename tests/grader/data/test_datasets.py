import io
import json

import numpy as np
import pandas as pd
import pytest

from grader.data.datasets import DataSet
from grader.data.handouts import describe, rows_to_predict, sample_predictions
from grader.data.shipped import sklearn_table
from grader.data.spec import DataSpec
from grader.results import PARTS, Unreadable
from grader.tables.reading import read_table
from tests.grader.cohorts import SEED, build, cohort, spec


def test_each_class_is_split_by_the_shares():
    table = cohort()
    assert pd.crosstab(table["status"], build(table).parts).to_numpy().tolist() == [
        [36, 12, 12],
        [84, 28, 28],
    ]


def test_the_seed_and_not_the_order_of_the_file_decides():
    table = cohort()
    train_file = build(table).problem(spec()).train_file
    assert build(table[::-1]).problem(spec()).train_file == train_file
    assert build(table, seed=SEED + 2**100).problem(spec()).train_file != train_file


def test_duplicates_stay_together_though_their_ids_and_labels_differ():
    table = cohort()
    parts = build(pd.concat([table, table.assign(id=table["id"] + 500, status="well")])).parts
    assert (parts[:200] == parts[200:]).all()


def test_the_duplicate_wines_never_straddle(samples):
    table = read_table((samples / "datasets/winequality-red.csv").read_bytes(), "wine.csv")
    parts = build(table, DataSpec(file="wine.csv", target="quality")).parts
    assert table.duplicated().sum() == table.assign(part=parts).duplicated().sum() == 240


def test_a_group_stays_together_and_is_not_a_feature():
    table = cohort().assign(patient=np.arange(200) // 4)
    dataset = build(table, group="patient")
    assert (table.assign(part=dataset.parts).groupby("patient")["part"].nunique() == 1).all()
    assert "patient" not in dataset.problem(spec()).features["train"]


def test_a_split_by_time_trains_on_the_past_even_after_rows_are_added():
    table = cohort().assign(day=pd.date_range("2024-01-01", periods=200))
    dataset = build(table, time="day")
    assert dataset.parts.tolist() == [0] * 120 + [1] * 40 + [2] * 40
    more = cohort(3, seed=1).assign(day=pd.to_datetime(["2024-01-05", "2024-05-20", "2025-01-01"]))
    assert build(pd.concat([table, more]), previous=dataset, time="day").parts[200:].tolist() == [0, 1, 2]


def test_the_holdout_alone_has_no_category_or_gap():
    table = cohort().assign(note=[f"seen on visit {n}" for n in range(200)])
    table.loc[:9, "ward"] = list("abcdefghij")
    table.loc[10, "weight"] = np.nan
    for seed in range(8):
        parts = build(table, seed=seed).parts
        assert (parts[:11] != 2).all() and (parts == 2).sum() >= 32


def test_an_authors_split_with_a_category_in_the_holdout_alone_is_refused():
    table = cohort().assign(part=["train", "Test", "train", "holdout"] * 50)
    table.loc[3, "ward"] = "west"
    dataset = build(table, column="part")
    with pytest.raises(Unreadable, match="Only the holdout has 'west' in `ward`"):
        dataset.problem(spec())
    assert list(dataset.problem(spec(drop=["ward"])).features["test"]) == ["age", "weight", "marker"]


def awkward():
    return cohort().assign(
        whole=np.arange(200.0),
        smoker=[True, False] * 100,
        asked=[True, False, None, True] * 50,
        code=["007", "010"] * 100,
        disorder=pd.Categorical(["None", "Apnoea"] * 100),
        count=pd.array([1, None] * 100, "Int64"),
        day=pd.date_range("2024-01-01", periods=200),
    )


def test_features_are_what_a_student_reads_from_the_training_file():
    problem = DataSet.unpack(build(awkward()).pack()).problem(spec())
    downloaded = pd.read_csv(io.BytesIO(problem.train_file))
    pd.testing.assert_series_equal(problem.targets["train"], downloaded.pop("status"))
    pd.testing.assert_frame_equal(problem.features["train"], downloaded)
    assert "id" not in downloaded
    for part in PARTS:
        assert problem.features[part].dtypes.equals(downloaded.dtypes)


def test_a_data_set_is_stored_as_the_same_bytes():
    packed = build(awkward()).pack()
    assert packed == DataSet.unpack(packed).pack() == build(awkward(), previous=DataSet.unpack(packed)).pack()
    for damaged in (packed[:-9], b"something else"):
        with pytest.raises(Unreadable, match="stored data set"):
            DataSet.unpack(damaged)


def test_the_first_stored_format_still_opens():
    header = [
        {"split": {}, "texts": {"y": ["no", "yes"]}},
        [[name, "|i1", [size]] for name, size in (("parts", 2), ("tokens", 2), ("column:y", 2))]
        + [[name, "|i1", [0]] for name in ("retired parts", "retired tokens")],
    ]
    dataset = DataSet.unpack(f"foldwise data set 1\n{json.dumps(header)}\n\0\2\7\5\1\0".encode())
    assert (dataset.table["y"].tolist(), dataset.parts.tolist()) == (["yes", "no"], [0, 2])


def test_malignant_is_the_positive_class_of_the_bundled_tumours():
    data = DataSpec(sklearn="breast_cancer")
    problem = build(sklearn_table("breast_cancer"), data).problem(data)
    assert problem.labels == ("malignant", "benign") and "Wolberg" in data.credit
    assert sum((target == "malignant").sum() for target in problem.targets.values()) == 212


def test_exercises_with_other_targets_share_the_parts():
    dataset = build(cohort())
    wards, weights = (dataset.problem(spec(target=name, positive=None)) for name in ("Ward", "weight"))
    assert (wards.task, wards.labels, weights.task) == (
        "multiclass",
        ("east", "north", "south"),
        "regression",
    )
    assert wards.features["holdout"]["marker"].equals(weights.features["holdout"]["marker"])


@pytest.mark.parametrize(
    ("first_status", "changes", "cause"),
    [
        ("ill", {"target": "staus"}, "such as status"),
        ("ill", {"positive": "sick"}, "must be 'ill' or 'well', got 'sick'"),
        ("ill", {"positive": None}, "got nothing"),
        ("ill", {"positive": None, "task": "regression"}, "needs numbers"),
        ("wel", {}, "needs two classes"),
        ("wel", {"positive": None}, "'wel' in `status` has 1"),
        (None, {}, r"missing in 1 of the rows \(data row 1\)"),
    ],
)
def test_a_target_that_cannot_be_scored_is_refused(first_status, changes, cause):
    table, data = cohort(), spec(**changes)
    table.loc[0, "status"] = first_status
    with pytest.raises(Unreadable, match=cause):
        build(table, data).problem(data)


def test_unlabelled_rows_can_be_skipped():
    table, data = cohort(), spec(unlabelled="skip")
    table.loc[:9, "status"] = None
    assert sum(describe(build(table, data).problem(data))["rows"].values()) == 190


@pytest.mark.parametrize("data", [spec(), spec(id=None, drop=["id"])])
def test_nothing_published_depends_on_hidden_labels(data):
    def published(dataset):
        problem = dataset.problem(data)
        files = (
            rows_to_predict(dataset, data),
            sample_predictions(dataset, data, "ranking"),
            problem.train_file,
        )
        return files, json.dumps(describe(problem))

    table = cohort().assign(part=["train", "test", "train", "holdout"] * 50)
    flipped = table.copy()
    flipped.loc[1::2, "status"] = table["status"].map({"ill": "well", "well": "ill"})
    assert published(build(table, data, column="part")) == published(build(flipped, data, column="part"))


def test_rows_to_predict_do_not_show_their_part():
    table, data = cohort(), spec(id=None, drop=["id"])
    parts = build(table, data).parts
    rows = pd.read_csv(io.BytesIO(rows_to_predict(build(table, data), data)))
    assert list(rows) == ["id", "age", "weight", "marker", "ward"]
    order = rows["marker"].map(dict(zip(table["marker"], parts, strict=True)))
    assert sorted(order) == [1] * 40 + [2] * 40
    assert (order.diff() != 0).sum() > 25


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (lambda table: table["status"].rank(method="first"), "gives the target away"),
        (lambda table: table["id"].astype(str) + table["status"].str[0], "gives the target away"),
        (lambda table: table["id"] // 2, "gaps or repeats"),
    ],
)
def test_unsafe_ids_are_not_published(ids, cause):
    with pytest.raises(Unreadable, match=cause):
        rows_to_predict(build(cohort().assign(id=ids)), spec())


def test_a_row_that_many_groups_share_does_not_chain_them_into_one():
    table = cohort().drop(columns="id").assign(order=np.arange(200) // 2)
    table.iloc[:158:2, :4] = table.iloc[[0] * 79, :4].to_numpy()
    dataset = build(table, spec(id=None), group="order")
    assert np.bincount(dataset.parts) == pytest.approx([120, 40, 40], abs=6)
    assert pd.Series(dataset.parts).groupby(table.order).nunique().max() == 1


def test_a_lopsided_split_is_reported():
    table = cohort().assign(site=np.maximum(np.arange(200) // 4, 42))
    assert "The split is lopsided" in " ".join(build(table, group="site").notes)

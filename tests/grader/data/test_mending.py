import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.data.datasets import DataSet
from grader.results import Unreadable
from tests.grader.cohorts import build, cohort, spec


def relabel(table, rng):
    rows = rng.choice(table.index, 10, replace=False)
    table.loc[rows, "status"] = table.loc[rows, "status"].map({"ill": "well", "well": "ill"})
    return table


def correct(table, rng):
    table.loc[rng.choice(table.index, 10, replace=False), "marker"] += 0.000001
    return table


def add_rows(table, _):
    more = cohort(50, seed=1).set_axis(range(200, 250))
    return pd.concat(
        [table, more.assign(kg=more["weight"], site=more["ward"]).reindex(columns=table.columns)]
    )


MENDS = {
    "relabel": relabel,
    "correct": correct,
    "remove": lambda table, rng: table.sample(frac=0.8, random_state=rng).sort_index(),
    "reorder": lambda table, rng: table.sample(frac=1, random_state=rng).iloc[:, ::-1],
    "add rows": add_rows,
    "add a column": lambda table, rng: table.assign(height=rng.random(len(table))),
    "rename": lambda table, _: table.rename(columns={"weight": "kg", "ward": "site"}),
    "renumber": lambda table, _: table.assign(id=np.arange(len(table)) + 1000) if "id" in table else table,
}


@pytest.mark.thorough
@settings(max_examples=40)
@given(st.permutations(list(MENDS)), st.integers(1, 4), st.booleans(), st.booleans(), st.integers(0, 999))
def test_a_row_keeps_its_part_and_its_opaque_id(mends, count, has_id, at_once, seed):
    # The index follows each row, and the data set never sees it.
    table, data = (cohort(), spec()) if has_id else (cohort().drop(columns="id"), spec(id=None))
    first = dataset = build(table, data, seed=seed)
    for step, mend in enumerate(mends[:count], 1):
        table = MENDS[mend](table, np.random.default_rng(seed))
        if step == count or not at_once:
            dataset = build(table, data, DataSet.unpack(dataset.pack()), seed)
    old = table.index < 200
    assert (dataset.parts[old] == first.parts[table.index[old]]).all()
    assert (dataset.tokens[old] == first.tokens[table.index[old]]).all()


def test_removed_rows_come_back_to_their_parts():
    table = cohort()
    first = build(table)
    without = build(table[100:], previous=first)
    grown = build(pd.concat([table[100:], cohort(seed=1)]), previous=DataSet.unpack(without.pack()))
    assert (build(table, previous=DataSet.unpack(grown.pack())).parts == first.parts).all()


def test_new_rows_keep_the_shares():
    dataset = build(pd.concat([cohort(), cohort(seed=1)]), previous=build(cohort()))
    assert np.bincount(dataset.parts).tolist() == [240, 80, 80]
    assert dataset.notes == ("Rows that are new, or too changed to recognise: 200.",)


def test_even_with_no_history_one_corrected_label_moves_few_rows():
    table = cohort()
    before = build(table).parts
    table.loc[0, "status"] = {"ill": "well", "well": "ill"}[table.loc[0, "status"]]
    assert (build(table).parts != before).sum() <= 5


def test_a_holdout_row_given_a_new_category_stays_hidden():
    table = cohort()
    first = build(table)
    row = np.argmax(first.parts == 2)
    table.loc[row, "ward"] = "west"
    mended = build(table, previous=first)
    assert np.flatnonzero(mended.parts != first.parts).tolist() == [row] and mended.parts[row] == 1
    assert "Rows that moved between test and holdout: 1." in mended.notes


def test_other_shares_for_the_same_rows_are_refused():
    with pytest.raises(Unreadable, match=r"already split 0\.6 : 0\.2 : 0\.2"):
        build(cohort(), previous=build(cohort()), train=0.5)


def test_an_author_may_reveal_a_hidden_row_but_not_hide_a_training_row():
    table = cohort().assign(part=["train", "test", "train", "holdout"] * 50)
    first = build(table, column="part")
    table.loc[1, "part"] = "train"
    assert build(table, previous=first, column="part").notes == (
        "Hidden rows that are now training rows: 1.",
    )
    table.loc[0, "part"] = "holdout"
    with pytest.raises(Unreadable, match="must stay a training row"):
        build(table, previous=first, column="part")

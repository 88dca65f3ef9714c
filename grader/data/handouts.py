"""What students are given of a data set, besides its training rows."""

from typing import Any

import pandas as pd

from grader.data.datasets import DataSet
from grader.data.problems import Problem
from grader.data.spec import DataSpec
from grader.results import PARTS
from grader.tables.columns import to_csv, type_of

PREVIEW_ROWS = 8


def describe(problem: Problem) -> dict[str, Any]:
    """Facts for the student's page. All but the counts of rows come from the training rows."""
    features, target = problem.features["train"], problem.targets["train"]
    counts = target.value_counts()
    first = pd.concat([features.head(PREVIEW_ROWS), target.head(PREVIEW_ROWS)], axis=1)
    return {
        "task": problem.task,
        "target": problem.target,
        "labels": [str(label) for label in problem.labels],
        "rows": {part: len(problem.targets[part]) for part in PARTS},
        "columns": [
            {"name": name, "type": type_of(column), "missing": float(column.isna().mean())}
            for name, column in features.items()
        ],
        "balance": [
            {
                "label": str(label),
                "rows": int(counts.loc[label]),
                "share": float(counts.loc[label] / len(target)),
            }
            for label in problem.labels
        ],
        "preview": {
            "header": list(first.columns),
            "rows": [["" if pd.isna(cell) else str(cell) for cell in row] for row in first.itertuples(False)],
        },
    }


def rows_to_predict(dataset: DataSet, data: DataSpec) -> bytes:
    """The test and holdout rows' ids and features, shuffled together, as CSV."""
    problem, hidden = dataset.problem(data), dataset.hidden_rows(data)
    rows = pd.concat(
        problem.features[part].set_axis(positions) for part, positions in hidden.positions.items()
    )
    return to_csv(pd.concat([pd.Series(hidden.ids, name=hidden.id_name), rows.sort_index()], axis=1))


def sample_predictions(dataset: DataSet, data: DataSpec, scores: str = "none") -> bytes:
    """A prediction file that gives every row the training rows' commonest class, or their mean.

    Unless `scores` is "none", it has the columns of probabilities too.
    """
    problem, hidden = dataset.problem(data), dataset.hidden_rows(data)
    known = problem.targets["train"]
    columns = {
        hidden.id_name: hidden.ids,
        problem.target: known.mode()[0] if problem.labels else known.mean(),
    }
    if scores != "none":
        for label in problem.labels[:1] if problem.task == "binary" else problem.labels:
            columns[f"probability_{label}"] = round((known == label).mean(), 6)
    return to_csv(pd.DataFrame(columns))

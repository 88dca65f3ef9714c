"""What students are given of a data set, besides its training rows."""

from typing import Any

import numpy as np
import pandas as pd

from grader.data.arrays import thumbnail
from grader.data.datasets import DataSet
from grader.data.problems import Problem, join, take, to_npz
from grader.data.spec import DataSpec
from grader.data.timelines import columns_with_earlier_targets
from grader.results import PARTS, Unreadable
from grader.tables.columns import to_csv, type_of

PREVIEW_ROWS = 8
PREVIEW_PICTURES = 12


def downloads(dataset: DataSet, data: DataSpec, *, takes_files: bool, scores: str) -> dict[str, bytes]:
    """Return the files that students get, by name. `takes_files` is whether they may send predictions."""
    problem = dataset.problem(data)
    files = {problem.train_filename: problem.train_file}
    if takes_files:
        files[problem.train_filename.replace("train", "predict")] = rows_to_predict(dataset, data)
        files["sample.csv"] = sample_predictions(dataset, data, scores)
    return files


def describe(problem: Problem) -> dict[str, Any]:
    """Return facts for the student's page. All but the counts of rows come from what students are given."""
    features, target = problem.features["train"], problem.targets["train"]
    counts = target.value_counts()
    first = pd.concat([features.head(PREVIEW_ROWS), target.head(PREVIEW_ROWS)], axis=1)
    first = first if problem.supervised else features.head(PREVIEW_ROWS)
    facts: dict[str, Any] = {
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
    if not problem.supervised:
        facts |= {"unsupervised": True, "balance": []}
    if problem.task == "clustering":
        facts["labels"] = []
    if problem.arrays:
        facts |= {"columns": [], "preview": {}, "arrays": _describe_arrays(problem)}
    return facts


def _describe_arrays(problem: Problem) -> dict[str, Any]:
    arrays, target = problem.arrays["train"], problem.targets["train"]
    # Some of each class, unless the labels are hidden.
    turns = target.groupby(target).cumcount() if problem.labels and problem.supervised else target.index
    return {
        "shape": list(arrays.shape[1:]),
        "type": arrays.dtype.name,
        "pictures": [
            {"png": png, "label": str(target[row]) if problem.supervised else ""}
            for row in np.argsort(np.asarray(turns), kind="stable")[:PREVIEW_PICTURES]
            if (png := thumbnail(arrays[row]))
        ],
    }


def rows_to_predict(dataset: DataSet, data: DataSpec) -> bytes:
    """Return the test and holdout rows' ids and features, shuffled together, as CSV or, for arrays, .npz."""
    problem, hidden = dataset.problem(data), dataset.hidden_rows(data)
    require_targets_kept(problem)
    order = np.argsort(np.concatenate(list(hidden.positions.values())))
    rows = take(join([problem.inputs(part) for part in hidden.positions]), order)
    if isinstance(rows, np.ndarray):
        return to_npz(id=np.array(hidden.ids.tolist()), X=rows)
    return to_csv(pd.concat([pd.Series(hidden.ids, name=hidden.id_name), rows], axis=1))


def require_targets_kept(problem: Problem) -> None:
    """Refuse to publish the hidden rows if later ones hold the targets of earlier ones."""
    if columns := columns_with_earlier_targets(problem):
        raise Unreadable(
            f"With prediction files, every hidden row is published, and `{columns[0]}` in later rows "
            f"gives away `{problem.target}` in earlier ones. Add it to `data.drop`, or accept only code."
        )


def sample_predictions(dataset: DataSet, data: DataSpec, scores: str = "none") -> bytes:
    """Return a prediction file that gives every row the training rows' commonest class, or their mean.

    Unless `scores` is "none", it has the columns of probabilities too.
    """
    problem, hidden = dataset.problem(data), dataset.hidden_rows(data)
    known = problem.targets["train"]
    if problem.task == "clustering":
        return to_csv(pd.DataFrame({hidden.id_name: hidden.ids, "cluster": 0}))
    columns = {
        hidden.id_name: hidden.ids,
        problem.target: known.mode()[0] if problem.labels else known.mean(),
    }
    if scores != "none":
        for label in problem.labels[:1] if problem.task == "binary" else problem.labels:
            columns[f"probability_{label}"] = round((known == label).mean(), 6) if problem.supervised else 0.5
    return to_csv(pd.DataFrame(columns))

"""A student's file of predictions. Messages quote only the file and the published ids."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from grader.data.datasets import DataSet, HiddenRows
from grader.data.problems import Predictions, Problem
from grader.data.spec import DataSpec
from grader.inside.predictions import MOST_CLUSTERS
from grader.marking.scoring import Scores
from grader.results import Part, Unreadable
from grader.tables.cells import MISSING, label_key, name_key, read_column
from grader.tables.reading import open_table

ANSWER_NAMES = (
    "prediction",
    "predictions",
    "predicted",
    "pred",
    "y_pred",
    "label",
    "target",
    "class",
    "y",
    "cluster",
)
SCORE_NAMES = ("probability", "prob", "proba", "p", "score")
EXPECTED_NAME = "expected_score"
TRUTHS = {"true": "1", "false": "0", "1": "true", "0": "false"}


def read_predictions(
    content: bytes,
    filename: str,
    dataset: DataSet,
    data: DataSpec,
    scores: Scores,
    note: Callable[[str], object] = lambda text: None,
) -> dict[Part, Predictions]:
    """Return the test and holdout rows' predictions, in the order of `dataset.problem(data)`."""
    problem, hidden = dataset.problem(data), dataset.hidden_rows(data)
    sheet = open_table(content, filename, expect=(hidden.id_name, problem.target))
    names = [name for name in sheet.layout.names if name and not name.startswith("Unnamed: ")]
    id_name = _named(names, [hidden.id_name, "id"])
    if id_name is None:
        raise _no_column(hidden.id_name, names)
    names.remove(id_name)
    if sheet.has_index:
        note("The first column, which numbers the rows, was ignored. `to_csv(index=False)` leaves it out.")
    if expected_name := _named([name for name in names if name != problem.target], [EXPECTED_NAME]):
        names.remove(expected_name)
    score_names = _score_columns(names, problem) if scores != "none" else []
    others = [name for name in names if name not in score_names and name not in problem.features["train"]]
    answer_name = _named(names, [problem.target]) or _named(others, ANSWER_NAMES)
    if answer_name is None and len(others) == 1 and not score_names:
        answer_name = others[0]
    if answer_name is None and not score_names:
        raise _no_column(problem.target, [id_name, *names])

    table = sheet.raw(
        text_columns=[] if hidden.ids.dtype.kind in "if" else [id_name],
        category_columns=[answer_name]
        if answer_name and problem.labels and (score_names or scores == "none")
        else [],
    )
    order = _order(table[id_name], hidden)
    ids, decimal = table[id_name], sheet.layout.decimal
    if not problem.labels:
        values, given = _numbers(table[answer_name], ids, decimal), None
    elif problem.task == "clustering":
        values, given = _clusters(table[answer_name], ids), None
    elif scores == "none":
        values, given = _labels(table[answer_name], ids, problem), None
    else:
        if not score_names:
            _check_holds_scores(table[answer_name], problem)
            score_names, answer_name = [str(answer_name)], None
        columns = [_numbers(table[name], ids, decimal) for name in score_names]
        given = _scores(columns, ids, must_be_probabilities=scores == "probabilities" or not answer_name)
        values = _labels(table[answer_name], ids, problem) if answer_name else given.argmax(axis=1)
    rows = {part: order[positions] for part, positions in hidden.positions.items()}
    expected = _expected(table[expected_name], ids, decimal) if expected_name else None
    return {
        part: Predictions(
            values[each], None if given is None else given.take(each, axis=0), expected=expected
        )
        for part, each in rows.items()
    }


def _named(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    for name in wanted:
        same = [name] if name in names else [each for each in names if name_key(each) == name_key(name)]
        if len(same) > 1:
            raise Unreadable(f"Both `{same[0]}` and `{same[1]}` could be `{name}`. Keep one.")
        if same:
            return same[0]
    return None


def _no_column(name: str, names: Sequence[str]) -> Unreadable:
    return Unreadable(f"The file needs a column named `{name}`. Its header has: {_few(names)}.")


def _few(values: Sequence[object] | pd.Index | pd.Series) -> str:
    shown = list(values.iloc[:5] if isinstance(values, pd.Series) else values[:5])
    texts = [str(int(each) if isinstance(each, float) and each.is_integer() else each) for each in shown]
    return ", ".join(" ".join(text[:40].split()) for text in texts) + (", …" if len(values) > 5 else "")


def _refuse_any(wrong: np.ndarray, ids: pd.Series, problem: str) -> None:
    if wrong.any():
        count = int(wrong.sum())
        raise Unreadable(f"{problem} in {count:,} row{'s' * (count > 1)} (id {_few(ids[wrong])}).")


def _score_columns(names: Sequence[str], problem: Problem) -> list[str]:
    """Return a column for each class or, of two classes, for the positive one alone."""
    prefixes = ("", *SCORE_NAMES, problem.target)
    found = [
        _named(names, [f"{prefix}_{label}".lstrip("_") for prefix in prefixes]) for label in problem.labels
    ]
    if problem.task == "binary" and not all(found):
        # Another class's column alone is not taken for the positive one's.
        found = [found[0] or (None if found[1] else _named(names, SCORE_NAMES))]
    columns = [name for name in found if name and name != problem.target]
    return columns if len(set(columns)) == len(found) else []


def _check_holds_scores(column: pd.Series, problem: Problem) -> None:
    """Refuse a column that cannot stand in for a binary task's probabilities."""
    keys = {label_key(label) for label in problem.labels} - {"0", "1"}
    is_labels = any(label_key(each) in keys for each in column.head(100).unique())
    is_hard = column.dtype.kind in "ifb" and ((column == 0) | (column == 1)).all()
    is_other = (
        name_key(str(column.name)).endswith(name_key(str(problem.labels[1])))
        and column.name != problem.target
    )
    if problem.task != "binary" or is_labels or is_hard or is_other:
        labels = problem.labels[:1] if problem.task == "binary" else problem.labels
        wanted = _few([f"`probability_{label}`" for label in labels])
        raise Unreadable(f"This exercise is marked on probabilities. Add {wanted}, as in the sample file.")


def _order(ids: pd.Series, hidden: HiddenRows) -> np.ndarray:
    """Return each published row's position in the file."""
    if np.array_equal(ids.to_numpy(), hidden.ids.to_numpy()):
        return np.arange(len(ids))
    if ids.hasnans:
        raise Unreadable(
            f"The id is empty in {ids.isna().sum():,} of the rows (row {_few(ids.index[ids.isna()])})."
        )
    is_numbers = hidden.ids.dtype.kind in "if"
    if is_numbers and ids.dtype.kind not in "if":
        found = hidden.ids.get_indexer(pd.Index(pd.to_numeric(ids.astype(str).map(_digits), errors="coerce")))
    else:
        found = hidden.ids.get_indexer(pd.Index(ids))
    if not is_numbers and (unknown := found < 0).any():
        # Spreadsheets and pandas both turn 000123 into 123.
        loose = pd.Index([_loose_id(each) for each in hidden.ids.tolist()])
        if loose.is_unique:
            found[unknown] = loose.get_indexer(pd.Index([_loose_id(each) for each in ids[unknown].tolist()]))
    uses = np.bincount(found + 1, minlength=len(hidden.ids) + 1)[1:]
    if len(found) != len(uses) or (uses != 1).any():
        faults = {
            "unknown": ids[found < 0],
            "repeated": hidden.ids[uses > 1],
            "missing": hidden.ids[uses == 0],
        }
        told = [f"{len(each):,} {fault} ({_few(each)})" for fault, each in faults.items() if len(each)]
        raise Unreadable(
            f"The file needs each of the {len(uses):,} ids to predict, once. Ids: {'; '.join(told)}."
        )
    order = np.empty(len(found), np.int64)
    order[found] = np.arange(len(found))
    return order


def _digits(text: str) -> str:
    return label_key(text).replace(",", "").replace(" ", "")


def _loose_id(text: str) -> str:
    return label_key(text).lstrip("0")


def _labels(column: pd.Series, ids: pd.Series, problem: Problem) -> np.ndarray:
    known = {label_key(label): index for index, label in enumerate(problem.labels)}
    if set(known) in ({"0", "1"}, {"true", "false"}):
        known |= {TRUTHS[key]: index for key, index in known.items()}
    exact = {str(label): index for index, label in enumerate(problem.labels)}
    texts = [str(text).strip() for text in column.cat.categories.tolist()]
    numbers = pd.to_numeric(pd.Series(texts, dtype=object).str.replace(",", "."), errors="coerce").to_numpy(
        float
    )
    unknown, empty = -1, -2

    def position(text: str, number: float) -> int:
        key = label_key(number if number % 1 == 0 else text) if np.isfinite(number) else label_key(text)
        return exact.get(text, known.get(key, empty if text in MISSING else unknown))

    fractions = (numbers > 0) & (numbers < 1) & ~np.isin(texts, list(exact))
    if fractions.any():
        raise Unreadable(
            f"`{column.name}` holds {_few(np.array(texts, object)[fractions].tolist())}: these look like "
            f"probabilities. Give each row's predicted class: {_few(problem.labels)}."
        )
    positions = np.array([*map(position, texts, numbers.tolist()), empty])
    values = positions[column.cat.codes.to_numpy()]
    _refuse_any(values == empty, ids, f"`{column.name}` is empty or NaN")
    odd = [text for text, each in zip(texts, positions, strict=False) if each == unknown]
    _refuse_any(
        values == unknown,
        ids,
        f"The classes are {_few(problem.labels)}, but `{column.name}` holds {_few(odd)}",
    )
    return values


def _clusters(column: pd.Series, ids: pd.Series) -> np.ndarray:
    _refuse_any(column.isna().to_numpy(), ids, f"`{column.name}` is empty")
    values, distinct = pd.factorize(column)
    if len(distinct) > MOST_CLUSTERS:
        raise Unreadable(f"`{column.name}` names {len(distinct):,} clusters; the limit is {MOST_CLUSTERS:,}.")
    return values


def _expected(column: pd.Series, ids: pd.Series, decimal: str | None) -> float | None:
    stated = set(_numbers(column.dropna(), ids[column.notna()], decimal).tolist())
    if len(stated) > 1:
        raise Unreadable(f"`{column.name}` must hold one number, the same in each row that has one.")
    return stated.pop() if stated else None


def _numbers(column: pd.Series, ids: pd.Series, decimal: str | None) -> np.ndarray:
    if column.dtype.kind not in "iuf":
        is_percent = column.astype(str).str.strip().str.endswith("%").to_numpy(bool)
        column = read_column(column, decimal)
        numbers = pd.to_numeric(column, errors="coerce")
        _refuse_any((numbers.isna() & column.notna()).to_numpy(), ids, f"`{column.name}` is not a number")
        _refuse_any(is_percent, ids, f"`{column.name}` has a per cent sign, where a plain number is due,")
        column = numbers
    values = column.to_numpy(float)
    _refuse_any(~np.isfinite(values), ids, f"`{column.name}` is empty, NaN or infinite")
    return values


def _scores(columns: list[np.ndarray], ids: pd.Series, *, must_be_probabilities: bool) -> np.ndarray:
    if must_be_probabilities:
        outside = np.any([(column < 0) | (column > 1) for column in columns], axis=0)
        _refuse_any(outside, ids, "A probability is not between 0 and 1")
        if len(columns) > 1:
            _refuse_any(
                np.abs(np.sum(columns, axis=0) - 1) > 0.05, ids, "The probabilities do not add up to 1"
            )
    return np.column_stack(columns if len(columns) > 1 else [columns[0], 1 - columns[0]])

"""A course's data set: its rows, the part that each belongs to, and what students get to see of it."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from grader import packing
from grader.data import splits
from grader.data.mending import Inheritance, Ledger, give_tokens, inherit
from grader.data.problems import Problem
from grader.data.row_matching import hash_cells, hash_rows, keyed
from grader.data.spec import DataSpec, SplitSpec
from grader.data.splits import TRAIN, UNPLACED
from grader.data.targets import labels_of, target_of, task_of
from grader.results import PARTS, Part, Unreadable
from grader.tables.columns import Roles, as_students_read, plain_table, text_column, to_csv

PREVIEW_ROWS = 8


def sklearn_table(name: str) -> pd.DataFrame:
    """One of scikit-learn's bundled data sets, in its own units and with its classes by name."""
    from sklearn import datasets  # Large, and needed only while a course loads.

    if name == "diabetes":
        return datasets.load_diabetes(as_frame=True, scaled=False).frame
    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    return bunch.frame.assign(target=bunch.target_names[bunch.target])


@dataclass(frozen=True, eq=False)
class HiddenRows:
    """The test and holdout rows as they are published, mixed."""

    id_name: str
    ids: pd.Index
    # For each part, where its rows stand in `ids`, in the order of the problem's rows.
    positions: dict[Part, np.ndarray]


@dataclass(frozen=True, eq=False)
class DataSet:
    table: pd.DataFrame
    split: SplitSpec
    # For each row, its position in `PARTS`, and the random number that orders it and serves as its opaque id.
    parts: np.ndarray
    tokens: np.ndarray
    retired: Ledger
    # What the author should hear about this build. They are not stored.
    notes: tuple[str, ...] = ()
    _problems: dict[str, Problem] = field(default_factory=dict, repr=False)
    _hidden: dict[str, HiddenRows] = field(default_factory=dict, repr=False)

    def pack(self) -> bytes:
        arrays = {"parts": self.parts, "tokens": self.tokens}
        arrays |= {"retired parts": self.retired.parts, "retired tokens": self.retired.tokens}
        arrays |= {f"retired:{name}": cells for name, cells in self.retired.cells.items() if len(cells)}
        texts = {}
        for name, column in self.table.items():
            if column.dtype.kind in "if":
                arrays[f"column:{name}"] = column.to_numpy()
            else:
                arrays[f"column:{name}"], distinct = pd.factorize(column)
                texts[name] = distinct.tolist()
        return packing.pack(
            "data set", {"split": self.split.model_dump(exclude_none=True), "texts": texts}, arrays
        )

    @classmethod
    def unpack(cls, content: bytes) -> Self:
        facts, arrays = packing.unpack("data set", content)

        def under(prefix: str) -> dict[str, np.ndarray]:
            return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}

        texts = facts["texts"]
        columns = {
            name: text_column(cells, texts[name]) if name in texts else cells
            for name, cells in under("column:").items()
        }
        retired = Ledger(under("retired:"), arrays["retired parts"], arrays["retired tokens"])
        table = pd.DataFrame(columns, copy=False)
        return cls(table, SplitSpec(**facts["split"]), arrays["parts"], arrays["tokens"], retired)

    def problem(self, data: DataSpec) -> Problem:
        """One exercise's view of these rows. It is made once, so callers must not change it."""
        key = data.model_dump_json()
        if key not in self._problems:
            self._problems[key] = self._problem(data)
        return self._problems[key]

    def hidden_rows(self, data: DataSpec) -> HiddenRows:
        key = data.model_dump_json()
        if key not in self._hidden:
            self._hidden[key] = self._hidden_rows(data)
        return self._hidden[key]

    def _rows(self, roles: Roles, data: DataSpec) -> dict[Part, np.ndarray]:
        """Each part's positions in the table, shuffled."""
        labelled = self.table[roles.target].notna().to_numpy()
        if data.unlabelled == "refuse" and not labelled.all():
            rows = np.flatnonzero(~labelled) + 1
            raise Unreadable(
                f"The target `{roles.target}` is missing in {len(rows):,} of the rows (data row "
                f"{', '.join(map(str, rows[:5]))}). Fill it in, or set `data.unlabelled: skip`."
            )
        order = np.argsort(self.tokens)
        return {part: order[((self.parts == index) & labelled)[order]] for index, part in enumerate(PARTS)}

    def _problem(self, data: DataSpec) -> Problem:
        roles = Roles.of(self.table, data, self.split)
        rows = self._rows(roles, data)
        target = target_of(self.table[roles.target], data)
        task = task_of(target, data)
        targets = as_students_read(target, rows, is_target=True)
        labels = labels_of(targets, task, data)
        if self.split.column or self.split.time:
            self._check_holdout(roles)
        columns = {name: as_students_read(self.table[name], rows) for name in roles.features}
        features = {part: pd.DataFrame({name: columns[name][part] for name in columns}) for part in PARTS}
        train_csv = to_csv(pd.concat([features["train"], targets["train"]], axis=1))
        return Problem(task, roles.target, labels, features, targets, train_csv)

    def _check_holdout(self, roles: Roles) -> None:
        """A split that the author fixed cannot be put right by moving rows."""
        for name in roles.features:
            alone = splits.in_holdout_alone(splits.kinds_of_cell(self.table[name], coded=False), self.parts)
            if alone.any():
                value = self.table[name][alone].iloc[0]
                raise Unreadable(
                    f"Only the holdout has {'a gap' if pd.isna(value) else repr(value)} in `{name}`, so a "
                    "model could fail there unwarned. Change those rows or their part, or drop the column."
                )

    def _hidden_rows(self, data: DataSpec) -> HiddenRows:
        roles, problem = Roles.of(self.table, data, self.split), self.problem(data)
        rows = self._rows(roles, data)
        hidden = np.concatenate([rows["test"], rows["holdout"]])
        order = np.argsort(self.tokens[hidden])
        test, holdout = np.split(np.argsort(order), [len(rows["test"])])
        positions: dict[Part, np.ndarray] = {"test": test, "holdout": holdout}
        if roles.id is None:
            name = "id"
            while name in (column.casefold() for column in (*roles.features, roles.target)):
                name = f"row_{name}"
            return HiddenRows(name, pd.Index(self.tokens[hidden[order]]), positions)

        ids = self.table[roles.id]
        if ids.dtype.kind == "f" and (ids % 1 == 0).all():
            ids = ids.astype(np.int64)
        published = pd.Index(ids.take(hidden[order]))
        remedy = "Move it from `data.id` to `data.drop`, and rows will get opaque ids."
        if published.hasnans or not published.is_unique:
            raise Unreadable(
                f"A prediction file needs an id for each row, but `{roles.id}` has gaps or repeats. {remedy}"
            )
        if _foretells(ids.take(rows["train"]), problem.targets["train"], is_quantity=not problem.labels):
            raise Unreadable(
                f"`{roles.id}` gives the target away: similar ids have similar targets. {remedy}"
            )
        return HiddenRows(roles.id, published, positions)


def _hashes(table: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: hash_cells(table[name]) for name in table.columns}


def _foretells(ids: pd.Series, outcomes: pd.Series, *, is_quantity: bool) -> bool:
    """Whether rows with neighbouring ids, read from either end, have alike outcomes well beyond chance."""
    ids, outcomes = ids.head(20_000).reset_index(drop=True), outcomes.head(20_000)
    values = outcomes.rank().to_numpy()[:, None] if is_quantity else pd.get_dummies(outcomes).to_numpy(float)
    values = values - values.mean(axis=0)
    for keys in (ids, ids.astype(str).str[::-1]):
        ordered = values[keys.sort_values(kind="stable").index]
        likeness = (ordered[1:] * ordered[:-1]).sum() / max((ordered**2).sum(), 1e-9)
        if likeness > max(0.1, 4 / len(ids) ** 0.5):
            return True
    return False


def build_dataset(
    table: pd.DataFrame, data: DataSpec, split: SplitSpec, seed: int, previous: DataSet | None = None
) -> DataSet:
    """Splits a table. Rows that `previous` knows keep their part, however they have been mended."""
    table = plain_table(table)
    roles, cells = Roles.of(table, data, split), _hashes(table)
    past = Ledger.empty()
    if previous:
        _check_same_split(split, previous.split)
        past = Ledger(_hashes(previous.table), previous.parts, previous.tokens).then(previous.retired)
    before = inherit(cells, roles.features, roles.id, past)

    twins = hash_rows(cells, roles.features)
    keys = [name for name in (roles.id, roles.split if split.group else None) if name]
    units = splits.units_of([twins, *(cells[name] for name in keys)])
    if split.column and roles.split:
        parts = splits.by_column(table[roles.split])
    elif split.time and roles.split:
        parts = splits.by_time(before.parts, splits.units_of([twins]), table[roles.split], split.shares)
    else:
        target = target_of(table[roles.target], data)
        strata = splits.strata_of(target, regression=task_of(target, data) == "regression")
        lots = keyed(twins, seed, "split")
        parts = splits.by_shares(before.parts, units, strata, lots, split.shares)
        parts = splits.expose_rare_cells(parts, before.parts, units, lots, table[roles.features])
    _check_parts(parts, before, units)

    notes = _notes(parts, before, units, is_mended=previous is not None)
    is_hidden = parts != TRAIN
    if roles.id and _foretells(table[roles.id][is_hidden], pd.Series(parts[is_hidden]), is_quantity=False):
        notes.append(f"Published with a prediction file, `{roles.id}` would show which rows are the holdout.")
    tokens = give_tokens(before.tokens, twins + cells[roles.id] if roles.id else twins, seed)
    return DataSet(table, split, parts, tokens, before.retired, tuple(notes))


def _check_same_split(split: SplitSpec, former: SplitSpec) -> None:
    def way(spec: SplitSpec) -> str:
        shares = " : ".join(f"{share:g}" for share in spec.shares)
        return (
            "by a column"
            if spec.column
            else shares + " by group" * bool(spec.group) + " by time" * bool(spec.time)
        )

    if not split.column and way(split) != way(former):
        raise Unreadable(
            f"These rows are already split {way(former)}, and splitting them {way(split)} would move rows "
            "between training and hidden. Put `split` back, or say each row's part with `split.column`."
        )


def _check_parts(parts: np.ndarray, before: Inheritance, units: np.ndarray) -> None:
    if len(rows := np.flatnonzero(before.sure & (before.parts == TRAIN) & (parts != TRAIN)) + 1):
        raise Unreadable(
            f"Students may already have {len(rows):,} of the rows that `split.column` now hides (data row "
            f"{', '.join(map(str, rows[:5]))}). A training row must stay a training row."
        )
    for index, part in enumerate(PARTS):
        if not (parts == index).any():
            raise Unreadable(
                f"The split leaves no {part} rows. The data has {len(parts):,} rows, in "
                f"{len(np.unique(units)):,} sets once duplicates and groups are kept together."
            )


def _notes(parts: np.ndarray, before: Inheritance, units: np.ndarray, *, is_mended: bool) -> list[str]:
    is_old = before.parts != UNPLACED
    was_hidden = is_old & (before.parts != TRAIN)
    counts = {
        "Rows that are new, or too changed to recognise": (~is_old).sum() * is_mended,
        "Changed rows that took the part of the old row most like them": (is_old & ~before.sure).sum(),
        "Hidden rows that are now training rows": (was_hidden & (parts == TRAIN)).sum(),
        "Rows that moved between test and holdout": (
            was_hidden & (parts != TRAIN) & (parts != before.parts)
        ).sum(),
        "Hidden rows with the features, id or group of a training row": splits.straddling(parts, units),
    }
    return [f"{what}: {count:,}." for what, count in counts.items() if count]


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


def type_of(column: pd.Series) -> str:
    if column.dtype.kind in "iuf":
        return "number"
    return "date" if splits.is_dates(column) else "category" if splits.is_categories(column) else "text"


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

"""A course's data set: its rows, the part that each belongs to, and each exercise's view of them."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from grader import packing
from grader.data import ids, splits
from grader.data.mending import Ledger
from grader.data.problems import Problem
from grader.data.spec import DataSpec, SplitSpec
from grader.data.targets import labels_of, target_of, task_of
from grader.results import PARTS, Part, Unreadable
from grader.tables.cells import find_name
from grader.tables.columns import Roles, as_students_read, text_column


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
    # For rows that a course has published, the `DataSpec.key` that they were made for. It is not stored here.
    key: str = ""
    # For pictures and other arrays, one for each row of the table.
    arrays: np.ndarray | None = None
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
        facts: dict[str, object] = {"split": self.split.model_dump(exclude_none=True), "texts": texts}
        if self.arrays is not None:
            # As bytes, since packing changes the width of whole numbers.
            facts["arrays"] = [self.arrays.dtype.str, self.arrays.shape]
            arrays["arrays"] = self.arrays.ravel().view(np.uint8)
        return packing.pack("data set", facts, arrays)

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
        rows = None
        if "arrays" in facts:
            dtype, shape = facts["arrays"]
            rows = arrays["arrays"].view(dtype).reshape(shape)
        return cls(
            table, SplitSpec(**facts["split"]), arrays["parts"], arrays["tokens"], retired, arrays=rows
        )

    def problem(self, data: DataSpec) -> Problem:
        """Return one exercise's view of these rows. It is made once, so callers must not change it."""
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
        """Return each part's positions in the table, shuffled."""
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
        texts = [
            find_name(self.table, name, "data.types") for name in data.types if data.types[name] == "text"
        ]
        targets = as_students_read(target, rows, is_target=True, is_text=roles.target in texts)
        labels = labels_of(targets, task, data)
        if self.split.is_fixed:
            self._check_holdout(roles)
        columns = {
            name: as_students_read(self.table[name], rows, is_text=name in texts) for name in roles.features
        }
        withheld = self.table.drop(columns=[roles.target, *roles.features])

        def by_part(values: np.ndarray) -> dict[Part, np.ndarray]:
            return {part: values[rows[part]] for part in PARTS}

        ranks = by_part(pd.factorize(self.table[roles.split], sort=True)[0]) if roles.split else {}
        return Problem(
            task,
            roles.target,
            labels,
            {part: pd.DataFrame({name: columns[name][part] for name in columns}) for part in PARTS},
            targets,
            supervised=data.supervised,
            withheld={part: withheld.take(rows[part]).reset_index(drop=True) for part in PARTS},
            steps=ranks if self.split.time else {},
            groups=ranks if self.split.group else {},
            arrays={} if self.arrays is None else by_part(self.arrays),
            # The training rows' tokens are never published.
            secret=int(self.tokens[rows["train"]].sum()),
        )

    def _check_holdout(self, roles: Roles) -> None:
        """Refuse a fixed split in which only the holdout has some category or gap."""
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

        own = self.table[roles.id]
        if own.dtype.kind == "f" and (own % 1 == 0).all():
            own = own.astype(np.int64)
        published = own.take(hidden[order])
        ids.require_one_each(published)
        ids.require_target_kept(
            own.take(rows["train"]), problem.targets["train"], is_quantity=not problem.labels
        )
        # Ids cannot follow a split that is drawn at random, and add nothing to dates that are published.
        if self.split.is_fixed and roles.split not in roles.features:
            ids.require_parts_kept(published, pd.Series(self.parts[hidden[order]]))
        return HiddenRows(roles.id, pd.Index(published), positions)

"""What is worked out once for a version: expected values, split data and the files that students get."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from numpy import ndarray
from pandas import DataFrame

from exercises import given_files
from exercises.catalogue import catalogue
from exercises.context import GradingContext, for_exercise
from exercises.faults import Fault, InvalidCourse
from exercises.folders import Folder, digest
from exercises.kinds import Entry
from exercises.kinds.function import FunctionTask
from exercises.kinds.model import ModelTask
from exercises.kinds.notebook import sandboxes_of
from exercises.notebook_sources import blaming_notebook
from exercises.reading import Source, require_generator
from grader.data import handouts
from grader.data.arrays import read_arrays
from grader.data.building import build_dataset
from grader.data.datasets import DataSet
from grader.data.shipped import sklearn_table
from grader.marking.metrics import AUTHORED
from grader.marking.scoring import check_criteria, scores_needed
from grader.notebooks.handout import handout_notebook
from grader.notebooks.recording import record
from grader.results import Unreadable
from grader.runs.author_metrics import try_metric
from grader.runs.authors import generate
from grader.runs.functions import expected_values
from grader.sandbox import Sandbox
from grader.schema import Limits
from grader.tables.reading import read_data


@contextmanager
def blaming(source: Source, *location: str | int) -> Iterator[None]:
    """Turn what the grader cannot read into a fault at the key that asked for it."""
    try:
        yield
    except Unreadable as error:
        raise InvalidCourse(source.fault(location, error)) from None


def data_recipe(source: Source, folder: Folder) -> str:
    """Return a key that is equal for two exercises that start from the same table, by any name."""
    data = source.definition.spec.data
    origin = data.file or data.generator or data.sklearn
    return json.dumps([folder.manifest.get(origin, origin), data.parameters, data.sheet], sort_keys=True)


@dataclass(frozen=True)
class Rows:
    """A course's data set, as one exercise meets it."""

    split_seed: int
    simulation_seed: int
    # The split that students have already been given, if any.
    previous: Callable[[], DataSet | None] = lambda: None


@dataclass
class Preparer:
    folder: Folder
    sandbox: Sandbox
    # The content behind each digest that a prepared definition names.
    blobs: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.sandbox = self.sandbox.using(read=self.content)

    def content(self, key: str) -> bytes:
        return self.blobs[key] if key in self.blobs else self.folder.content(key)

    def keep(self, content: bytes) -> str:
        self.blobs[key := digest(content)] = content
        return key

    def split(self, source: Source, rows: Rows) -> DataSet:
        task: ModelTask = source.definition.spec
        previous = rows.previous()
        if previous and previous.key == task.data.key and task.data.generator in catalogue():
            # A release may change a built-in generator, and students already have these rows.
            table, arrays = previous.table, None
        else:
            with blaming(source, "data"):
                table, arrays = self._rows(source, rows.simulation_seed)
        with blaming(source, "split" if "split" in source.definition.body else "data"):
            dataset = build_dataset(table, task.data, task.split, rows.split_seed, previous)
        return replace(dataset, arrays=arrays)

    def prepare(
        self, source: Source, dataset: DataSet | None = None, dataset_digest: str = ""
    ) -> GradingContext:
        definition = source.definition
        if sum(len(self.content(key)) for key in definition.given.values()) > given_files.MAX_MB << 20:
            message = f"An exercise's files can be at most {given_files.MAX_MB} MB in all."
            raise InvalidCourse(source.fault(["files"], message))
        for path, key in (definition.given | definition.test_files).items():
            if self.content(key).startswith(given_files.LFS_POINTER):
                message = f"`{path}` is a Git LFS pointer, and not the file itself. Run `git lfs pull`."
                raise InvalidCourse(source.fault(["files"], message))
        if isinstance(definition.spec, FunctionTask):
            definition = definition.model_copy(update={"expected": self._expected(source)})
        if definition.notebook:
            definition = definition.model_copy(update=self._recorded(source))
        if dataset is not None:
            context = GradingContext(self.sandbox, definition, dataset)
            definition = definition.model_copy(
                update={"dataset": dataset_digest, **self._handouts(source, context)}
            )
        return GradingContext(self.sandbox, definition, dataset)

    def _rows(self, source: Source, seed: int) -> tuple[DataFrame, ndarray | None]:
        """Return the table and, for pictures and their like, each row's array."""
        data = source.definition.spec.data
        if data.sklearn:
            return sklearn_table(data.sklearn), None
        if data.generator:
            own = data.generator in self.folder
            require_generator(source, ["data", "generator"], data.generator, own)
            code = self.folder.text(data.generator) if own else None
            sandbox = for_exercise(self.sandbox, source.definition)
            [content] = generate(sandbox, data.generator, code, [seed], data.parameters, Limits())
            if not isinstance(content, bytes):
                raise Unreadable("A data generator must return a DataFrame.")
            return read_data(content, "generated.csv", data), None
        if data.file not in self.folder:
            raise InvalidCourse(
                source.fault(["data", "file"], f"There is no file `{data.file}` in the course's folder.")
            )
        content = self.folder.read(data.file)
        return read_arrays(content, data) or (read_data(content, data.file, data), None)

    def _expected(self, source: Source) -> list:
        definition, task = source.definition, source.definition.spec
        if "solution.py" not in definition.files:
            raise InvalidCourse(
                source.fault(["cases"], "Expected values come from `solution.py`, which is missing.")
            )
        try:
            entry = Entry(filename="solution.py", content=definition.files["solution.py"].encode())
            program = definition.kind.parse(task, entry)
            sandbox = for_exercise(self.sandbox, definition)
            return expected_values(sandbox, program, task.function, task.cases, task.limits)
        except Unreadable as error:
            raise InvalidCourse(Fault.traced(source.path("solution.py"), str(error))) from None

    def _recorded(self, source: Source) -> dict[str, object]:
        """Return a notebook with what its solution's run shows, and its handout."""
        definition, task = source.definition, source.definition.spec
        assert definition.notebook is not None
        sandboxes = sandboxes_of(GradingContext(self.sandbox, definition))
        with blaming_notebook(source.path(task.source)):
            notebook = record(
                sandboxes, definition.notebook, task.limits, definition.given | definition.test_files
            )
        return {"notebook": notebook, "downloads": {task.source: self.keep(handout_notebook(notebook))}}

    def _handouts(self, source: Source, context: GradingContext) -> dict[str, object]:
        task: ModelTask = source.definition.spec
        assert context.dataset is not None
        with blaming(source, "data"):
            takes_files, scores = "predictions" in task.accepts, scores_needed(task.criteria)
            files = handouts.downloads(context.dataset, task.data, takes_files=takes_files, scores=scores)
        with blaming(source, "criteria"):
            check_criteria(context.problem, task.criteria)
            if task.uses(AUTHORED):
                if AUTHORED not in source.definition.files:
                    raise Unreadable(f"There is no file `{AUTHORED}` in the exercise's folder.")
                try_metric(context.sandbox, source.definition.files[AUTHORED], context.problem, task.criteria)
        return {
            "downloads": {name: self.keep(content) for name, content in files.items()},
            "facts": handouts.describe(context.problem),
        }

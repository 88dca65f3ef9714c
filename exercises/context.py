"""What marking code needs at hand: the sandbox, and an exercise's hidden material."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from django.apps import apps

from exercises.catalogue import LIBRARY
from exercises.definitions import Definition
from grader.inside.seeding import SEED
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.data.datasets import DataSet
    from grader.data.problems import Problem


def new_sandbox(hidden: Iterable[Path] = (), slots: int = 1, confined: bool = True) -> Sandbox:
    """Return a sandbox that reads exercises' files from the site's database, until told otherwise."""
    sandbox = Sandbox(hidden=list(hidden), library=LIBRARY, slots=slots, confined=confined)
    # Looked up late, because commands that have no site make sandboxes too.
    return sandbox.using(read=lambda digest: apps.get_model("exercises", "Blob").read(digest))


def for_exercise(sandbox: Sandbox, definition: Definition) -> Sandbox:
    """Return the sandbox with the exercise's files, warm imports and forbidden modules."""
    forbid = getattr(definition.spec, "forbid", ())
    return sandbox.using(files=definition.given, imports=definition.imports, forbid=forbid)


class GradingContext:
    def __init__(self, sandbox: Sandbox, definition: Definition, dataset: "DataSet | None" = None) -> None:
        self.sandbox = for_exercise(sandbox, definition)
        self.definition = definition
        self.dataset = dataset

    @cached_property
    def problem(self) -> "Problem":
        assert self.dataset is not None
        return self.dataset.problem(self.definition.spec.data)

    @property
    def provenance(self) -> dict[str, str]:
        """What, beside the exercise's version, reproduces a run."""
        return {"data": self.definition.dataset, "seed": str(SEED), **self.sandbox.versions}

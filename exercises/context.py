"""What marking code needs at hand: the sandbox, and an exercise's hidden material."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from exercises.catalogue import LIBRARY
from grader.inside.seeding import SEED
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from exercises.definitions import Definition
    from grader.data.datasets import DataSet
    from grader.data.problems import Problem


def new_sandbox(hidden: Iterable[Path] = (), slots: int = 1, confined: bool = True) -> Sandbox:
    return Sandbox(hidden=list(hidden), library=LIBRARY, slots=slots, confined=confined)


@dataclass(frozen=True)
class GradingContext:
    sandbox: Sandbox
    definition: "Definition"
    dataset: "DataSet | None" = None

    @cached_property
    def problem(self) -> "Problem":
        assert self.dataset is not None
        return self.dataset.problem(self.definition.spec.data)

    @property
    def provenance(self) -> dict[str, str]:
        """What, beside the exercise's version, reproduces a run."""
        return {"data": self.definition.dataset, "seed": str(SEED), **self.sandbox.versions}

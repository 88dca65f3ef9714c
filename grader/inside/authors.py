"""Calls an author's generator, once for each seed."""

import copy
import json
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from grader.inside import failures, loading, seeding
from grader.results import Unreadable


def find(library: str, name: str) -> None:
    module_name, _, function = f"{library}.{name}".rpartition(".")
    try:
        module = import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise
        module = None
    if module is None or not callable(found := getattr(module, function, None)):
        raise Unreadable(f"There is no ready-made generator named `{name}`.")
    failures.shown.add(str(module.__file__))
    loading.function = found


def generate(seeds: Sequence[int], parameters: dict[str, Any]) -> bytes:
    """Return a line of JSON for each seed: {"csv": text} for a table, and otherwise {"value": ...}."""
    lines = []
    for seed in seeds:
        # A variant must not depend on which others were made with it.
        seeding.reseed()
        made = loading.function(np.random.default_rng(seed), **copy.deepcopy(parameters))
        reply = {"csv": made.to_csv(index=False)} if isinstance(made, pd.DataFrame) else {"value": made}
        lines.append(json.dumps(reply, default=_plain, allow_nan=False))
    return "\n".join(lines).encode()


def _plain(value: object) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=False)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise Unreadable(f"A generator should return a question or a DataFrame, not a {type(value).__name__}.")

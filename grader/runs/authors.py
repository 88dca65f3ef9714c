"""Runs authors' generators, of questions and of simulated data, in the sandbox."""

import json
from collections.abc import Sequence
from typing import Any

from grader.results import Unreadable
from grader.runs.programs import script
from grader.sandbox import Sandbox, Stopped, caps
from grader.sandbox.job import GARBLED, request
from grader.sandbox.libraries import imports_in
from grader.schema import Limits

MOST_BYTES = 256 * caps.MB


def generate(
    sandbox: Sandbox,
    name: str,
    source: str | None,
    seeds: Sequence[int],
    parameters: dict[str, Any],
    limits: Limits,
) -> list[Any]:
    """Return what the generator makes from each seed: a JSON value, or CSV bytes for a DataFrame.

    `name` is the file's name if there is a `source`, and otherwise "module.function" in the library.
    """
    if source is not None:
        sandbox = sandbox.using(imports={*sandbox.workspace.imports, *imports_in(source)})
        find = request("loading.load", script(name, source), "generate", False)
    else:
        find = request("authors.find", sandbox.library, name)
    with sandbox.generator_job(limits) as job:
        try:
            job.ask(find)
            reply = job.ask(request("authors.generate", list(seeds), parameters), most=MOST_BYTES)
        except Stopped as stopped:
            raise Unreadable(f"The generator {name} failed. {stopped.message}") from None
    try:
        made = [json.loads(line) for _, line in zip(seeds, reply.splitlines(), strict=True)]
        return [item["csv"].encode() if "csv" in item else item["value"] for item in made]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable(f"The generator {name} failed. {GARBLED}") from None

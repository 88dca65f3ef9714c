"""The built-in generators, listed from their source: only the sandbox imports them."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LIBRARY = "exercises.generators"


@dataclass(frozen=True)
class Generator:
    name: str
    summary: str
    # The return annotation, such as "Number" or "DataFrame".
    returns: str
    # Each parameter's annotation and default, as written.
    parameters: dict[str, tuple[str, str]]


@cache
def catalogue() -> dict[str, Generator]:
    generators = (
        _described(path.stem, node)
        for path in sorted((Path(__file__).parent / "generators").glob("[!_]*.py"))
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.FunctionDef)
        and not node.name.startswith("_")
        and [argument.arg for argument in node.args.args] == ["rng"]
    )
    return {generator.name: generator for generator in generators}


def _described(module: str, function: ast.FunctionDef) -> Generator:
    def written(node: ast.expr | None) -> str:
        return ast.unparse(node) if node else ""

    return Generator(
        name=f"{module}.{function.name}",
        summary=(ast.get_docstring(function) or "").partition("\n")[0],
        returns=written(function.returns).rpartition(".")[2],
        parameters={
            argument.arg: (written(argument.annotation), written(default))
            for argument, default in zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True)
        },
    )

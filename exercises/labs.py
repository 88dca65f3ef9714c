"""The library's labs, listed from their files: only the sandbox imports them."""

from pathlib import Path
from typing import Any

from grader.runs.authors import generate
from grader.sandbox import Sandbox
from grader.schema import Limits

LABS = sorted(
    path.stem.replace("_", "-") for path in (Path(__file__).parent / "generators" / "labs").glob("[!_]*.py")
)
# Every course gets the same patients, so that a lesson can say what its reader will see.
SEED = 2


def compute_lab(name: str, sandbox: Sandbox) -> dict[str, Any]:
    """Compute everything that the lab shows, for every position of its slider."""
    return generate(sandbox, f"labs.{name.replace('-', '_')}.generate", None, [SEED], {}, Limits())[0]

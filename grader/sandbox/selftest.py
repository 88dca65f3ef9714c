"""Proves each wall with a real child, against files made for the purpose, before any job is taken."""

import json
import re
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from grader.sandbox.errors import SandboxError, Stopped
from grader.sandbox.job import Job, request
from grader.sandbox.launcher import ForkServer
from grader.sandbox.wire import Access
from grader.schema import Limits


def prove(server: ForkServer, hidden: Sequence[Path]) -> None:
    with ExitStack() as stack:
        outside = stack.enter_context(tempfile.NamedTemporaryFile(prefix="foldwise-"))
        neighbour = stack.enter_context(tempfile.NamedTemporaryFile(dir=server.root))
        child = server.fork(Access.LIBRARIES, rehearse=False)
        stack.callback(child.discard)
        child.await_ready()
        folders = [str(folder) for folder in hidden if folder.is_dir()]
        job = Job(child, Limits(memory_mb=64), room=0)
        try:
            breaches = json.loads(job.ask(request("probe.breaches", outside.name, neighbour.name, folders)))
        except Stopped as stopped:
            raise SandboxError(f"The sandbox's self-test did not finish: {stopped.message}") from None
        if not re.search(r"^CapPrm:\s+0+$", Path(f"/proc/{child.pid}/status").read_text(), re.MULTILINE):
            breaches.append("keep its capabilities")
        if not any(Path(f"/proc/{child.pid}/fd").iterdir()):
            breaches.append("hide its open files")
    if breaches:
        raise SandboxError(f"The sandbox failed its self-test: code in it could {'; '.join(breaches)}.")

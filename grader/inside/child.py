"""A child's life: confine itself, say that it is ready, and answer requests until it is killed."""

import os
import pickle
import sys
import tempfile
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import NoReturn

from grader.inside import channel, failures, forbidding, seeding, shared_files, warmth
from grader.sandbox.wire import Access, Kind

Confine = Callable[[str, list[str], Access], None]


def main(server: int, line: int, output: int, confine: Confine | None, access: Access) -> NoReturn:
    try:
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.dup2(line, channel.DESCRIPTOR)
        requests = os.fdopen(channel.DESCRIPTOR, "rb")
        try:
            scratch, shared, forbid, rehearse = pickle.load(requests)
            os.umask(0o077)
            os.chdir(scratch)
            os.environ["HOME"] = tempfile.tempdir = scratch
            if confine:
                confine(scratch, shared, access)
            else:
                os.closerange(channel.DESCRIPTOR + 1, 1024)
            # A confined child dies with the server, unless the server died first.
            if os.getppid() != server:
                os._exit(1)
            if rehearse:
                warmth.rehearse()
            seeding.reseed()
            if shared:
                shared_files.copy_on_write(scratch)
            if forbid:
                forbidding.forbid(forbid, trusted=[*sys.path, *shared])
            sys.path.insert(0, scratch)
        except Exception:
            channel.send(Kind.FAILED, traceback.format_exc())
            raise
        channel.send(Kind.DONE)
        while requests.peek(1):
            try:
                task, arguments = pickle.load(requests)
                module, function = task.split(".")
                reply = getattr(import_module(f"grader.inside.{module}"), function)(*arguments)
            except BaseException as error:
                channel.send(Kind.FAILED, failures.report(error))
            else:
                channel.send(Kind.DONE, reply or b"")
    finally:
        os._exit(1)

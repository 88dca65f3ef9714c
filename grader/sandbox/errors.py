"""The two ways in which a job ends early: by our fault, or by its code's."""

from typing import Literal

Failure = Literal["invalid", "error", "timeout", "out_of_memory"]


class SandboxError(RuntimeError):
    """A fault of ours. It costs no attempt, so nothing that a student's code does may raise it."""


class Stopped(Exception):
    """The code failed, or passed a limit. Every field is fit to show to the person who sent it."""

    def __init__(self, verdict: Failure, message: str, exception: str = "") -> None:
        super().__init__(message)
        self.verdict = verdict
        self.message = message
        # The name of a built-in exception class, or empty.
        self.exception = exception

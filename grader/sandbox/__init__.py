"""Runs untrusted Python in confined children of a warm fork server. See docs/security.md."""

from grader.sandbox.errors import SandboxError, Stopped
from grader.sandbox.libraries import packages
from grader.sandbox.pool import Sandbox

__all__ = ["Sandbox", "SandboxError", "Stopped", "packages"]

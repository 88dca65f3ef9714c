"""Runs the code that students edit inside a lesson."""

from grader.results import Result
from grader.runs.programs import Program
from grader.sandbox import Sandbox, Stopped
from grader.sandbox.job import request
from grader.schema import Limits

SNIPPET_LIMITS = Limits(cpu_seconds=10)


def run_snippet(sandbox: Sandbox, program: Program, limits: Limits = SNIPPET_LIMITS) -> Result:
    with sandbox.job(limits, datasets=True) as job:
        try:
            job.ask(request("loading.run", program))
        except Stopped as stopped:
            return job.transcript.result(stopped.verdict, score=None, message=stopped.message)
        return job.transcript.result("graded", score=None)

"""Marks a function on its cases. Arguments go into the sandbox, and the comparing is done out here."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any

from pydantic import JsonValue

from grader.results import CaseResult, Result, Unreadable, Verdict
from grader.runs import values
from grader.runs.cases import Case
from grader.runs.programs import Program
from grader.sandbox import Sandbox, Stopped
from grader.sandbox.job import GARBLED, Job, request
from grader.sandbox.transcript import Transcript
from grader.schema import Limits

__all__ = ["Case", "expected_values", "mark_function"]


def expected_values(
    sandbox: Sandbox, program: Program, function: str, cases: Sequence[Case], limits: Limits
) -> list[JsonValue]:
    """Return what the author's solution returns for each case, or None where it is meant to raise."""
    expected: list[JsonValue] = []
    doing = ""
    with sandbox.job(limits, datasets=True) as job:
        try:
            job.ask(request("loading.load", program, function, False))
            for number, case in enumerate(cases, 1):
                doing = f" on case {number}, {case.call(function)}"
                expected.append(_expected_value(job, case))
        except Stopped as stopped:
            raise Unreadable(f"The solution failed{doing}. {stopped.message}") from None
    return expected


def mark_function(
    sandbox: Sandbox,
    program: Program,
    function: str,
    cases: Sequence[Case],
    expected: Sequence[JsonValue],
    *,
    points: float,
    comparison: values.Comparison,
    limits: Limits,
    hidden: bool,
) -> Result:
    """Run the cases, visible ones first. With `hidden=False`, only those run and there is no score."""
    chosen = [pair for pair in zip(cases, expected, strict=True) if hidden or pair[0].visible]
    chosen.sort(key=lambda pair: not pair[0].visible)
    with closing(_Runner(sandbox, program, function, limits, len(chosen))) as runner:
        try:
            runner.load()
        except Stopped as stopped:
            return runner.transcript.result(
                stopped.verdict, message=stopped.message, score=0.0 if hidden else None, max_score=points
            )
        outcomes = zip(chosen, runner.calls([case for case, _ in chosen]), strict=True)
        results = [_judge(function, case, value, outcome, comparison) for (case, value), outcome in outcomes]
    passed = sum(result.outcome == "passed" for result in results)
    verdict, message = _overall(results, passed, hidden)
    return runner.transcript.result(
        verdict,
        message=message,
        score=points * passed / max(len(results), 1) if hidden else None,
        max_score=points,
        cases=results,
        spends_attempt=hidden,
    )


def _expected_value(job: Job, case: Case) -> JsonValue:
    try:
        stored, value = _call(job, case)
    except Stopped as stopped:
        if case.expects(stopped.exception):
            return None
        raise
    if case.raises:
        raise Stopped("error", f"It should raise {case.raises}, but it returned {values.show(value)}.")
    return stored


def _call(job: Job, case: Case, seconds: float | None = None) -> tuple[JsonValue, Any]:
    """Return the function's value, both as it is stored and decoded."""
    reply = job.ask(request("functions.call", case.args, case.kwargs, case.visible), seconds=seconds)
    try:
        stored = json.loads(reply)
        return stored, values.decode(stored)
    except (ValueError, OverflowError, RecursionError):
        job.stop("error", GARBLED)


class _Runner:
    """Calls the function on one case after another, in a new child whenever a case takes its child down."""

    def __init__(self, sandbox: Sandbox, program: Program, function: str, limits: Limits, count: int) -> None:
        self.sandbox, self.limits = sandbox, limits
        self.loading = request("loading.load", program, function, True)
        # However many cases hang, each of the others gets this long.
        self.least = limits.cpu_seconds / (4 * max(count, 1))
        self.transcript = Transcript()
        self.spent = 0.0
        self.job: Job | None = None
        self.stack = ExitStack()

    def close(self) -> None:
        self.spent += self.job.cpu_seconds if self.job else 0
        self.job = None
        self.stack.close()

    @property
    def left(self) -> float:
        return self.limits.cpu_seconds - self.spent - (self.job.cpu_seconds if self.job else 0)

    def load(self, again: bool = False) -> Job:
        job = self.job = self.stack.enter_context(self.sandbox.job(self.limits, datasets=True))
        # The top level's output and notes were heard the first time.
        job.transcript = Transcript() if again else self.transcript
        job.ask(self.loading, seconds=max(self.left, self.least))
        job.transcript = self.transcript
        return job

    def calls(self, cases: Sequence[Case]) -> Iterator[Any]:
        """Yield each case's decoded value, or why it stopped. A case is sent after the last has ended."""
        for position, case in enumerate(cases):
            try:
                job = self.job or self.load(again=True)
            except Stopped as stopped:
                # This process has seen nothing hidden, but whether it ran at all depends on hidden cases.
                yield from [Stopped(stopped.verdict, "")] * (len(cases) - position)
                return
            if not case.visible:
                job.stop_listening()
            share = self.left if position == len(cases) - 1 else self.left / 2
            try:
                yield _call(job, case, max(share, self.least))[1]
            except Stopped as stopped:
                if not job.alive or stopped.verdict == "out_of_memory":
                    self.close()
                yield stopped


def _judge(
    function: str, case: Case, stored: JsonValue, outcome: Any, comparison: values.Comparison
) -> CaseResult:
    expected = values.decode(stored)
    if isinstance(outcome, Stopped) and case.expects(outcome.exception):
        result, detail = CaseResult(visible=case.visible, outcome="passed"), ""
    elif isinstance(outcome, Stopped):
        verdict = "failed" if outcome.verdict == "invalid" else outcome.verdict
        result = CaseResult(visible=case.visible, outcome=verdict, exception=outcome.exception)
        detail = outcome.message
    elif case.raises:
        result = CaseResult(visible=case.visible, outcome="failed")
        detail = f"{function} should raise {case.raises} here."
    else:
        detail = comparison.difference(expected, outcome)
        result = CaseResult(visible=case.visible, outcome="failed" if detail else "passed")
        if outcome is None and detail:
            detail = f"{function} returned None. Is its `return` missing?"
    if result.outcome != "passed":
        result.hint = case.hint
    if case.visible:
        result.call, result.expected, result.detail = case.call(function), case.expectation(stored), detail
        if not isinstance(outcome, Stopped):
            result.returned = values.show(outcome)
        elif result.outcome == "passed":
            result.returned = f"raises {outcome.exception}"
    return result


def _overall(results: list[CaseResult], passed: int, hidden: bool) -> tuple[Verdict, str]:
    if not results:
        return "graded", "The code loads. This exercise has no visible case to try it on."
    count = f"{passed} of {len(results)} {'' if hidden else 'visible '}case{'s' * (len(results) > 1)} passed."
    first = results[0]
    if any(result.outcome in ("passed", "failed") for result in results):
        return "graded", count
    # The function never returned, so the way in which it first failed is the verdict.
    return first.outcome, f"{count}\n{first.detail}".strip()  # type: ignore[return-value]

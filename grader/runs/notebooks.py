"""Grades a notebook in two sandboxes, passing messages between the student's cells and the checker's tests.

Nothing that the student's process sends is parsed here, except a failed cell's message.
"""

import json
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from grader.notebooks.homework import FOR_STUDENT, Homework, Outline, Question, Test
from grader.notebooks.submission import Step
from grader.results import Outcome
from grader.runs.programs import Cell
from grader.sandbox import Sandbox, SandboxError, Stopped, caps
from grader.sandbox.job import Job, request
from grader.sandbox.transcript import clean
from grader.schema import Limits

MOST_MESSAGE_BYTES = 260 * caps.MB
# A process that dies takes its variables with it, so the notebook is run again without the step at fault.
MOST_RESTARTS = 5
# How long code may take to notice that it has been interrupted.
GRACE_SECONDS = 1.0


@dataclass(frozen=True)
class Sandboxes:
    student: Sandbox
    # It may hold files that students do not get.
    checker: Sandbox


@dataclass(frozen=True)
class TestRun:
    outcome: Outcome
    # Of the test's points.
    share: float = 0
    detail: str = ""


@dataclass
class NotebookRun:
    """One run from top to bottom, with or without the hidden tests.

    Once a hidden test has begun, the student's process may know its arguments. From then on the run keeps
    no text: only each test's outcome.
    """

    sandboxes: Sandboxes
    homework: Homework
    steps: Sequence[Step]
    limits: Limits
    hidden: bool
    # For the instructor's solution, which may do anything with proxies and has no secrets from the tests.
    is_recording: bool = False
    is_trusted: bool = False

    # By the number of the test's cell.
    tests: dict[int, TestRun] = field(default_factory=dict)
    # What went wrong in each cell that failed, by its name.
    problems: dict[str, str] = field(default_factory=dict)
    # The tests and cells that came after the first hidden test.
    unheard: set[int | str] = field(default_factory=set)
    uses: dict[int, list[str]] = field(default_factory=dict)
    written_files: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._lost: set[int | str] = set()
        self._spent = 0.0
        self._is_listening = True

    def run(self) -> "NotebookRun":
        for _ in range(MOST_RESTARTS + 1):
            with ExitStack() as stack:
                if self._attempt(stack):
                    break
        for question in (step for step in self.steps if isinstance(step, Question)):
            for test in self._tests_of(question):
                self.tests.setdefault(
                    test.number, TestRun("error", detail="Grading stopped before this test.")
                )
        return self

    def _attempt(self, stack: ExitStack) -> bool:
        """Return False if a process was lost, and the run must begin again."""
        self._student = stack.enter_context(self.sandboxes.student.job(self.limits, datasets=True))
        self._checker = stack.enter_context(
            self.sandboxes.checker.job(self.limits, datasets=True, companion=True)
        )
        self._start()
        for step in self.steps:
            if self._used() > 2 * self.limits.cpu_seconds:
                break
            if not (self._run_cell(step) if isinstance(step, Cell) else self._run_question(step)):
                self._spent = self._used()
                return False
        return True

    def _start(self) -> None:
        seeding, recording = self.homework.seeding, self.homework.recording.model_copy(update={"uses": {}})
        self._outlines = dict(self.homework.outlines)
        try:
            self._student.ask(
                request("notebook.start_student", seeding, self.is_recording or bool(recording.written_files))
            )
            self._checker.ask(
                request("notebook.start_checker", seeding, recording, self.is_recording, self._mentioned)
            )
        except Stopped as stopped:
            raise SandboxError(f"A notebook's process did not start. {stopped.message}") from None

    @cached_property
    def _mentioned(self) -> frozenset[str]:
        """The names that a visible test sets for the student's cells too. Otter's tests run in a copy."""
        if self.homework.markup == "otter":
            return frozenset()
        sources = [step.source for step in self.steps if isinstance(step, Cell)]
        # A student could otherwise ask, by naming it, for what a test has read from a hidden file.
        if self.sandboxes.checker.workspace.files != self.sandboxes.student.workspace.files:
            sources = [
                part.solution or ""
                for part in self.homework.parts
                if part.role != "check" and part.type == "code"
            ]
        return frozenset(re.findall(r"\w+", "\n".join(sources)))

    def _used(self) -> float:
        return self._spent + self._student.cpu_seconds + self._checker.cpu_seconds

    def _allowance(self) -> float:
        """Return half of the time that is left, so that an endless loop leaves some for later steps."""
        return max((self.limits.cpu_seconds - self._used()) / 2, self.limits.cpu_seconds / 30)

    def _run_cell(self, cell: Cell) -> bool:
        if cell.name in self._lost:
            return True
        seconds = self._allowance()
        try:
            reply = self._student.ask(
                request("notebook.run_cell", cell, seconds), seconds=seconds + GRACE_SECONDS
            )
            problem = clean(reply, caps.MESSAGE_CHARACTERS).strip()
        except Stopped as stopped:
            problem = stopped.message
            self._lost.add(cell.name)
        if problem and self._is_listening:
            self.problems[cell.name] = problem
        elif problem and cell.name not in self.problems:
            self.unheard.add(cell.name)
        return cell.name not in self._lost

    def _tests_of(self, question: Question) -> list[Test]:
        if self.hidden:
            return question.tests
        return [
            test.model_copy(update={"code": test.visible_code, "hidden_lines": []})
            for test in question.tests
            if test.has_visible_part
        ]

    def _run_question(self, question: Question) -> bool:
        tests = [test for test in self._tests_of(question) if test.number not in self._lost]
        for position, test in enumerate(tests):
            if test.hidden_lines and not self.is_trusted:
                self._student.meet_hidden_data()
                self._is_listening = False
            try:
                result = self._run_test(test, None if position else self._outlines_up_to(question))
            except Stopped as stopped:
                outcome = "error" if stopped.verdict == "invalid" else stopped.verdict
                result = TestRun(outcome, detail=stopped.message)
                self._lost.add(test.number)
            if not self._is_listening and not self.tests.get(test.number, TestRun("passed")).detail:
                self.unheard.add(test.number)
                self.tests[test.number] = replace(result, detail="")
            elif self._is_listening:
                self.tests[test.number] = result
            if test.number in self._lost:
                return False
        return True

    def _outlines_up_to(self, question: Question) -> list[Outline]:
        names = list(self._outlines)
        due = names[: names.index(question.name) + 1] if question.name in names else []
        return [self._outlines.pop(name) for name in due]

    def _run_test(self, test: Test, outlines: list[Outline] | None) -> TestRun:
        key = test.number if self.hidden else -test.number
        uses = self.homework.recording.uses
        allowed = [] if self.is_recording else uses.get(key, uses.get(test.number, []))
        deadline = self._used() + self._allowance()

        def ask(job: Job, task: str, *arguments: Any) -> bytes:
            if (left := deadline - self._used()) < -GRACE_SECONDS:
                job.stop("timeout", "The code ran out of CPU time. Is there a loop that never ends?")
            timer = [max(left, 0.01)] if job is self._student else []
            message = request(f"notebook.{task}", *arguments, *timer)
            return job.ask(message, seconds=left + 2 * GRACE_SECONDS, most=MOST_MESSAGE_BYTES)

        reply = ask(self._checker, "run_test", test, allowed, outlines, self._is_listening)
        while reply.startswith(FOR_STUDENT):
            reply = ask(self._checker, "resume", ask(self._student, "serve", reply[1:]))
        result = json.loads(reply)
        if self.is_recording:
            self.uses[key], self.written_files = result["uses"], result["files"]
        return TestRun(result["outcome"], result["share"], clean(result["detail"], caps.MESSAGE_CHARACTERS))

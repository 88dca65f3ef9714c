"""Marks a student's notebook: runs it, and turns its tests' outcomes into a result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.notebooks.cells import NotebookCell
from grader.notebooks.homework import Homework, Question, Test
from grader.notebooks.submission import Step, share_of_handout, steps
from grader.results import QuestionResult, Result, TestResult, count_passed
from grader.runs.notebooks import NotebookRun, Sandboxes, TestRun
from grader.sandbox import caps
from grader.schema import Limits


def mark_notebook(
    sandboxes: Sandboxes,
    homework: Homework,
    cells: list[NotebookCell],
    limits: Limits,
    *,
    hidden: bool,
    withheld: bool = False,
) -> Result:
    """Run and mark a notebook. With `hidden=False`, only the visible tests run and there is no score.

    `withheld` says that the student will at first see only `Result.without_hidden_tests`.
    """
    ordered = steps(homework, cells)
    counted = shown = NotebookRun(sandboxes, homework, ordered, limits, hidden).run()
    # What is shown while the hidden tests are withheld must not depend on them at all.
    is_apart = withheld and hidden
    if rerun := ordered if is_apart else _steps_to_explain(counted):
        shown = NotebookRun(sandboxes, homework, rerun, limits, hidden=False).run()
    notes = [f"{name.capitalize()} failed.\n{problem}" for name, problem in shown.problems.items()]
    if not share_of_handout(homework, cells):
        notes.insert(
            0, "No cell of the handout is in this file, so every test ran at its end. Is it the right one?"
        )
    tested = [question for question in homework.questions if question.tests]
    questions = [_question(question, counted, shown) for question in tested]
    return Result(
        verdict="graded",
        score=round(sum(question.earned for question in questions), 6) if hidden else None,
        max_score=homework.tested_points,
        written_points=homework.points - homework.tested_points,
        message=count_passed(questions, "" if hidden else "visible "),
        notes=notes[: caps.NOTES],
        questions=questions,
        visible_questions=[_question(question, shown, shown) for question in tested] if is_apart else None,
        spends_attempt=hidden,
    )


def _steps_to_explain(run: NotebookRun) -> Sequence[Step]:
    """Return the steps to run again, with no hidden test, so that the student may hear what went wrong."""
    failed = {number for number, test in run.tests.items() if test.outcome != "passed"}

    def is_unexplained(step: Step) -> bool:
        if isinstance(step, Question):
            return any(test.number in failed & run.unheard and test.has_visible_part for test in step.tests)
        return bool(failed) and step.name in run.unheard

    ends = (position for position, step in enumerate(run.steps, 1) if is_unexplained(step))
    return run.steps[: max(ends, default=0)]


def _question(question: Question, counted: NotebookRun, shown: NotebookRun) -> QuestionResult:
    tests = [each for test in question.tests for each in _test_results(test, counted, shown)]
    earned = sum(test.earned for test in tests)
    is_whole = counted.hidden or not any(test.hidden_lines for test in question.tests)
    if question.all_or_nothing and not (is_whole and all(test.outcome == "passed" for test in tests)):
        earned = 0
    return QuestionResult(
        name=question.name,
        label=question.label,
        earned=round(earned, 6),
        points=0 if question.written else question.points,
        hidden_left_out=0 if counted.hidden else sum(bool(test.hidden_lines) for test in question.tests),
        tests=tests,
    )


def _test_results(test: Test, counted: NotebookRun, shown: NotebookRun) -> Iterator[TestResult]:
    """Yield a test's result. With hidden lines it has two: the visible part's, and the whole cell's."""
    if test.has_visible_part:
        whole = counted.tests[test.number]
        alone = shown.tests.get(test.number, whole)
        if not test.hidden_lines and (whole.outcome, whole.share) != (alone.outcome, alone.share):
            alone = replace(
                whole, detail="This test gives another result when the hidden tests are left out."
            )
        yield _result(test, alone, visible=True, points=0 if test.hidden_lines else test.points)
    if test.hidden_lines and counted.hidden:
        yield _result(test, counted.tests[test.number], visible=False, points=test.points)


def _result(test: Test, run: TestRun, visible: bool, points: float) -> TestResult:
    return TestResult(
        visible=visible,
        outcome=run.outcome,
        points=points,
        earned=points * run.share,
        detail=run.detail if visible else "",
        hint=test.hint if run.outcome != "passed" else "",
    )

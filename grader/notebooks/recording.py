"""Runs an instructor's solution once, to learn what its tests need from a student's notebook."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from grader.notebooks.homework import STAND_INS, WRITEFILE, Homework, Outline, Recording
from grader.notebooks.submission import solution_steps
from grader.results import Unreadable
from grader.runs.notebooks import NotebookRun, Sandboxes
from grader.sandbox import Stopped
from grader.sandbox.job import request
from grader.sandbox.libraries import importable, imports_in
from grader.schema import Limits

_MISSING_FILE = re.compile(r"^FileNotFoundError: (?:.*No such file or directory: (.*)|(.*))", re.M)
_MISSING_MODULE = re.compile(r"^ModuleNotFoundError: No module named '(\w+)'", re.M)


class InvalidNotebook(Unreadable):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def record(sandboxes: Sandboxes, homework: Homework, limits: Limits, files: Collection[str]) -> Homework:
    """Return the homework with its outlines and recording. `files` are the paths of all its files."""
    homework = _outlined(sandboxes, homework, limits, files)
    best = _record(sandboxes, homework, limits, shares_random=False)
    if problems := list(_missing(homework, best)):
        raise InvalidNotebook(problems)
    if _passes(best) < len(homework.tests) and "random" in homework.code:
        best = max(best, _record(sandboxes, homework, limits, shares_random=True), key=_passes)
    uses = dict(best.uses)
    if any(test.hidden_lines and test.has_visible_part and uses.get(test.number) for test in homework.tests):
        uses |= _record(sandboxes, best.homework, limits, best.homework.recording.shares_random, False).uses
    found = {"uses": {key: each for key, each in uses.items() if each}, "written_files": best.written_files}
    return homework.model_copy(update={"recording": best.homework.recording.model_copy(update=found)})


def _outlined(sandboxes: Sandboxes, homework: Homework, limits: Limits, files: Collection[str]) -> Homework:
    with sandboxes.student.job(limits, datasets=True) as job:
        try:
            found = json.loads(job.ask(request("notebook.outline", homework), most=64 << 20))
        except Stopped as stopped:
            raise Unreadable(f"The notebook's code could not be read. {stopped.message}") from None
    written = [found[2] for found in WRITEFILE.finditer(homework.code)]
    own = {part.removesuffix(".py") for path in (*files, *written) for part in path.split("/")}
    problems = found["errors"] + [
        (number, _no_package(name))
        for name, number in found["imports"].items()
        if name not in importable() and name not in own and name not in STAND_INS
    ]
    if problems:
        raise InvalidNotebook([f"{homework.name_of_cell(number)}: {problem}" for number, problem in problems])
    outlines = {name: Outline(**outline) for name, outline in found["outlines"].items()}
    if first := next(iter(outlines.values()), None):
        folders = _import_folders(imports_in(homework.code) - set(importable()), files)
        first.provided[:0] = [f"__import__('sys').path.append({folder!r})" for folder in folders]
    return homework.model_copy(update={"outlines": outlines})


def _import_folders(modules: Collection[str], files: Collection[str]) -> list[str]:
    """Return each subfolder that alone holds one of the modules, however the notebook put it on the path."""
    homes = defaultdict(set)
    for parts in (path.removesuffix(".py").split("/") for path in files if path.endswith(".py")):
        for depth, name in enumerate(parts):
            homes[name].add("/".join(parts[:depth]))
    return sorted({folder for name in modules if len(homes[name]) == 1 for folder in homes[name]} - {""})


def _record(
    sandboxes: Sandboxes, homework: Homework, limits: Limits, shares_random: bool, hidden: bool = True
) -> NotebookRun:
    homework = homework.model_copy(update={"recording": Recording(shares_random=shares_random)})
    steps = solution_steps(homework)
    return NotebookRun(sandboxes, homework, steps, limits, hidden, is_recording=True, is_trusted=True).run()


def _passes(run: NotebookRun) -> int:
    return sum(test.outcome == "passed" for test in run.tests.values())


def _missing(homework: Homework, run: NotebookRun) -> Iterator[str]:
    texts = {int(name.split()[1]): problem for name, problem in run.problems.items()}
    texts |= {number: test.detail for number, test in run.tests.items()}
    for number, text in sorted(texts.items()):
        if missing := _MISSING_MODULE.search(text):
            yield f"{homework.name_of_cell(number)}: {_no_package(missing[1])}"
        elif missing := _MISSING_FILE.search(text):
            what = f"there is no file {missing[1]}" if missing[1] else missing[2].rstrip(".")
            advice = "Import it with the notebook, or put it beside the notebook and list it in `files`."
            yield f"{homework.name_of_cell(number)}: {what}. {advice}"


def _no_package(name: str) -> str:
    return (
        f"the package `{name}` is not on this site. An operator can add it with FOLDWISE_PACKAGES. If it is "
        f"your own {name}.py, put it beside the notebook and list it in `files`."
    )

"""The wizard's jobs: reading the table, and then one short job for each split.

Modules that import pandas are imported inside the functions, so that the web process avoids it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

from courses.models.wizard import Wizard, WizardFile
from courses.wizard.placement import Placement
from exercises import queue
from exercises.models import Job
from exercises.submissions import stored_dataset
from grader.data.spec import DataSpec, SplitSpec
from grader.results import Unreadable
from grader.sandbox import Sandbox
from grader.trials.findings import Study

if TYPE_CHECKING:
    from pandas import DataFrame

    from grader.data.datasets import DataSet

READ, PLAN, TRY = "wizard-read", "wizard-plan", "wizard-try"
# How much of the bar goes to the steps before the first split.
PLANNING = 15


@dataclass
class Outcome:
    changes: dict[str, Any] = field(default_factory=dict)
    sample: bytes = b""
    then: str = ""


def enqueue(task: str, wizard: Wizard) -> None:
    priority = Job.Priority.LIVE if task == READ else Job.Priority.BACKGROUND
    owner = f"wizard:{wizard.author_id}"
    queue.enqueue(task, f"{wizard.pk}:{wizard.turn}", owner, priority, pk=wizard.pk, turn=wizard.turn)


def _report(wizard: Wizard, doing: str, percent: float) -> None:
    if (doing, int(percent)) != (wizard.doing, wizard.percent):
        wizard.doing, wizard.percent = doing, int(percent)
        Wizard.objects.filter(pk=wizard.pk, turn=wizard.turn).update(doing=doing, percent=wizard.percent)


def _table(wizard: Wizard, span: int) -> "DataFrame":
    from grader.tables.columns import plain_table
    from grader.tables.reading import open_table

    _report(wizard, "Opening the file", 0.1 * span)
    content = WizardFile.read(wizard, WizardFile.Role.UPLOAD)
    sheet = open_table(content, wizard.filename, columns=wizard.columns, sheet=wizard.reading.get("sheet"))
    lines = sheet.body.count(b"\n") + 1
    _report(wizard, f"Reading {lines:,} lines", 0.4 * span)
    return plain_table(sheet.values(wizard.reading.get("types")))


def _read(wizard: Wizard, sandbox: Sandbox) -> Outcome:
    from grader.tables.cells import OddColumn
    from grader.tables.layout import NoHeader
    from grader.tables.workbooks import SeveralSheets
    from grader.trials.profiling import profile

    try:
        table = _table(wizard, 70)
    except NoHeader as error:
        return Outcome({"first_rows": [[cell[:60] for cell in row] for row in error.rows]})
    except SeveralSheets as error:
        remedies = {f"Read “{name}”": {"sheet": name} for name in error.names[:50]}
        return Outcome({"fault": "The workbook has several tables.", "remedies": remedies})
    except OddColumn as error:
        as_text = wizard.reading | {"types": wizard.reading.get("types", {}) | {error.column: "text"}}
        return Outcome({"fault": error.cause, "remedies": {f"Read “{error.column}” as text": as_text}})
    found = profile(table, lambda share: _report(wizard, "Looking at each column", 70 + 30 * share))
    return Outcome({"profile": found.model_dump()})


def _plan(wizard: Wizard, sandbox: Sandbox) -> Outcome:
    from courses.publishing.build import FIXED_SECRET, seed_for
    from grader.data.building import build_dataset
    from grader.trials.measuring import begin

    data, table = DataSpec(**wizard.data), _table(wizard, 4)
    _report(wizard, "Splitting the rows", 4)
    dataset = build_dataset(
        table, data, SplitSpec(**wizard.split), seed_for(FIXED_SECRET, data.key, b"split")
    )
    _check_overlaps(wizard, dataset)
    study, sample = begin(
        sandbox, dataset, data, lambda share: _report(wizard, "Running each model once", 6 + 9 * share)
    )
    return _next_step(study, sample.pack())


def _check_overlaps(wizard: Wizard, dataset: "DataSet") -> None:
    """Refuse rows that one exercise hides and another hands out, now rather than at publication."""
    from grader.data.overlaps import Fingerprints

    placement, ours = Placement(wizard), Fingerprints(dataset)
    apart = placement.exercises - {definition.slug for definition in placement.sharers}
    published = wizard.course.exercises.filter(retired=False, data__isnull=False)
    for key, title in {
        each.definition.dataset: each.title for each in published if each.slug in apart
    }.items():
        theirs = Fingerprints(stored_dataset(key))
        if ours.given_away_by(theirs) or theirs.given_away_by(ours):
            raise Unreadable(
                f"“{title}” has some of the same rows, so each exercise would hand out labels that the other "
                "hides. Upload the very file that it uses, to share its split, or remove it from the course."
            )


def _try(wizard: Wizard, sandbox: Sandbox) -> Outcome:
    from grader.data.datasets import DataSet
    from grader.trials.measuring import with_another_trial

    sample = DataSet.unpack(WizardFile.read(wizard, WizardFile.Role.SAMPLE))
    return _next_step(with_another_trial(sandbox, Study(**wizard.study), sample, DataSpec(**wizard.data)))


def _next_step(study: Study, sample: bytes = b"") -> Outcome:
    done = len(study.trials)
    changes: dict[str, Any] = {"study": study.model_dump()}
    if done == study.planned:
        return Outcome(changes)
    changes["doing"] = f"Fitting {len(study.models)} models on split {done + 1} of {study.planned}"
    changes["percent"] = PLANNING + (100 - PLANNING) * done // study.planned
    return Outcome(changes, sample, TRY)


def _current(job: Job) -> QuerySet[Wizard]:
    """Return the job's wizard, or nothing if it is gone or its instructor has since changed their choices."""
    return Wizard.objects.filter(**job.arguments)


def _task(work: Callable[[Wizard, Sandbox], Outcome]) -> queue.Task:
    def run(job: Job, sandbox: Sandbox) -> queue.Commit:
        if not (wizard := _current(job).first()):
            return queue.nothing
        try:
            outcome = work(wizard, sandbox)
        except Unreadable as error:
            outcome = Outcome({"fault": str(error).replace("\0", "")})

        def commit() -> None:
            if not _current(job).update(**{"doing": ""} | outcome.changes):
                return
            if outcome.sample:
                wizard.files.update_or_create(
                    role=WizardFile.Role.SAMPLE, defaults={"content": outcome.sample}
                )
            if outcome.then:
                enqueue(outcome.then, wizard)

        return commit

    fault = "The worker could not finish this. Try again, or ask whoever runs the site to look at its log."
    return queue.Task(run, lambda job: _current(job).update(doing="", fault=fault))


TASKS = {READ: _task(_read), PLAN: _task(_plan), TRY: _task(_try)}

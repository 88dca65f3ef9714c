"""Runs the standard models in the sandbox, on splits that are no site's."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from grader.data.building import build_dataset
from grader.data.datasets import DataSet
from grader.data.giveaways import giveaways
from grader.data.handouts import require_targets_kept
from grader.data.problems import Problem
from grader.data.spec import DataSpec
from grader.data.splits import HOLDOUT, TEST, TRAIN
from grader.data.targets import target_of
from grader.marking.criteria import Criterion
from grader.marking.groups import MOST_GROUPS, check_groups
from grader.marking.metrics import GAP, METRICS, metric_of
from grader.marking.outcomes import Outcomes
from grader.marking.resolution import resolution
from grader.marking.scoring import outcomes_of, score
from grader.results import PARTS, Unreadable
from grader.runs.programs import script
from grader.runs.training import Wanted, run_model
from grader.sandbox import Sandbox
from grader.schema import Limits
from grader.tables.columns import Roles, type_of
from grader.trials.findings import Score, Study, Trial
from grader.trials.standard_models import MODELS, Cap, program
from grader.trials.thresholds import criterion_of

MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 8000, 600, 250_000
MOST_TRIALS, FEWEST_TRIALS, CELLS_IN_ALL_TRIALS = 20, 8, 1_200_000
# What a column costs a model, in columns of numbers.
WEIGHTS = {"number": 1, "date": 2, "category": 4, "text": 20}
OFFERED = {
    "binary": ["balanced_accuracy", "auc", "accuracy", "sensitivity", "specificity", "f1"],
    "multiclass": ["balanced_accuracy", "accuracy", "sensitivity", "auc", "f1"],
    "regression": ["r2", "mae", "rmse"],
}
# These change with the classes' shares, so they are measured on rows that are repeated to the table's shares.
BY_PREVALENCE, REPEATED_ROWS = ("accuracy", "f1"), 50_000
MOST_GROUPINGS = 4
_PEOPLE = re.compile(r"sex|gender|ethnic|race|hospital|site", re.IGNORECASE)


def begin(
    sandbox: Sandbox, dataset: DataSet, data: DataSpec, progress: Callable[[float], object]
) -> tuple[Study, DataSet]:
    """Return a study with no trials yet, and its rows. `dataset` is split as `check` splits it."""
    problem, is_fixed = dataset.problem(data), dataset.split.is_fixed
    types = {str(name): type_of(column) for name, column in problem.features["train"].items()}
    width = sum(WEIGHTS[kind] for kind in types.values())
    most = int(np.clip(MOST_CELLS // width, FEWEST_ROWS, MOST_ROWS))
    cap = Cap(most, most // (6 * len(problem.labels)) if problem.labels else 0)
    rows, is_sampled = _sample(dataset, data, cap, is_fixed)
    sample = _taken(dataset, rows, dataset.parts[rows])

    share = float(np.mean(sample.parts == TRAIN))
    training = Cap(round(cap.rows * share), round(cap.of_a_class * share)) if is_sampled else None
    programs = {
        name: program(model, types, not problem.labels, training)
        for name, model in MODELS.items()
        # Too slow to predict a large table.
        if not (is_sampled and name == "neighbours")
    }
    cells = len(dataset.table) * width
    limits = Limits(
        cpu_seconds=min(600, 30 + cells // 1_000_000 * 10),
        memory_mb=min(16384, 1024 + cells // 5_000_000 * 256),
    )
    by_group = "balanced_accuracy" if problem.labels else "mae"
    metrics = [
        *OFFERED[problem.task],
        GAP,
        *(f"{by_group}:worst={name}" for name in _groupings(problem, dataset)),
    ]
    counts = pd.concat(problem.targets.values()).value_counts()
    study = Study(
        task=problem.task,
        rows={part: len(problem.targets[part]) for part in PARTS},
        balance={str(label): int(counts.loc[label]) for label in problem.labels},
        features=list(types),
        metrics=metrics,
        programs=programs,
        limits=limits,
        sampled=len(rows) if is_sampled else None,
        is_fixed=is_fixed,
        way=dataset.split.way,
        time=time
        if dataset.split.time and (time := Roles.of(dataset.table, data, dataset.split).split) in types
        else None,
        id_fault=_id_fault(dataset, data),
        rehearsal=measure(sandbox, problem, programs, metrics, limits, progress),
        planned=min(MOST_TRIALS, max(FEWEST_TRIALS, CELLS_IN_ALL_TRIALS // (len(rows) * width))),
    )
    return study, sample


def _sample(dataset: DataSet, data: DataSpec, cap: Cap, is_fixed: bool) -> tuple[np.ndarray, bool]:
    """Return the rows for the trials, with extra ones of rare classes, and whether the cap left any out."""
    target = target_of(dataset.table[Roles.of(dataset.table, data, dataset.split).target], data)
    usable = target.notna().to_numpy() & ~(is_fixed & (dataset.parts == HOLDOUT))
    rows = np.random.default_rng(0).permutation(np.flatnonzero(usable))
    keep = np.arange(len(rows)) < cap.rows
    if cap.of_a_class:
        classes = target.take(rows).reset_index(drop=True)
        keep |= (classes.groupby(classes).cumcount() < cap.of_a_class).to_numpy()
    return rows[keep], len(rows) > cap.rows


def _groupings(problem: Problem, dataset: DataSet) -> list[str]:
    """Return the columns whose worst group could be asked about: the split's group, then the coarsest."""
    columns = pd.concat([problem.withheld["train"], problem.features["train"]], axis=1)
    sizes = {str(name): cells.nunique() for name, cells in columns.items() if name != dataset.split.column}
    found: list[str] = []
    for name in sorted(
        sizes, key=lambda name: (name != dataset.split.group, not _PEOPLE.search(name), sizes[name])
    ):
        if len(found) < MOST_GROUPINGS and 1 < sizes[name] <= MOST_GROUPS:
            with suppress(Unreadable):
                check_groups(problem, Criterion(metric="accuracy", at_least=0, worst=name))
                found.append(name)
    return found


def _taken(dataset: DataSet, rows: np.ndarray, parts: np.ndarray) -> DataSet:
    table = dataset.table.take(rows).reset_index(drop=True)
    return DataSet(table, dataset.split, parts, np.arange(len(rows)), dataset.retired)


def _id_fault(dataset: DataSet, data: DataSpec) -> str:
    try:
        dataset.hidden_rows(data)
        require_targets_kept(dataset.problem(data))
    except Unreadable as error:
        return str(error)
    return ""


def with_another_trial(sandbox: Sandbox, study: Study, sample: DataSet, data: DataSpec) -> Study:
    study = study.model_copy(deep=True)
    try:
        problem = _own_split(sample, data, study, len(study.trials))
    except Unreadable as error:
        study.trials.append(Trial(refusal=str(error)))
        if sum(bool(trial.refusal) for trial in study.trials) * 2 > study.planned:
            raise
        return study
    programs = {name: study.programs[name] for name in study.models}
    trial = measure(
        sandbox,
        problem,
        programs,
        study.metrics,
        study.limits,
        balance=study.balance if study.sampled else None,
    )
    study.trials.append(trial)
    if not trial.scores:
        raise Unreadable(f"No model could be fitted. {next(iter(study.failures.values()))}")
    if len(study.measured) == 1:
        # The sample's groups may be too small to measure.
        study.metrics = [
            name
            for name in study.metrics
            if ":" not in name or any(study.values(model, name) for model in study.models)
        ]
        study.leaks = giveaways(problem)
        study.margins = {metric: _margin(problem, study, metric) for metric in study.metrics if metric != GAP}
    return study


def _margin(problem: Problem, study: Study, metric: str) -> float:
    """Return the margin of a middling model, on a holdout of the real size."""
    values = [value for model in study.models for value in study.values(model, metric)]
    baseline = study.baseline(metric)
    best = (max if metric_of(metric).higher_is_better else min)([baseline, *values])
    margin = resolution(problem, criterion_of(metric, (baseline + best) / 2)).margin
    return margin * (len(problem.targets["holdout"]) / study.rows["holdout"]) ** 0.5


def _own_split(sample: DataSet, data: DataSpec, study: Study, number: int) -> Problem:
    """Return a fresh split. In a fixed one, test rows drawn with replacement act as the holdout."""
    if not study.is_fixed:
        return build_dataset(sample.table, data, sample.split, number).problem(data)
    rng = np.random.default_rng(number)
    train, test = (np.flatnonzero(sample.parts == part) for part in (TRAIN, TEST))
    size = min(MOST_ROWS, round(len(test) * study.rows["holdout"] / study.rows["test"]))
    rows = [rng.permutation(train), test, rng.choice(test, size)]
    parts = np.repeat([TRAIN, TEST, HOLDOUT], [len(each) for each in rows])
    return _taken(sample, np.concatenate(rows), parts).problem(data)


def measure(
    sandbox: Sandbox,
    problem: Problem,
    programs: Mapping[str, str],
    metrics: list[str],
    limits: Limits,
    progress: Callable[[float], object] = lambda share: None,
    balance: Mapping[str, int] | None = None,
) -> Trial:
    """Score each program. `balance` is the whole table's rows of each class, if `problem` is a sample."""
    criteria = {name: criterion_of(name, 0.5) for name in metrics}
    # Anything that beats chance meets these, so they say whether a model does.
    anything = [
        Criterion(metric=name, at_least=0) for name in ("accuracy" if problem.labels else "r2", "auc")
    ]
    trial = Trial()
    for index, (name, source) in enumerate(programs.items()):
        progress(index / len(programs))
        code = script(f"{name}.py", source)
        result, predictions = run_model(
            sandbox,
            code,
            problem,
            limits,
            scores="ranking",
            hidden=True,
            wanted=Wanted(look_ahead_check=False),
        )
        if not predictions:
            trial.failures[name] = result.message
            continue
        result = score(problem, predictions, [*anything, *criteria.values()], result)
        values = {metric: result.metrics["holdout"].get(metric) for metric in metrics}
        outcomes = outcomes_of(problem, "holdout", predictions["holdout"], list(criteria.values()))
        baselines = {each.metric: each.baseline for each in result.criteria["holdout"][2:]}
        for metric in (each for each in BY_PREVALENCE if balance and each in metrics):
            repeated = _at_shares(outcomes, balance or {})
            values[metric], baselines[metric] = (
                METRICS[metric].value(repeated),
                METRICS[metric].baseline(repeated),
            )
        predicts, ranks = (each.met for each in result.criteria["holdout"][:2])
        trial.scores[name] = Score(values=values, beats_chance=predicts, ranks_above_chance=ranks)
        trial.baselines = trial.baselines or baselines | {GAP: 0.0}
    return trial


def _at_shares(outcomes: Outcomes, balance: Mapping[str, int]) -> Outcomes:
    """Return the rows repeated so that the classes have the shares of `balance`, which is in their order."""
    sizes = np.ceil(np.array(list(balance.values())) * REPEATED_ROWS / sum(balance.values())).astype(int)
    rows = [np.flatnonzero(outcomes.actual == index) for index in range(len(sizes))]
    return outcomes.take(
        np.concatenate([np.resize(each, size) for each, size in zip(rows, sizes, strict=True) if len(each)])
    )

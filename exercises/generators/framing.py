"""Framing a problem: which task it is, and what its table holds."""

from typing import NamedTuple

import numpy as np

from exercises.generators.support.settings import GRADES, MEASUREMENTS
from grader.generating import generator, markdown_table, paragraphs, pick, sample
from grader.questions import Blanks, Choice, Number, NumberResponse, Option


class _Task(NamedTuple):
    does: str
    # Each has a place for a count.
    projects: tuple[str, ...]


_TASKS = {
    "Classification": _Task(
        "learns from rows with known answers to put each new row in one of a few named classes",
        (
            "has blood results for {} patients, each marked as diabetic or not, and wants to mark new "
            "patients in the same way",
            "has {} past bookings, each marked as kept or missed, and wants to say which of next week's "
            "bookings will be missed",
            "has measurements of {} tumours, each marked as type 1, 2 or 3, and wants the type of "
            "each new one",
        ),
    ),
    "Regression": _Task(
        "learns from rows with known answers to predict a quantity for each new row from its features",
        (
            "has ultrasound measurements and birth weights for {} babies, and wants to estimate an unborn "
            "baby's weight in grams from its scan",
            "has age, diagnosis and length of stay for {} admissions, and wants to estimate how many days "
            "each new patient will stay",
            "has age, weight and the dose that worked for {} patients, and wants to estimate the dose in "
            "milligrams for each new one",
        ),
    ),
    "Forecasting": _Task(
        "continues one series of values, recorded in time order, into the future",
        (
            "has counted emergency visits on each of the last {} days, and wants the counts for the "
            "coming week",
            "has the number of occupied beds on each of the last {} nights, and wants the number for the "
            "coming Friday",
            "has the units of blood used on each of the last {} days, and wants the totals for the "
            "coming month",
        ),
    ),
    "Clustering": _Task(
        "finds groups of similar rows when nobody has named the groups in advance",
        (
            "has lung tests for {} people with asthma, and wonders whether they fall into subtypes that "
            "nobody has named yet",
            "has gene activity for {} tumours, and wants to discover subtypes by putting similar "
            "tumours together",
            "has sleep and step counts for {} volunteers, with no labels, and wants to sort similar people "
            "into a few lifestyles",
        ),
    ),
    "Association": _Task(
        "finds items that often occur together in the same record",
        (
            "has {} prescriptions, each a list of medicines, and asks which medicines tend to appear on the "
            "same one",
            "has {} laboratory orders, each a list of tests, and asks which tests tend to be ordered at once",
            "has a list of diagnoses for each of {} patients, and asks which diagnoses tend to come as a set",
        ),
    ),
    "Anomaly detection": _Task(
        "flags the few rows that are unlike the rest, without examples of what to look for",
        (
            "has {} invoices, none of them labelled, and wants to pick out the handful that look least like "
            "the others",
            "has {} self-tests from a blood analyser that has never failed, and wants a warning when one "
            "looks out of the ordinary",
            "has {} medicine orders, with no list of past errors, and wants a pharmacist to see any that is "
            "very unusual",
        ),
    ),
    "Network analysis": _Task(
        "studies the links between people or things",
        (
            "knows who met whom among {} people in an outbreak, and asks who connects otherwise "
            "separate circles",
            "has {} referrals from one clinic to another, and asks which clinic connects the most others",
            "has {} pairs of proteins that bind to each other, and asks which protein connects the "
            "most others",
        ),
    ),
}
_TEAMS = ("A research team", "A hospital's data team", "A health authority", "A university group")

_TARGET_KINDS = {
    "binary classification": "Binary classification needs a target with exactly two classes.",
    "multiclass classification": "Multiclass classification needs three or more named classes.",
    "regression": "Regression needs a target that measures an amount.",
}
_TARGETS = {
    "binary classification": (("Readmitted", ("yes", "no")), ("Diabetic", ("1", "0"))),
    "multiclass classification": (("Severity", GRADES[:3]), ("Ward code", ("1", "2", "3"))),
    "regression": (("Days in hospital", ()), ("Minutes in surgery", ())),
}


@generator
def name_the_task(rng: np.random.Generator) -> Choice:
    """Which kind of task a described health project is."""
    right, *others = sample(rng, list(_TASKS), 5)
    project = pick(rng, _TASKS[right].projects).format(f"{10 * rng.integers(40, 300):,}")
    wrong = [
        Option(
            text=name,
            mistake=f"mistaken for {name.lower()}",
            feedback=f"{name} {_TASKS[name].does}. Look again at what is known and what is wanted.",
        )
        for name in others
    ]
    return Choice(
        prompt=f"{pick(rng, _TEAMS)} {project}. Which name fits this task best?",
        options=[Option(text=right, correct=True), *wrong],
        solution=f"This is **{right.lower()}**, which {_TASKS[right].does}.",
    )


@generator
def read_the_table(rng: np.random.Generator) -> Blanks:
    """Count a table's features, and tell from its target whether it is binary, multiclass or regression."""
    task = pick(rng, list(_TARGETS))
    target, classes = pick(rng, _TARGETS[task])
    features = sample(rng, MEASUREMENTS, int(rng.integers(2, 5)))
    columns = {m.name: rng.integers(m.low, m.high, 5).tolist() for m in features}
    if classes:
        columns[target] = sample(rng, classes * 3, 5)
        values = f"is always one of these: {', '.join(classes)}"
    else:
        columns[target] = (rng.integers(2, 25, 5) * (1 if "Days" in target else 9)).tolist()
        values = "can be any positive number"
    # The target is not always last, in real files or here.
    columns = {
        "Record no.": sample(rng, range(1000, 9999), 5),
        **dict(sample(rng, list(columns.items()), len(columns))),
    }
    count = Number(
        answer=len(features),
        decimals=0,
        responses=[
            NumberResponse(
                value=len(features) + extra,
                mistake="id or target as a feature",
                feedback="Leave out the column to be predicted, and any that only identifies the row.",
            )
            for extra in (1, 2)
        ],
    )
    options = [
        Option(text=name, correct=True)
        if name == task
        else Option(text=name, mistake="misread target", feedback=why)
        for name, why in _TARGET_KINDS.items()
    ]
    return Blanks(
        prompt=paragraphs(
            f"These are the first rows of a long table. A model is to predict **{target}**, which {values}.",
            markdown_table(list(columns), zip(*columns.values(), strict=True)),
        ),
        text="The model should be given [[features]] features, and the task is [[task]].",
        blanks={"features": count, "task": Choice(options=options, shuffle=False)},
        solution=f"The {len(features)} features are {', '.join(m.name for m in features)}. The record number "
        f"only identifies a row, and *{target}* is the target. {_TARGET_KINDS[task]}",
    )

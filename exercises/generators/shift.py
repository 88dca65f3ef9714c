"""Fairness and shift: rates by group, and testing a model as it will be used."""

import numpy as np

from exercises.generators.support.options import one_of
from exercises.generators.support.settings import CONDITIONS
from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, pick, require
from grader.questions import Choice, Number, Parts

_GROUPS = (("Women", "Men"), ("Under 65", "65 and over"), ("Town", "Countryside"))
_ROWS, _PATIENTS, _HOSPITALS, _TIME = (
    "Rows picked at random",
    "All the rows of some patients, picked at random",
    "All the rows of some hospitals, picked at random",
    "All the rows of the latest months",
)


@generator
def rates_by_group(rng: np.random.Generator) -> Parts:
    """Each group's sensitivity, from its confusion matrix, and whose illness is missed more often."""
    condition, groups = pick(rng, CONDITIONS), pick(rng, _GROUPS)
    # The worse-served group is the smaller, so it has the higher rate of misses and the lower count.
    worse = int(rng.integers(2))
    counts = np.empty((2, 4), int)
    counts[worse] = rng.integers([12, 8, 4, 100], [30, 16, 20, 200])
    counts[1 - worse] = rng.integers([110, 17, 25, 300], [180, 30, 70, 500])
    tp, fn, fp, tn = counts.T
    found = tp / (tp + fn)
    require(found[1 - worse] - found[worse] > 0.08)

    def sensitivity(group: int) -> Number:
        return number(
            found[group],
            [
                Mistake(
                    "groups pooled",
                    tp.sum() / (tp + fn).sum(),
                    f"You worked out {tp.sum()} / {(tp + fn).sum()}. Use this group's row alone.",
                ),
                Mistake(
                    "precision for sensitivity",
                    (tp / (tp + fp))[group],
                    f"You worked out {tp[group]} / {(tp + fp)[group]}. Divide by those who are ill.",
                ),
                Mistake(
                    "accuracy for sensitivity",
                    ((tp + tn) / counts.sum(axis=1))[group],
                    "That counts the healthy too.",
                ),
            ],
            prompt=f"What is the **sensitivity** in the group *{groups[group]}*, on a scale from 0 to 1?",
            solution=f"${tp[group]} / ({tp[group]} + {fn[group]}) = {fixed(found[group])}$",
        )

    slip = ("count of misses for rate", "That group has more misses, but it has far more ill patients too.")
    return Parts(
        prompt=paragraphs(
            f"A model for {condition.name} is checked on two groups. The positive class is "
            f"**{condition.positive}**.",
            markdown_table(
                ["Group", "TP", "FN", "FP", "TN"],
                [(group, *row) for group, row in zip(groups, counts, strict=True)],
            ),
        ),
        parts=[
            sensitivity(0),
            sensitivity(1),
            Choice(
                prompt="In which group is an ill patient **more likely to be missed**?",
                options=one_of(groups[worse], dict.fromkeys(groups, slip)),
                shuffle=False,
                solution=f"**{groups[worse]}**, which has the lower sensitivity, though it has fewer misses.",
            ),
        ],
    )


@generator
def honest_split(rng: np.random.Generator) -> Choice:
    """Choose the test rows that match how a model will be used."""
    key, hospitals = pick(rng, (_ROWS, _PATIENTS, _HOSPITALS, _TIME)), int(rng.integers(8, 40))
    task, size = f"to detect {pick(rng, CONDITIONS).name}", 100 * int(rng.integers(20, 90))
    visits = f"You have {size:,} visits to {hospitals} hospitals, with several for each patient."
    settings = {
        _ROWS: (
            f"An archive holds {size:,} old records from {hospitals} hospitals, one for each patient. "
            f"Experts have labelled a random tenth. A model {task} will label the rest of that same archive.",
            "The model will meet other rows drawn at random from the same pool, so a random split is honest.",
        ),
        _PATIENTS: (
            f"{visits} Practice has not changed over the years. A model {task} will be used in those same "
            "hospitals, on people who have never been before.",
            "What will be new is the patient, so no patient may be on both sides.",
        ),
        _HOSPITALS: (
            f"{visits} Each hospital has its own equipment. A model {task} will be sold to other hospitals.",
            "What will be new is the hospital, so the test rows must come from hospitals left out of "
            "training.",
        ),
        _TIME: (
            f"You have {size:,} daily counts of admissions, from {hospitals} hospitals. A model will "
            "forecast next month's counts for those same hospitals.",
            "What will be new is the date, so every test row must be later than every training row.",
        ),
    }
    slips = {
        _ROWS: ("random split by habit", "Each test row would have close relatives among the training rows."),
        _PATIENTS: ("split by patient misapplied", "That tests on new people. Is that the change to expect?"),
        _HOSPITALS: ("split by hospital misapplied", "That tests in new places. Will it be used in any?"),
        _TIME: ("split by time misapplied", "That tests on later dates. Is that the change to expect?"),
    }
    setting, reason = settings[key]
    return Choice(
        prompt=paragraphs(setting, "Which **test set** best matches that use?"),
        options=one_of(key, slips),
        solution=reason,
    )


@generator
def naive_forecast(rng: np.random.Generator) -> Number:
    """The mean absolute error of forecasting each weekday by the same day of the week before."""
    usual = int(rng.integers(30, 90)) + np.array([12, 5, 0, -2, 3])
    last, this = usual + rng.integers(-7, 8, (2, 5))
    errors = this - last
    error = float(np.abs(errors).mean())
    return number(
        error,
        [
            Mistake(
                "errors left to cancel", abs(errors.mean()), "Drop each error's sign before you average."
            ),
            Mistake("sum for mean", 5 * error, "That is the total. Divide by the number of days."),
            Mistake(
                "the day before for the week before",
                np.abs(np.diff([last[-1], *this])).mean(),
                "Forecast each day by the same weekday, not by the day before.",
            ),
        ],
        decimals=1,
        prompt=paragraphs(
            "A day clinic counts its patients.",
            markdown_table(
                ["Day", "Last week", "This week"],
                zip(["Mon", "Tue", "Wed", "Thu", "Fri"], last, this, strict=True),
            ),
            "What is the **mean absolute error**, this week, of the forecast “the same as a week ago”?",
        ),
        solution=f"$({' + '.join(map(str, np.abs(errors)))}) / 5 = {fixed(error, 1)}$. A model has to beat "
        "that to be worth having.",
    )

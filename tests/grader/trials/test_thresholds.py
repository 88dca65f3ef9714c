import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.data.building import build_dataset
from grader.data.spec import DataSpec, SplitSpec
from grader.results import Unreadable
from grader.schema import Limits
from grader.trials.findings import Score, Study, Trial
from grader.trials.thresholds import passes, passes_check, propose, starter_for

METRICS = ["balanced_accuracy", "auc"]


def trial(values):
    scores = {
        model: Score(values=dict.fromkeys(METRICS, value), beats_chance=value > 0.56)
        for model, value in values.items()
    }
    return Trial(scores=scores, baselines=dict.fromkeys(METRICS, 0.5))


def study(means, noise, seed=0, splits=20):
    rng = np.random.default_rng(seed)
    trials = [
        trial({"guess": 0.5} | {model: min(rng.normal(mean, noise), 1) for model, mean in means.items()})
        for _ in range(splits + 1)
    ]
    return Study(
        task="binary",
        rows={"train": 600, "test": 200, "holdout": 200},
        balance={},
        features=[],
        metrics=METRICS,
        programs=dict.fromkeys(["guess", *means], ""),
        limits=Limits(),
        sampled=None,
        is_fixed=False,
        id_fault="",
        rehearsal=trials[0],
        planned=splits,
        trials=trials[1:],
    )


def proposed(proposal):
    return [criterion for criterion in proposal.criteria if criterion.points]


def test_the_proposal_separates_good_from_poor_on_splits_that_it_never_saw():
    means = {"stump": 0.7, "shallow": 0.86, "linear": 0.8, "forest": 0.88}
    proposal, unseen = propose(seen := study(means, 0.02)), study(means, 0.02, seed=1, splits=500)
    assert (proposal.solution, starter_for(seen, proposed(proposal))) == ("forest", "stump")
    assert passes(unseen, "forest", proposed(proposal)) > 480
    assert passes(unseen, "linear", proposed(proposal)) < 100


@given(st.lists(st.floats(0.4, 1), min_size=3, max_size=3), st.floats(0, 0.15), st.integers(0, 999))
def test_whatever_is_proposed_passes_check(means, noise, seed):
    found = study(dict(zip(("stump", "shallow", "forest"), means, strict=True)), noise, seed)
    if not (proposal := propose(found)):
        assert max(means) < 0.6 + 4 * noise
        return
    assert passes_check(found, proposal.solution, proposed(proposal))
    starter = starter_for(found, proposed(proposal))
    assert not passes_check(found, starter, proposed(proposal))
    assert passes(found, starter, proposed(proposal)) == 0
    assert all(criterion.threshold > 0.5 for criterion in proposed(proposal))


def test_positive_from_makes_two_classes_and_stratifies_by_them():
    table = pd.DataFrame({"x": range(100), "grade": [3, 4, 5, 6, 7, 7.5, 5, 5, 6, 6] * 10})
    data = DataSpec(file="wine.csv", target="grade", positive_from=7)
    problem = build_dataset(table, data, SplitSpec(), 1).problem(data)
    assert (problem.task, problem.labels) == ("binary", (1, 0))
    assert [int(target.sum()) for target in problem.targets.values()] == [12, 4, 4]
    assert (problem.features["train"]["x"] % 10).isin([4, 5]).tolist() == problem.targets["train"].tolist()
    with pytest.raises(Unreadable, match="needs numbers"):
        build_dataset(table.assign(grade=["a", "b"] * 50), data, SplitSpec(), 1)
    with pytest.raises(ValueError, match="is for a binary task"):
        DataSpec(file="wine.csv", target="grade", positive_from=7, task="regression")

import pytest

from tests.grader.running import model

TREE = "from sklearn.tree import DecisionTreeClassifier as Tree"
TRAIN = "def train(X, y):\n    return model.fit(X, y)"


def test_errors_that_follow_from_one_fold_under_it_and_the_replaced_model_is_not_graded(sandbox):
    cells = [
        f"{TREE}\nimport pandas as pd\nmodel = Tree()",
        "data = pd.read_csv('/content/drive/data.csv')",
        *(f"part{n} = {f'part{n - 1}' if n else 'data'}.head({n})" for n in range(20)),
        "from absent_package import Booster",
        "model = Booster()",
        TRAIN,
    ]
    result, _ = model(sandbox, cells)
    assert (result.verdict, result.spends_attempt, len(result.notes)) == ("error", False, 2)
    assert "FileNotFoundError" in result.notes[0] and "20 more lines" in result.notes[0]
    assert "`model` has no value, because of cell 23" in result.message
    assert "absent_package" in result.message


@pytest.mark.parametrize(
    "cells",
    [
        ["model = Tree()", "model = Tree(max_depth=", TRAIN],
        ["models = {'best': Tree()}", "models['best'] = Absent()", "model = models['best']", TRAIN],
        ["model = Tree()", "if True:\n    model = Absent()", TRAIN],
        ["model = Tree()", TRAIN, "@absent\n" + TRAIN],
    ],
    ids=["syntax", "item", "block", "function"],
)
def test_no_value_that_a_failed_line_was_to_replace_is_graded(sandbox, cells):
    result, predictions = model(sandbox, [TREE, *cells])
    assert (predictions, result.spends_attempt) == ({}, False)
    assert "has no value, because of cell" in result.message


def test_what_a_failed_statement_did_set_is_kept(sandbox):
    cells = [f"{TREE}, Absent", "if True:\n    model = Tree()\n    absent()", TRAIN]
    assert model(sandbox, cells)[0].verdict == "graded"


def test_a_script_exported_from_a_notebook_runs_its_timed_cells(sandbox):
    source = f"""{TREE}
get_ipython().run_line_magic('matplotlib', 'inline')
get_ipython().run_cell_magic('time', '', 'depth = 1\\nleaf = 2\\n')
get_ipython().run_line_magic('time', 'model = Tree(max_depth=depth, min_samples_leaf=leaf)')
{TRAIN}"""
    result, _ = model(sandbox, source)
    assert (result.verdict, len(result.notes)) == ("graded", 1)


def test_an_indent_of_no_break_spaces_is_named(sandbox):
    assert "no-break space" in model(sandbox, "def train(X, y):\n\xa0\xa0return X")[0].message


def test_loading_a_shipped_data_set_points_to_the_training_file(sandbox):
    result, _ = model(sandbox, "from sklearn.datasets import load_iris\ndef train(X, y): load_iris()")
    assert "closed here" in result.message and "train.csv" in result.message
